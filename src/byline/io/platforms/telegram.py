"""Telegram's groups and channels, from Telegram Desktop and Telethon. One-to-one chats are never read."""

from typing import Any

from byline.io.cells import as_text
from byline.io.formats.literals import structured
from byline.io.formats.records import Records
from byline.io.platforms.layout import Cells, Layout, Platform, Record, dig, listed_links, objects_in
from byline.io.platforms.pages import Page
from byline.io.skips import NOT_A_POST

_USER_NAME = r"(?P<name>[a-z]\w{3,31})"


def _account(export: Record) -> list[Record] | None:
    lists = (dig(structured(export.get(key)), "list") for key in ("chats", "left_chats"))
    return [chat for chats in lists for chat in objects_in(chats)] or None


def _chat(chat: Record) -> list[Record] | None:
    messages = objects_in(chat.get("messages"))
    if not any("from_id" in message or "actor_id" in message for message in messages):
        return None
    return [message | {"chat_type": chat.get("type"), "chat_id": chat.get("id")} for message in messages]


def _amend_export(records: Records, cells: Cells) -> None:
    cells["text"] = [*map(_joined, cells["text"], records.structures("text"))]
    cells["skip"] = [NOT_A_POST if kind == "service" else "" for kind in cells["kind"]]
    cells["private"] = ["" if "group" in kind or "channel" in kind else kind for kind in cells["chat_type"]]
    _number_by_chat(cells)


def _joined(text: str, pieces: Any) -> str:
    """A text with links or styles is a list of pieces. A link may lie under plain words."""
    if not isinstance(pieces, list) or not objects_in(pieces):
        return text
    words = []
    for piece in pieces:
        if dig(piece, "type") != "blockquote":
            words.append(as_text(piece.get("text") if isinstance(piece, dict) else piece))
        if link := dig(piece, "href"):
            words.append(f" {link}")
    return "".join(words).strip()


def _amend_telethon(records: Records, cells: Cells) -> None:
    numbers = zip(cells["user_id"], cells["author"], strict=True)  # before 2020, `from_id` was a bare number
    users = [user or (old if old.isdecimal() else "") for user, old in numbers]
    cells["author"] = [*map(_sender, users, cells["channel_id"], cells["private"])]
    cells["skip"] = [
        NOT_A_POST if kind in ("MessageService", "MessageEmpty") else "" for kind in cells["kind"]
    ]
    texts, entities = [*cells["text"]], records.items("entities")
    spans = zip(entities.lines, *map(entities.fields, ("_", "offset", "length")), strict=True)
    for row, kind, start, length in reversed([*spans]):
        if kind == "MessageEntityBlockquote" and start.isdecimal() and length.isdecimal():
            texts[row] = _without_span(texts[row], int(start[:9]), int(length[:9]))
    cells["text"] = [text.strip() for text in texts]
    _number_by_chat(cells)


def _sender(user: str, channel: str, correspondent: str) -> str:
    """Spelled as in Telegram Desktop's export, so that the two join."""
    if user or correspondent:
        return f"user{user or correspondent}"
    return channel and f"channel{channel}"


def _without_span(text: str, start: int, length: int) -> str:
    """Telegram counts in UTF-16."""
    units = text.encode("utf-16-le")
    return (units[: 2 * start] + units[2 * (start + length) :]).decode("utf-16-le", "ignore")


def _references(records: Records) -> Cells:
    """Telethon knows a forwarded message by its date. The export has only its channel's name, and its words."""
    sources = records.fields(
        "fwd_from.from_id.channel_id", "fwd_from.from_id.user_id", "fwd_from.from_name", "forwarded_from"
    )
    messages = records.fields(
        "fwd_from.channel_post", "fwd_from.date", "text", "photo_file_size", "file_size"
    )
    originals = [
        source and message and f"{source}/{message}"
        for source, message in zip(sources, messages, strict=True)
    ]
    return {"links": listed_links(records, "entities"), "original_id": originals}


def _number_by_chat(cells: Cells) -> None:
    cells["id"] = [id and f"{chat}/{id}" for chat, id in zip(cells["chat_id"], cells["id"], strict=True)]


DESKTOP = Layout(
    "Telegram Desktop",
    "from_id|actor_id from|actor date text",
    {
        "author": "from_id actor_id",
        "handle": "from",
        "text": "text",
        "id": "id",
        "time": "date_unixtime date",
        "version": "edited_unixtime edited",
        "reposted": "forwarded_from",
        "original_handle": "forwarded_from",
        "image": "photo",
        "kind": "type",
        "chat_id": "chat_id",
        "chat_type": "chat_type",
    },
    _amend_export,
    rich_text=True,
)
TELETHON = Layout(
    "Telethon",
    "peer_id.channel_id|peer_id.chat_id|peer_id.user_id|to_id.channel_id|to_id.chat_id|to_id.user_id date message",
    {
        "author": "from_id",
        "user_id": "from_id.user_id",
        "channel_id": "from_id.channel_id peer_id.channel_id to_id.channel_id",
        "text": "message",
        "id": "id",
        "time": "date",
        "version": "edit_date",
        "reposted": "fwd_from._ fwd_from.date fwd_from.from_name fwd_from.from_id._",
        "original_handle": "fwd_from.from_name",
        "private": "peer_id.user_id to_id.user_id",
        "kind": "_",
        "chat_id": "peer_id.channel_id peer_id.chat_id to_id.channel_id to_id.chat_id",
    },
    _amend_telethon,
)

TELEGRAM = Platform(
    "telegram",
    [TELETHON, DESKTOP],
    {"chats": _account, "left_chats": _account, "messages": _chat},
    references=_references,
    # The exports give the name that is shown, which anybody may take. A user name has an @, or a bare id beside it.
    pages=[
        Page("https://t.me/{name}", id=r"(?!(?:user|channel)\d+$).*", handle=rf"@{_USER_NAME}"),
        Page("https://t.me/{name}", id=r"-?\d+", handle=_USER_NAME),
    ],
)
