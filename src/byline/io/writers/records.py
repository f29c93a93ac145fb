"""One record a profile: JSONL, CSV and Parquet."""

import csv
from codecs import getwriter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

import orjson

from byline.io.cells import guarded
from byline.io.writers.destination import table_format
from byline.results import Column, Profile
from byline.runtime.outputs import replacing_file

_SQL_TYPES = {int: "BIGINT", float: "DOUBLE", str: "VARCHAR"}


Write = Callable[[Iterable[Profile], Sequence[Column]], None]


def write_jsonl(profiles: Iterable[Profile], columns: Sequence[Column], stream: BinaryIO) -> None:
    for profile in profiles:
        stream.write(orjson.dumps(profile, option=orjson.OPT_APPEND_NEWLINE))


def write_csv(profiles: Iterable[Profile], columns: Sequence[Column], stream: BinaryIO) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    writer = csv.writer(getwriter("utf-8")(stream))
    names = [column.name for column in columns]
    writer.writerow(map(guarded, names))
    writer.writerows([_inert(profile.get(name)) for name in names] for profile in profiles)


STREAMED = {"csv": write_csv, "jsonl": write_jsonl}


def _inert(cell: object) -> object:
    return guarded(cell) if isinstance(cell, str) else cell


@contextmanager
def table_writer(path: Path, format: str | None = None) -> Iterator[Write]:
    """Claims the file, which appears if the block succeeds. Its extension gives the format, unless that is named."""
    format = format or table_format(path)
    with replacing_file(path) as draft:
        if format == "parquet":
            yield partial(write_parquet, path=draft)
        else:
            with draft.open("wb") as stream:
                yield partial(STREAMED[format], stream=stream)


def write_parquet(profiles: Iterable[Profile], columns: Sequence[Column], path: Path) -> None:
    """The columns' types are declared, so that ids stay text and an empty column keeps its type."""
    import duckdb

    types = {column.name: _SQL_TYPES[column.type] for column in columns}
    with TemporaryDirectory(prefix="byline-") as folder:
        staged = Path(folder, "profiles.jsonl")
        with staged.open("wb") as stream:
            write_jsonl(profiles, columns, stream)
        try:
            with duckdb.connect(
                config={"autoinstall_known_extensions": False, "temp_directory": folder}
            ) as database:
                table = database.read_json(str(staged), columns=types, format="newline_delimited")
                table.write_parquet(str(path.absolute()), compression="zstd", use_tmp_file=False)
        except duckdb.IOException as error:
            raise OSError(str(error)) from error
