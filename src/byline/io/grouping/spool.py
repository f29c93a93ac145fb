"""Posts in any order go in; each author's posts come out together. Memory holds only a slice at a time.

Posts are sorted by author in runs, which go to a nameless temporary file. Reading takes the same range of
authors from every run. DuckDB takes longer over this, in several times the memory (`benchmarks.libraries`).
"""

import marshal
import weakref
from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from tempfile import SpooledTemporaryFile, gettempdir
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from byline.errors import BylineError

RUN_POSTS, RUN_CHARACTERS = 100_000, 16_000_000
BLOCK = 256  # posts that are stored and fetched together
_STRETCH = 16 * BLOCK
_IN_MEMORY = 4_000_000

Cells = dict[str, Sequence[Any]]


class _Run(NamedTuple):
    authors: NDArray[np.int32]  # of each post, ascending
    offsets: list[int]  # where each block starts, and the last ends


class Spool:
    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115  closed with this object
        weakref.finalize(self, self._file.close)
        self._lock = Lock()
        self._runs: list[_Run] = []
        self._authors: list[int] = []
        self._cells: dict[str, list[Any]] = {}
        self._characters = 0

    def add(self, authors: Sequence[int], cells: Mapping[str, Sequence[Any]], characters: int) -> None:
        _extend(self._cells, len(self._authors), cells, len(authors))
        self._authors += authors
        self._characters += characters
        if len(self._authors) >= RUN_POSTS or self._characters >= RUN_CHARACTERS:
            self.flush()

    def flush(self) -> None:
        if not self._authors:
            return
        authors = np.array(self._authors, np.int32)
        order = np.argsort(authors, kind="stable")
        offsets = [self._file.tell()]
        try:
            for start in range(0, len(order), BLOCK):
                block = _taken(self._cells, order[start : start + BLOCK].tolist())
                offsets.append(offsets[-1] + self._file.write(marshal.dumps(block)))
            self._file.flush()
        except OSError as error:
            raise BylineError(
                f"Posts could not be sorted in {gettempdir()}: {error.strerror}. Set TMPDIR to a folder with room."
            ) from None
        self._runs.append(_Run(authors[order], offsets))
        self._authors, self._cells, self._characters = [], {}, 0

    def by_author(self, wanted: NDArray[np.int64]) -> Iterator[Cells]:
        """The cells of these authors, whose numbers ascend. Each one's are in the order in which they came."""
        if not len(wanted):
            return
        sizes = np.zeros(wanted[-1] + 1, np.int64)
        for run in self._runs:
            present, posts = np.unique(run.authors[run.authors < len(sizes)], return_counts=True)
            sizes[present] += posts
        ends = np.cumsum(sizes)[wanted]
        starts = ends - sizes[wanted]
        # A slice ends when it is full, or at a gap so long that a new slice would read fewer blocks.
        slice_posts, long_gap = BLOCK * max(16, 2 * len(self._runs)), BLOCK * len(self._runs)
        gaps = np.append(np.flatnonzero(starts[1:] - ends[:-1] > long_gap) + 1, len(wanted))
        first = 0
        while first < len(wanted):
            full = np.searchsorted(ends, ends[first] + slice_posts, "right")
            stop = min(full, gaps[np.searchsorted(gaps, first, "right")])
            cells = self._load(wanted[first], wanted[stop - 1] + 1)
            for start, end in (np.c_[starts[first:stop], ends[first:stop]] - starts[first]).tolist():
                yield {name: column[start:end] for name, column in cells.items()}
            first = stop

    def as_stored(self) -> Iterator[tuple[NDArray[np.int32], Cells]]:
        """All the posts with their authors, some thousands at a time. An author's are not together."""
        for run in self._runs:
            for start in range(0, len(run.authors), _STRETCH):
                cells: dict[str, list[Any]] = {}
                authors = run.authors[start : start + _STRETCH]
                self._append(cells, 0, run, start, start + len(authors))
                yield authors, {**cells}

    def _load(self, first: int, stop: int) -> Cells:
        cells: dict[str, list[Any]] = {}
        authors = []
        size = 0
        for run in self._runs:
            start, end = np.searchsorted(run.authors, np.array([first, stop], np.int32)).tolist()
            authors.append(run.authors[start:end])
            size = self._append(cells, size, run, start, end)
        return _taken(cells, np.argsort(np.concatenate(authors), kind="stable").tolist()) if size else {}

    def _append(self, cells: dict[str, list[Any]], size: int, run: _Run, start: int, end: int) -> int:
        """Add a stretch of a run to cells of this size, and return their new size."""
        while start < end:
            number, skipped = divmod(start, BLOCK)
            taken = min(end - start, BLOCK - skipped)
            with self._lock:
                self._file.seek(run.offsets[number])
                block = marshal.loads(self._file.read(run.offsets[number + 1] - run.offsets[number]))
            _extend(
                cells, size, {name: part[skipped : skipped + taken] for name, part in block.items()}, taken
            )
            size += taken
            start += taken
        return size


def _extend(cells: dict[str, list[Any]], size: int, more: Mapping[str, Sequence[Any]], added: int) -> None:
    """Append columns; one that either side lacks is empty there."""
    for name in more:
        if name not in cells:
            cells[name] = [""] * size
    for name, column in cells.items():
        column += more.get(name) or [""] * added


def _taken(cells: Mapping[str, list[Any]], order: list[int]) -> Cells:
    if len(order) == 1:
        return {name: (column[order[0]],) for name, column in cells.items()}
    take = itemgetter(*order)
    return {name: take(column) for name, column in cells.items()}
