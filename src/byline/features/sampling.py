"""Brings long feeds down to the lengths that a model knows, whatever order their posts came in."""

from dataclasses import replace

import numpy as np

from byline.authors import Author
from byline.features.feeds import Feeds
from byline.features.marks import marks_of
from byline.features.timelines import MOST_TIMES, own_times
from byline.runtime.arrays import Floats, Ints, starts_of
from byline.text.posts import Posts

MAX_POSTS = 1000  # of an author; it bounds the time that one author can take
_CHUNK = 32_768


def capped(author: Author, fold_text: bool) -> Author:
    """The author with at most MAX_POSTS posts: always the same sample of them, and the latest times."""
    texts = author.texts
    if len(texts) <= MAX_POSTS:
        return author
    fingerprints = [
        _post_fingerprints(Posts(texts[at : at + _CHUNK], fold_text=fold_text))
        for at in range(0, len(texts), _CHUNK)
    ]
    blanks = author.blanks * MAX_POSTS // len(texts)
    return replace(
        author,
        texts=[texts[at] for at in _shuffled(np.concatenate(fingerprints))[:MAX_POSTS]],
        times=(),
        cells={},
        other_times=sorted(own_times(author))[-MOST_TIMES:],
        blanks=blanks,
    )


def windows(feeds: Feeds, size: int) -> tuple[Feeds, Ints]:
    """Each feed as it is or, if longer, as the fewest windows of `size` posts that cover it; and whose each is."""
    if (feeds.lengths <= size).all():
        return feeds, np.arange(len(feeds))
    index, fingerprints = feeds.index.copy(), _post_fingerprints(feeds.posts)
    for feed in np.flatnonzero(feeds.lengths > size).tolist():
        index[feeds.starts[feed] : feeds.starts[feed + 1]] = feeds[feed][_shuffled(fingerprints[feeds[feed]])]
    counts = np.maximum(-(-feeds.lengths // size), 1)
    owners = np.repeat(np.arange(len(feeds)), counts)
    lengths = np.minimum(feeds.lengths, size)[owners]
    numbers = np.arange(len(owners)) - starts_of(counts)[owners]
    firsts = numbers * (feeds.lengths[owners] - lengths) // np.maximum(counts[owners] - 1, 1)
    shuffled = Feeds(feeds.posts, index, feeds.lengths, feeds.authors, feeds.timelines)
    return shuffled.cut(owners, firsts, lengths), owners


def mean_by_owner(scores: Floats, owners: Ints) -> Floats:
    """The mean of each feed's windows."""
    _, firsts, counts = np.unique(owners, return_index=True, return_counts=True)
    return (np.add.reduceat(scores, firsts).T / counts).T


def fingerprints_of(feeds: Feeds) -> Ints:
    """A number for each feed that recognises it again and reveals nothing of it."""
    return (
        np.bincount(feeds.owners, _post_fingerprints(feeds.posts)[feeds.index], len(feeds))
        .astype(np.int64)
        .astype(np.uint32)
    )


def _post_fingerprints(posts: Posts) -> Ints:
    return posts.shared(marks_of).fingerprints[:, 0]


def _shuffled(fingerprints: Ints) -> Ints:
    return np.argsort(fingerprints, kind="stable")[np.random.RandomState(0).permutation(len(fingerprints))]
