"""Psycholinguistic features: the share of a feed's words that fall in each category of a lexicon."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from byline.features.feeds import Feeds
from byline.features.joo2019.counts import feed_totals
from byline.runtime.arrays import Floats, Ints
from byline.text.lexicon import Lexicon
from byline.text.posts import Posts
from byline.text.preprocessing import TokenSequences, Words
from byline.text.tokens import Tokeniser, kind_of

Pattern = tuple[str, ...]


def category_shares(feeds: Feeds, lang: str, lexicon: Lexicon) -> Floats:
    """A row a feed and a column a category."""
    totals = feed_totals(feeds, feeds.posts.shared(_Hits(lang, lexicon)))
    return totals[:, :-1] / np.maximum(totals[:, -1:], 1)


@dataclass(frozen=True)
class _Hits:
    """For each post, its matches in each category and, last, its number of words."""

    lang: str
    lexicon: Lexicon

    def __call__(self, posts: Posts) -> Floats:
        from scipy.sparse import csr_array

        words = posts.shared(Words(self.lang))
        patterns, membership = _patterns(self.lexicon, self.lang)
        matches = _matches(words, patterns)
        found = matches >= 0
        entries = (np.ones(found.sum(), np.float32), (words.owners[found], matches[found]))
        hits = csr_array(entries, (len(words), len(patterns))) @ membership
        is_word = np.array([kind_of(word) == "word" for word in words.vocabulary], bool)
        sizes = np.bincount(words.owners[is_word[words.ids]], minlength=len(words))
        return np.column_stack([hits, sizes.astype(np.float32)])


@lru_cache(8)
def _patterns(lexicon: Lexicon, lang: str) -> tuple[list[Pattern], Floats]:
    """The entries, tokenised as posts are and the most specific last, and each one's categories."""
    tokeniser = Tokeniser(lang, unfold_contractions=True)
    categories: dict[Pattern, list[int]] = defaultdict(list)
    for entry, places in lexicon.entries:
        pattern: list[str] = []
        for word in entry.split():
            pattern += [word] if kind_of(word) == "tag" else tokeniser(word.removesuffix("*"))
            if word.endswith("*") and pattern:
                pattern[-1] += "*"
        if pattern:
            categories[tuple(pattern)] += places
    patterns = sorted(categories, key=lambda words: (len(words), words[-1][-1] != "*", len(words[-1])))
    membership = np.zeros((len(patterns), len(lexicon.categories)), np.float32)
    for row, key in zip(membership, patterns, strict=True):
        row[categories[key]] = 1
    return patterns, membership


def _matches(words: TokenSequences, patterns: list[Pattern]) -> Ints:
    """For each word, the most specific pattern that starts there, or -1. A phrase uses its words up."""
    order = sorted(range(len(words.vocabulary)), key=words.vocabulary.__getitem__)
    alphabetical = [words.vocabulary[word] for word in order]
    ranks = np.argsort(order).astype(np.int32)[words.ids]

    def span(word: str) -> tuple[int, int]:
        first, last = (word[:-1], word[:-1] + "\U0010ffff") if word.endswith("*") else (word, word)
        return bisect_left(alphabetical, first), bisect_right(alphabetical, last)

    by_rank, opens_phrase = np.full(len(order), -1, np.int32), np.zeros(len(order), bool)
    for number, pattern in enumerate(patterns):
        if len(pattern) == 1:
            by_rank[slice(*span(pattern[0]))] = number
        else:
            opens_phrase[slice(*span(pattern[0]))] = True
    matches, free = by_rank[ranks], np.ones(len(ranks), bool)
    openings = np.flatnonzero(opens_phrase[ranks])
    room = words.starts[words.owners[openings] + 1] - openings
    for number, pattern in reversed(list(enumerate(patterns))):
        if len(pattern) == 1:
            break
        starts = openings[room >= len(pattern)]
        for offset, (low, high) in enumerate(map(span, pattern)):
            rank = ranks[starts + offset]
            starts = starts[(low <= rank) & (rank < high) & free[starts + offset]]
        covered = starts[:, None] + np.arange(len(pattern))
        matches[covered], free[covered] = -1, False
        matches[starts] = number
    return matches
