"""Measures in plain language."""

from collections.abc import Callable
from typing import NamedTuple

SHARE, AMOUNT = "{:.0%}".format, "{:.3g}".format
_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))


class Phrase(NamedTuple):
    """`sentence` has a gap for the value, which `written` puts into words."""

    sentence: str
    written: Callable[[float], str] = SHARE


def duration(seconds: float) -> str:
    unit, size = next(((unit, size) for unit, size in _UNITS if seconds >= size), _UNITS[-1])
    count = round(float(seconds) / size)
    return f"{count} {unit}{'s' * (count != 1)}"
