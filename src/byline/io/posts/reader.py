"""The one way from records to posts, whatever held them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import compress

from byline.errors import BylineError
from byline.io.batches import Origin, PostBatch
from byline.io.files.trees import File
from byline.io.formats.records import Names, Records, plain
from byline.io.options import Options
from byline.io.platforms import PLATFORMS
from byline.io.platforms.layout import Cells, Layout, credit_reposts
from byline.io.posts.attachments import images_in
from byline.io.posts.columns import (
    field_names,
    is_id_column,
    own_layout,
    usual_columns,
)
from byline.io.posts.envelopes import Envelopes
from byline.io.posts.label_columns import label_cells
from byline.io.posts.recognition import columns_used, layouts_of, may_be_known
from byline.io.posts.screening import screened
from byline.io.skips import NO_AUTHOR, NOT_A_POST, NoPosts, Skips
from byline.io.times import day_orders

_ROLES = ("author", "text", "handle", "id", "time", "lang", "group", "platform", "version", "gone")


def is_posts_header(options: Options, names: Sequence[str]) -> bool:
    try:
        own_layout(names, options.named, "")
    except BylineError as error:
        return not isinstance(error, NoPosts) or may_be_known((*names,))
    return True


def may_have_handles(options: Options, names: Sequence[str]) -> bool:
    """From a table's header alone. Refuses one that cannot be of posts."""
    try:
        own = (
            None
            if may_be_known((*names,), nested=False)
            else own_layout(names, options.named, "the data frame")
        )
    except NoPosts:
        if not may_be_known((*names,)):
            raise
        own = None
    return own is None or "handle" in own.fields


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
                batches = [batch for batch in self._read(records) if batch.lines]
                yield from sorted(batches, key=lambda batch: batch.lines[0])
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
            if all(authors):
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

    def _batch(self, platform: str, layout: Layout, records: Records, cells: Cells) -> PostBatch:
        origin, exported = self._origin, bool(layout.marks)
        origin.layout = origin.layout or layout.name
        if not origin.columns:
            named = self._options.named.get("author")
            origin.id_type = (
                int if records.holds_numbers(*([named] if named else layout.paths("author"))) else str
            )
        if not origin.columns or not exported:
            origin.columns = origin.columns | _columns_of(layout, records)
        by_handle = self._apply_names(layout, records, cells) if exported else layout.by_handle
        origin.day_first |= day_orders(cells.get("time", ()))
        fields = records.names if exported else self._fields
        optional = exported and "image" not in self._options.named
        images = images_in(cells.get("image", ()), records.lines, self._home, optional, origin, self._skips)
        batch = PostBatch(
            origin,
            records.lines,
            {
                role: cells[role]
                for role in _ROLES
                if role in cells and (role in _ROLES[:2] or any(cells[role]))
            },
            others={name: records.texts(name) for name in self._options.columns if records.has(name)},
            labels=label_cells(records, layout, fields, self._options.traits) if self._options.labels else {},
            images=images,
            platform=platform,
            exported=exported,
            by_handle=by_handle,
        )
        return screened(batch, records, cells, self._skips)

    def _apply_names(self, layout: Layout, records: Records, cells: Cells) -> bool:
        """A column that the user named takes its role and no other. Returns whether the authors are handles."""
        found = self._origin.named
        found.update(role for role, name in self._options.named.items() if records.has(name))
        named = {role: name for role, name in self._options.named.items() if role in found}
        self._origin.columns |= named
        own = {role: _role_of(name, layout) for role, name in named.items()}
        if "text" in named and own["text"] != "text":
            flags = zip(
                *(cells.get(role, [""] * len(records)) for role in ("original", "reposted")), strict=True
            )
            cells["reposted"] = ["yes" if original else flag for original, flag in flags]
            cells |= {"text": records.texts(named["text"]), "original": [""] * len(records)}
        credit_reposts(cells)
        before = cells.copy()
        for role in named.keys() - {"text"}:
            is_own = role in ("author", "handle") and own[role] in ("author", "handle")
            cells[role] = before[own[role]] if is_own else records.fields(named[role])
        if "author" not in named or own["author"] == "author":
            return layout.by_handle
        if not any(cells["author"]) and any(records.structures(named["author"])):
            raise BylineError(
                f"{self._origin.name}: {named['author']!r} holds objects. Leave out `author_column=`, or give it "
                f"one of their fields, such as {layout.paths('author')[0]!r}."
            )
        return not is_id_column(named["author"])


@lru_cache(256)
def _completed(layout: Layout, names: Names) -> Layout:
    """With the usual columns after its own, for a table that was renamed or added to."""
    used = columns_used(names, layout)
    usual = usual_columns([name for name in names if name not in used])
    usual.pop("platform", None)
    return replace(
        layout,
        fields={**layout.fields, **{role: (*layout.paths(role), *more) for role, more in usual.items()}},
    )


def _columns_of(layout: Layout, records: Records) -> dict[str, str]:
    present = (
        (role, next(filter(records.has, layout.paths(role)), None)) for role in (*_ROLES[:-2], "image")
    )
    return {role: path for role, path in present if path}


def _role_of(name: str, layout: Layout) -> str:
    """Which of the author, the handle and the text a column is to the layout, if any."""
    prefixes = ["", *layout.roots.split()]
    for role in ("author", "handle", "text"):
        if plain(name) in {plain(prefix + path) for path in layout.paths(role) for prefix in prefixes}:
            return role
    return ""
