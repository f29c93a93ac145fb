"""CSV and TSV."""

import csv
import io
from collections.abc import Iterator
from typing import IO

from byline.errors import BylineError
from byline.io import limits
from byline.io.batches import BATCH, Origin
from byline.io.files.trees import File
from byline.io.formats.grids import HEADER_ROWS, IsHeader, Lines, find_header, under_header
from byline.io.formats.records import Records
from byline.io.skips import Skips

_FORMATS = {",": "CSV", "\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars"}
_PIECE = 1 << 16
_REREADINGS = 20  # of the same lines, after stray quotes


def read_delimited(file: File, is_header: IsHeader, origin: Origin, skips: Skips) -> Iterator[Records]:
    # The csv module has one limit for the whole process. Ours is checked on the lines that it is given.
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.RECORD_CHARACTERS))
    with file.open_text() as stream:
        start = _whole_lines(stream, _PIECE, origin, 1)
        if "\0" in start[:8]:  # UTF-16 without its mark
            raise UnicodeError
        delimiter = _delimiter(start, is_header)
        origin.format = _FORMATS[delimiter]
        yield from under_header(_pieces(start, stream, delimiter, origin, skips), is_header, origin, skips)


def _delimiter(start: str, is_header: IsHeader) -> str:
    """The one that makes a header of an early line; the posts, full of commas, have no say."""
    lines = start.split("\n")[:HEADER_ROWS]
    widths = {}
    for delimiter in _FORMATS:
        rows = [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in lines]
        if (at := find_header(rows, is_header)) is not None:
            widths[delimiter] = (-at, len(rows[at]))
    return max(widths, key=widths.__getitem__) if widths else max(_FORMATS, key=lines[0].count)


def _pieces(text: str, stream: IO[str], delimiter: str, origin: Origin, skips: Skips) -> Iterator[Lines]:
    line, size, ended = 1, _PIECE, False
    while text:
        lines = io.StringIO(text).readlines()
        piece, used = _parse(lines, line, ended, delimiter, origin, skips)
        yield piece
        line += used
        if len(piece[0]) < BATCH // 2:  # wide rows
            size = min(2 * size, 16 * _PIECE)
        text = "".join(lines[used:])
        more = _whole_lines(stream, max(size, len(text)), origin, line + len(lines) - used)
        while not text and more.isspace():
            line += more.count("\n")
            more = _whole_lines(stream, _PIECE, origin, line)
        text, ended = text + more, not more


def _parse(
    lines: list[str], first: int, ended: bool, delimiter: str, origin: Origin, skips: Skips
) -> tuple[Lines, int]:
    """The rows in these lines, and how many lines they used. A stray quote costs one line, not the rest."""
    starts: list[int] = []
    rows: list[list[str]] = []
    used = reread = 0
    while used < len(lines):
        offset = used
        rest = map(lines.__getitem__, range(used, len(lines))) if used else lines
        reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            for row in reader:
                end = offset + reader.line_num
                if end > used + 1 and delimiter == "\t" and _are_rows(lines[used:end], row):
                    rows += (line.rstrip("\n").split("\t") for line in lines[used:end])
                    starts += range(first + used, first + end)
                else:
                    rows.append(row)
                    starts.append(first + used)
                used = end
        except csv.Error as error:
            if "end of data" in str(error) and not (ended or _runs_away(lines, used)):
                break
            reread += offset + reader.line_num - used
            if reread > _REREADINGS * len(lines):
                raise BylineError(
                    f"{origin.at(first + used)}: quote after quote is left open, so rows cannot be told apart. "
                    "Export the table again."
                ) from None
            if (loose := _loosely(lines[used], delimiter)) is None:
                skips.bad("unclosed quote", origin.at(first + used))
            else:
                rows.append(loose)
                starts.append(first + used)
            used += 1
    return (starts, rows), used


def _are_rows(lines: list[str], row: list[str]) -> bool:
    """Many TSV writers never quote, so two stray quotes can seem to enclose the whole rows between them."""
    tabs = {line.count("\t") for line in lines if line.strip()}
    return len(tabs) == 1 and any("\t" in cell for cell in row)


def _runs_away(lines: list[str], start: int) -> bool:
    """A quote that is still open this far on was never meant to be one."""
    return sum(map(len, lines[start:])) > 8 * limits.POST_CHARACTERS


def _loosely(line: str, delimiter: str) -> list[str] | None:
    """A line whose quotes break the rules: they are part of the text, or have blanks after them."""
    if line.count('"') % 2 and delimiter != "\t":
        return None
    cells = line.rstrip("\n").split(delimiter)
    if all(cell.rstrip().endswith('"') for cell in cells if cell.lstrip().startswith('"')) or (
        delimiter != "\t" and any(cell.count('"') % 2 for cell in cells)
    ):
        return next(csv.reader([line.rstrip("\n")], delimiter=delimiter, skipinitialspace=True))
    return cells


def _whole_lines(stream: IO[str], size: int, origin: Origin, line: int) -> str:
    text = stream.read(size)
    rest = stream.readline(limits.RECORD_CHARACTERS)
    if len(rest) == limits.RECORD_CHARACTERS:
        raise BylineError(
            f"{origin.at(line + text.count(chr(10)))} is over the limit of {limits.RECORD_CHARACTERS:,} "
            "characters. A table should have one post a row."
        )
    return text + rest
