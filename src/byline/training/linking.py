"""Finds feeds that come from one account: they share rare words, handles and hashtags."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from byline.authors import Author
from byline.features.feeds import Feeds
from byline.features.ngrams import Ngrams
from byline.runtime.arrays import Ints
from byline.runtime.parallel import ordered_map

_WORDS = Ngrams("word", 1, 1, bits=22)
LINKING_POSTS = 200  # of a feed: enough to meet its account's rare words
_RARE_SHARE, _RARE_BOUNDS = 0.02, (20, 200)  # a word links feeds only if so few have it
_LINK = 0.07  # the cosine of rare words above which two feeds may be of one account
# Single links would chain unrelated bots. Groups merge only if their feeds are alike on average,
# and the larger the result the more so.
_MERGE, _MERGE_A_FEED = 0.03, 0.0004
# Added to a vector's squared length, so that two short feeds are not linked by one rare word.
_SHORT_FEED = 1000
_CHUNK = 512


def link_accounts(authors: Sequence[Author]) -> Ints:
    """An account number for each author, from `Author.group` where it is given and else from the text."""
    accounts = np.arange(len(authors))
    first_of: dict[str, int] = {}
    loose = np.array([at for at, author in enumerate(authors) if author.group is None], np.int64)
    for at, author in enumerate(authors):
        if author.group is not None:
            accounts[at] = first_of.setdefault(author.group, at)
    if len(loose) > 1:
        accounts[loose] = loose[_link([Author("", authors[at].texts[:LINKING_POSTS]) for at in loose])]
    return np.unique(accounts, return_inverse=True)[1]


def _link(authors: Sequence[Author]) -> Ints:
    vectors = _WORDS(Feeds.of(authors, keep_handles=True)).matrix()
    users = np.bincount(vectors.indices)[vectors.indices]
    rare = min(np.clip(_RARE_SHARE * len(authors), *_RARE_BOUNDS), len(authors) / 6)
    vectors.data = ((1 + np.log(vectors.data)) * (1 + np.log(len(authors) / users)) * (users <= rare)).astype(
        "f"
    )
    lengths = np.sqrt(vectors.power(2).sum(axis=1) + _SHORT_FEED)
    vectors.data *= (users > 1) / np.repeat(lengths, np.diff(vectors.indptr))
    vectors.eliminate_zeros()
    by_word = vectors.T.tocsr()

    def alike(first: int) -> sparse.csr_array:
        block = vectors[first : first + _CHUNK] @ by_word
        block.data[block.data < _MERGE / 4] = 0
        block.eliminate_zeros()
        return block

    similarity = sparse.vstack(list(ordered_map(alike, range(0, len(authors), _CHUNK))), format="csr")
    group_of = np.arange(len(authors))
    members = {at: [at] for at in range(len(authors))}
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


def _strongest_first(pairs: sparse.coo_array) -> Iterator[tuple[int, int]]:
    order = np.argsort(-pairs.data, kind="stable")[: (pairs.data > _LINK).sum()]
    return zip(pairs.row[order].tolist(), pairs.col[order].tolist(), strict=True)
