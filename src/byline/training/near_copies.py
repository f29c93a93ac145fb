"""Finds feeds whose own posts are mostly the same, or from one template, as those of a spam bot's clones are."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from byline.authors import Author
from byline.features.feeds import Feeds
from byline.features.ngrams import Ngrams
from byline.runtime.arrays import Bools, Floats, Ints, compiled
from byline.runtime.parallel import ordered_map
from byline.text.characters import DIGIT, KINDS, in_word
from byline.text.posts import Posts

_PHRASES = Ngrams("word", 3, 3, bits=22)
_OPENING = 280  # characters of a post: enough to know it by
_SHARED = 0.5  # near copies have more than this share of their phrases in common
# People who draw on one stock of phrases each resemble someone, and would chain into a single account.
_SHARED_IN_A_CHAIN = 0.8
_LEAST_POSTS = 3  # strangers share a headline or two
_LEAST_PHRASES = 5  # and "thank you so much", however often
# Feeds are compared only if they draw the same phrases by lot. At `_SHARED` a draw agrees one time in three,
# so 64 draws find 97 such pairs in 100, and nearly all that are closer.
_DRAWS, _LEAST_AGREEING = 64, 12
_LOTS = 1 << 14  # many more than a feed has phrases
_CHUNK = 512
_READ_AT_ONCE = 128  # authors; their text is far larger than their shares


def first_copies(authors: Sequence[Author]) -> Ints:
    """For each author, the first of its near copies, which may be itself."""
    chunks = (authors[at : at + _READ_AT_ONCE] for at in range(0, len(authors), _READ_AT_ONCE))
    shares = sparse.vstack(list(ordered_map(_phrase_shares, chunks)), format="csr")
    shares.data *= np.bincount(shares.indices)[shares.indices] > 1
    shares.eliminate_zeros()
    possible = np.flatnonzero(_totals(shares) > _SHARED)
    pairs = possible[_likely_pairs(shares[possible])]
    overlaps = _overlaps(shares, pairs)
    groups = _joined(pairs[overlaps > _SHARED], len(authors))
    bars = np.where(_are_chains(shares, groups)[groups[pairs[:, 0]]], _SHARED_IN_A_CHAIN, _SHARED)
    groups = _joined(pairs[overlaps > bars], len(authors))
    return np.unique(groups, return_index=True)[1][groups]


def _joined(pairs: Ints, feeds: int) -> Ints:
    links = sparse.coo_array((np.ones(len(pairs)), tuple(pairs.T)), (feeds, feeds))
    return connected_components(links, directed=False)[1]


def _are_chains(shares: sparse.csr_array, groups: Ints) -> Bools:
    """For each group, whether most pairs of its feeds, drawn at random, are not near copies."""
    order = np.lexsort((np.random.default_rng(0).random(len(groups)), groups))
    pairs = _neighbours(order, groups)
    votes = np.where(_overlaps(shares, pairs) > _SHARED, 1, -1)
    return np.bincount(groups[pairs[:, 0]], votes, len(groups)) < 0


def _neighbours(order: Ints, keys: Ints) -> Ints:
    """The pairs that follow each other in `order` and have one key."""
    return np.column_stack([order[:-1], order[1:]])[np.diff(keys[order]) == 0]


def _overlaps(shares: sparse.csr_array, pairs: Ints) -> Floats:
    overlaps = np.zeros(len(pairs))
    for at in range(0, len(pairs), _CHUNK):
        ones, others = pairs[at : at + _CHUNK].T
        overlaps[at : at + _CHUNK] = _totals(shares[ones].minimum(shares[others]))
    return overlaps


def _totals(shares: sparse.csr_array) -> Floats:
    """Each row's sum, or 0 if its phrases are too few to count."""
    # Float error must not make a majority of exactly half.
    return shares.sum(axis=1).round(4) * (np.diff(shares.indptr) >= _LEAST_PHRASES)


def _phrase_shares(authors: Sequence[Author]) -> sparse.csr_array:
    """How much of each feed each phrase is. Every post but a repost counts equally, however long."""
    feeds = Feeds.of(authors, fold_text=True).clipped(_OPENING)
    feeds = feeds.only(~feeds.posts.reposts)
    one_post_each = Feeds(_words(feeds.posts), feeds.index, np.ones_like(feeds.index), ())
    counts = _PHRASES(one_post_each).matrix()
    posts = feeds.lengths[feeds.owners]
    weights = (posts >= _LEAST_POSTS) / (posts * np.maximum(counts.sum(axis=1), 1))
    counts.data *= np.repeat(weights, np.diff(counts.indptr))
    shape = len(feeds), counts.shape[1]
    shares = sparse.csr_array((counts.data, counts.indices, counts.indptr[feeds.starts]), shape)
    shares.sum_duplicates()
    return shares


def _words(posts: Posts) -> Posts:
    """Without the numbers, links, mentions and signs, which a template varies."""
    return Posts.rewritten(posts.texts, _blank_all_but_words(posts.codes, posts.starts, KINDS), posts.sizes)


@compiled
def _blank_all_but_words(codes: Ints, starts: Ints, kinds: Ints) -> Ints:
    words = np.full_like(codes, ord(" "))
    for post in range(len(starts) - 1):
        kept = False
        for at in range(starts[post], starts[post + 1]):
            kind = kinds[codes[at]]
            kept = in_word(kind) and (kept or kind != DIGIT)  # "mp3" is a word
            if kept:
                words[at] = codes[at]
    return words


def _likely_pairs(shares: sparse.csr_array) -> Ints:
    """Pairs of feeds to compare, a few for each feed: weighted MinHash, in bands of two draws."""
    lots = np.random.default_rng(0).standard_exponential((_LOTS, _DRAWS), np.float32)
    drawn = _draw(shares.indptr, shares.indices, shares.data, lots)
    found = []
    for band in drawn.view(np.int64).T:
        # Neighbours are enough to join a crowd of clones, whose pairs would be too many.
        pairs = _neighbours(np.argsort(band, kind="stable"), band)
        found.append(pairs[(drawn[pairs[:, 0]] == drawn[pairs[:, 1]]).sum(axis=1) >= _LEAST_AGREEING])
    return np.unique(np.concatenate(found), axis=0)


@compiled
def _draw(starts: Ints, phrases: Ints, shares: Floats, lots: Floats) -> Ints:
    """For each feed and column of `lots`, one of its phrases, with a chance in proportion to its share."""
    drawn = np.zeros((len(starts) - 1, lots.shape[1]), np.int32)
    for feed in range(len(drawn)):
        lowest = np.full(lots.shape[1], np.inf, np.float32)
        for at in range(starts[feed], starts[feed + 1]):
            own = lots[phrases[at] % len(lots)]
            for draw in range(len(own)):
                if own[draw] / shares[at] < lowest[draw]:
                    lowest[draw], drawn[feed, draw] = own[draw] / shares[at], phrases[at]
    return drawn
