"""Feeds: what members learn from and score. A feed is some of one author's posts."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from byline.arrays import Bools, Ints, starts_of
from byline.authors import Author
from byline.parallel import Memo
from byline.text.posts import Posts

Result = TypeVar("Result")


class Feeds:
    """Feed i is the posts numbered `index[starts[i]:starts[i + 1]]`, written by `authors[i]`.

    Feeds cut from one another share their `posts`, so nothing is normalised twice.
    """

    def __init__(self, posts: Posts, index: Ints, lengths: Ints, authors: Sequence[Author]) -> None:
        self.posts = posts
        self.index = index
        self.lengths = lengths
        self.starts = starts_of(lengths)
        self.authors = authors
        self.rows: Ints = np.arange(len(lengths))
        self._origin: Feeds | None = None
        self._memo = Memo()

    @classmethod
    def of(cls, authors: Sequence[Author], *, keep_handles: bool = False) -> "Feeds":
        """One feed for each author, with all of that author's posts."""
        posts = Posts([text for author in authors for text in author.texts], keep_handles=keep_handles)
        lengths = np.array([len(author.texts) for author in authors], np.int64)
        return cls(posts, np.arange(len(posts)), lengths, authors)

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[Ints]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, feed: int) -> Ints:
        """The numbers of one feed's posts."""
        return self.index[self.starts[feed] : self.starts[feed + 1]]

    @property
    def owners(self) -> Ints:
        """The feed that each entry of `index` belongs to."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def take(self, which: Ints | Bools) -> "Feeds":
        """Some of these feeds, unchanged. They still share what `shared` computes."""
        which = np.arange(len(self))[which]
        taken = self.cut(which, np.zeros_like(which), self.lengths[which])
        taken._origin, taken.rows = self._origin or self, self.rows[which]
        return taken

    def cut(self, which: Ints, firsts: Ints, lengths: Ints) -> "Feeds":
        """New feeds: of feed `which[i]`, the `lengths[i]` posts from its post `firsts[i]` on."""
        starts = starts_of(lengths)
        entries = np.arange(starts[-1]) + np.repeat(self.starts[which] + firsts - starts[:-1], lengths)
        return Feeds(self.posts, self.index[entries], lengths, [self.authors[feed] for feed in which])

    def only(self, wanted: Bools) -> "Feeds":
        """The same feeds without the posts that are not `wanted`, which has a value for every post."""
        kept = wanted[self.index]
        lengths = np.bincount(self.owners[kept], minlength=len(self))
        return Feeds(self.posts, self.index[kept], lengths, self.authors)

    def __add__(self, other: "Feeds") -> "Feeds":
        index, lengths = np.append(self.index, other.index), np.append(self.lengths, other.lengths)
        return Feeds(self.posts, index, lengths, [*self.authors, *other.authors])

    def shared(self, measure: Callable[["Feeds"], Result]) -> Result:
        """`measure` of the feeds that these were taken from, computed once. Ours are its rows `self.rows`.

        Folds share it, so `measure` must learn nothing from the feeds: it describes each one alone.
        """
        origin = self._origin or self
        return origin._memo.get(measure, lambda: measure(origin))
