"""One author's posts, each once and in its last form."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from byline.io.cells import is_rounded
from byline.io.skips import DELETED, DUPLICATE, EDITED

_NUMBER = re.compile(r"(?:t\d_|/)?\d+")  # with what a layout may have put before it
_ROW_DIGITS = 10
_OPENING = 8  # characters that a post and a copy of it that was cut short have in common


class Copy(NamedTuple):
    """A post as one record gave it."""

    text: str
    time: str | None
    id: str = ""
    exported: bool = False  # so the id is the platform's, and no row number
    version: str = ""
    gone: str = ""


def repeats(copies: Sequence[Copy]) -> dict[int, str]:
    """Why rows are to be dropped, by position. News of a deletion is dropped with no reason."""
    dropped = _by_id(copies)
    first: dict[tuple[str, str], Copy] = {}
    for row, copy in enumerate(copies):
        if copy.time and copy.text and row not in dropped:
            other = first.setdefault((copy.text, copy.time), copy)
            if other is not copy and not _told_apart(copy, other):
                dropped[row] = DUPLICATE
    return dropped


def is_doubled(texts: Sequence[str]) -> bool:
    """Whether every text is there more than once."""
    return bool(texts) and texts.count(texts[0]) > 1 and min(Counter(texts).values()) > 1


def _by_id(copies: Sequence[Copy]) -> dict[int, str]:
    dropped: dict[int, str] = {}
    latest: dict[str, int] = {}
    seen: set[tuple[str, str]] = set()
    for row, copy in enumerate(copies):
        id = copy.id.strip()
        if copy.gone:
            dropped[row] = ""
        if not id or is_rounded(id):
            continue
        before = latest.setdefault(id, row)
        other = copies[before]
        if before == row:
            pass
        elif copy.gone:
            dropped.setdefault(before, DELETED)
            latest[id] = row
        elif _replaces(copy, other):
            dropped.setdefault(before, EDITED)
            latest[id] = row
        elif other.gone:
            dropped[row] = DELETED
        elif other.version and copy.text != other.text:
            dropped[row] = EDITED
        elif (id, copy.text) in seen or _share_an_id(copy, other):
            dropped[row] = DUPLICATE
        seen.add((id, copy.text))
    return dropped


def _told_apart(copy: Copy, other: Copy) -> bool:
    """Two posts of one text and time are two if their platform says so, or if any ids do and the time is a day."""
    is_day = bool(copy.time and copy.time.endswith("T00:00:00Z"))
    ids_differ = bool(copy.id and other.id) and copy.id != other.id
    return ids_differ and (is_day or (copy.exported and other.exported))


def _share_an_id(copy: Copy, other: Copy) -> bool:
    """Whether two texts under one id are one post. A number may have been rounded, or be a row's."""
    number = _NUMBER.fullmatch(copy.id)
    if number and copy.time and other.time:
        may_be_two = copy.time != other.time
    else:
        is_untimed_row = bool(number) and len(copy.id) < _ROW_DIGITS and not (copy.time or other.time)
        may_be_two = is_untimed_row and copy.text[:_OPENING] != other.text[:_OPENING]
    return (copy.exported or other.exported) and not may_be_two


def _replaces(copy: Copy, other: Copy) -> bool:
    """Whether this is a later form of the post. Of two versions, the longer is the higher number."""
    is_later = (len(copy.version), copy.version) >= (len(other.version), other.version)
    return bool(copy.version) and is_later and bool(other.gone or copy.text != other.text)
