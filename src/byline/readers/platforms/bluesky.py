"""Bluesky: events from Jetstream and Tap, posts from the app view, and a repository's records."""

from typing import Any

from byline.readers.platforms.found import Finds, Found, dig, listed, repost, string
from byline.readers.skips import NOT_A_POST

_POST = "app.bsky.feed.post"


def from_record(record: dict[str, Any]) -> Finds | None:
    view = record["post"] if isinstance(record.get("post"), dict) else record
    if dig(view, "author", "did") and "record" in view:
        return [_viewed(view, record.get("reason"))]
    if (uri := string(view.get("uri"))).startswith("at://") and "text" not in view:
        post = view.get("value")
        return [_post(uri.split("/")[2], uri, post) if dig(post, "$type") == _POST else NOT_A_POST]
    if record.get("type") in ("identity", "user") and dig(record, record["type"], "did"):
        return [NOT_A_POST]
    event = next((record[key] for key in ("payload", "record") if dig(record, key, "did")), record)
    if (
        "did" not in event
        or "text" in event
        or event.keys().isdisjoint(("kind", "commit", "collection", "$type", "seq"))
    ):
        return None
    commit = event.get("commit") or event
    if dig(commit, "collection") != _POST or (dig(commit, "operation") or dig(commit, "action")) != "create":
        return [NOT_A_POST]
    key = commit.get("rkey")
    return [_post(event["did"], key and f"at://{event['did']}/{_POST}/{key}", commit.get("record"))]


def _viewed(view: dict[str, Any], reason: Any) -> Found:
    author = view["author"]
    post = _post(author["did"], view.get("uri"), view["record"])._replace(handle=_handle(author))
    if not dig(reason, "by", "did"):
        return post
    text = repost(post.handle, post.text)
    id = post.id and f"repost of {post.id}"
    return Found(reason["by"]["did"], text, _handle(reason["by"]), id, reason.get("indexedAt"), post.lang)


def _handle(account: dict[str, Any]) -> Any:
    return None if account.get("handle") == "handle.invalid" else account.get("handle")


def _post(did: Any, uri: Any, record: Any) -> Found:
    lang = next(iter(listed(dig(record, "langs"))), None)
    return Found(did, _with_links(record), None, uri, dig(record, "createdAt"), lang)


def _with_links(record: Any) -> str:
    """The text shows a link cut short, or not at all if it has a card. Facets count in bytes."""
    links = sorted(
        (start, end, string(dig(feature, "uri")))
        for facet in listed(dig(record, "facets"))
        if isinstance(start := dig(facet, "index", "byteStart"), int)
        and isinstance(end := dig(facet, "index", "byteEnd"), int)
        for feature in listed(dig(facet, "features"))
        if string(dig(feature, "uri"))
    )
    shown = string(dig(record, "text")).encode(errors="replace")
    text, at = "", 0
    for start, end, uri in links:
        if at <= start < min(end, len(shown)):
            words = shown[start:end].decode(errors="ignore")
            is_address = "." in words and " " not in words.strip()  # a link may also lie under plain words
            text += shown[at:start].decode(errors="ignore") + (uri if is_address else f"{words} {uri}")
            text += " " if shown[end : end + 1].strip() else ""
            at = end
    text += shown[at:].decode(errors="ignore")
    embed = dig(record, "embed")
    card = string(dig(embed, "external", "uri") or dig(embed, "media", "external", "uri"))
    return f"{text} {card}".strip() if card and card.rstrip("/") not in text else text
