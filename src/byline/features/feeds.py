"""Feeds: what members learn from and score. A feed is some of one author's posts."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from byline.authors import Author
from byline.features.timelines import NO_TIMES, timelines_of
from byline.runtime.arrays import Bools, Ints, starts_of
from byline.runtime.parallel import Memo
from byline.text.posts import Posts

Result = TypeVar("Result")


class Feeds:
    """Feed i is the posts numbered `index[starts[i]:starts[i + 1]]`, written by `authors[i]`.

    Feeds cut from one another share their `posts`, so nothing is normalised twice. `timelines[i]` is when the
    author posted, in seconds, oldest first; cutting a feed's posts leaves it whole.
    """

    def __init__(
        self,
        posts: Posts,
        index: Ints,
        lengths: Ints,
        authors: Sequence[Author],
        timelines: Sequence[Ints] = (),
    ) -> None:
        self.posts = posts
        self.index = index
        self.lengths = lengths
        self.starts = starts_of(lengths)
        self.authors = authors
        self.timelines = timelines or [NO_TIMES] * len(lengths)
        self.rows: Ints = np.arange(len(lengths))
        self._origin: Feeds | None = None
        self._memo = Memo()

    @classmethod
    def of(cls, authors: Sequence[Author], *, keep_handles: bool = False, fold_text: bool = False) -> "Feeds":
        """One feed for each author, with all of that author's posts."""
        texts = [text for author in authors for text in author.texts]
        posts = Posts(texts, keep_handles=keep_handles, fold_text=fold_text)
        lengths = np.array([len(author.texts) for author in authors], np.int64)
        return cls(posts, np.arange(len(posts)), lengths, authors, timelines_of(authors))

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
        taken = self.subset(which)
        taken._origin, taken.rows = self._origin or self, self.rows[which]
        return taken

    def alone(self, feed: int, posts: Posts, first: int) -> "Feeds":
        """As `take` of one feed, but holding only `posts`: a run of ours, from number `first`, that has its own."""
        one = slice(feed, feed + 1)
        taken = Feeds(posts, self[feed] - first, self.lengths[one], self.authors[one], self.timelines[one])
        taken._origin, taken.rows = self._origin or self, self.rows[one]
        return taken

    def subset(self, which: Ints) -> "Feeds":
        """Some of these feeds, to be measured apart from the rest."""
        return self.cut(which, np.zeros_like(which), self.lengths[which])

    def cut(self, which: Ints, firsts: Ints, lengths: Ints) -> "Feeds":
        """New feeds: of feed `which[i]`, the `lengths[i]` posts from its post `firsts[i]` on."""
        starts = starts_of(lengths)
        entries = np.arange(starts[-1]) + np.repeat(self.starts[which] + firsts - starts[:-1], lengths)
        chosen = which.tolist()
        authors, timelines = [self.authors[at] for at in chosen], [self.timelines[at] for at in chosen]
        return Feeds(self.posts, self.index[entries], lengths, authors, timelines)

    def only(self, wanted: Bools) -> "Feeds":
        """The same feeds without the posts that are not `wanted`, which has a value for every post."""
        kept = wanted[self.index]
        lengths = np.bincount(self.owners[kept], minlength=len(self))
        return Feeds(self.posts, self.index[kept], lengths, self.authors, self.timelines)

    def clipped(self, characters: int | None) -> "Feeds":
        """The same feeds with only the opening of each longer post."""
        if characters is None or self.posts.sizes.max(initial=0) <= characters:
            return self
        return Feeds(self.posts.clipped(characters), self.index, self.lengths, self.authors, self.timelines)

    def __add__(self, other: "Feeds") -> "Feeds":
        posts, later = self.posts, other.index
        if other.posts is not posts:
            posts, later = posts + other.posts, later + len(posts)
        index, lengths = np.append(self.index, later), np.append(self.lengths, other.lengths)
        return Feeds(
            posts, index, lengths, [*self.authors, *other.authors], [*self.timelines, *other.timelines]
        )

    def shared(self, measure: Callable[["Feeds"], Result]) -> Result:
        """`measure` of the feeds that these were taken from, computed once. Ours are its rows `self.rows`.

        Folds share it, so `measure` must learn nothing from the feeds: it describes each one alone.
        """
        origin = self._origin or self
        return origin._memo.get(measure, lambda: measure(origin))
