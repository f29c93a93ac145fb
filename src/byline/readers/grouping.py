"""The one place where posts become authors."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import compress
from typing import Any

from byline.authors import Author, Image
from byline.errors import BylineError
from byline.readers.cells import as_language, as_time, is_rounded
from byline.readers.options import Options
from byline.readers.parts import Name, faults, read_times
from byline.readers.rows import Origin, Rows
from byline.readers.skips import DELETED, DUPLICATE, NO_AUTHOR, NO_TEXT, Skips
from byline.readers.spool import Cells, Spool
from byline.readers.traits import Traits

_NOBODY = {"": NO_AUTHOR, "[deleted]": DELETED, "[removed]": DELETED}
_LEFT_OUT = -1


class Grouped:
    """The authors of every table and export in a corpus. An author is (platform, id), across files."""

    def __init__(self, options: Options, skips: Skips) -> None:
        self.traits = Traits(options.traits)
        self.columns_found: set[str] = set()
        self.posts = 0
        self._options, self._skips = options, skips
        self._spool = Spool()
        self._numbers: dict[str, dict[str, int]] = {}  # by platform, then by id as the file spells it
        self._keys: list[tuple[str, str, Origin]] = []
        self._origins: list[Origin] = []
        self._facts: dict[str, dict[int, str]] = {"handle": {}, "group": {}}
        self._blanks: Counter[int] = Counter()
        self._blank_times: dict[int, set[str]] = {}
        self._images: dict[int, dict[Image, None]] = {}

    @property
    def has_handles(self) -> bool:
        return bool(self._facts["handle"])

    def __len__(self) -> int:
        return len(self._keys)

    def add(self, rows: Rows) -> None:
        numbers = self._number(rows)
        for role, known in self._facts.items():
            if role in rows.cells:
                for number, value in dict.fromkeys(zip(numbers, rows.cells[role], strict=True)):
                    if number not in known and number != _LEFT_OUT and value.strip():
                        known[number] = value.strip()
        for row, images in rows.images.items():
            self._images.setdefault(numbers[row], {}).update(dict.fromkeys(images))
        self.traits.add(numbers, rows)
        self.columns_found.update(rows.others)

        cells: Cells = {
            role: rows.cells[role] for role in ("text", "id", "time", "lang") if role in rows.cells
        }
        cells |= {f"={name}": column for name, column in rows.others.items()}
        if "id" in cells:
            if not self._origins or self._origins[-1] is not rows.origin:
                self._origins.append(rows.origin)
            cells |= {"line": rows.lines, "origin": [len(self._origins) - 1] * len(numbers)}
            if rows.platform:
                cells["sure"] = [True] * len(numbers)
        faulty = faults(cells["text"])
        if faulty or _LEFT_OUT in numbers:
            kept = self._sound(rows, numbers, faulty)
            numbers = [*compress(numbers, kept)]
            cells = {name: [*compress(column, kept)] for name, column in cells.items()}
        self.posts += len(numbers)
        self._spool.add(numbers, cells, sum(map(len, cells["text"])))

    def finish(self) -> None:
        self._spool.flush()
        self._numbers.clear()
        self.traits.settle(lambda number: self._keys[number][1])
        long = [(id, origin) for _, id, origin in self._keys if len(id) > 17 and id.isdecimal()]
        if len(long) > 1 and all(not id[15:].strip("0") and id[9:15].strip("0") for id, _ in long):
            raise _rounded(long[0][0], long[0][1].name)

    def names(self) -> Iterator[Name]:
        return (Name(id, self._facts["handle"].get(number)) for number, (_, id, _) in enumerate(self._keys))

    def authors(self, wanted: Container[int], skips: Skips) -> Iterator[Author]:
        for number, cells in enumerate(self._spool.by_author(len(self))):
            if number not in wanted:
                continue
            platform, id, origin = self._keys[number]
            if "id" in cells:
                cells = self._once_each(cells, skips)
            yield Author(
                id,
                [*cells.get("text", ())],
                lang=_majority(cells.get("lang", ())),
                handle=self._facts["handle"].get(number),
                platform=platform or None,
                times=read_times(cells.get("time", ()), origin.name, skips),
                other_times=sorted(filter(None, map(as_time, self._blank_times.get(number, ())))) or (),
                images=[*self._images.get(number, ())] or (),
                labels=self.traits.of(number),
                columns={name: _distinct(cells.get(f"={name}", ())) for name in self._options.columns},
                group=self._facts["group"].get(number),
                source=origin.name,
                blanks=self._blanks[number],
            )

    def _number(self, rows: Rows) -> list[int]:
        """The author of each row, numbered in order of first appearance."""
        ids = rows.cells["author"]
        if "platform" in rows.cells:
            platforms = [platform.strip().lower() for platform in rows.cells["platform"]]
            return [self._admit(platform, ids[row], rows, row) for row, platform in enumerate(platforms)]
        platform = "" if rows.platform in (None, "4cat") else rows.platform or ""
        numbers: list[Any] = [*map(self._numbers.setdefault(platform, {}).get, ids)]
        if None in numbers:
            known = self._numbers[platform]
            for row, id in enumerate(ids):
                if numbers[row] is None:
                    numbers[row] = known[id] if id in known else self._admit(platform, id, rows, row)
        return numbers

    def _admit(self, platform: str, spelled: str, rows: Rows, row: int) -> int:
        known = self._numbers.setdefault(platform, {})
        id = spelled.strip()
        if id in _NOBODY:
            return _LEFT_OUT
        if id not in known:
            if is_rounded(id):
                raise _rounded(id, rows.origin.at(rows.lines[row]))
            known[id] = len(self._keys)
            self._keys.append((platform, id, rows.origin))
        known[spelled] = known[id]
        return known[id]

    def _sound(self, rows: Rows, numbers: list[int], faulty: dict[int, str]) -> list[bool]:
        """Which rows are posts. The author of an empty one stays, to be reported as having no posts."""
        kept = []
        for row, number in enumerate(numbers):
            reason = _NOBODY[rows.cells["author"][row].strip()] if number == _LEFT_OUT else faulty.get(row)
            if reason:
                usual = reason == DELETED or (reason == NO_TEXT and (rows.platform or row in rows.images))
                (self._skips.expected if usual else self._skips.bad)(reason, rows.origin.at(rows.lines[row]))
            if reason == NO_TEXT:
                self._blanks[number] += 1
                if "time" in rows.cells:
                    self._blank_times.setdefault(number, set()).add(rows.cells["time"][row])
            kept.append(not reason)
        return kept

    def _once_each(self, cells: Cells, skips: Skips) -> Cells:
        """The first copy of each post. A plain table's ids may be row numbers, so there the text must match too."""
        ids = cells["id"]
        if len({*ids}) == len(ids):
            return cells
        sure, seen, kept = cells.get("sure"), set[str | tuple[str, str]](), []
        for row, (id, text) in enumerate(zip(map(str.strip, ids), cells["text"], strict=True)):
            again = (id if sure and sure[row] else (id, text)) in seen and id and not is_rounded(id)
            if again:
                skips.expected(DUPLICATE, self._origins[cells["origin"][row]].at(cells["line"][row]))
            seen.update((id, (id, text)))
            kept.append(not again)
        return {name: [*compress(column, kept)] for name, column in cells.items()}


def _majority(tags: Sequence[str]) -> str | None:
    votes: dict[str, int] = {}
    for tag, count in Counter(tags).items():
        if lang := as_language(tag):
            votes[lang] = votes.get(lang, 0) + count
    return max(sorted(votes), key=votes.__getitem__, default=None)  # a tie must not hang on the posts' order


def _distinct(cells: Sequence[str]) -> list[str]:
    return [*dict.fromkeys(filter(None, map(str.strip, cells)))]


def _rounded(id: str, place: str) -> BylineError:
    return BylineError(
        f"{place}: the author id {id} has been rounded, as spreadsheets do past 15 digits, so different authors "
        "may share it. Export the ids again as text, or name a column of handles with --author-column."
    )
