"""What every format hands over: a few hundred records, whose fields are asked for by path.

The path `user.screen_name` finds a nested object's field, a column `user.screen_name`, `user_screen_name` or
`userScreenName`, and the field of an object that was printed into the cell `user`.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import repeat
from typing import Any

from byline.io.cells import as_texts
from byline.io.formats.literals import structured

Column = Sequence[Any]
Names = tuple[str, ...]

_NOTHING: dict[str, Any] = {}
# How R and Python print a missing value.
_MISSING = frozenset(("NA", "N/A", "NaN", "nan", "NaT", "None", "NULL", "null", "<NA>"))


class Records:
    """`lines` has each record's place in its file. `objects` are the records themselves, unless a table held them."""

    def __init__(
        self,
        names: Sequence[str],
        lines: Sequence[int],
        column: Callable[[str], Column],
        objects: Sequence[dict[str, Any]] | None = None,
    ) -> None:
        self.names, self.lines, self.column, self.objects = tuple(names), lines, column, objects
        self._roots: Sequence[str] = ()
        self._found: dict[str, list[Column]] = {}
        self._inner: dict[str, Records] = {}

    @classmethod
    def of(cls, lines: Sequence[int], objects: Sequence[dict[str, Any]]) -> "Records":
        first = objects[0] if objects else {}
        names = [*first, *sorted(set().union(*objects).difference(first), key=str)]
        return cls(names, lines, cache(lambda name: [*map(dict.get, objects, repeat(name))]), objects)

    def __len__(self) -> int:
        return len(self.lines)

    def has(self, *paths: str) -> bool:
        """Whether any of these fields is there, filled or not."""
        return any(map(self._columns, paths))

    def holds_numbers(self, *paths: str) -> bool:
        """Whether the first value at these paths came as a number, not as text."""
        cells = (
            cell for path in paths for column in self._columns(path) for cell in column if cell is not None
        )
        return type(next(cells, None)) in (int, float)

    def first_filled(self, name: str) -> Any:
        """A column's first cell that is neither missing nor empty text; else None."""
        return next((cell for cell in self.column(name) if not isinstance(cell, str | None) or cell), None)

    def texts(self, *paths: str) -> Sequence[str]:
        """For each record, the first of these fields that is filled."""
        columns = [column for path in paths for column in self._columns(path)]
        if len(columns) == 1:
            return as_texts(columns[0])
        fields = self.fields(*paths)
        return fields if all(fields) or not columns else _or(fields, as_texts(columns[-1]))

    def fields(self, *paths: str) -> Sequence[str]:
        """As `texts`, for values that a program wrote: `NA` and `None` are missing."""
        found: Sequence[str] = ()
        for column in (column for path in paths for column in self._columns(path)):
            cells = as_texts(column)
            if not _MISSING.isdisjoint(cells):
                cells = ["" if cell in _MISSING else cell for cell in cells]
            found = _or(found, cells) if found else cells
            if all(found):
                break
        return found or [""] * len(self)

    def structures(self, *paths: str) -> list[Any]:
        """For each record, the first list or object at these paths; else None."""
        found: list[Any] = [None] * len(self)
        for column in (column for path in paths for column in self._columns(path)):
            for row, cell in enumerate(column):
                if cell is not None and found[row] is None:
                    found[row] = structured(cell)
        return found

    def items(self, *paths: str) -> "Records":
        """The objects in the lists at these paths. Their `lines` are the rows of the records that hold them."""
        lists = ((row, cell) for row, cell in enumerate(self.structures(*paths)) if isinstance(cell, list))
        found = [(row, item) for row, cell in lists for item in cell if isinstance(item, dict)]
        return Records.of([row for row, _ in found], [item for _, item in found])

    def under(self, roots: Sequence[str]) -> "Records":
        """The same records, in which a path is sought under each of these fields first."""
        view = Records(self.names, self.lines, self.column, self.objects)
        view._roots, view._inner = roots, self._inner
        return view

    def take(self, rows: Sequence[int]) -> "Records":
        lines = [*map(self.lines.__getitem__, rows)]
        if self.objects is not None:
            some = Records.of(lines, [*map(self.objects.__getitem__, rows)])
        else:
            some = Records(self.names, lines, lambda name: [*map(self.column(name).__getitem__, rows)])
        return some.under(self._roots)

    def as_objects(self) -> Sequence[dict[str, Any]]:
        if self.objects is not None:
            return self.objects
        return [
            dict(zip(self.names, row, strict=True)) for row in zip(*map(self.column, self.names), strict=True)
        ]

    def inside(self, name: str) -> "Records":
        """The objects in one column."""
        if name not in self._inner:
            cells = self.column(name)
            objects = [
                cell if type(cell) is dict else _NOTHING if cell is None else _object(cell) for cell in cells
            ]
            self._inner[name] = Records.of(self.lines, objects)
        return self._inner[name]

    def _columns(self, path: str) -> list[Column]:
        if path not in self._found:
            self._found[path] = [
                column
                for whole in (*(f"{root}.{path}" for root in self._roots), path)
                for name, rest in starts_of(self.names, whole)
                for column in (self.inside(name)._columns(rest) if rest else [self.column(name)])
            ]
        return self._found[path]


@lru_cache(4096)
def plain(name: str) -> str:
    """`Screen Name`, `screen_name` and `screenName` are one name."""
    return re.sub(r"[\W_]+", "", str(name).casefold()) or name


def starts_of(names: Names, path: str) -> Iterator[tuple[str, str]]:
    """The columns that a path may start with, each with the rest of the path. The longest is first."""
    spellings = _spellings(names)
    for start, rest in _splits(path):
        if found := spellings.get(plain(start)):
            yield from (
                (name, rest) for name in ([start] if start in found and rest else _first(start, found))
            )


def _first(name: str, names: list[str]) -> list[str]:
    return sorted(names, key=name.__ne__) if len(names) > 1 else names


@lru_cache(256)
def _spellings(names: Names) -> dict[str, list[str]]:
    spellings: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        spellings.setdefault(plain(name), []).append(name)
    return spellings


@lru_cache(4096)
def _splits(path: str) -> list[tuple[str, str]]:
    steps = path.split(".")
    return [(".".join(steps[:count]), ".".join(steps[count:])) for count in range(len(steps), 0, -1)]


def _object(cell: Any) -> dict[str, Any]:
    found = structured(cell)
    if isinstance(found, list) and len(found) == 1:  # R keeps an object as a table of one row
        found = found[0]
    return found if isinstance(found, dict) else _NOTHING


def _or(first: Sequence[str], second: Sequence[str]) -> list[str]:
    return [one or other for one, other in zip(first, second, strict=True)]
