"""Mastodon's API statuses and archives. An author is `name@server` in both."""

import posixpath
import re
from collections.abc import Sequence

from byline.io.cells import as_text
from byline.io.files.trees import File
from byline.io.formats.json_values import objects_beside
from byline.io.formats.records import Records
from byline.io.markup import plain_text
from byline.io.platforms.layout import Archive, Cells, Layout, Platform, Record, Unwrap, objects_in, where
from byline.io.platforms.pages import HOST, Page
from byline.io.skips import NOT_A_POST, PRIVATE

_PUBLIC = frozenset(("public", "unlisted", ""))
_NO_POSTS = {
    "Announce",
    "Delete",
    "Like",
    "Follow",
    "Undo",
    "Accept",
    "Add",
    "Remove",
    "Block",
    "Flag",
    "Move",
}
_EVERYONE = re.compile(r"""(?:^|["'|])(?:https://www\.w3\.org/ns/activitystreams#|as:)?Public(?:$|["'|])""")
_ADDRESS = re.compile(r"https?://([^/]+)(?:/(?:users/|@)([^/]+))?")
_ACCOUNT = rf"@?(?P<name>\w[\w.-]*)@(?P<server>{HOST})"
_PAGE = "https://{server}/@{name}"
# What stands for a quoted post, at either end of the text.
_QUOTE_LINK = re.compile(r"\A(?:RE|QT): https?://\S+(?:\n+|\Z)|\n(?:RE|QT): https?://\S+\s*\Z")


def _without_quote_links(texts: Sequence[str]) -> Sequence[str]:
    return [_QUOTE_LINK.sub("", text).strip() if ": http" in text else text for text in texts]


def _amend_status(records: Records, cells: Cells) -> None:
    cells["author"] = cells["handle"] = [*map(_with_server, cells["author"], cells["address"])]
    cells["text"] = [*map(plain_text, cells["text"])]
    cells["original"] = _without_quote_links([html and plain_text(html) for html in cells["original"]])
    audiences = zip(cells["audience"], records.fields("reblog.visibility"), strict=True)
    cells["skip"] = ["" if _PUBLIC.issuperset(map(str.lower, pair)) else PRIVATE for pair in audiences]


def _with_server(name: str, address: str) -> str:
    """An account that is local to the server that was asked is named without it."""
    server = _ADDRESS.match(address) if name and "@" not in name else None
    return f"{name}@{server[1].lower()}" if server else name


def _amend_activity(records: Records, cells: Cells) -> None:
    cells["author"] = cells["handle"] = [*map(_name, cells["author"], records.fields("object.url"))]
    cells["text"] = [*map(plain_text, cells["text"])]
    deletions = zip(cells["kind"], cells["id"], strict=True)
    cells["gone"] = [kind if kind == "Delete" and id else "" for kind, id in deletions]
    audiences = zip(*map(records.fields, ("to", "cc", "object.to", "object.cc")), strict=True)
    cells["skip"] = [*map(_reason_to_skip, cells["kind"], cells["gone"], audiences)]
    cells["lang"] = [as_text(next(iter(langs or [""]))) for langs in records.structures("object.contentMap")]
    images, attachments = [""] * len(records), records.items("object.attachment")
    for row, url in zip(attachments.lines, attachments.fields("url"), strict=True):
        images[row] += "".join(url.partition("media_attachments/")[1:]) + "\n"
    cells["image"] = images


def _reason_to_skip(kind: str, gone: str, audience: Sequence[str]) -> str:
    if kind in _NO_POSTS:
        return "" if gone else NOT_A_POST
    return "" if any(map(_EVERYONE.search, audience)) else PRIVATE


def _name(actor: str, *others: str) -> str:
    """From the address of an account, or of one of its posts."""
    for address in map(_ADDRESS.match, (actor, *others)):
        if address and address[2]:
            return f"{address[2]}@{address[1].lower()}"
    return actor


def _amend_rtoot(records: Records, cells: Cells) -> None:
    """R's CSV has lost the account, which was a list."""
    cells["author"] = [*map(_name, records.fields("url"), records.fields("uri"))]
    _amend_status(records, cells)


def _references(records: Records) -> Cells:
    if records.has("reblog", "reblog.uri"):
        return {"original_id": records.fields("reblog.uri", "reblog.url")}
    activities = zip(*map(records.fields, ("type", "to", "cc")), strict=True)
    is_boost = (kind == "Announce" and any(map(_EVERYONE.search, audience)) for kind, *audience in activities)
    return {"original_id": where(is_boost, records.fields("object.id", "object"))}


def _owner(file: File) -> Unwrap | None:
    """Newer servers number their accounts, and an archive's actor.json has the name."""
    owner = (
        next(objects_beside(file, "actor.json"), {}) if posixpath.basename(file.path) == "outbox.json" else {}
    )
    if not (name := as_text(owner.get("preferredUsername"))):
        return None
    named = {"actor": _with_server(name, as_text(owner.get("id")))}

    def activities(outbox: Record) -> list[Record]:
        items = objects_in(outbox.get("orderedItems", outbox))
        return [item | named if item.get("actor") == owner.get("id") else item for item in items]

    return activities


def _typed(record: Record) -> list[Record] | None:
    """Mastodon.py wraps what it saves, to note the type."""
    return objects_in(record["_mastopy_data"]) if "_mastopy_data" in record else None


STATUS = Layout(
    "Mastodon API",
    "account.acct content",
    {
        "author": "account.acct",
        "handle": "account.username",
        "address": "account.url account.uri uri url",
        "text": "content",
        "id": "uri id",
        "time": "created_at",
        "lang": "reblog.language language",
        "version": "edited_at",
        "audience": "visibility",
        "original": "reblog.content",
        "original_handle": "reblog.account.acct",
    },
    _amend_status,
    roots="status payload",
    by_handle=True,
)
RTOOT = STATUS.variant("rtoot", "uri url content visibility reblogs_count", _amend_rtoot)
ACTIVITY = Layout(
    "Mastodon archive",
    "actor|actor.id object.content",
    {
        "author": "actor.id actor",
        "text": "object.content",
        "id": "object.id",
        "time": "object.published published",
        "version": "object.updated",
        "kind": "type",
    },
    _amend_activity,
    roots="orderedItems",
    by_handle=True,
)
BOOSTS = ACTIVITY.variant("Mastodon archive", "actor|actor.id type object to|cc")
NOTES = ACTIVITY.variant(
    "Mastodon archive", "attributedTo content", author="attributedTo", text="content", id="id"
)

MASTODON = Platform(
    "mastodon",
    [STATUS, ACTIVITY, BOOSTS, NOTES, RTOOT],
    {"_mastopy_data": _typed},
    companion=_owner,
    archive=Archive(
        "actor.json",
        r"outbox\.json",
        r"(actor|likes|bookmarks)\.json|(avatar|header)\.\w+|media_attachments/.*",
    ),
    own_words=_without_quote_links,
    references=_references,
    pages=[Page(_PAGE, id=_ACCOUNT), Page(_PAGE, handle=_ACCOUNT)],
)
