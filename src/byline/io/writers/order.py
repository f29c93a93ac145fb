"""A review queue: profiles sorted by one column, and cut."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from byline.errors import BylineError
from byline.results import Column, Profile


def ordered(
    profiles: Iterable[Profile], columns: Sequence[Column], sort: str | None, top: int | None
) -> Iterator[Profile]:
    """Numbers run from the largest, text from A, and nulls come last. Ties keep their order.

    The options are checked at once; the profiles are read only when the result is.
    """
    if top is not None and top < 1:
        raise BylineError(f"`top=` must be 1 or more, not {top}.")
    if sort is None:
        return islice(profiles, top)
    types = {column.name: column.type for column in columns}
    if sort not in types:
        raise BylineError(f"`sort=`: there is no column {sort!r}. Choose from {', '.join(types)}.")
    return _sorted(profiles, sort, types[sort] is not str, top)


def _sorted(profiles: Iterable[Profile], column: str, numeric: bool, top: int | None) -> Iterator[Profile]:
    def rank(profile: Profile) -> tuple[bool, Any]:
        value: Any = profile.get(column)
        return (True, 0) if value is None else (False, -value if numeric else value)

    yield from sorted(profiles, key=rank) if top is None else heapq.nsmallest(top, profiles, key=rank)
