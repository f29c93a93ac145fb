"""What a file is, by its first bytes, and the reader for each kind of table."""

import codecs
from collections.abc import Iterator
from typing import Literal

from byline.errors import BylineError
from byline.readers.delimited import read_delimited
from byline.readers.files import File
from byline.readers.grids import Block, IsHeader
from byline.readers.json_values import read_records
from byline.readers.records import as_block, flattened, unwrapped
from byline.readers.rows import Origin
from byline.readers.skips import Skips

Kind = Literal["zip", "tar", "parquet", "sheet", "xml", "json", "delimited"]

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".js")
SHEET_SUFFIXES = (".xlsx", ".xlsm")
TEXT_SUFFIXES = (".csv", ".tsv", ".tab")


def check_encoding(name: str) -> str:
    try:
        "".encode(name)
        "a".encode(name)
        return codecs.lookup(name).name
    except (LookupError, UnicodeError):
        raise BylineError(f"--encoding {name} is unknown. Usual ones are utf-8, cp1252 and utf-16.") from None


def kind_of(file: File, encoding: str) -> Kind:
    """Standard input has no name, and names mislead, so the content decides."""
    head = file.head()
    if head.startswith((b"PK\3\4", b"PK\5\6")):
        from byline.readers.unpacking import open_zip

        with open_zip(file.on_disk(), file.label) as archive:
            return "sheet" if "xl/workbook.xml" in archive.namelist() else "zip"
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        raise BylineError(f"{file.label} is an old or password-protected Excel file. Save it as xlsx or CSV.")
    if head.startswith(b"PAR1"):
        return "parquet"
    if head[257:262] == b"ustar" and b"\0" in head[:257]:
        return "tar"
    start = head.decode(encoding, "ignore").lstrip("\ufeff \t\r\n")
    if file.suffix == ".xml" or start.startswith(("<?xml", "<author", "<!DOCTYPE")):
        return "xml"
    if file.suffix in JSON_SUFFIXES or start.startswith(('{"', "window.YTD")):
        return "json"
    return "json" if start.startswith(("{", "[")) and file.suffix not in TEXT_SUFFIXES else "delimited"


def table_blocks(
    file: File, encoding: str, is_header: IsHeader, origin: Origin, skips: Skips
) -> Iterator[Block]:
    kind = kind_of(file, encoding)
    if kind == "parquet":
        from byline.readers.parquet import read_parquet

        yield from read_parquet(file, origin)
    elif kind == "sheet":
        from byline.readers.sheets import read_sheets

        yield from read_sheets(file, is_header, origin, skips)
    elif kind == "json":
        with file.open_text(encoding) as stream:
            for batch in read_records(stream, origin, skips):
                rows = [(line, flattened(row)) for line, row in unwrapped(batch) if isinstance(row, dict)]
                yield as_block([line for line, _ in rows], [row for _, row in rows])
    elif kind == "delimited":
        yield from read_delimited(file, encoding, is_header, origin, skips)
    else:
        raise BylineError(f"{file.label} is not a table. Give a CSV, xlsx, Parquet or JSON Lines file.")
