"""Measures in plain language."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from byline.errors import BylineError
from byline.runtime.arrays import Ints

SHARE, AMOUNT = "{:.0%}".format, "{:.3g}".format
_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))


class Phrase(NamedTuple):
    """`sentence` has a gap for the value, which `written` puts into words."""

    sentence: str
    written: Callable[[float], str] = SHARE
    edition: int = 1  # one higher than any before it for a new measure, so that saved models pass it over


def columns_known_at(phrases: Sequence[Phrase], count: int) -> Ints:
    """Where the measures are that a model has if it was fitted when there were `count` of them."""
    if count > len(phrases):
        raise BylineError("This model has measures that a newer byline added. Upgrade byline to open it.")
    return np.sort(np.argsort([phrase.edition for phrase in phrases], kind="stable")[:count])


def duration(seconds: float) -> str:
    unit, size = next(((unit, size) for unit, size in _UNITS if seconds >= size), _UNITS[-1])
    count = round(float(seconds) / size)
    return f"{count} {unit}{'s' * (count != 1)}"
