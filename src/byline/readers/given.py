"""Authors given in Python: as `Author`s, or as a mapping from each name to its posts."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from byline.authors import Author, Post
from byline.errors import BylineError
from byline.readers.cells import as_language, as_text, as_texts
from byline.readers.parts import Name, drop_faulty, read_times
from byline.readers.skips import Skips


class Given:
    def __init__(self, authors: Sequence[Author]) -> None:
        self._authors = authors
        self.has_handles = any(author.handle for author in authors)

    def __len__(self) -> int:
        return len(self._authors)

    def names(self) -> Iterator[Name]:
        return (Name(author.id, author.handle, author.lang) for author in self._authors)

    def authors(self, wanted: Container[int], skips: Skips) -> Iterator[Author]:
        for number, given in enumerate(self._authors):
            if number in wanted:
                author = replace(given, lang=as_language(given.lang or ""))
                if len(given.times):
                    author.times = read_times(as_texts(given.times), "The authors given", skips)
                for at, reason in drop_faulty(author).items():
                    skips.bad(reason, f"{author.id}, post {at + 1}")
                yield author


def from_mapping(feeds: Mapping[Any, Any]) -> Given:
    """A feed is one post or several, and a post is a text or a `Post`."""
    return Given([Author.of(as_text(name), _posts(name, feed)) for name, feed in feeds.items()])


def _posts(name: Any, feed: Any) -> list[Post]:
    items = [*feed] if isinstance(feed, Iterable) and not isinstance(feed, str | Post | Mapping) else [feed]
    if any(isinstance(item, Mapping | list) for item in items):
        raise BylineError(f"The posts of {name!r} are not texts. Give {{'ana': ['post', ...]}}.")
    return [item if isinstance(item, Post) else Post(as_text(item)) for item in items]
