"""The one way from records to posts, whatever held them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import compress

from byline.errors import BylineError
from byline.io.batches import Origin, PostBatch
from byline.io.files.trees import File
from byline.io.formats.records import Names, Records
from byline.io.options import Options
from byline.io.platforms import PLATFORMS
from byline.io.platforms.layout import Cells, Layout
from byline.io.posts.attachments import images_in
from byline.io.posts.columns import field_names, own_layout, usual_columns
from byline.io.posts.envelopes import Envelopes
from byline.io.posts.fields import filled_paths
from byline.io.posts.label_columns import label_cells
from byline.io.posts.named import authors_are_accounts, authors_are_handles, finish_cells
from byline.io.posts.recognition import columns_used, layouts_of, may_be_known
from byline.io.posts.references import references_of
from byline.io.posts.screening import screened
from byline.io.skips import NO_AUTHOR, NOT_A_POST, NoPosts, Skips
from byline.io.times import day_orders

_OPTIONAL_ROLES = ("handle", "id", "time", "lang", "group", "platform", "version", "gone")
_SHOWN_ROLES = ("author", "text", "handle", "id", "time", "lang", "group", "platform", "image")


def is_posts_header(options: Options, names: Sequence[str]) -> bool:
    try:
        own_layout(names, options.named, "")
    except BylineError as error:
        return not isinstance(error, NoPosts) or may_be_known((*names,))
    return True


def may_have_handles(options: Options, names: Sequence[str]) -> bool:
    """From a table's header alone. Refuses one that cannot be of posts."""
    if may_be_known((*names,), nested=False):
        return True
    try:
        return "handle" in own_layout(names, options.named, "the data frame").fields
    except NoPosts:
        if may_be_known((*names,)):
            return True
        raise


class PostReader:
    """Reads one file or frame. Paths of images start beside `home`."""

    def __init__(self, origin: Origin, home: File, options: Options, skips: Skips) -> None:
        self._origin, self._home, self._options, self._skips = origin, home, options, skips
        companions = (platform.companion(home) for platform in PLATFORMS if platform.companion and home.path)
        self._envelopes = Envelopes(next(filter(None, companions), None), options.named, origin, skips)
        self._own: Layout | None = None
        self._seen: set[str] = set()
        self._fields: list[str] = []
        self._refusal: NoPosts | None = None

    def batches(self, pieces: Iterable[Records]) -> Iterator[PostBatch]:
        for piece in pieces:
            for records in self._envelopes.opened(piece):
                batches = [batch for batch in self._read(records) if batch.lines or batch.bare_reposts]
                yield from sorted(batches, key=lambda batch: [*batch.lines[:1]])
        if self._refusal and not self._origin.columns:
            raise self._refusal

    def _read(self, records: Records) -> Iterator[PostBatch]:
        """Each layout that fits takes the records in which it finds an author."""
        known = [*layouts_of(records)]
        has_text = True
        for platform, layout in known:
            layout = _completed(layout, records.names)
            view = records.under(layout.roots.split())
            cells = layout.cells(view)
            authors = cells["author"]
            takes_all = records.objects is None and self._has_named_author(view)
            if takes_all or all(authors):
                yield self._batch(platform.name, layout, view, cells)
                return
            rest = [row for row, author in enumerate(authors) if not author]
            has_text = any(cells["text"][row] for row in rest)
            if rows := [*compress(range(len(records)), authors)]:
                taken: Cells = {role: [*compress(column, authors)] for role, column in cells.items()}
                yield self._batch(platform.name, layout, view.take(rows), taken)
                records = records.take(rest)
        # What is left of an export is its notices and its posts by nobody, not a table of another kind.
        if self._origin.layout and (records.objects is None or any(layouts_of(records))):
            report = self._skips.bad if has_text else self._skips.expected
            reason = NO_AUTHOR if has_text else NOT_A_POST
        elif own := self._own_layout(records):
            yield self._batch("", own, records, own.cells(records))
            return
        else:
            report, reason = self._skips.expected, NOT_A_POST
        for line in records.lines:
            report(reason, self._origin.at(line))

    def _own_layout(self, records: Records) -> Layout | None:
        """JSON records may bring new keys later, which must not change whose posts these are."""
        if self._own and self._seen.issuperset(records.names):
            return self._own
        fields = [*dict.fromkeys([*self._fields, *field_names(records)])]
        named = self._options.named
        if self._own:
            named = named | {role: self._own.paths(role)[0] for role in ("author", "text")}
        try:
            self._own = own_layout(fields, named, self._origin.name)
        except NoPosts as refusal:
            if records.objects is None:
                raise
            # A collector's notes may come before or between the posts.
            self._refusal = self._refusal or refusal
            return None
        self._fields = fields
        self._seen.update(records.names)
        return self._own

    def _has_named_author(self, records: Records) -> bool:
        return "author" in self._options.named and records.has(self._options.named["author"])

    def _batch(self, platform: str, layout: Layout, records: Records, cells: Cells) -> PostBatch:
        origin, options, exported = self._origin, self._options, bool(layout.required)
        self._note(layout, records)
        named = {role: name for role, name in options.named.items() if exported and role in origin.named}
        if not layout.paths("text"):  # news of deletions, which has none of the posts' columns
            named = {}
        finish_cells(layout, records, cells, named, origin.name)
        origin.day_first |= day_orders(cells.get("time", ()))
        filled = {role: cells[role] for role in _OPTIONAL_ROLES if any(cells.get(role, ()))}
        if options.links:
            filled |= references_of(records, platform)
        fields = records.names if exported else self._fields
        optional = exported and "image" not in named
        batch = PostBatch(
            origin,
            records.lines,
            {"author": cells["author"], "text": cells["text"], **filled},
            others={name: records.texts(name) for name in options.columns if records.has(name)},
            labels=label_cells(records, layout, fields, options.traits) if options.labels else {},
            images=images_in(
                cells.get("image", ()), records.lines, self._home, optional, origin, self._skips
            ),
            platform=platform,
            exported=exported,
            by_handle=authors_are_handles(layout, named),
            by_account=authors_are_accounts(layout, named),
        )
        return screened(batch, records, cells, self._skips)

    def _note(self, layout: Layout, records: Records) -> None:
        """What `inspect` shows of the file, and which of the named columns it has."""
        origin, named = self._origin, self._options.named
        if not origin.columns:
            authors = [named["author"]] if "author" in named else layout.paths("author")
            origin.id_type = int if records.holds_numbers(*authors) else str
        if not origin.columns or not layout.required:
            for role in _SHOWN_ROLES:
                if path := next(filter(records.has, layout.paths(role)), None):
                    origin.columns[role] = path
        origin.layout = origin.layout or layout.name
        if self._options.fields:
            origin.fields |= dict.fromkeys(filled_paths(records, origin.fields))
        for role, name in named.items():
            if records.has(name):
                origin.named.add(role)
                origin.columns[role] = name


@lru_cache(256)
def _completed(layout: Layout, names: Names) -> Layout:
    """With the usual columns after its own, for a table that was renamed or added to."""
    used = columns_used(names, layout)
    usual = usual_columns([name for name in names if name not in used])
    longer = {role: (*layout.paths(role), *more) for role, more in usual.items()}
    return replace(layout, fields={**layout.fields, **longer})
