"""Reading in two halves. Each source is split into buckets by author; each bucket then becomes a corpus."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from zlib import crc32

from byline.errors import BylineError
from byline.io.batches import PostBatch
from byline.io.cells import folded
from byline.io.corpus import Corpus
from byline.io.files.trees import Scratch
from byline.io.grouping.grouped import Grouped
from byline.io.options import Options
from byline.io.skips import NO_POSTS, NoPosts, Skips
from byline.io.sources import Table, Walk

Reading = Mapping[str, Any]  # the options of `byline.read`


@dataclass
class Shard:
    """What one source has for one bucket."""

    batches: list[PostBatch] = field(default_factory=list)
    has_handles: bool = False  # anywhere in the source, so that every bucket comes to the same columns
    skipped: Skips = field(default_factory=Skips)


def list_files(inputs: Sequence[str | Path], reading: Reading) -> list[Path]:
    """The files that `read` would open, in its order."""
    walk = Walk(options_of(reading), Skips(), unpack=False)
    files = [table.file for table in _tables(walk, inputs) if table.file]
    for file in files:
        if isinstance(file.tree, Scratch):
            raise BylineError(f"Workers cannot read {file.label}. Save it to a file that they all can open.")
    if not files:
        raise BylineError("The input holds no files of posts. Give Parquet or JSONL files, or their folder.")
    return [file.tree.root / file.path for file in files]


def split(source: Any, buckets: int, reading: Reading) -> list[Shard]:
    """The posts of a file or a frame, by bucket. All of an author's fall in one."""
    options = options_of(reading)
    skips, has_handles = Skips(options.strict), False
    shards = [Shard() for _ in range(buckets)]
    for batch in _batches(source, options, skips):
        has_handles = has_handles or "handle" in batch.cells
        rows: dict[int, list[int]] = {}
        for row, author in enumerate(batch.cells["author"]):
            # Not `hash`, which differs from one process to the next.
            rows.setdefault(crc32(folded(author).encode()) % buckets, []).append(row)
        for bucket, chosen in rows.items():
            _append(shards[bucket].batches, batch.take(chosen))
    for shard in shards:
        shard.has_handles = has_handles
    shards[0].skipped = skips
    return shards


def collect(shards: Sequence[Shard], reading: Reading) -> Corpus:
    """The authors of one bucket, from its shards in the order of their sources."""
    options = options_of(reading)
    skips, grouped = Skips(options.strict), Grouped(options)
    for shard in shards:
        for batch in shard.batches:
            grouped.add(batch)
    grouped.finish(skips)
    return Corpus(
        [grouped], skips, paths=[], origins=[], conflicts=[], remarks=[], truth=None, lang=options.lang
    )


def options_of(reading: Reading) -> Options:
    return replace(Options.checked(reading), labels=False)


def _tables(walk: Walk, inputs: Sequence[Any]) -> Iterator[Table]:
    for source in (source for given in inputs for source in walk.sources(given)):
        if not isinstance(source, Table):
            raise BylineError(
                "The input holds PAN feeds, which are read on one machine. Leave out `scheduler=`."
            )
        yield source


def _batches(source: Any, options: Options, skips: Skips) -> Iterator[PostBatch]:
    for table in _tables(Walk(options, skips), [source]):
        try:
            yield from table.batches(options, skips)
        except NoPosts:
            if table.file is None:
                raise
            skips.expected(NO_POSTS, table.origin.name)


def _append(batches: list[PostBatch], batch: PostBatch) -> None:
    """To the last batch if it is of the same kind, since many small ones are slow to send and to group."""
    if not batches or _kind(batches[-1]) != _kind(batch):
        batches.append(batch)
        return
    last: Any = batches[-1]
    last.images |= {len(last.lines) + row: images for row, images in batch.images.items()}
    last.lines += batch.lines
    for role, column in batch.cells.items():
        last.cells[role] += column


def _kind(batch: PostBatch) -> tuple[Any, ...]:
    return batch.origin.name, batch.platform, batch.exported, batch.by_handle, batch.cells.keys()
