"""A corpus is made of parts: PAN folders, posts that were grouped, authors given in Python."""

from collections.abc import Collection, Container, Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from byline.authors import Author
from byline.io.skips import NO_TEXT, Skips, faults
from byline.io.times import as_seconds

REFERENCES = ("links", "original_id")  # the last columns of `PostColumns`, as `Author.cells` names them


class Name(NamedTuple):
    """What is known of an author before the posts are read; enough to find its labels."""

    id: str
    handle: str | None = None
    lang: str | None = None
    platform: str | None = None

    @classmethod
    def of(cls, author: "Author | Name") -> "Name":
        return cls(author.id, author.handle, author.lang, author.platform)


class PostColumns(NamedTuple):
    """Posts of any authors. `owners` are their numbers in a part. The last two may be empty."""

    owners: NDArray[np.int64]
    texts: Sequence[str]
    seconds: NDArray[np.int64]  # or NO_TIME
    links: Sequence[str] = ()  # where the links of each lead, if the export says so beside the text
    original_ids: Sequence[str] = ()  # of the post that each is a repost of


class Part(Protocol):
    has_tags: bool  # its languages are the posts' tags, which the text may overrule
    has_handles: bool

    def __len__(self) -> int: ...

    def names(self) -> Iterator[Name]: ...

    def authors(self, wanted: Container[int], skips: Skips) -> Iterator[Author]:
        """New objects for the authors at these positions."""

    def posts(self, wanted: Collection[int], skips: Skips) -> Iterator[PostColumns]:
        """The posts of the authors at these positions, always in the same order."""
        for position, author in zip(sorted(wanted), self.authors(wanted, skips), strict=True):
            seconds = as_seconds(author.times or [None] * len(author.texts))
            yield PostColumns(
                np.full(len(seconds), position), author.texts, seconds, *map(author.cells_of, REFERENCES)
            )

    def owners(self, numbers: Sequence[int]) -> Iterator[Author]:
        """The authors whom `posts` gave these numbers, which ascend."""
        return self.authors({*numbers}, Skips())


def drop_faulty(author: Author) -> dict[int, str]:
    """Take out the posts that cannot be scored, and return their `faults`."""
    if faulty := faults(author.texts):
        blank = {time for at, time in enumerate(author.times) if time and faulty.get(at) == NO_TEXT}
        author.other_times = sorted([*author.other_times, *blank]) or ()
        author.drop_posts(faulty)
        author.blanks += [*faulty.values()].count(NO_TEXT)
    return faulty


def report_unclear(cells: Sequence[str], times: Sequence[str | None], name: str, skips: Skips) -> None:
    for cell, time in zip(cells, times, strict=True):
        if time is None and cell.strip() and name not in skips.remarks:
            skips.remarks[name] = (
                f"{name}: times such as {cell[:40]!r} are unclear, so those posts have none. "
                "Write them as 2024-03-15 14:30:00."
            )
