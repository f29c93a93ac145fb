"""xlsx workbooks."""

import re
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from byline.errors import BylineError
from byline.io import limits
from byline.io.batches import BATCH, Origin
from byline.io.files.trees import File
from byline.io.files.unpacking import damage_reported, open_zip
from byline.io.formats.grids import HEADER_ROWS, IsHeader, Lines, find_header, under_header
from byline.io.formats.records import Records
from byline.io.skips import Skips

_CELL = re.compile(
    rb"""\sr=["']([A-Za-z]{1,7})(\d{1,12})["'][^<>/]*>"""
)  # not `<c/>`, which has only a style


def read_sheets(file: File, is_header: IsHeader, origin: Origin, skips: Skips) -> Iterator[Records]:
    """The first sheet that has a fitting header. Later ones that have one too are reported, not read."""
    _check_extent(file)
    origin.unit = "row"
    try:
        with file.on_disk().open("rb") as stream, CalamineWorkbook.from_filelike(stream) as workbook:
            sheets = (
                workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names
            )
            filled = [sheet for sheet in sheets if sheet.height]
    except CalamineError as error:
        raise BylineError(f"{file.label} cannot be read as xlsx ({error}). Save it again.") from None
    fitting = [
        sheet
        for sheet in filled
        if find_header(islice(sheet.iter_rows(), HEADER_ROWS), is_header) is not None
    ]
    for sheet in fitting[1:]:
        skips.expected("further sheet", f"{file.label}, sheet {sheet.name!r} (save it as a file of its own)")
    for sheet in (fitting or filled)[:1]:
        origin.format = f"xlsx, sheet {sheet.name!r}"
        yield from under_header(_pieces(sheet.iter_rows()), is_header, origin, skips)


def _pieces(rows: Iterator[list[Any]]) -> Iterator[Lines]:
    for first in count(1, BATCH):
        if not (piece := [*islice(rows, BATCH)]):
            return
        yield range(first, first + len(piece)), piece


def _check_extent(file: File) -> None:
    """calamine sets aside room for the whole rectangle, so one far cell in a tiny file could take all memory."""
    with open_zip(file.on_disk(), file.label) as archive, damage_reported(file.label):
        for member in archive.infolist():
            width = height = 0
            with archive.open(member) as stream:
                tail = b""
                while piece := stream.read(1 << 20):
                    if cells := _CELL.findall(tail + piece):
                        letters, numbers = zip(*cells, strict=True)
                        width = max(width, *map(_column_number, {*letters}))
                        height = max(height, *map(int, {*numbers}))
                    tail = piece[-200:]
            if width * height > limits.SHEET_CELLS:
                raise BylineError(
                    f"{file.label} has a sheet of {height:,} rows by {width:,} columns, over the limit of "
                    f"{limits.SHEET_CELLS:,} cells. Delete stray cells, or save it as CSV."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters.upper())))
