"""Multinomial naive Bayes on single posts, over sublinear tf-idf of hashed n-grams."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from byline.features.feeds import Feeds
from byline.features.ngrams import Ngrams
from byline.members.per_post import PerPost
from byline.members.protocol import Examples, State
from byline.runtime.arrays import Floats, softmax
from byline.runtime.progress import track
from byline.text.posts import Posts
from byline.text.tokens import Tokeniser

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_POSTS_A_CHUNK = 8192


@dataclass
class PostBayes(PerPost):
    """Each kind of n-gram is scaled to unit length by itself. Those that training never met are ignored."""

    ngrams: tuple[Ngrams, ...]
    smoothing: float
    kind = "bayes"

    def fit(self, examples: Examples) -> None:
        labelled = self._labelled(examples)
        posts = _joined(labelled.words)
        memberships = np.eye(len(examples.classes), dtype=np.float32)[labelled.labels]
        self.idfs_, totals = [], []
        for ngrams in track(self.ngrams, "Fitting naive Bayes", len(self.ngrams)):
            holders = np.zeros(1 << ngrams.bits)
            for _, counts in _counted(posts, ngrams):
                holders += np.bincount(counts.indices, minlength=len(holders))
            idf = ((np.log((1 + len(posts)) / (1 + holders)) + 1) * (holders > 0)).astype(np.float32)
            self.idfs_.append(idf)
            totals.append(
                sum(_tfidf(counts, idf).T @ memberships[rows] for rows, counts in _counted(posts, ngrams))
            )
        met = np.concatenate(self.idfs_) > 0
        smoothed = np.concatenate(totals) + np.float64(self.smoothing)
        likelihoods = np.log(smoothed / smoothed[met].sum(axis=0))
        # Only differences between classes matter, and centred they keep their precision in 32 bits.
        self.weights_ = (likelihoods - likelihoods.mean(axis=1, keepdims=True)).astype(np.float32)
        self.prior_ = np.log(memberships.sum(axis=0, dtype=np.float64) + 1)

    def _probabilities(self, words: list[list[str]]) -> Floats:
        posts = _joined(words)
        scores = np.tile(self.prior_, (len(posts), 1))
        blocks = np.split(self.weights_, np.cumsum([*map(len, self.idfs_[:-1])], dtype=int))
        for ngrams, idf, weights in zip(self.ngrams, self.idfs_, blocks, strict=True):
            for rows, counts in _counted(posts, ngrams):
                scores[rows] += _tfidf(counts, idf) @ weights
        return softmax(scores)

    def state(self) -> State:
        settings = {"ngrams": [*map(asdict, self.ngrams)], "smoothing": self.smoothing}
        idfs = {f"idf{number}": idf for number, idf in enumerate(self.idfs_)}
        return self._state(settings, {"weights": self.weights_, "prior": self.prior_, **idfs})

    @classmethod
    def restore(cls, state: State) -> Self:
        settings = state.settings
        ngrams = tuple(Ngrams(**fields) for fields in settings["ngrams"])
        member = cls(Tokeniser(**settings["tokeniser"]), settings["pooling"], ngrams, settings["smoothing"])
        member.weights_, member.prior_ = state.arrays["weights"], state.arrays["prior"]
        member.idfs_ = [state.arrays[f"idf{number}"] for number in range(len(ngrams))]
        return member


def _joined(words: list[list[str]]) -> Posts:
    return Posts([*map(" ".join, words)])


def _counted(posts: Posts, ngrams: Ngrams) -> Iterator[tuple[slice, "csr_array"]]:
    """A row of counts for each post, a chunk at a time: a post has hundreds of n-grams."""
    for first in range(0, len(posts), _POSTS_A_CHUNK):
        index = np.arange(first, min(first + _POSTS_A_CHUNK, len(posts)))
        yield slice(first, first + len(index)), ngrams(Feeds(posts, index, np.ones_like(index), ())).matrix()


def _tfidf(counts: "csr_array", idf: Floats) -> "csr_array":
    counts.data = (1 + np.log(counts.data)) * idf[counts.indices]
    sizes = np.diff(counts.indptr)
    norms = np.sqrt(np.bincount(np.repeat(np.arange(len(sizes)), sizes), counts.data**2, len(sizes)))
    counts.data /= np.repeat(np.where(norms > 0, norms, 1).astype(np.float32), sizes)
    return counts
