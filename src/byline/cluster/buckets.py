"""Reading in two halves. Each source is dealt into buckets by author; each bucket then becomes a corpus."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from zlib import crc32

from byline.errors import BylineError
from byline.readers.cells import as_language
from byline.readers.corpus import Corpus
from byline.readers.files import File, Scratch
from byline.readers.formats import check_encoding
from byline.readers.gathering import Gathering
from byline.readers.grouping import Grouped
from byline.readers.options import Options
from byline.readers.pan import Feeds
from byline.readers.rows import Origin, Rows
from byline.readers.skips import NoPosts, Skips

Reading = Mapping[str, Any]  # the options of `byline.read`


@dataclass
class Hand:
    """What one source dealt to one bucket."""

    batches: list[Rows] = field(default_factory=list)
    has_handles: bool = False  # anywhere in the source, so that every bucket comes to the same columns
    skipped: Skips = field(default_factory=Skips)


def list_files(inputs: Sequence[str | Path], reading: Reading) -> list[Path]:
    """The files that `read` would open, in its order."""
    listing = _Listing(reading)
    listing.gather(inputs)
    if not listing.files:
        raise BylineError("The input holds no files of posts. Give Parquet or JSONL files, or their folder.")
    return listing.files


def deal(source: Any, buckets: int, reading: Reading) -> list[Hand]:
    """The posts of a file or a frame, by bucket. All of an author's fall in one."""
    dealer = _Dealer(reading, buckets)
    try:
        dealer.gather([source])
    except NoPosts:
        if not isinstance(source, Path):
            raise
        dealer.skips.expected("file with no posts", str(source))
    dealer.hands[0].skipped = dealer.skips
    return dealer.hands


def collect(hands: Sequence[Hand], reading: Reading) -> Corpus:
    """The authors of one bucket, from its hands in the order of their sources."""
    skips = Skips(reading.get("strict", False))
    grouped = Grouped(options_of(reading), skips)
    for hand in hands:
        for rows in hand.batches:
            grouped.add(rows)
    grouped.finish()
    lang = as_language(reading.get("lang") or "")
    return Corpus([grouped], skips, paths=[], origins=[], conflicts=[], remarks=[], truth=None, lang=lang)


def options_of(reading: Reading) -> Options:
    if reading.get("lang") and not as_language(reading["lang"]):
        raise BylineError(f"--lang {reading['lang']} is no language's code. Give one such as en or es.")
    named = {
        key.removesuffix("_column"): name for key, name in reading.items() if key.endswith("_column") and name
    }
    return Options(named, labels=False, encoding=check_encoding(reading.get("encoding", "utf-8")))


class _Partial(Gathering):
    """Stops short of grouping, so it cannot tell that the input is empty."""

    def __init__(self, reading: Reading) -> None:
        super().__init__(options_of(reading), Skips(reading.get("strict", False)), None)

    def _refuse_empty(self) -> None:
        pass

    def _add_feeds(self, feeds: Feeds, label: str) -> None:
        raise BylineError(f"{label} holds PAN feeds, which are read on one machine. Leave out --scheduler.")


class _Listing(_Partial):
    def __init__(self, reading: Reading) -> None:
        super().__init__(reading)
        self.files: list[Path] = []

    def _add_file(self, file: File, depth: int) -> None:
        if isinstance(file.tree, Scratch):
            raise BylineError(f"Workers cannot read {file.label}. Save it to a file that they all can open.")
        self.files.append(file.tree.root / file.path)


class _Dealer(_Partial):
    def __init__(self, reading: Reading, buckets: int) -> None:
        super().__init__(reading)
        self.hands = [Hand() for _ in range(buckets)]

    def _add_rows(self, origin: Origin, batches: Iterable[Rows]) -> None:
        has_handles = self.hands[0].has_handles
        for rows in batches:
            has_handles = has_handles or any(map(str.strip, rows.cells.get("handle", ())))
            dealt: dict[int, list[int]] = {}
            for row, author in enumerate(rows.cells["author"]):
                # Not `hash`, which differs from one process to the next.
                bucket = crc32(author.strip().encode(errors="replace")) % len(self.hands)
                dealt.setdefault(bucket, []).append(row)
            for bucket, chosen in dealt.items():
                _append(self.hands[bucket].batches, rows, chosen)
        for hand in self.hands:
            hand.has_handles = has_handles


def _append(batches: list[Rows], rows: Rows, chosen: list[int]) -> None:
    """Add some rows to the last batch, or to a new one if they are of another kind."""
    if not batches or _kind(batches[-1]) != _kind(rows):
        batches.append(Rows(rows.origin, [], {role: [] for role in rows.cells}, platform=rows.platform))
    last: Any = batches[-1]
    if rows.images:
        last.images |= {
            at: rows.images[row] for at, row in enumerate(chosen, len(last.lines)) if row in rows.images
        }
    last.lines += map(rows.lines.__getitem__, chosen)
    for role, column in rows.cells.items():
        last.cells[role] += map(column.__getitem__, chosen)


def _kind(rows: Rows) -> tuple[Any, ...]:
    return rows.origin.name, rows.platform, rows.cells.keys()
