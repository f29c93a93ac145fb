"""Tables as people save them: the header may lie under a title, and rows may be empty or ragged."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from byline.readers.cells import as_text
from byline.readers.rows import Origin
from byline.readers.skips import Skips

HEADER_ROWS = 50  # how far down the header may lie

Lines = tuple[Sequence[int], Sequence[Sequence[Any]]]
"""Some rows, and the line that each starts on."""
IsHeader = Callable[[Sequence[str]], bool]


class Block(NamedTuple):
    """Some rows of a table, by column."""

    names: Sequence[str]
    lines: Sequence[int]
    column: Callable[[str], Sequence[Any]]


def names_of(row: Sequence[Any]) -> list[str]:
    names = [as_text(cell).strip().lstrip("\ufeff") for cell in row]
    while names and not names[-1]:
        names.pop()
    return names


def find_header(rows: Iterable[Sequence[Any]], is_header: IsHeader) -> int | None:
    return next((number for number, row in enumerate(rows) if is_header(names_of(row))), None)


def blocks(pieces: Iterator[Lines], is_header: IsHeader, origin: Origin, skips: Skips) -> Iterator[Block]:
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
        widths = [sum(map(bool, names_of(row))) for row in early]
        if not any(widths):
            return
        at = widths.index(max(widths))
    header, names = rows[at], names_of(rows[at])
    for piece in chain([(lines[at + 1 :], rows[at + 1 :])], pieces):
        if {*map(len, piece[1])} != {len(names)} or header in piece[1] or not all(map(any, piece[1])):
            piece = _squared(piece, names, len(header), origin, skips)
        columns = [*zip(*piece[1], strict=False)] or [()] * len(names)
        yield Block(
            names, piece[0], dict(zip(names[::-1], columns[len(names) - 1 :: -1], strict=True)).__getitem__
        )


def _squared(piece: Lines, names: list[str], width: int, origin: Origin, skips: Skips) -> Lines:
    lines, rows = [], []
    for line, row in zip(*piece, strict=True):
        filled = names_of(row)
        if not filled or filled == names:  # files joined end to end repeat the header
            continue
        if len(filled) > width:
            skips.bad("more cells than the header", origin.at(line))
        elif len(row) == 1 < len(names):
            skips.bad("fewer cells than the header", origin.at(line))
        else:
            lines.append(line)
            rows.append([*row, *[""] * (len(names) - len(row))])
    return lines, rows
