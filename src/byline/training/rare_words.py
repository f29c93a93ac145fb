"""Slices of one account share rare words, handles and hashtags. So, less, do people with one interest."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from byline.authors import Author
from byline.features.feeds import Feeds
from byline.features.ngrams import Ngrams
from byline.runtime.arrays import Bools, Floats, Ints
from byline.runtime.parallel import ordered_map

_WORDS = Ngrams("word", 1, 1, bits=22)
_RARE_SHARE, _RARE_BOUNDS = 0.02, (20, 200)  # a word links feeds only if so few have it
_LINK = 0.07  # the cosine of rare words above which two feeds may be of one account
# Single links would chain unrelated bots. Groups merge only if their feeds are alike on average,
# and the larger the result the more so.
_MERGE, _MERGE_A_FEED = 0.03, 0.0004
# Added to a vector's squared length, so that two short feeds are not linked by one rare word.
_SHORT_FEED = 1000
_TWIN = 0.5  # of the likeness of a feed's own halves; not 1, since an account drifts between its slices
_CHUNK = 512
_READ_AT_ONCE = 64  # authors; their text is far larger than their counts


class RareWords:
    """How alike feeds are in their rare words."""

    def __init__(self, authors: Sequence[Author]) -> None:
        chunks = (authors[at : at + _READ_AT_ONCE] for at in range(0, max(len(authors), 1), _READ_AT_ONCE))
        counts, *self._halves = (
            sparse.vstack(parts, format="csr") for parts in zip(*ordered_map(_counted, chunks), strict=True)
        )
        self._size = len(authors)
        self._users = np.bincount(counts.indices)
        self._shared_as_met = self._users[counts.indices] > 1
        self._vectors = self._weighted(counts)
        self._vectors.sort_indices()
        lengths = np.sqrt(self._vectors.power(2).sum(axis=1) + _SHORT_FEED)
        self._scales = 1 / np.repeat(lengths, np.diff(counts.indptr))

    def have_twins(self, among: Bools) -> Bools:
        """Whether the nearest of these feeds is about as like each as the halves of either are like each other.

        People with one interest fail this, because each also has words of their own.
        """
        which = np.flatnonzero(among)
        others = sparse.triu(_cosines(self._scaled(self._scales)[which]), 1, format="csr")
        others += others.T
        nearest = others.argmax(axis=1)
        early, late = (self._weighted(counts[which]) for counts in self._halves)
        early.eliminate_zeros()
        late.eliminate_zeros()
        half = (early + late) / 2
        within, between = (early * late).sum(axis=1), (half * half[nearest]).sum(axis=1)
        twinned = np.zeros_like(among)
        twinned[which] = (others[np.arange(len(which)), nearest] > _LINK) & (
            between > _TWIN * np.maximum(within, within[nearest])
        )
        return twinned

    def groups(self) -> Ints:
        """For each feed, the one that stands for its group."""
        # This mask is in the order in which words were met and the vectors are sorted, so it drops some shared
        # words too. The thresholds, the fixed folds and the bundled model all rest on that.
        similarity = _cosines(self._scaled(self._shared_as_met * self._scales))
        group_of = np.arange(self._size)
        members = {at: [at] for at in range(self._size)}
        refused = set()
        for one, other in _strongest_first(sparse.triu(similarity, 1)):
            kept, joining = sorted(
                (group_of[one], group_of[other]), key=lambda group: (-len(members[group]), group)
            )
            pair = kept, joining, len(members[kept]), len(members[joining])
            if kept == joining or pair in refused:
                continue
            rows = [slice(*similarity.indptr[feed : feed + 2]) for feed in members[joining]]
            total = sum(similarity.data[row][group_of[similarity.indices[row]] == kept].sum() for row in rows)
            if total / (pair[2] * pair[3]) >= _MERGE + _MERGE_A_FEED * (pair[2] + pair[3]):
                group_of[members[joining]] = kept
                members[kept] += members.pop(joining)
            else:
                refused.add(pair)
        return group_of

    def _scaled(self, scales: Floats) -> sparse.csr_array:
        vectors = self._vectors.copy()
        vectors.data *= scales
        vectors.eliminate_zeros()
        return vectors

    def _weighted(self, counts: sparse.csr_array) -> sparse.csr_array:
        """Counts turned, in place, to the tf-idf of the rare words."""
        feeds, users = self._size, self._users[counts.indices]
        rare = min(np.clip(_RARE_SHARE * feeds, *_RARE_BOUNDS), feeds / 6)
        counts.data = ((1 + np.log(counts.data)) * (1 + np.log(feeds / users)) * (users <= rare)).astype("f")
        return counts


def _counted(authors: Sequence[Author]) -> list[sparse.csr_array]:
    """The words of each feed, of its first half and of its second."""
    feeds = Feeds.of(authors, keep_handles=True)
    middles = feeds.lengths // 2
    early = feeds.cut(feeds.rows, np.zeros_like(middles), middles)
    late = feeds.cut(feeds.rows, middles, feeds.lengths - middles)
    return [_WORDS(part).matrix() for part in (feeds, early, late)]


def _cosines(vectors: sparse.csr_array) -> sparse.csr_array:
    by_word = vectors.T.tocsr()

    def alike(first: int) -> sparse.csr_array:
        block = vectors[first : first + _CHUNK] @ by_word
        block.data[block.data < _MERGE / 4] = 0
        block.eliminate_zeros()
        return block

    return sparse.vstack(list(ordered_map(alike, range(0, vectors.shape[0], _CHUNK))), format="csr")


def _strongest_first(pairs: sparse.coo_array) -> Iterator[tuple[int, int]]:
    order = np.argsort(-pairs.data, kind="stable")[: (pairs.data > _LINK).sum()]
    return zip(pairs.row[order].tolist(), pairs.col[order].tolist(), strict=True)
