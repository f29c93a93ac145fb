"""Authors given in Python: as `Author`s, or as a mapping from each name to its posts."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from byline.authors import Author, Post
from byline.errors import BylineError
from byline.io.cells import as_language, as_text, as_texts, is_integer
from byline.io.grouping.duplicates import Copy, repeats
from byline.io.grouping.parts import Name, Part, drop_faulty, report_unclear
from byline.io.markup import without_markup
from byline.io.skips import Skips
from byline.io.times import as_times


class Given(Part):
    has_tags = False

    def __init__(self, authors: Sequence[Author]) -> None:
        self._authors = authors
        self.has_handles = any(author.handle for author in authors)

    def __len__(self) -> int:
        return len(self._authors)

    def names(self) -> Iterator[Name]:
        return map(Name.of, self._authors)

    def authors(self, wanted: Container[int], skips: Skips) -> Iterator[Author]:
        for number, given in enumerate(self._authors):
            if number in wanted:
                yield tidied(given, skips)


def tidied(given: Author, skips: Skips) -> Author:
    """A copy whose posts are read as a file's would be."""
    author = replace(given, lang=as_language(given.lang or ""), texts=[*without_markup(given.texts)])
    if len(given.times):
        cells = as_texts(given.times)
        times = as_times(cells)
        report_unclear(cells, times, "The authors given", skips)
        author.times = times if any(times) else ()
    for at, reason in drop_faulty(author).items():
        skips.bad(reason, f"{author.id}, post {at + 1}")
    if author.times and len({*author.texts}) < len(author.texts):
        # Posts that a program gave apart are apart, unless they share the very time.
        dropped = repeats([*map(Copy, author.texts, author.times, map(str, range(len(author.texts))))])
        for reason in dropped.values():
            skips.expected(reason, author.id)
        author.drop_posts(dropped)
    return author


def from_mapping(feeds: Mapping[Any, Any]) -> Given:
    """A feed is one post or several, and a post is a text or a `Post`."""
    authors = []
    for name, feed in feeds.items():
        authors.append(author := Author.of(as_text(name), _posts(name, feed)))
        author.id_type = int if not isinstance(name, str) and is_integer(author.id) else str
    return Given(authors)


def _posts(name: Any, feed: Any) -> list[Post]:
    items = [*feed] if isinstance(feed, Iterable) and not isinstance(feed, str | Post | Mapping) else [feed]
    if any(isinstance(item, Mapping | list) for item in items):
        raise BylineError(f"The posts of {name!r} are not texts. Give {{'ana': ['post', ...]}}.")
    return [item if isinstance(item, Post) else Post(as_text(item)) for item in items]
