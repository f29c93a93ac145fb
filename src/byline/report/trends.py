"""The timeline and the largest hashtags: how many posts each has, and one class's share of them."""

from typing import Any

from byline.analysis.estimation import Survey
from byline.model import Model
from byline.report.flags import Flag
from byline.results import Estimate
from byline.scoring.assessment import Assessment
from byline.scoring.population import LEAST_AUTHORS

_PERIODS, _HASHTAGS = 31, 8


class Trends:
    """Of the flagged class or, if there is none, the first trait's first. A hashtag may be somebody's name."""

    def __init__(self, model: Model, trait: str, flag: Flag | None, with_hashtags: bool) -> None:
        self._trait, self._label = flag or (trait, model.classes(trait)[0])
        self._survey = Survey(model, [self._trait], by=["hashtag"] * with_hashtags, dates=True)

    @property
    def has_times(self) -> bool:
        return self._survey.has("day")

    def add(self, one: Assessment) -> None:
        self._survey.add(one)

    def timeline(self) -> dict[str, Any] | None:
        period = self._survey.period(_PERIODS)
        found = self._rows(f"time:{period}", _PERIODS) if period else None
        return found | {"period": period} if found and len(found["rows"]) > 1 else None

    def hashtags(self) -> dict[str, Any] | None:
        groups = self._survey.members("hashtag", _HASHTAGS + 1) if self._survey.has("hashtag") else {}
        large = {
            name for name, group in groups.items() if not group.pooled and len(group.rows) >= LEAST_AUTHORS
        }
        if not large:
            return None
        found = self._rows("hashtag", _HASHTAGS + 1)
        return found | {"rows": [row for row in found["rows"] if row["name"] in large]}

    def _rows(self, by: str, most: int) -> dict[str, Any]:
        found = self._survey.estimate(by=by, of="posts", most=most)
        return {
            "class": self._label,
            "rows": [self._row(name, group) for name, group in found.groups.items()],
            "ungrouped": found.ungrouped.posts if found.ungrouped else 0,
        }

    def _row(self, name: str, group: Estimate) -> dict[str, Any]:
        gap = group.difference[self._trait][self._label] if group.against else None
        is_clear = gap and gap["difference"] is not None and not gap["low"] <= 0 <= gap["high"]
        return {
            "name": name,
            "pooled": bool(group.pooled),
            "authors": group.authors,
            "posts": group.posts,
            "share": group[self._trait][self._label],
            "difference": gap if is_clear else None,
        }
