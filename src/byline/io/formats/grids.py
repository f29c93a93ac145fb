"""Tables as people save them: the header may lie under a title, and rows may be empty or ragged."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from byline.io.batches import Origin
from byline.io.cells import as_text
from byline.io.formats.records import Records
from byline.io.skips import Skips

HEADER_ROWS = 50  # how far down the header may lie

Lines = tuple[Sequence[int], Sequence[Sequence[Any]]]
"""Some rows, and the line that each starts on."""
IsHeader = Callable[[Sequence[str]], bool]


def names_of(row: Sequence[Any]) -> list[str]:
    names = [as_text(cell).strip().lstrip("\ufeff") for cell in row]
    while names and not names[-1]:
        names.pop()
    return names


def find_header(rows: Iterable[Sequence[Any]], is_header: IsHeader) -> int | None:
    return next((number for number, row in enumerate(rows) if is_header(names_of(row))), None)


def under_header(
    pieces: Iterator[Lines], is_header: IsHeader, origin: Origin, skips: Skips
) -> Iterator[Records]:
    """The rows under the header. With no header that fits, the widest early row stands as one, to be refused."""
    lines: list[int] = []
    rows: list[Sequence[Any]] = []
    for piece in pieces:
        lines += piece[0]
        rows += piece[1]
        if len(rows) >= HEADER_ROWS:
            break
    early = rows[:HEADER_ROWS]
    at = find_header(early, is_header)
    if at is None:
        widths = [len(names_of(row)) for row in early]
        if not any(widths):
            return
        at = widths.index(max(widths))
    header, names = rows[at], names_of(rows[at])
    for piece in chain([(lines[at + 1 :], rows[at + 1 :])], pieces):
        if {*map(len, piece[1])} != {len(names)} or header in piece[1] or not all(map(any, piece[1])):
            piece = _squared(piece, names, len(header), is_header, origin, skips)
        columns = [*zip(*piece[1], strict=False)] or [()] * len(names)
        by_name = dict(zip(names[::-1], columns[len(names) - 1 :: -1], strict=True))  # the first of a name
        yield Records(names, piece[0], by_name.__getitem__)


def _squared(
    piece: Lines, names: list[str], width: int, is_header: IsHeader, origin: Origin, skips: Skips
) -> Lines:
    """Some programs and most people leave off a row's last empty cells. Any other short row is a piece of one."""
    enough = next((count for count in range(2, len(names)) if is_header(names[:count])), len(names))
    split = _split_rows(piece[1], len(names))
    lines, rows = [], []
    for at, (line, row) in enumerate(zip(*piece, strict=True)):
        filled = names_of(row)
        if not filled or filled == names:  # files joined end to end repeat the header
            continue
        if len(filled) > width:
            skips.bad("more cells than the header", origin.at(line))
        elif at in split:
            skips.bad("row split by a line break outside quotes", origin.at(line))
        elif len(row) < enough:
            skips.bad("fewer cells than the header", origin.at(line))
        else:
            lines.append(line)
            rows.append([*row, *[""] * (len(names) - len(row))])
    return lines, rows


def _split_rows(rows: Sequence[Sequence[Any]], width: int) -> set[int]:
    """A short row that ends as whole rows do is the end of a row, which began in the short ones above it."""
    short = {at for at, row in enumerate(rows) if len(row) < width}
    endings = {_shape(row[-1]) for row in rows if len(row) == width} if short else ()
    split: set[int] = set()
    for end in sorted(short):
        if len(rows[end]) > 1 and end - 1 in short and _shape(rows[end][-1]) in endings:
            start, cells = end, len(rows[end])
            while cells < width and start - 1 in short and start - 1 not in split:
                start -= 1
                cells += max(len(rows[start]) - 1, 0)
            split.update(range(start, end + 1))
    return split


def _shape(cell: Any) -> str:
    return re.sub(r"\d+", "0", as_text(cell)[:40])[:12]
