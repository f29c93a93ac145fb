"""What a model's scores say of a whole population, and whether it is one that the model can judge."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from sys import intern
from typing import NamedTuple

import numpy as np

from byline.decision.metrics import RESAMPLES
from byline.decision.quantification import Scores
from byline.errors import warn
from byline.runtime.arrays import Bools, Floats, Ints
from byline.scoring.assessment import Assessment
from byline.scoring.head import Head, Heads, head_for
from byline.traits import Trait

LEAST_AUTHORS = 20  # with fewer, one author is five points, and the scores have no shape to check
NEXT_STEP = "Label a random sample: `byline estimate --sample 200` draws one."
_WATCHED = 1024  # authors of a stream; the check takes in no more than a few hundred would say


class Scored(NamedTuple):
    """All that a population keeps of an author, for one trait."""

    lang: str | None
    probabilities: tuple[float, ...]  # none, if the author could not be scored
    length: int
    why_left_out: str
    is_doubted: bool  # left out for being unlike the training data

    @classmethod
    def of(cls, one: Assessment, trait: Trait) -> "Scored":
        doubt, stated = one.doubts.get(trait.name), one.probabilities.get(trait.name)
        why = trait.why_not_asked(one.profile) or one.gaps.get(trait.name) or doubt or ""
        probabilities = () if stated is None else (*stated.tolist(),)
        return cls(one.author.lang, probabilities, one.lengths.get(trait.name, 0), intern(why), why == doubt)


class _Part(NamedTuple):
    """The authors whom one head scored."""

    head: Head
    rows: Ints
    scores: Scores


@dataclass(frozen=True)
class Population:
    """Some authors and one trait. `weights` say how far each counts: for gender, the chance of being a person."""

    trait: Trait
    weights: Floats
    _reasons: Sequence[str]  # for leaving an author out; the first is none
    _why: Ints  # by author, the number of the reason
    _doubted: Bools
    _parts: Sequence[_Part]

    @classmethod
    def of(cls, authors: Sequence[Scored], heads: Heads, trait: Trait) -> "Population":
        reasons = {"": 0}
        why = np.array([reasons.setdefault(one.why_left_out, len(reasons)) for one in authors], int)
        by_head: dict[Head, list[int]] = {}
        for at in np.flatnonzero(why == 0).tolist():
            if head := head_for(heads, authors[at].lang, trait.name):
                by_head.setdefault(head, []).append(at)
        parts = []
        for head, rows in by_head.items():
            stated = np.array([authors[at].probabilities for at in rows])
            lengths = np.array([authors[at].length for at in rows])
            parts.append(_Part(head, np.array(rows), head.quantifier.placed(stated, lengths)))
        doubted = np.array([one.is_doubted for one in authors], bool)
        return cls(trait, (why == 0).astype(float), [*reasons], why, doubted, parts)

    def take(self, rows: Ints, weights: Floats) -> "Population":
        """Those at these positions, which ascend, with new weights."""
        parts = []
        for head, own, scores in self._parts:
            place = np.full(len(self._why), -1)
            place[own] = np.arange(len(own))
            if len(kept := np.flatnonzero(place[rows] >= 0)):
                parts.append(_Part(head, kept, scores.take(place[rows[kept]])))
        why = self._why[rows]
        return replace(
            self, weights=weights * (why == 0), _why=why, _doubted=self._doubted[rows], _parts=parts
        )

    @property
    def counted(self) -> Bools:
        return self._why == 0

    def left_out(self, amounts: Ints | None = None) -> dict[str, int]:
        """By reason, how many authors do not count, or the sum of their `amounts`."""
        totals = np.bincount(self._why, amounts)
        return {self._reasons[at]: int(totals[at]) for at in np.flatnonzero(totals).tolist() if at}

    @property
    def stated(self) -> Floats:
        """The probabilities, over all languages' classes."""
        stated = np.zeros((len(self._why), len(self.trait.classes)))
        for head, rows, scores in self._parts:
            stated[np.ix_(rows, self._columns(head))] = scores.probabilities
        return stated

    @cached_property
    def is_unlike(self) -> bool:
        """Whether most of the authors are unlike the training data, one by one or in the shape of their scores."""
        large = (part for part in self._parts if len(part.rows) >= LEAST_AUTHORS)
        unlike = self._doubted.sum() + sum(
            len(rows) for head, rows, scores in large if not head.quantifier.fits(scores, self.weights[rows])
        )
        return bool(unlike > max(self._doubted.sum() + self.counted.sum(), LEAST_AUTHORS) / 2)

    @property
    def lacks_record(self) -> bool:
        """Whether some are scored on a scale that was moved by picked authors, and never checked on a fair sample."""
        return any(part.head.record.passed_over for part in self._parts)

    def posterior(self, draws: int) -> tuple[Floats, Floats]:
        """Draws of each class's share of the authors; and by author, the chance of each class in this population."""
        classes = len(self.trait.classes)
        counts, memberships = np.zeros((RESAMPLES, classes)), np.zeros((len(self._why), classes))
        for head, rows, scores in self._parts:
            drawn = head.quantifier.posterior(scores, self.weights[rows], draws)
            counts[:, self._columns(head)] += drawn.counts
            memberships[np.ix_(rows, self._columns(head))] = drawn.memberships
        return (counts / max(self.weights.sum(), 1e-9)).clip(0, 1), memberships

    def totals(self, amounts: Floats, draws: int) -> Floats:
        """Draws of what the `amounts` of each class's authors add up to."""
        totals = np.zeros((RESAMPLES, len(self.trait.classes)))
        for head, rows, scores in self._parts:
            drawn = head.quantifier.totals(scores, self.weights[rows], amounts[rows], draws)
            totals[:, self._columns(head)] += drawn
        return totals

    def _columns(self, head: Head) -> Ints:
        return np.array([self.trait.classes.index(name) for name in head.classes])


def unlike_notice(traits: Sequence[str]) -> str:
    return (
        f"These authors, as a whole, are unlike those that the model learned {' and '.join(traits)} from, so its "
        f"stated error rates may not hold. {NEXT_STEP}"
    )


def watched(assessments: Iterable[Assessment], heads: Heads, traits: Sequence[Trait]) -> Iterator[Assessment]:
    """Passes them on, and warns at the end if they are unlike what the model knows."""
    kept, step = list[list[Scored]](), 1
    for number, one in enumerate(assessments):
        yield one
        if number % step == 0:
            kept.append([Scored.of(one, trait) for trait in traits])
        if len(kept) == _WATCHED:  # every other one, so that the sample stays even over the stream
            kept, step = kept[::2], 2 * step
    found = (Population.of([own[at] for own in kept], heads, trait) for at, trait in enumerate(traits))
    if unlike := [population.trait.name for population in found if population.is_unlike]:
        warn(unlike_notice(unlike))
