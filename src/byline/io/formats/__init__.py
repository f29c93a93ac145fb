"""One file a format. Each turns bytes into `Records`, and knows nothing of platforms."""

from collections.abc import Iterator
from typing import Literal

from byline.errors import BylineError
from byline.io.batches import Origin
from byline.io.files.trees import File
from byline.io.files.unpacking import open_zip
from byline.io.formats.delimited import read_delimited
from byline.io.formats.grids import IsHeader
from byline.io.formats.json_values import read_json
from byline.io.formats.records import Records
from byline.io.skips import Skips

Kind = Literal["zip", "tar", "parquet", "sheet", "xml", "json", "delimited"]

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".js")
_TEXT_SUFFIXES = (".csv", ".tsv", ".tab")
SUFFIXES = (*_JSON_SUFFIXES, *_TEXT_SUFFIXES, ".xlsx", ".xlsm", ".parquet", ".zip", ".tar", ".tgz")


def kind_of(file: File) -> Kind:
    """Standard input has no name, and names mislead, so the content decides."""
    if file.head.startswith((b"PK\3\4", b"PK\5\6")):
        with open_zip(file.on_disk(), file.label) as archive:
            return "sheet" if "xl/workbook.xml" in archive.namelist() else "zip"
    if file.head.startswith(b"\xd0\xcf\x11\xe0"):
        raise BylineError(f"{file.label} is an old or password-protected Excel file. Save it as xlsx or CSV.")
    if file.head.startswith(b"PAR1"):
        return "parquet"
    if file.head[257:262] == b"ustar" and b"\0" in file.head[:257]:
        return "tar"
    if file.suffix == ".xml" or file.opening.startswith(("<?xml", "<author", "<!DOCTYPE")):
        return "xml"
    if file.suffix in _JSON_SUFFIXES or file.opening.startswith(('{"', "window.YTD")):
        return "json"
    return (
        "json" if file.opening.startswith(("{", "[")) and file.suffix not in _TEXT_SUFFIXES else "delimited"
    )


def read_records(file: File, is_header: IsHeader, origin: Origin, skips: Skips) -> Iterator[Records]:
    kind = kind_of(file)
    if kind == "parquet":
        from byline.io.formats.parquet import read_parquet

        return read_parquet(file, origin)
    if kind == "sheet":
        from byline.io.formats.sheets import read_sheets

        return read_sheets(file, is_header, origin, skips)
    if kind == "json":
        return read_json(file, origin, skips)
    if kind == "delimited":
        return read_delimited(file, is_header, origin, skips)
    raise BylineError(f"{file.label} is not a table. Give a CSV, xlsx, Parquet or JSON Lines file.")
