"""The author table, and the evidence for the authors flagged."""

import heapq
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from byline.analysis.evidence import explain_trait
from byline.analysis.reasons import listed_reasons
from byline.errors import BylineError
from byline.model import Model
from byline.report.flags import Flags
from byline.report.posts import shown
from byline.report.tally import score_of
from byline.results import TraitExplanation, WeightedPost
from byline.runtime import progress
from byline.scoring.assessment import Assessment

EVIDENCE = 5000  # flagged authors; at about 2 kB each, the page still opens at once
_POSTS, _MEASURES, _VOTES = 3, 4, 10  # posts each way
_MEASURES_FOR_REASONS = 20  # the weightiest; most are not ones that a reader can check


class Roster:
    """`plotted` has the traits to list, each with the classes whose probability stands beside its answer."""

    def __init__(
        self, model: Model, plotted: Mapping[str, list[str]], flags: Flags | None, evidence: int
    ) -> None:
        if evidence < 0:
            raise BylineError(f"`evidence=` must be 0 or more, not {evidence}.")
        self._model, self._plotted, self._flags, self._evidence = model, plotted, flags, evidence
        self._hidden = [
            name for name in model.traits() if model.trait(name).sensitive and name not in plotted
        ]
        self._rows: list[list[Any]] = []
        self._strongest: list[tuple[float | None, int, Assessment]] = []

    def add(self, one: Assessment) -> None:
        author, flags = one.author, self._flags
        row = [author.id, author.handle, author.lang, one.profile["posts"], self._note(one)]
        for trait, classes in self._plotted.items():
            score = score_of(one, trait, classes)
            row += [one.profile[trait], score]
            if flags and trait == flags.trait and flags.has(one):
                keep = heapq.heappush if len(self._strongest) < self._evidence else heapq.heappushpop
                keep(
                    self._strongest,
                    (score, -len(self._rows), replace(one, author=self._model.capped(author))),
                )
        self._rows.append(row)

    def summary(self, workers: int | None) -> dict[str, Any]:
        """A row is id, handle, language, posts, note, then each trait's answer and probability."""
        evidence = {}
        if flags := self._flags:
            kept = [one for *_, one in self._strongest]
            found = explain_trait(
                self._model,
                kept,
                flags.trait,
                _POSTS,
                measures=_MEASURES_FOR_REASONS,
                merge_copies=True,
                workers=workers,
            )
            tracked = progress.track(found, "Gathering evidence", len(kept))
            for (_, row, one), explained in zip(self._strongest, tracked, strict=True):
                evidence[str(-row)] = _for_page(explained, one, flags)
        return {"traits": [*self._plotted], "rows": self._rows, "evidence": evidence}

    def _note(self, one: Assessment) -> str | None:
        """Less what is about a hidden trait alone, which would seem to be about those in the table."""
        notes = [note for note in dict.fromkeys(one.notes) if not any(map(note.__contains__, self._hidden))]
        if notes:
            causes = [*one.gaps.items(), *one.doubts.items()]
            listed = {cause for trait, cause in causes if trait in self._plotted}
            unlisted = {cause for _, cause in causes} - listed
            notes = [note for note in notes if note not in unlisted]
        return "; ".join(notes) or None


def _for_page(found: TraitExplanation, one: Assessment, flags: Flags) -> dict[str, Any]:
    parts = {**found["totals"], **found["members"], "starting point": found["constant"]}
    votes = heapq.nlargest(_VOTES, found["votes"], key=lambda vote: vote["probability"])
    return {
        "toward": found["toward"],
        "against": found["against"],
        "typical_of": found["typical_of"],
        "threshold": round(flags.threshold(one), 3),
        "reasons": listed_reasons(found, one.author.texts),
        "parts": {name: round(weight, 2) for name, weight in parts.items() if weight},
        "posts": [[*map(_post, found["posts"][side])] for side in ("toward", "against")],
        "measures": [
            [measure["sentence"], measure["typical"], round(measure["weight"], 2)]
            for measure in found["measures"][:_MEASURES]
        ],
        "votes": [
            [[*shown(vote["item"])], round(vote["probability"], 3), vote["member"], vote["used"]]
            for vote in votes
        ],
    }


def _post(post: WeightedPost) -> list[Any]:
    text, direction = shown(post["text"])
    words = [word["word"] for word in post["words"] if len(word["word"]) <= len(text)]
    return [[text, direction], round(post["weight"], 3), words, post["copies"]]
