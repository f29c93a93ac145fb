"""Numbers as the page writes them. Rounding never makes one look surer than it is."""

import math

from byline.results import Difference

_WIDE = 0.1  # an interval past this needs no decimals


def percent(share: float) -> str:
    if 0 < share < 0.001:
        return "under 0.1%"
    return "over 99.9%" if 0.999 < share < 1 else f"{share:.1%}".replace(".0%", "%")


def probability(stated: float) -> str:
    return "<0.01" if stated < 0.01 else ">0.99" if stated > 0.99 else f"{stated:.2f}"


def span(low: float, high: float) -> str:
    """An interval, rounded outwards."""
    steps = 1 if high - low > _WIDE else 10
    ends = math.floor(round(100 * steps * low, 6)), math.ceil(round(100 * steps * high, 6))
    return " to ".join(f"{end / steps:g}%" for end in ends)


def points(difference: Difference) -> str:
    """One whose interval leaves out zero."""
    low, high = sorted((abs(difference["low"]), abs(difference["high"])))
    return f"{'▲' if difference['low'] > 0 else '▼'} {span(low, high).replace('%', '')} points"


def extent(share: float) -> str:
    """For CSS."""
    return f"{share:.1%}"
