"""Bluesky: events from Jetstream and Tap, the app view, a repository's records, and minet's and 4CAT's tables.

A post's text shows a link cut short, or not at all if it has a card. Every layout restores it.
"""

import re
from collections.abc import Sequence

from byline.io.formats.records import Records
from byline.io.platforms.fourcat import FOURCAT
from byline.io.platforms.layout import Cells, Layout, Platform
from byline.io.platforms.pages import HOST, Page
from byline.io.skips import NOT_A_POST

_POST, _REPOST = "app.bsky.feed.post", "app.bsky.feed.repost"
_ACCOUNT_NEWS = "account.active|account.status|identity.did"
_LINK = re.compile(r"https?://(?:(?![|,]https?://)[^\s|\"'])+")
_SHOWN_LINK = re.compile(
    r"(?<![^\s(])((?:[\w-]{1,63}\.){1,8}[a-z]{2,}[^\s…]*?)(\.\.\.|…|(?=[.,;:!?)]{0,3}(?:\s|$)))"
)
_SCHEME = re.compile(r"https?://(?:www\.)?|www\.")

Facets = list[tuple[int, int, str]]


def _amend_post(records: Records, cells: Cells) -> None:
    facets = records.items("record.facets", "value.facets", "facets")
    starts, ends = facets.fields("index.byteStart"), facets.fields("index.byteEnd")
    features = facets.items("features")
    links: dict[int, Facets] = {}
    for facet, uri in zip(features.lines, features.fields("uri"), strict=True):
        if uri and _is_offset(starts[facet]) and _is_offset(ends[facet]):
            links.setdefault(facets.lines[facet], []).append((int(starts[facet]), int(ends[facet]), uri))
    texts = [
        _with_facets(text, links[row]) if row in links else text for row, text in enumerate(cells["text"])
    ]
    cells["text"] = _with_cards(texts, cells["card"])
    for role in cells.keys() & {"handle", "reposter_handle"}:
        cells[role] = ["" if handle == "handle.invalid" else handle for handle in cells[role]]
    if not all(cells["author"]):
        owners = (uri.split("/")[2] if uri.startswith("at://") else "" for uri in cells["id"])
        cells["author"] = [did or owner for did, owner in zip(cells["author"], owners, strict=True)]
    cells["skip"] = [
        NOT_A_POST if "/app.bsky." in uri and f"/{_POST}/" not in uri else "" for uri in cells["id"]
    ]


def _amend_event(records: Records, cells: Cells) -> None:
    """Events apply in order: an update replaces a post, and a post or an account may be deleted."""
    _amend_post(records, cells)
    ids, gone, skip = [], [], []
    events = zip(*map(cells.__getitem__, ("author", "collection", "key", "operation", "status")), strict=True)
    for did, collection, key, operation, status in events:
        is_post = collection == _POST
        ids.append(f"at://{did}/{_POST}/{key}" if is_post and key else "")
        gone.append("deleted" if status == "deleted" or (ids[-1] and operation == "delete") else "")
        skip.append("" if gone[-1] or (is_post and operation != "delete") else NOT_A_POST)
    cells.update(id=ids, gone=gone, skip=skip, version=["0"] * len(ids))


def _amend_table(records: Records, cells: Cells) -> None:
    """A table has no facets, so a link is told by how it starts."""
    known = zip(records.fields("text"), cells["links"], strict=True)
    texts = [
        _with_links(text, _LINK.findall(" ".join(links)))
        for text, links in zip(cells["text"], known, strict=True)
    ]
    cells["text"] = _with_cards(texts, cells["card"])


def _reposted_uris(records: Records) -> Sequence[str]:
    """A like has a subject too."""
    kinds, subjects = (
        records.fields("collection", "uri"),
        records.fields("record.subject.uri", "value.subject.uri"),
    )
    return [subject if _REPOST in kind else "" for kind, subject in zip(kinds, subjects, strict=True)]


def _is_offset(cell: str) -> bool:
    return cell.isdecimal() and len(cell) < 10


def _with_facets(shown: str, links: Facets) -> str:
    """Facets count in bytes, and so in the carriage returns that a table's reader has dropped."""
    content, text, at = shown.encode(), "", 0
    if "\n" in shown and not _fit(content, links) and _fit(content.replace(b"\n", b"\r\n"), links):
        return _with_facets(shown.replace("\n", "\r\n"), links).replace("\r\n", "\n")
    for start, end, uri in sorted(links):
        if at <= start < min(end, len(content)):
            words = content[start:end].decode(errors="ignore")
            is_address = "." in words and " " not in words.strip()  # a link may also lie under plain words
            text += content[at:start].decode(errors="ignore") + (uri if is_address else f"{words} {uri}")
            text += " " if content[end : end + 1].strip() else ""
            at = end
    return text + content[at:].decode(errors="ignore")


def _fit(content: bytes, links: Facets) -> bool:
    return all(content[start:end].rstrip(b".") in uri.encode() for start, end, uri in links)


def _with_links(text: str, links: list[str]) -> str:
    addresses = {_SCHEME.sub("", link, count=1).rstrip("/"): link for link in links}

    def whole(shown: re.Match[str]) -> str:
        start = shown[1].removeprefix("www.").rstrip("/")
        fitting = (
            address for address in addresses if address == start or (shown[2] and address.startswith(start))
        )
        return addresses.get(next(fitting, ""), shown[0])

    return _SHOWN_LINK.sub(whole, text) if links else text


def _with_cards(texts: Sequence[str], cards: Sequence[str]) -> list[str]:
    return [
        f"{text} {card}".strip() if card and card.rstrip("/") not in text else text
        for text, card in zip(texts, cards, strict=True)
    ]


def _post_fields(record: str) -> dict[str, str]:
    return {
        "text": f"{record}.text",
        "time": f"{record}.createdAt",
        "lang": f"{record}.langs",
        "card": f"{record}.embed.external.uri {record}.embed.media.external.uri",
    }


EVENT = Layout(
    "Bluesky events",
    f"did|identity.did operation|action|{_ACCOUNT_NEWS} collection|{_ACCOUNT_NEWS}",
    _post_fields("record")
    | {
        "author": "did identity.did",
        "id": "uri",
        "collection": "collection",
        "key": "rkey",
        "operation": "operation action",
        "status": "account.status identity.status",
    },
    _amend_event,
    roots="commit payload.commit payload record",
)
VIEW = Layout(
    "Bluesky app view",
    "author.did record.text|record.createdAt",
    _post_fields("record")
    | {
        "author": "author.did",
        "handle": "author.handle",
        "id": "uri",
        "reposter": "reason.by.did",
        "reposter_handle": "reason.by.handle",
        "repost_time": "reason.indexedAt",
    },
    _amend_post,
    roots="post",
)
RECORD = Layout(
    "Bluesky repository",
    "uri value.createdAt|value.text",
    _post_fields("value") | {"author": "did", "id": "uri"},
    _amend_post,
)
ATRRR = RECORD.variant(
    "atrrr", "uri cid author_handle text", handle="author_handle", text="text", time="indexed_at"
)
MINET = Layout(
    "minet",
    "user_did uri original_text|text",
    {
        "author": "user_did",
        "handle": "user_handle",
        "text": "original_text text",
        "id": "uri",
        "time": "timestamp_utc",
        "lang": "user_langs",
        "links": "links",
        "card": "card_link",
        "image": "media_files",
        "reposter": "repost_by_user_did",
        "reposter_handle": "repost_by_user_handle",
        "repost_time": "repost_timestamp_utc",
    },
    _amend_table,
)
FOURCAT_TABLE = FOURCAT.variant(
    "4CAT",
    "thread_id body author_id author_profile links",
    _amend_table,
    links="links",
    card="",
    lang="languages",
    time="created_at timestamp",
)

BLUESKY = Platform(
    "bluesky",
    [MINET, VIEW, RECORD, ATRRR, EVENT, FOURCAT_TABLE],
    pages=[
        Page("https://bsky.app/profile/{did}", id=r"(?P<did>did:(?:plc|web):[\w.-]+)"),
        Page("https://bsky.app/profile/{name}", handle=rf"@?(?P<name>{HOST})(?<!\.invalid)"),
    ],
    aliases=("bsky",),
    original_id=_reposted_uris,
)
