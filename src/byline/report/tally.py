"""What a report counts as the authors go by."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from byline.model import Model
from byline.results import Column
from byline.scoring.assessment import Assessment

_SCORE_BINS = 20
_LENGTHS = {0: "0", 1: "1", 2: "2–4", 5: "5–9", 10: "10–19", 20: "20–49", 50: "50–99", 100: "100+"}
_LENGTH_STARTS = [*_LENGTHS]


def score_of(one: Assessment, trait: str, classes: Sequence[str]) -> float | None:
    """The highest probability that the profile gives to any of these classes."""
    stated: list[Any] = [one.profile[Column.probability(trait, name).name] for name in classes]
    return max((value for value in stated if value is not None), default=None)


class Tally:
    """`plotted` has the traits to count, each with the classes whose probability is drawn."""

    def __init__(self, model: Model, plotted: Mapping[str, list[str]]) -> None:
        self._model, self._plotted = model, plotted
        self._lengths = [0] * len(_LENGTHS)
        self.posts = 0
        self.languages: Counter[str] = Counter()
        self.labelled: list[Assessment] = []
        self.answers: dict[str, Counter[Any]] = {trait: Counter() for trait in plotted}
        self.scores = {trait: [0] * _SCORE_BINS for trait in plotted}

    @property
    def lengths(self) -> dict[str, int]:
        return dict(zip(_LENGTHS.values(), self._lengths, strict=True))

    def add(self, one: Assessment) -> None:
        author = one.author
        self.posts += len(author.texts)
        self._lengths[bisect_right(_LENGTH_STARTS, len(author.texts)) - 1] += 1
        self.languages[author.lang or "unknown"] += 1
        if not self.answers.keys().isdisjoint(author.labels):
            self.labelled.append(replace(one, author=self._model.capped(author)))
        for trait, answers in self.answers.items():
            answers[one.profile[trait]] += 1
            if (score := score_of(one, trait, self._plotted[trait])) is not None:
                self.scores[trait][min(int(score * _SCORE_BINS), _SCORE_BINS - 1)] += 1
