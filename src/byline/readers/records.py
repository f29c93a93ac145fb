"""JSON records as rows of a table."""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import Any

from byline.readers.columns import is_author_column, plain
from byline.readers.grids import Block
from byline.readers.json_values import WRAPPERS, Records

_FEEDS = ("posts", "tweets", "texts", "text")


def unwrapped(batch: Records) -> Iterator[tuple[int, Any]]:
    """Each record with its line; a page or a list of records gives its items."""
    for line, record in zip(*batch, strict=True):
        yield from zip(repeat(line), _items(record))


def _items(record: Any) -> Sequence[Any]:
    if isinstance(record, list):
        return record
    if not isinstance(record, dict):
        return [record]
    for key, value in record.items():
        if not isinstance(value, list):
            continue
        if plain(key) in _FEEDS and any(map(is_author_column, record)):
            # {"author": "ana", "posts": [...]}; with no posts, the author still counts
            beside = {name: cell for name, cell in record.items() if name != key}
            return [beside | (post if isinstance(post, dict) else {"text": post}) for post in value or [""]]
        is_page = key == "data" and not record.keys().isdisjoint(("includes", "meta", "__twarc"))
        is_post = not record.keys().isdisjoint(("text", "body", "content"))
        if key in WRAPPERS and not (is_page or is_post) and all(isinstance(item, dict) for item in value):
            return value
    if record and all(isinstance(feed, list) and {*map(type, feed)} <= {str} for feed in record.values()):
        return [{"author": author, "text": text} for author, feed in record.items() for text in feed or [""]]
    return [record]


def is_flat(records: Sequence[Any]) -> bool:
    """Whether these are plain rows already, as most large files are."""
    if {*map(type, records)} != {dict}:
        return False
    return {*map(type, chain.from_iterable(map(dict.values, records)))}.isdisjoint((dict, list))


def as_block(lines: Sequence[int], records: Sequence[dict[str, Any]], known: Sequence[str] = ()) -> Block:
    """Records by column. The names are those `known` from earlier records, and any new ones."""
    names = known
    if set().union(*records).difference(known):
        names = [*dict.fromkeys(chain(known, *records))]
    return Block(names, lines, lambda name: [*map(dict.get, records, repeat(name))])


def flattened(record: dict[str, Any]) -> dict[str, Any]:
    """`{"user": {"id": 7}}` has a column `user.id`. Anything deeper is no cell."""
    row: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            row |= {f"{key}.{name}": cell for name, cell in value.items() if _is_cell(cell)}
        elif _is_cell(value):
            row[key] = value
    return row


def _is_cell(value: Any) -> bool:
    return not any(isinstance(item, dict | list) for item in (value if isinstance(value, list) else [value]))
