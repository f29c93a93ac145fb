"""An author with a list of posts in one cell, as `groupby().agg(list)` and TwiBot-20 have."""

from collections.abc import Mapping, Sequence
from typing import Any

from byline.io.formats.literals import structured
from byline.io.formats.records import Records, plain
from byline.io.platforms.layout import Record
from byline.io.posts.columns import USUAL, among, is_author_column, is_text_column
from byline.io.posts.recognition import layouts_of


class FeedColumns:
    """Which columns of one file hold lists of texts. `named` are the user's columns, by role."""

    def __init__(self, named: Mapping[str, str]) -> None:
        self.names: set[str] = set()
        self._named = named
        self._seen: set[str] = set()

    def look_at(self, records: Records) -> None:
        """A post may look like a list, so printed lists count only if a column's first cells all are."""
        texts = [*filter(self._is_text, records.names)]
        singular = [
            name for name in texts if not plain(name).endswith("s")
        ]  # `tweets` may be `tweet`'s words
        for name in {*(singular or texts)} - self.names:
            column = records.column(name)
            if name in self._seen and {*map(type, column)} <= {str}:
                continue
            printed = (
                [] if name in self._seen else [cell for cell in column if isinstance(cell, str) and cell]
            )
            lists = [cell for cell in column if not isinstance(cell, str)]
            if printed:
                self._seen.add(name)
                lists += printed if all(_texts_in(cell) is not None for cell in printed) else []
            if any(map(_texts_in, lists)) and not any(layout.rich_text for _, layout in layouts_of(records)):
                self.names.add(name)

    def posts(self, record: Record, name: str) -> list[Record] | None:
        """One record for each text. Other lists of the same length go with the texts, item by item."""
        texts = _texts_in(record[name])
        if texts is None and isinstance(record[name], list):  # of posts that are objects
            return None
        if texts is None:
            texts = [record[name]]
        parallel = {name: texts or [""]}
        for key, cell in record.items():
            values = _values(structured(cell) if key != name else None)
            if texts and values is not None and len(values) == len(texts):
                parallel[key] = values
        beside = self.about_author(record, name)
        if not self.has_author(record) and (ids := among([*record.keys() - parallel.keys()], "id")):
            beside["author_id"] = record[ids[0]]
        return [
            beside | dict(zip(parallel, row, strict=True)) for row in zip(*parallel.values(), strict=True)
        ]

    def about_author(self, record: Record, feed: str) -> Record:
        """An id or a time beside a list of posts is the account's, not each post's."""
        others = {feed, *among([*record], f"{USUAL['id']} {USUAL['time']}")} - {self._named.get("author")}
        return {key: cell for key, cell in record.items() if key not in others}

    def has_author(self, record: Record) -> bool:
        return self._named.get("author") in record or any(map(is_author_column, record))

    def is_post(self, record: Record) -> bool:
        has_text = any(
            isinstance(cell, str) and self._is_text(name) and not structured(cell)
            for name, cell in record.items()
        )
        return has_text and self.has_author(record)

    def _is_text(self, name: str) -> bool:
        return plain(name) == plain(self._named["text"]) if "text" in self._named else is_text_column(name)


def is_mapping(record: Record) -> bool:
    """`{"ana": ["post", ...]}`"""
    is_feeds = all(isinstance(feed, list) and {*map(type, feed)} <= {str} for feed in record.values())
    return (
        is_feeds
        and not is_columns(record)
        and not all(is_author_column(name) or is_text_column(name) for name in record)
    )


def is_columns(mapping: Mapping[Any, Any]) -> bool:
    """`{"author": [...], "text": [...]}`"""
    names = [name for name in mapping if isinstance(name, str)]
    return any(map(is_author_column, names)) and any(map(is_text_column, names))


def _texts_in(cell: Any) -> Sequence[Any] | None:
    values = _values(structured(cell))
    if values is None or not all(isinstance(text, str | float | None) for text in values):  # NaN is a float
        return None
    return values


def _values(value: Any) -> list[Any] | None:
    """pandas' `to_json` writes a column as an object, by row number."""
    if isinstance(value, dict):
        return [*value.values()] if value and all(str(key).isdecimal() for key in value) else None
    return value
