"""N-grams of the 2019 paper's terms. They are known by their hashes, so a model holds none of their text."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from byline.features.feeds import Feeds
from byline.features.ngrams import COUNT_BITS, Counts, Ngrams
from byline.runtime.arrays import Floats, Ints
from byline.text.preprocessing import Terms

_BITS = 22
_TFIDF_ORDER = 3


def term_ngrams(feeds: Feeds, lang: str, order: int, lengths: Ints | None = None) -> Counts:
    """The 1- to `order`-grams of each feed, or of each of the runs of its posts that have these `lengths`."""
    runs = Feeds(
        feeds.posts.shared(Terms(lang)), feeds.index, feeds.lengths if lengths is None else lengths, ()
    )
    return Ngrams("token", 1, order, bits=_BITS)(runs)


def commonest(feeds: Feeds, accounts: Ints, lang: str, order: int, size: int) -> Ints:
    """The buckets of the n-grams that the most accounts use. One account's catchphrase is not common."""
    posts_of = np.bincount(accounts, feeds.lengths).astype(np.int64)
    counts = term_ngrams(feeds.take(np.argsort(accounts, kind="stable")), lang, order, posts_of)
    users = np.bincount(counts.entries >> COUNT_BITS)
    used = np.flatnonzero(users)
    return used[np.argsort(-users[used], kind="stable")[:size]].astype(np.int32)


def places(counts: Counts, buckets: Ints) -> Ints:
    """For each entry, the place of its bucket among `buckets`, or -1."""
    place_of = np.full(counts.buckets, -1, np.int32)
    place_of[buckets] = np.arange(len(buckets))
    return place_of[counts.entries >> COUNT_BITS]


@dataclass(frozen=True)
class TfIdf:
    """The paper's equation 1: an n-gram's count in a feed, times log(N / df)."""

    buckets: Ints
    idf: Floats

    @classmethod
    def learn(cls, feeds: Feeds, accounts: Ints, lang: str, size: int) -> "TfIdf":
        buckets = commonest(feeds, accounts, lang, _TFIDF_ORDER, size)
        found = places(term_ngrams(feeds, lang, _TFIDF_ORDER), buckets)
        return cls(buckets, np.log(len(feeds) / np.bincount(found[found >= 0])).astype(np.float32))

    def __call__(self, feeds: Feeds, lang: str) -> Floats:
        return term_ngrams(feeds, lang, _TFIDF_ORDER).matrix()[:, self.buckets].toarray() * self.idf

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {"buckets": self.buckets, "idf": self.idf}
