"""Parquet, through DuckDB."""

import glob
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

import duckdb

from byline.errors import BylineError
from byline.io import limits
from byline.io.batches import BATCH, Origin
from byline.io.files.trees import File
from byline.io.formats.records import Records

_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "enable_external_file_cache": False,
    "temp_directory": "",
    "memory_limit": "1GB",
    "threads": 1,
}


def read_parquet(file: File, origin: Origin) -> Iterator[Records]:
    origin.format, origin.unit = "Parquet", "row"
    try:
        with closing(duckdb.connect(config=_SETTINGS)) as connection:
            # Literal SQL, since binding a parameter makes DuckDB import pandas.
            path = _quoted(glob.escape(str(file.on_disk())), "'")
            source = f"FROM read_parquet({path})"
            table = connection.sql(source)
            names = table.columns
            cells = [_cell(_quoted(name, '"'), kind) for name, kind in zip(names, table.types, strict=True)]
            cursor = connection.execute(f"SELECT {', '.join(cells)} {source}")
            first = 1
            while (rows := cursor.fetchmany(BATCH)) or first == 1:
                columns: Sequence[Any] = [*zip(*rows, strict=True)] or [()] * len(names)
                yield Records(
                    names, range(first, first + len(rows)), dict(zip(names, columns, strict=True)).__getitem__
                )
                first += len(rows) or 1
    except (duckdb.Error, UnicodeError) as error:
        cause = str(error).partition("\n")[0]
        raise BylineError(f"{file.label} cannot be read as Parquet ({cause}). Export it again.") from None


def _cell(column: str, kind: Any) -> str:
    """Text, cut just past the limit on a post. Numbers stay, so that ids keep their type."""
    if str(kind) in ("INTEGER", "BIGINT", "FLOAT", "DOUBLE", "VARCHAR[]", "BLOB"):
        return column
    if kind.id in ("struct", "list", "map", "array"):  # parsed only if it is asked for
        return f"to_json({column})"
    if str(kind) != "VARCHAR":
        return f"coalesce({column}::VARCHAR, '')"
    limit = limits.POST_CHARACTERS
    return f"CASE WHEN strlen({column}) > {limit} THEN left({column}, {limit + 1}) ELSE coalesce({column}, '') END"


def _quoted(text: str, quote: str) -> str:
    return quote + text.replace(quote, 2 * quote) + quote
