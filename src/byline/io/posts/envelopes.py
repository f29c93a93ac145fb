"""Records that hold several posts: a page of results, a chat, or an author with a list of posts."""

from collections.abc import Iterator, Mapping

from byline.io.batches import BATCH, Origin
from byline.io.formats.literals import structured
from byline.io.formats.records import Records, plain
from byline.io.platforms import PLATFORMS
from byline.io.platforms.layout import Record, Unwrap
from byline.io.posts.feeds import FeedColumns, is_mapping
from byline.io.skips import NOT_A_POST, Skips

_FEEDS = {"posts", "tweets", "timeline"}  # which, beside an author, are that author's
_WRAPPERS = _FEEDS | {"data", "feed", "statuses", "ordereditems", "items", "records", "results", "rows"}
_OWN_TEXT = {"text", "body", "content", "full_text", "selftext", "record"}  # a post's lists are no posts
_ENVELOPES = [pair for platform in PLATFORMS for pair in platform.envelopes.items()]
_ENVELOPE_FIELDS = {field for field, _ in _ENVELOPES}


class Envelopes:
    """Opens those of one file. `companion` has the first look at each record."""

    def __init__(
        self, companion: Unwrap | None, named: Mapping[str, str], origin: Origin, skips: Skips
    ) -> None:
        self._companion, self._origin, self._skips = companion, origin, skips
        self._feeds = FeedColumns(named)

    def opened(self, records: Records) -> Iterator[Records]:
        self._feeds.look_at(records)
        if not len(records) or not (self._companion or self._may_hold_posts(records)):
            yield records
            return
        for inner in self._unwrapped(records, self._companion):
            known = len(self._feeds.names)
            self._feeds.look_at(inner)  # a wrapper may hold authors with lists
            yield from self._unwrapped(inner, None) if len(self._feeds.names) > known else [inner]

    def _unwrapped(self, records: Records, companion: Unwrap | None) -> Iterator[Records]:
        lines: list[int] = []
        posts: list[Record] = []
        for line, record in zip(records.lines, records.as_objects(), strict=True):
            found = self._posts_in(record, companion)
            if not found:
                self._skips.expected(NOT_A_POST, self._origin.at(line))
            lines += [line] * len(found)
            posts += found
        for start in range(0, len(posts), BATCH):
            yield Records.of(lines[start : start + BATCH], posts[start : start + BATCH])

    def _may_hold_posts(self, records: Records) -> bool:
        for name in records.names:
            may_wrap = name in _ENVELOPE_FIELDS or plain(name) in _WRAPPERS
            if name in self._feeds.names or (may_wrap and any(map(structured, records.column(name)))):
                return True
        return records.objects is not None and is_mapping(records.objects[0])

    def _posts_in(self, record: Record, companion: Unwrap | None) -> list[Record]:
        joined = companion(record) if companion else None
        waiting = [record] if joined is None else joined[::-1]
        posts = []
        while waiting:
            record = waiting.pop()
            feeds = self._feeds.names.intersection(record)
            if feeds and (feed := self._feeds.posts(record, min(feeds))):
                posts += feed
            elif (inner := self._inside(record)) is not None:
                waiting += reversed(inner)
            else:
                posts.append(record)
        return posts

    def _inside(self, record: Record) -> list[Record] | None:
        for field, unwrap in _ENVELOPES:
            if field in record and (inner := unwrap(record)) is not None:
                return inner
        is_post = not _OWN_TEXT.isdisjoint(record) or self._feeds.is_post(record)
        for name in () if is_post else record:
            items = structured(record[name]) if plain(name) in _WRAPPERS else None
            if isinstance(items, list) and plain(name) in _FEEDS and self._feeds.has_author(record):
                beside = self._feeds.about_author(record, name)
                return [
                    beside | (post if isinstance(post, dict) else {"text": post}) for post in items or [""]
                ]
            if isinstance(items, list) and all(isinstance(item, dict) for item in items):
                return items
        if is_mapping(record):
            return [
                {"author": author, "text": text} for author, feed in record.items() for text in feed or [""]
            ]
        return None
