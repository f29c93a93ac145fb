"""When and where each post was read, and what became of it: copies, edits and deletions."""

from collections.abc import Iterable
from itertools import compress, repeat

import numpy as np
from numpy.typing import NDArray

from byline.io.batches import Origin, PostBatch
from byline.io.cells import as_text
from byline.io.grouping.duplicates import Copy, repeats
from byline.io.grouping.parts import report_unclear
from byline.io.grouping.spool import Cells
from byline.io.skips import DELETED, Skips
from byline.io.times import as_seconds, as_time, as_times, counted_seconds

_LINES = 1 << 36  # a post's place is one number: its source's times this, plus its line


class History:
    def __init__(self) -> None:
        self.has_deletions = self.has_edits = False
        self._sources: list[tuple[Origin, bool]] = []  # with whether the posts were in a known layout
        self._deleted_posts: set[str] = set()  # by ids that are never used again, whoever their author is

    def add(self, batch: PostBatch) -> Iterable[int]:
        """Returns the place of each post."""
        if (
            not self._sources
            or self._sources[-1][0] is not batch.origin
            or self._sources[-1][1] != batch.exported
        ):
            self._sources.append((batch.origin, batch.exported))
        self.has_deletions |= "gone" in batch.cells
        self.has_edits |= "version" in batch.cells
        if "gone" in batch.cells and "version" not in batch.cells:
            ids = compress(batch.cells.get("id", ()), batch.cells["gone"])
            self._deleted_posts.update(spelled for id in ids if id for spelled in _spellings(id))
        return map(((len(self._sources) - 1) * _LINES).__add__, batch.lines)

    def current(self, cells: Cells, skips: Skips, needs_times: bool) -> Cells:
        """One author's posts as they now stand, with their times `parsed`."""
        may_repeat = _may_repeat(cells) or bool(self._deleted_posts and "id" in cells)
        if "time" in cells and (needs_times or may_repeat):
            cells["parsed"] = self._times(cells, skips, needs_times)
        return self._once_each(cells, skips) if may_repeat else cells

    def seconds(self, cells: Cells, skips: Skips) -> NDArray[np.int64]:
        if (times := cells.get("time")) and all(time[11:20] in ("00:00:00+", "00:00:00-") for time in times):
            return as_seconds(
                as_times([time[:19] for time in times])
            )  # dates, which a zone would give a clock
        if "parsed" in cells or "time" not in cells:
            return as_seconds(cells.get("parsed") or [None] * len(cells.get("text", ())))
        counted = counted_seconds(cells["time"])
        return as_seconds(self._times(cells, skips, True)) if counted is None else counted

    def _times(self, cells: Cells, skips: Skips, are_needed: bool) -> list[str | None]:
        """01/02/2024 is read as the other dates of its file are, if they are all of one order."""
        times = as_times(cells["time"])
        if None in times:
            for row, (cell, place) in enumerate(zip(cells["time"], cells["place"], strict=True)):
                if cell and times[row] is None:
                    origin = self._source(place)[0]
                    times[row] = as_time(cell, *origin.day_first) if len(origin.day_first) == 1 else None
                    if are_needed:
                        report_unclear([cell], [times[row]], origin.name, skips)
        return times

    def _once_each(self, cells: Cells, skips: Skips) -> Cells:
        exported = [place != "" and self._source(place)[1] for place in cells["place"]]
        texts, times, ids = (cells.get(role, repeat("")) for role in ("text", "parsed", "id"))
        history = (cells.get(role, repeat("")) for role in ("version", "gone"))
        copies = [*map(Copy, texts, times, ids, exported, *history)]
        dropped = {
            row: DELETED
            for row, copy in enumerate(copies)
            if copy.exported and copy.id in self._deleted_posts
        }
        dropped |= repeats(copies)
        for row, reason in sorted(dropped.items()):
            if reason:
                place = cells["place"][row]
                skips.expected(reason, self._source(place)[0].at(place % _LINES))
        kept = [row not in dropped for row in range(len(exported))]
        return {name: [*compress(column, kept)] for name, column in cells.items()} if dropped else cells

    def _source(self, place: int) -> tuple[Origin, bool]:
        return self._sources[place // _LINES]


def _may_repeat(cells: Cells) -> bool:
    if "id" in cells and len({*cells["id"]}) < len(cells["id"]) and any(cells["id"]):
        return True
    return any(cells.get("gone", ())) or ("time" in cells and len({*cells["text"]}) < len(cells["text"]))


def _spellings(id: str) -> set[str]:
    """News of deletions leaves gaps in a frame's column of ids, which pandas then rounds."""
    return {id, as_text(float(id)), str(float(id))} if id.isdecimal() and 15 < len(id) < 21 else {id}
