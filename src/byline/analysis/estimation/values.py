"""What an author's posts are grouped by: their days, their hashtags, the language or a column."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

import regex

from byline.analysis.estimation.periods import PERIODS
from byline.authors import Author
from byline.io.markup import without_markup
from byline.io.options import IF_THERE

Values = Mapping[tuple[str, ...], int]
"""How many of an author's posts have each set of values. The empty set counts those that have none."""

HASHTAG, LANG = "hashtag", "lang"
FROM_TIMES = "time:"  # before a period, where the input has a column of that name too
_HASHTAG = regex.compile(r"#(?<![\w&/#]#)(?!(?:URL|USER|HASHTAG)#)(?=\w*?\p{L})\w++(?!…)")
_CUT_OFF = regex.compile(r"#\w+\.\.\.(?:\s+https?://\S+)?\s*$")


def period_in(by: str | None) -> str | None:
    period = (by or "").removeprefix(FROM_TIMES)
    return period if period in PERIODS else None


def columns_for(by: str | None) -> tuple[str, ...]:
    """Those to read the input with."""
    if by in (*PERIODS, HASHTAG):
        return (f"{by}{IF_THERE}",)
    return () if not by or by == LANG or period_in(by) else (by,)


def days(author: Author) -> Values:
    counts = Counter([time and time[:10] for time in author.times] or [None] * len(author.texts))
    return {(day,) if day else (): count for day, count in counts.items()}


def hashtags(author: Author) -> Values:
    return Counter([_hashtags(text) if "#" in text else () for text in author.texts])


def language(author: Author) -> Values:
    return {(author.lang or "unknown",): len(author.texts)}


def column(name: str, author: Author) -> Values:
    """An author who was made with `columns` alone has all of their posts in each of those values."""
    cells = author.cells_of(name) or author.cells_of(name + IF_THERE)
    if not cells:
        return {(*{*map(_readable, author.columns.get(name, ()))} - {""},): len(author.texts)}
    found = Counter[tuple[str, ...]]()
    for cell, count in Counter(cells).items():
        found[(value,) if (value := _readable(cell)) else ()] += count
    return found


def _hashtags(text: str) -> tuple[str, ...]:
    """Three dots are a cut only at the end of a repost; elsewhere people type them."""
    if "..." in text and text.startswith("RT @"):
        text = _CUT_OFF.sub("", text)
    return (*{*map(str.lower, _HASHTAG.findall(text))},)


@lru_cache(4096)
def _readable(cell: str) -> str:
    """Twitter gives the posting app as a link."""
    return without_markup([cell])[0].strip()
