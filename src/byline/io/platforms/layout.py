"""How one tool lays out a platform's posts, as data. The same layout reads nested records and flat tables."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from byline.io.cells import is_true
from byline.io.files.trees import File
from byline.io.formats.literals import structured
from byline.io.formats.records import Records
from byline.io.platforms.pages import Page

Cells = dict[str, Sequence[str]]
Record = dict[str, Any]
Unwrap = Callable[[Record], list[Record] | None]
"""The records inside a record, such as a page's posts. None if it is no such envelope."""

_HANDLE = re.compile(r"[\w.@-]+", re.ASCII)
_REPOST = re.compile(r"RT @([\w.@-]+)")
_FLOAT_ID = re.compile(r"\d+\.0")


@dataclass(frozen=True, eq=False)
class Layout:
    """`required` are the fields by which this layout is told; `a|b` is either.

    `fields` gives each role its paths, of which the first that is filled counts. Any role that is left out is
    sought under its usual names. Beside the roles of a `PostBatch`, there are:

    - `reposted`, `original` and `original_handle`, where a repost is listed under whoever reposted it;
    - `reposter`, `reposter_handle` and `repost_time`, where it is listed under the post's author;
    - `private`, a flag, and `skip`, a reason to leave the record out;
    - any other that `amend` has a use for. It changes the cells in place.
    """

    name: str
    required: str
    fields: Mapping[str, str | tuple[str, ...]]
    amend: Callable[[Records, Cells], None] | None = None
    roots: str = ""  # fields that the whole record may lie under
    by_handle: bool = False  # the authors are names, not ids
    rich_text: bool = False  # a list in place of the text is one post's pieces

    def variant(self, name: str, required: str, amend: Any = None, **fields: str) -> "Layout":
        """A variant of this layout."""
        return replace(
            self, name=name, required=required, fields={**self.fields, **fields}, amend=amend or self.amend
        )

    def paths(self, role: str) -> Sequence[str]:
        paths = self.fields.get(role, ())
        return paths.split() if isinstance(paths, str) else paths

    def cells(self, records: Records) -> Cells:
        cells: Cells = {"text": records.texts(*self.paths("text"))}
        for role in self.fields.keys() - {"text"}:
            cells[role] = records.fields(*self.paths(role))
        if self.required or not self.by_handle:
            cells |= {role: _whole_numbers(cells[role]) for role in cells if role.endswith(("author", "id"))}
        if self.amend:
            self.amend(records, cells)
        return cells


@dataclass(frozen=True)
class Archive:
    """A platform's download of an account. Of its own files, only those with posts are read."""

    mark: str  # the path that tells it, from its root
    posts: str  # a pattern of paths from its root
    own: str


@dataclass(frozen=True)
class Platform:
    name: str
    layouts: Sequence[Layout] = ()  # the first that fits a record reads it
    envelopes: Mapping[str, Unwrap] = field(default_factory=dict)  # by the field that holds their records
    companion: Callable[[File], Unwrap | None] | None = None  # joins what the files beside a file say
    archive: Archive | None = None
    own_words: Callable[[Sequence[str]], Sequence[str]] | None = None  # takes out what a post quotes
    hint: str = ""  # a column that shows somebody's own table to be from here
    pages: Sequence[Page] = ()  # the first that an account has is its link
    aliases: Sequence[str] = ()  # what else a `platform` column may call it, as `plain` spells them
    # Where each post's `links` lead, and a repost's `original_id`. Only `coordination` asks.
    references: Callable[[Records], Cells] | None = None


def credit_reposts(cells: Cells) -> None:
    """A repost belongs to whoever reposted it, as `RT @handle: words`."""
    blank = [""] * len(cells["text"])
    flags, originals, reposters = (cells.get(role, blank) for role in ("reposted", "original", "reposter"))
    if not (any(flags) or any(originals) or any(reposters)):
        return
    changed = ("text", "author", "handle", "id", "time") if any(reposters) else ("text",)
    new = {role: [*cells.get(role, blank)] for role in changed}
    for row, (flag, original, reposter) in enumerate(zip(flags, originals, reposters, strict=True)):
        if reposter:
            new["text"][row] = _repost(new["handle"][row], new["text"][row], "")
            new["author"][row], new["handle"][row] = reposter, cells.get("reposter_handle", blank)[row]
            new["id"][row] = new["id"][row] and f"repost of {new['id'][row]}"
            new["time"][row] = cells.get("repost_time", blank)[row]
        elif original or (flag and is_true(flag)):
            new["text"][row] = _repost(cells.get("original_handle", blank)[row], new["text"][row], original)
    cells.update(new)


def listed_links(records: Records, *paths: str) -> Sequence[str]:
    """An API lists objects, which also hold a short form and previews. A table has the addresses alone."""
    if not (found := [*filter(records.has, paths)]):
        return ()
    cells = records.fields(*found)
    if records.objects is None and not any(mark in "".join(cells) for mark in "{("):
        return cells
    listed, items = [""] * len(records), records.items(*found)
    for row, address in zip(items.lines, items.fields("expanded_url", "url"), strict=True):
        listed[row] += f"{address} "
    return [own or cell.removeprefix("[]") for own, cell in zip(listed, cells, strict=True)]


def where(flags: Iterable[object], cells: Sequence[str]) -> list[str]:
    """The cells whose flag is set. The others are empty."""
    return [cell if flag else "" for flag, cell in zip(flags, cells, strict=True)]


def dig(record: Any, *keys: str) -> Any:
    """The value under these keys, or None: any field of an export can be missing or null."""
    for key in keys:
        record = record.get(key) if isinstance(record, dict) else None
    return record


def objects_in(cell: Any) -> list[Record]:
    """The objects in a list, or an object alone, even if a table printed them."""
    value = structured(cell)
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def _repost(handle: str, shown: str, original: str) -> str:
    if prefix := _REPOST.match(shown):
        if not original or original == shown:
            return shown
        handle = handle or prefix[1]
    words = original or shown
    return f"RT @{handle if _HANDLE.fullmatch(handle) else 'user'}: {words}" if words.strip() else ""


def _whole_numbers(ids: Sequence[str]) -> Sequence[str]:
    """pandas saves a column of ids that has a gap as 7.0."""
    if ".0" not in "".join(ids):
        return ids
    return [id[:-2] if _FLOAT_ID.fullmatch(id) else id for id in ids]
