"""The accounts that act together, cut down to what a page shows."""

from typing import Any

from byline.analysis.coordination import coordination
from byline.errors import BylineError, NoTimes, warn
from byline.io.intake import Authors
from byline.model import Model
from byline.results import Column, Group
from byline.traits import TYPE

_GROUPS, _MEMBERS, _CROWDS = 12, 30, 5


def coordinated(
    model: Model, authors: Authors, shareable: bool, false_flag_rate: float | None, workers: int | None
) -> dict[str, Any] | None:
    """None where the posts cannot show it. A shareable page gets the counts alone."""
    try:
        found = coordination(model, authors, false_flag_rate=false_flag_rate, workers=workers)
    except NoTimes:
        return None
    except BylineError as error:
        warn(f"The report leaves out who acts together, for `byline coordination` to find. {error}")
        return None
    if found["accounts"] < 2:
        return None
    groups, accusation = found["groups"], model.trait(TYPE).accusation if TYPE in model.traits() else None
    return {
        **{key: found[key] for key in ("accounts", "window", "least", "note")},
        "together": sum(len(group["members"]) for group in groups),
        "groups": len(groups),
        "accusation": accusation if accusation and accusation in model.classes(TYPE) else None,
        "largest": [_group(group, accusation, shareable) for group in groups[:_GROUPS]],
        "crowds": [] if shareable else found["crowds"][:_CROWDS],
    }


def _group(group: Group, accusation: str | None, shareable: bool) -> dict[str, Any]:
    score = Column.probability(TYPE, accusation or "").name
    members = [
        [member.get("handle") or member["author"], member["matches"], member.get(TYPE), member.get(score)]
        for member in group["members"]
    ]
    return {
        "accounts": len(members),
        "pairs": group["pairs"],
        "flagged": sum(answer == accusation for _, _, answer, _ in members),
        "members": [] if shareable else members[:_MEMBERS],
        "examples": [] if shareable else group["examples"],
    }
