"""The one place where posts become authors."""

from collections import Counter
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from itertools import chain, compress, filterfalse, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from byline.authors import Author, Image
from byline.io.batches import Origin, PostBatch
from byline.io.cells import as_language, as_text, is_integer
from byline.io.grouping.duplicates import Copy, is_doubled, repeats
from byline.io.grouping.identity import Identities
from byline.io.grouping.parts import Name, PostColumns, report_unclear
from byline.io.grouping.reposts import BareReposts
from byline.io.grouping.spool import Cells, Spool
from byline.io.grouping.traits import TraitColumns
from byline.io.options import Options
from byline.io.skips import ACCOUNT_DELETED, DELETED, Skips
from byline.io.times import as_seconds, as_time, as_times, counted_seconds

_SPOOLED = ("text", "id", "time", "lang", "version", "gone", "links", "original_id")
_LINES = 1 << 36  # a post's place is one number: its source's times this, plus its line
_DOUBLED_TEXTS = 5  # fewer than this, all repeated, may be a bot's habit


class Grouped:
    """The authors of every table and export in a corpus."""

    has_tags = True

    def __init__(self, options: Options) -> None:
        self.traits = TraitColumns(options.traits)
        self.columns_found: set[str] = set()
        self.bare_reposts = BareReposts()
        self._options = options
        self._spool, self._identities = Spool(), Identities()
        self._sources: list[tuple[Origin, bool]] = []  # with whether the posts were in a known layout
        self._facts: dict[str, dict[int, str]] = {"handle": {}, "group": {}}
        self._images: dict[int, dict[Image, None]] = {}
        self._deleted: set[int] = set()
        self._deleted_posts: set[str] = set()  # by ids that are never used again, whoever their author is
        self._silent: set[int] = set()  # known only from news of deletions, or from bare reposts
        self.has_handles = self._has_words = self._has_deletions = self._has_edits = False

    @property
    def surely_has_posts(self) -> bool:
        return (self._has_words and not self._has_deletions) or bool(self.bare_reposts)

    def __len__(self) -> int:
        return len(self._identities.keys) - len(self._silent | self._deleted)

    def add(self, batch: PostBatch) -> None:
        known = len(self._identities.keys)
        numbers = self._identities.numbers(batch)
        for role, facts in self._facts.items():
            if role in batch.cells:
                for number, value in dict.fromkeys(zip(numbers, batch.cells[role], strict=True)):
                    if number not in facts and value.strip():
                        facts[number] = value.strip()
        for row, images in batch.images.items():
            self._images.setdefault(numbers[row], {}).update(dict.fromkeys(images))
        self.traits.add(numbers, batch)
        self.columns_found.update(batch.others)
        if "gone" in batch.cells or self._silent:
            self._note_deletions(batch, numbers, known)

        if (
            not self._sources
            or self._sources[-1][0] is not batch.origin
            or self._sources[-1][1] != batch.exported
        ):
            self._sources.append((batch.origin, batch.exported))
        cells: Cells = {role: batch.cells[role] for role in _SPOOLED if role in batch.cells}
        if len(cells.keys() - {"lang"}) > 1:
            cells["place"] = [*map(((len(self._sources) - 1) * _LINES).__add__, batch.lines)]
        cells |= {f"={name}": column for name, column in batch.others.items()}
        characters = sum(map(len, cells["text"]))
        self._has_words |= characters > 0
        self._has_edits |= "version" in cells
        self._spool.add(numbers, cells, characters)

    def finish(self, skips: Skips) -> None:
        self._spool.flush()
        self.has_handles = bool(self._facts["handle"])
        known = len(self._identities.keys)
        self.bare_reposts.join(self._identities)
        self._silent.update(range(known, len(self._identities.keys)))
        self._identities.finish()
        keys = self._identities.keys
        self.traits.settle(lambda number: keys[number].id)
        for number in sorted(self._deleted - self._silent):
            skips.expected(ACCOUNT_DELETED, keys[number].origin.name)

    def names(self) -> Iterator[Name]:
        hidden, handles = self._silent | self._deleted, self._facts["handle"]
        keys = enumerate(self._identities.keys)
        return (
            Name(key.id, handles.get(number), platform=key.platform)
            for number, key in keys
            if number not in hidden
        )

    def authors(self, wanted: Container[int], skips: Skips) -> Iterator[Author]:
        balance: Counter[str] = Counter()  # by file: authors whose every post is repeated, less the others
        doubled: Counter[str] = Counter()
        for number, cells in self._feeds(self._numbers(wanted)):
            author = self._author(number, cells, skips)
            source = author.source or ""
            if not author.times and is_doubled(author.texts):
                balance[source] += 2
                doubled[source] += len({*author.texts})
            balance[source] -= 1
            yield author
        for source, texts in doubled.items():
            if texts >= _DOUBLED_TEXTS and balance[source] > 0:
                skips.remarks[f"{source} doubled"] = (
                    f"{source}: most authors have every post twice or more. Without ids or times, copies cannot be "
                    "told from a bot's repeats, so they stay and make bots of people. Remove them if they are copies."
                )

    def posts(self, wanted: Collection[int], skips: Skips) -> Iterator[PostColumns]:
        """Copies of a post may stay. Only edits and deletions make it worth bringing an author's posts together."""
        numbers = self._numbers(wanted)
        is_wanted = np.full(len(self._identities.keys), len(wanted) == len(self))
        is_wanted[numbers], is_wanted[[*self._deleted]] = True, False
        stretches: Iterable[tuple[Any, Cells]] = self._spool.as_stored()
        if self._has_deletions or self._has_edits:
            feeds = ((number, self._current(cells, skips, True)) for number, cells in self._feeds(numbers))
            stretches = ((np.full(len(cells.get("text", ())), number), cells) for number, cells in feeds)
        for owners, cells in chain(stretches, self.bare_reposts.as_stored()):
            if not (kept := is_wanted[owners]).all():
                owners, cells = (
                    owners[kept],
                    {name: [*compress(column, kept)] for name, column in cells.items()},
                )
            references = (cells.get(role, ()) for role in ("links", "original_id"))
            yield PostColumns(
                owners.astype(np.int64), cells.get("text", ()), self._seconds(cells, skips), *references
            )

    def owners(self, numbers: Sequence[int]) -> Iterator[Author]:
        return (self._author(number, cells, Skips()) for number, cells in self._feeds(numbers))

    def _numbers(self, wanted: Container[int]) -> list[int]:
        """Of the authors at these positions."""
        shown = filterfalse((self._silent | self._deleted).__contains__, range(len(self._identities.keys)))
        return [number for position, number in enumerate(shown) if position in wanted]

    def _feeds(self, numbers: Sequence[int]) -> Iterator[tuple[int, Cells]]:
        return zip(numbers, self._spool.by_author(np.array(numbers, np.int64)), strict=True)

    def _note_deletions(self, batch: PostBatch, numbers: list[int], known: int) -> None:
        """News of a deletion that names no post is of the whole account."""
        gone, ids = (batch.cells.get(role, [""] * len(numbers)) for role in ("gone", "id"))
        self._has_deletions = True
        if "version" not in batch.cells:
            self._deleted_posts.update(
                spelled for id in compress(ids, gone) if id for spelled in _spellings(id)
            )
        self._silent.update(range(known, len(self._identities.keys)))
        self._silent.difference_update(number for number, news in zip(numbers, gone, strict=True) if not news)
        self._deleted.update(
            number for number, news, id in zip(numbers, gone, ids, strict=True) if news and not id
        )

    def _author(self, number: int, cells: Cells, skips: Skips) -> Author:
        platform, id, origin, id_kind = self._identities.keys[number]
        cells = self._current(cells, skips, self._options.times)
        texts, times = cells.get("text", ()), cells.get("parsed", ()) if self._options.times else ()
        blanks, other_times = texts.count(""), []
        if blanks:
            other_times = sorted(
                {time for text, time in zip(texts, times, strict=False) if time and not text}
            )
            cells = {name: [*compress(column, texts)] for name, column in cells.items()}
            times = [*compress(times, texts)]
        asked = {
            name: [*map(str.strip, cells.get(f"={name}", [""] * (len(texts) - blanks)))]
            for name in self._options.columns
        }
        return Author(
            id,
            [*cells.get("text", ())],
            lang=_majority(cells.get("lang", ())),
            handle=self._facts["handle"].get(number),
            platform=platform or None,
            times=times if any(times) else (),
            other_times=other_times or (),
            images=[*self._images.get(number, ())] or (),
            labels=self.traits.of(number),
            columns={name: [*dict.fromkeys(filter(None, column))] for name, column in asked.items()},
            cells={**asked},
            group=self._facts["group"].get(number),
            source=origin.name,
            blanks=blanks,
            id_type=int if origin.id_type is int and is_integer(id) else str,
            id_kind=id_kind,
            exported=bool(origin.layout),
        )

    def _current(self, cells: Cells, skips: Skips, needs_times: bool) -> Cells:
        """One author's posts as they now stand, with their times `parsed`."""
        may_repeat = _may_repeat(cells) or bool(self._deleted_posts and "id" in cells)
        if "time" in cells and (needs_times or may_repeat):
            cells["parsed"] = self._times(cells, skips, needs_times)
        return self._once_each(cells, skips) if may_repeat else cells

    def _seconds(self, cells: Cells, skips: Skips) -> NDArray[np.int64]:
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


def _majority(tags: Sequence[str]) -> str | None:
    votes: dict[str, int] = {}
    for tag, count in Counter(tags).items():
        if lang := as_language(tag):
            votes[lang] = votes.get(lang, 0) + count
    return max(sorted(votes), key=votes.__getitem__, default=None)  # a tie must not hang on the posts' order
