"""The posts in JSON records. A known platform's record is read as such; any other is a row of a table."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from byline.authors import GENDER, TYPE, Image
from byline.errors import BylineError
from byline.readers.cells import as_texts
from byline.readers.files import IMAGE_SUFFIXES, File
from byline.readers.json_values import Records, read_records
from byline.readers.options import Options
from byline.readers.platforms import bluesky, mastodon, reddit, twitter
from byline.readers.platforms.found import Finds, Found, dig
from byline.readers.records import as_block, flattened, is_flat, unwrapped
from byline.readers.rows import Origin, Rows
from byline.readers.skips import NOT_A_POST, PRIVATE, NoPosts, Skips
from byline.readers.tables import Table

# A record with no nesting can be a platform's only if it has one of these.
_FLAT_MARKS = {*reddit.MARKS, "conversation_id"}
_ROLES = ("author", "text", "handle", "id", "time", "lang")
_Post = tuple[int, Found, dict[str, Any]]  # with its line and its record


def read_json(file: File, origin: Origin, options: Options, skips: Skips) -> Iterator[Rows]:
    if file.suffix == ".js" and file.name.startswith("deleted-"):
        raise NoPosts(
            f"{file.label} holds posts that their author deleted, and byline reads none. Give the archive."
        )
    with file.open_text(options.encoding) as stream:
        yield from Export(file, origin, options, skips).rows(read_records(stream, origin, skips))


class Export:
    def __init__(self, file: File, origin: Origin, options: Options, skips: Skips) -> None:
        self._file, self._origin, self._options, self._skips = file, origin, options, skips
        self._table = Table(origin, file, options, skips)
        self._names: Sequence[str] = ()
        self._refusal: NoPosts | None = None
        self._all_plain = not options.named.keys().isdisjoint(("author", "text"))  # the user knows better

    def rows(self, batches: Iterable[Records]) -> Iterator[Rows]:
        is_archive = self._file.suffix == ".js"
        for lines, records in batches:
            if not is_archive and is_flat(records) and _FLAT_MARKS.isdisjoint(set().union(*records)):
                yield from self._plain(lines, records)
            else:
                yield from self._mixed((lines, records))
        if self._refusal and not self._origin.format:
            raise self._refusal

    def _plain(self, lines: Sequence[int], records: Sequence[dict[str, Any]]) -> Iterator[Rows]:
        block = as_block(lines, records, self._names)
        try:
            rows = self._table.rows(block)
        except NoPosts as refusal:  # a collector's own notes may come before or between the posts
            self._refusal = self._refusal or refusal
            for line in lines:
                self._skips.expected(NOT_A_POST, self._origin.at(line))
            return
        self._names = block.names
        self._origin.format = self._origin.format or "JSON"
        yield rows

    def _mixed(self, batch: Records) -> Iterator[Rows]:
        posts: dict[str, list[_Post]] = {}
        lines, rows = [], []
        for line, record in unwrapped(batch):
            if not isinstance(record, dict):
                self._skips.bad("not a JSON object", self._origin.at(line))
            elif not self._all_plain and (known := self._recognise(record)):
                platform, self._origin.format, finds = known
                for found in finds:
                    if isinstance(found, str):
                        self._skips.expected(found, self._origin.at(line))
                    else:
                        posts.setdefault(platform, []).append((line, found, record))
            elif self._all_plain and mastodon.is_private(record):
                self._skips.expected(PRIVATE, self._origin.at(line))
            else:
                lines.append(line)
                rows.append(flattened(record))
        for platform, some in posts.items():
            yield self._posts(platform, some)
        if rows:
            yield from self._plain(lines, rows)

    def _recognise(self, record: dict[str, Any]) -> tuple[str, str, Finds] | None:
        if finds := reddit.from_record(record):
            return "reddit", "Reddit dump", finds
        if finds := twitter.from_api(record):
            return "twitter", "Twitter API", finds
        if finds := bluesky.from_record(record):
            return "bluesky", "Bluesky", finds
        if finds := mastodon.from_status(record):
            return "mastodon", "Mastodon statuses", finds
        if "actor" in record and (finds := mastodon.from_activity(record, self._mastodon_owner)):
            return "mastodon", "Mastodon archive", finds
        if self._file.suffix == ".js" and dig(record.get("tweet", record), "full_text") is not None:
            return "twitter", "X archive", twitter.from_archive(record, self._x_account)
        return None

    def _posts(self, platform: str, posts: list[_Post]) -> Rows:
        lines, found, records = zip(*posts, strict=True)
        columns = dict(zip(_ROLES, zip(*found, strict=True), strict=False))
        if not self._options.times:
            del columns["time"]
        if name := self._options.named.get("group"):
            columns["group"] = _field(records, name)
        traits = (self._options.traits or (TYPE, GENDER)) if self._options.labels else ()
        if self._origin.format in ("Mastodon archive", "Bluesky"):  # their `type` is the record's
            traits = tuple(trait for trait in traits if trait != TYPE)
        others = {name: _field(records, name) for name in self._options.columns}
        return Rows(
            self._origin,
            lines,
            {role: as_texts(cells) for role, cells in columns.items()},
            others={name: as_texts(cells) for name, cells in others.items() if any(cells)},
            labels={trait: as_texts(cells) for trait in traits if any(cells := _field(records, trait))},
            images={row: self._images(post.images) for row, post in enumerate(found) if post.images},
            platform=platform,
        )

    def _images(self, paths: Sequence[str]) -> list[Image]:
        files = (self._file.beside(path) for path in paths if path.lower().endswith(IMAGE_SUFFIXES))
        return [file.tree.image(file.path) for file in files if file]

    @cached_property
    def _mastodon_owner(self) -> Any:
        return self._first_record("actor.json")

    @cached_property
    def _x_account(self) -> Any:
        if not dig(account := self._first_record("account.js"), "account", "accountId"):
            raise BylineError(
                f"{self._file.label} does not say whose posts these are. Give the whole X archive, with account.js."
            )
        return account

    def _first_record(self, name: str) -> Any:
        if not (file := self._file.beside(name)):
            return None
        with file.open_text(self._options.encoding) as stream:
            batches = read_records(stream, Origin(file.label), Skips(strict=True))
            return next((records[0] for _, records in batches), None)


def _field(records: Sequence[dict[str, Any]], name: str) -> tuple[Any, ...]:
    """`subreddit`, or `user.location`."""
    return tuple(dig(record, *name.split(".")) for record in records)
