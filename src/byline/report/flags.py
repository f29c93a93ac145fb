"""Whom a report flags, who could have been flagged, and above what threshold."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from byline.decision.thresholds import NEVER
from byline.decision.track_record import Rates
from byline.errors import BylineError
from byline.model import Model
from byline.scoring.assessment import Assessment

Flag = tuple[str, str]  # a trait and one of its classes


def chosen_flag(flag: Flag | None, model: Model, traits: Sequence[str], listed: Sequence[str]) -> Flag | None:
    """The one asked for, or else the first accusation among the traits that are `listed` for each author."""
    if flag is None:
        accusing = (trait for trait in map(model.trait, listed) if trait.accusation_index is not None)
        return next(((trait.name, trait.accusation) for trait in accusing), None)
    if flag[0] in traits and flag[0] not in listed:
        raise BylineError(
            f"Flagging {flag[0]} shows each author's {flag[0]}. Ask for that with `gender_per_author=`."
        )
    choices = [(trait, name) for trait in listed for name in model.classes(trait)]
    if flag not in choices:
        raise BylineError(f"`flag=` is one of {', '.join(map('='.join, choices))}, not {'='.join(flag)}.")
    return flag


class Flags:
    def __init__(self, model: Model, flag: Flag, rates: Rates) -> None:
        self.trait, self.label = flag
        self._model, self._rates = model, rates
        self._flagged = 0
        self._feeds: Counter[tuple[str | None, int]] = Counter()  # by language and length
        self._threshold = cache(self._threshold_for)

    def has(self, one: Assessment) -> bool:
        return one.profile[self.trait] == self.label

    def threshold(self, one: Assessment) -> float:
        return self._threshold(one.author.lang, one.lengths[self.trait])

    def add(self, one: Assessment) -> None:
        if one.profile[self.trait] is not None and self.trait not in one.doubts:
            self._feeds[one.author.lang, one.lengths[self.trait]] += 1
            self._flagged += self.has(one)

    def summary(self) -> dict[str, Any]:
        """An author is `checked` if some score would have got them flagged."""
        cuts = {feed: cut for feed in self._feeds if (cut := self._threshold(*feed)) < NEVER}
        return {
            "trait": self.trait,
            "class": self.label,
            "authors": self._flagged,
            "checked": sum(self._feeds[feed] for feed in cuts),
            "thresholds": [min(cuts.values()), max(cuts.values())] if cuts else None,
        }

    def _threshold_for(self, lang: str | None, length: int) -> float:
        head = self._model.head(lang, self.trait)
        if not head or self.label not in head.classes:
            return NEVER
        return float(head.thresholds_for(np.array([length]), self._rates)[0, head.classes.index(self.label)])
