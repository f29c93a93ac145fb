"""Reposts that only name their original, as a stream of events has them. They are nobody's posts, and not scored."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from byline.io.batches import PostBatch
from byline.io.grouping.identity import Identities
from byline.io.grouping.spool import Cells, Spool
from byline.io.times import as_times


class BareReposts:
    """Their accounts are numbered apart until all posts are read, so that they do not change the authors' order."""

    def __init__(self) -> None:
        self._spool, self._identities = Spool(), Identities()
        self._numbers = np.empty(0, np.int64)

    def __bool__(self) -> bool:
        return bool(self._identities.keys)

    def add(self, batch: PostBatch) -> None:
        blank = [""] * len(batch.lines)
        times = as_times(batch.cells.get("time", blank))
        cells: Cells = {"text": blank, "parsed": times, "original_id": batch.cells["original_id"]}
        self._spool.add(self._identities.numbers(batch), cells, 0)

    def join(self, authors: Identities) -> None:
        self._spool.flush()
        self._numbers = np.array([*map(authors.adopt, self._identities.keys)], np.int64)

    def as_stored(self) -> Iterator[tuple[NDArray[np.int64], Cells]]:
        return ((self._numbers[owners], cells) for owners, cells in self._spool.as_stored())
