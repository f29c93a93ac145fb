"""Who wrote how many posts with each value, in flat arrays: there may be millions."""

from array import array
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from byline.analysis.estimation.values import Values
from byline.runtime.arrays import Ints, starts_of


class Group(NamedTuple):
    """Some posts, by their authors. `rows` ascend, and number the authors in the order in which they came."""

    rows: Ints
    posts: Ints
    pooled: tuple[str, ...] = ()  # the periods or values that it was made of, if several


class Tally:
    """A lot is those posts of one author that have the same values, so that a post counts once in a pool of them."""

    def __init__(self) -> None:
        self._codes: dict[str | None, int] = {None: 0}
        self._authors, self._posts = array("i"), array("i")  # by lot
        self._lots, self._values = array("i"), array("i")  # each lot with each of its values

    def __bool__(self) -> bool:
        return len(self._codes) > 1

    def __contains__(self, value: object) -> bool:
        return value in self._codes

    def add(self, author: int, found: Values) -> None:
        codes = self._codes
        for lot, (values, posts) in enumerate((found or {(): 0}).items(), len(self._posts)):
            self._authors.append(author)
            self._posts.append(posts)
            for value in values or (None,):
                self._lots.append(lot)
                self._values.append(codes.setdefault(value, len(codes)))
        vars(self).pop("_index", None)

    def sizes(self) -> dict[str, tuple[int, int]]:
        """By value, its authors and its posts."""
        lots, starts = self._index
        authors, posts = np.asarray(self._authors)[lots], np.asarray(self._posts)[lots]
        is_new = np.diff(authors, prepend=-1) != 0
        is_new[starts[starts < len(lots)]] = True
        counts = (np.diff(starts_of(column)[starts]).tolist() for column in (is_new, posts))
        return {value: (a, b) for value, a, b in zip(self._codes, *counts, strict=True) if value is not None}

    def group(self, values: Iterable[str | None]) -> Group:
        """The posts that have any of these values. None stands for having no value."""
        by_value, starts = self._index
        pieces = [by_value[starts[code] : starts[code + 1]] for code in map(self._codes.__getitem__, values)]
        lots = np.sort(np.concatenate([by_value[:0], *pieces]))
        lots = lots[np.diff(lots, prepend=-1) != 0]
        authors = np.asarray(self._authors)[lots]
        firsts = np.flatnonzero(np.diff(authors, prepend=-1))
        return Group(
            authors[firsts], np.diff(starts_of(np.asarray(self._posts)[lots])[np.r_[firsts, len(lots)]])
        )

    @cached_property
    def _index(self) -> tuple[Ints, Ints]:
        """The lots by value, and where each value's start."""
        values = np.asarray(self._values)
        sizes = np.bincount(values, minlength=len(self._codes))
        return np.asarray(self._lots)[values.argsort(kind="stable")], starts_of(sizes)
