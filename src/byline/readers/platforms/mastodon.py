"""Mastodon's archives and API statuses. An author is `name@server` in both."""

import html
import re
from typing import Any

from byline.readers.platforms.found import Finds, Found, dig, listed, repost, string
from byline.readers.skips import NOT_A_POST, PRIVATE

_EVERYONE = ("https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public")
_BREAK = re.compile(r"<(?:br|/p|/li|/blockquote|/pre|/h\d)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_ADDRESS = re.compile(r"https?://([^/]+)/(?:users/|@)([^/]+)/?")
NOT_PUBLIC = frozenset(
    {"private", "direct", "limited", "followers", "specified"}
)  # with its relatives' words


def from_status(record: dict[str, Any]) -> Finds | None:
    if not isinstance(account := record.get("account"), dict) or "acct" not in account:
        return None
    if record.get("visibility") not in ("public", "unlisted", None):
        return [PRIVATE]
    text = as_plain_text(record.get("content"))
    if boosted := record.get("reblog"):
        if dig(boosted, "visibility") not in ("public", "unlisted", None):
            return [PRIVATE]
        text = repost(dig(boosted, "account", "acct"), as_plain_text(dig(boosted, "content")))
    name = string(account["acct"])
    if name and "@" not in name:  # local to the server that was asked
        server = re.match(r"https?://([^/]+)", string(account.get("url") or record.get("uri")))
        name += f"@{server[1].lower()}" if server else ""
    lang = dig(boosted or record, "language")
    return [Found(name, text, name, record.get("uri") or record.get("id"), record.get("created_at"), lang)]


def from_activity(record: dict[str, Any], owner: Any) -> Finds | None:
    """`owner` is the archive's actor.json, if it has one."""
    if "actor" not in record or "object" not in record:
        return None
    note = record["object"]
    if record.get("type") != "Create" or not isinstance(note, dict):
        return [NOT_A_POST]
    audience = [to for holder in (record, note) for key in ("to", "cc") for to in listed(holder.get(key))]
    if not any(to in _EVERYONE for to in audience):
        return [PRIVATE]
    name = _name(string(dig(record, "actor", "id") or record["actor"]), owner)
    langs = note.get("contentMap")
    paths = (
        string(dig(item, "url")).partition("media_attachments/") for item in listed(note.get("attachment"))
    )
    return [
        Found(
            name,
            as_plain_text(note.get("content")),
            name,
            note.get("id"),
            note.get("published") or record.get("published"),
            next(iter(langs), None) if isinstance(langs, dict) else None,
            tuple(folder + rest for _, folder, rest in paths if folder),
        )
    ]


def is_private(record: dict[str, Any]) -> bool:
    return (from_status(record) or from_activity(record, None)) == [PRIVATE]


def as_plain_text(content: Any) -> str:
    """Mastodon hides the ends of a long link in spans, so dropping the tags leaves it whole."""
    text = _TAG.sub("", _BREAK.sub("\n", string(content))).strip()
    try:
        return html.unescape(text)
    except ValueError:  # a number of thousands of digits is no entity
        return text


def _name(actor: str, owner: Any) -> str:
    if actor == dig(owner, "id") and (name := string(dig(owner, "preferredUsername"))):
        return f"{name}@{actor.partition('://')[2].partition('/')[0].lower()}"
    address = _ADDRESS.fullmatch(actor)
    return f"{address[2]}@{address[1].lower()}" if address else actor
