"""Parquet, through DuckDB."""

import glob
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

import duckdb

from byline.errors import BylineError
from byline.readers import limits
from byline.readers.files import File
from byline.readers.grids import Block
from byline.readers.rows import BATCH, Origin

_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "enable_external_file_cache": False,
    "temp_directory": "",
    "memory_limit": "1GB",
    "threads": 1,
}


def read_parquet(file: File, origin: Origin) -> Iterator[Block]:
    origin.format, origin.unit = "Parquet", "row"
    try:
        with closing(duckdb.connect(config=_SETTINGS)) as connection:
            # Literal SQL, since binding a parameter makes DuckDB import pandas.
            path = _quoted(glob.escape(str(file.on_disk())), "'")
            source = f"FROM read_parquet({path})"
            table = connection.sql(source)
            cells = dict(_cells(table.columns, table.types))
            names = [*cells]
            cursor = connection.execute(f"SELECT {', '.join(cells.values())} {source}")
            first = 1
            while (rows := cursor.fetchmany(BATCH)) or first == 1:
                columns: Sequence[Any] = [*zip(*rows, strict=True)] or [()] * len(names)
                yield Block(
                    names, range(first, first + len(rows)), dict(zip(names, columns, strict=True)).__getitem__
                )
                first += len(rows) or 1
    except (duckdb.Error, UnicodeError) as error:
        cause = str(error).partition("\n")[0]
        raise BylineError(f"{file.label} cannot be read as Parquet ({cause}). Export it again.") from None


def _cells(names: Sequence[str], kinds: Sequence[Any]) -> Iterator[tuple[str, str]]:
    """Each column and its SQL. As in JSON, a struct `user` gives columns such as `user.id`."""
    for name, kind in zip(names, kinds, strict=True):
        column = _quoted(name, '"')
        if kind.id != "struct":
            yield name, _cell(column, str(kind))
            continue
        for field, inner in kind.children:
            yield f"{name}.{field}", _cell(column + "." + _quoted(field, '"'), str(inner))


def _cell(column: str, kind: str) -> str:
    """Text, cut just past the limit on a post. Floats stay, so that rounded ids are seen; so do lists of paths."""
    if kind in ("FLOAT", "DOUBLE", "VARCHAR[]", "BLOB"):
        return column
    if kind != "VARCHAR":
        return f"coalesce({column}::VARCHAR, '')"
    limit = limits.POST_CHARACTERS
    return f"CASE WHEN strlen({column}) > {limit} THEN left({column}, {limit + 1}) ELSE coalesce({column}, '') END"


def _quoted(text: str, quote: str) -> str:
    return quote + text.replace(quote, 2 * quote) + quote
