"""A JSON file's posts."""

from collections.abc import Iterator

from byline.readers.files import File
from byline.readers.json_values import read_records
from byline.readers.options import Options
from byline.readers.records import as_block
from byline.readers.rows import Origin, Rows
from byline.readers.skips import Skips
from byline.readers.tables import Table


def read_json(file: File, origin: Origin, options: Options, skips: Skips) -> Iterator[Rows]:
    table = Table(origin, file, options, skips)
    with file.open_text(options.encoding) as stream:
        for lines, records in read_records(stream, origin, skips):
            yield table.rows(as_block(lines, records))
