"""How usual a feed's words and word pairs are. Small text generators misspell, and join words as nobody does."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from byline.features.feeds import Feeds
from byline.features.ngrams import WORDS, split, stir
from byline.features.phrases import AMOUNT, Phrase
from byline.runtime.arrays import Bools, Floats, Ints, compiled
from byline.runtime.parallel import ordered_map
from byline.text.characters import CASELESS, FOLDED, KINDS, LOWER, SYMBOL
from byline.text.posts import Posts

PHRASES = (
    *(Phrase(f"{{}} of its words are {name}") for name in ("unknown", "very rare", "rare", "uncommon")),
    Phrase("{} of its word pairs are known"),
    Phrase("{} of its word pairs are of two common words"),
    Phrase("{} of its pairs of common words are unknown"),
    Phrase("its pairs of common words are {} times as usual as chance would make them", AMOUNT),
)
_WIDTH = len(PHRASES)
# The columns of a post's tally, after the four kinds of word.
_KNOWN, _COMMON, _UNHEARD, _SURPLUS, _WORDS, _PAIRS = range(4, _WIDTH + 2)
_STEPS = 8  # a count is kept in one byte, as this many levels for each doubling
# The highest level of each kind of word: unknown, or used up to 10, 100 and 3,000 times.
_RARE = np.rint(_STEPS * np.log2([1, 11, 101, 3001])).astype(np.int64)
_EXPECTED = -14  # in levels: two words are common if chance alone would pair them 0.3 times in the reference
_DOUBT = 5  # pairs' worth of evidence that a feed is ordinary, so that a short one is not extreme
_CHUNK = 65_536
_HASH = ord("#")
_signed: Any = np.int64  # levels are subtracted from each other


@dataclass(frozen=True, eq=False)
class WordFrequency:
    """Hashed counts from a reference text, which must hold no author that a model is trained or tested on."""

    words: Ints
    pairs: Ints
    total: Ints  # the level of the number of words, as an array of one

    @classmethod
    def count(cls, texts: Sequence[str], bits: int = 22) -> Self:
        """Pairs get 2 ** `bits` buckets, and words a quarter as many."""
        posts = Posts(texts, fold_text=True)
        words, pairs = np.zeros(1 << bits - 2, np.int32), np.zeros(1 << bits, np.int32)
        _count(posts.codes, posts.starts, KINDS, FOLDED, WORDS, posts.sizes.max(), words, pairs)
        pairs[pairs < 3] = 0  # or so many buckets would be taken that no pair looked unknown
        return cls(*(_level(counts) for counts in (words, pairs, words.sum(keepdims=True))))

    # Members that were restored apart hold the same arrays, and should share their measures.
    def __hash__(self) -> int:
        return id(self.words)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WordFrequency) and other.words is self.words

    def __call__(self, posts: Posts) -> Ints:
        tallies, longest = np.zeros((len(posts), _WIDTH + 2), np.int32), posts.sizes.max(initial=0)

        def fill(first: int) -> None:
            text = posts.codes, posts.starts[first:], posts.reposts[first:], KINDS, FOLDED, WORDS, longest
            _tally(*text, self.words, self.pairs, int(self.total[0]), tallies[first : first + _CHUNK])

        list(ordered_map(fill, range(0, len(posts), _CHUNK)))
        return tallies

    def measure(self, feeds: Feeds, edges: slice) -> Floats:
        """A row for each of the feeds that start at `feeds.starts[edges]`, in the order of `PHRASES`."""
        starts = feeds.starts[edges]
        running = np.zeros((starts[-1] - starts[0] + 1, _WIDTH + 2), np.int64)
        np.cumsum(feeds.posts.shared(self)[feeds.index[starts[0] : starts[-1]]], axis=0, out=running[1:])
        sums = np.diff(running[starts - starts[0]], axis=0).T
        words, pairs = np.maximum(sums[_WORDS], 1), np.maximum(sums[_PAIRS], 1)
        common = sums[_COMMON] + _DOUBT
        shares = *(sums[:_KNOWN] / words), sums[_KNOWN] / pairs, sums[_COMMON] / pairs
        surprises = (sums[_UNHEARD] + 0.5) / common, 2 ** (sums[_SURPLUS] / _STEPS / common)
        return np.column_stack([*shares, *surprises]).astype(np.float32)


def _level(counts: Ints) -> Ints:
    return np.rint(_STEPS * np.log2(1 + counts)).astype(np.uint8)


@compiled
def _word_bucket(word: int, table: Ints) -> np.uint64:
    return _bucket(stir(stir(word)), table)


@compiled
def _pair_bucket(first: int, second: int, table: Ints) -> np.uint64:
    return _bucket(stir(np.uint32(stir(stir(first)) + second)), table)


@compiled
def _bucket(hashed: np.uint32, table: Ints) -> np.uint64:
    return np.uint64(hashed) * np.uint64(len(table)) >> np.uint64(32)


@compiled
def _count(
    codes: Ints, starts: Ints, kinds: Ints, folded: Ints, settings: tuple[int, ...], longest: int,
    words: Ints, pairs: Ints,
) -> None:  # fmt: skip
    units, no_edges = np.empty(longest, np.uint32), np.empty((0, 2), np.int64)
    for post in range(len(starts) - 1):
        text = codes[starts[post] : starts[post + 1]]
        for at in range(split(text, kinds, folded, settings, units, no_edges)):
            words[_word_bucket(units[at], words)] += 1
            if at:
                pairs[_pair_bucket(units[at - 1], units[at], pairs)] += 1


@compiled
def _tally(
    codes: Ints, starts: Ints, reposts: Bools, kinds: Ints, folded: Ints, settings: tuple[int, ...], longest: int,
    words: Ints, pairs: Ints, total: int, tallies: Ints,
) -> None:  # fmt: skip
    """For each post, the sums behind `PHRASES`; then its lower-case words, and its pairs."""
    units, edges = np.empty(longest, np.uint32), np.empty((longest, 2), np.int64)
    for post, tally in enumerate(tallies):
        if reposts[post]:
            continue
        text, previous = codes[starts[post] : starts[post + 1]], -1
        for at in range(split(text, kinds, folded, settings, units, edges)):
            start = edges[at, 0]
            kind = kinds[text[start]]
            # Links, mentions and hashtags are a platform's, not a language's.
            if kind == SYMBOL or text[start] == _HASH or (start and text[start - 1] == _HASH):
                previous = -1
                continue
            level = _signed(words[_word_bucket(units[at], words)])
            if kind in (LOWER, CASELESS):
                tally[_WORDS] += 1
                if level <= _RARE[3]:
                    tally[int(level > _RARE[0]) + int(level > _RARE[1]) + int(level > _RARE[2])] += 1
            if previous >= 0:
                seen = _signed(pairs[_pair_bucket(units[at - 1], units[at], pairs)])
                expected = previous + level - total
                common = expected >= _EXPECTED
                tally[_PAIRS] += 1
                tally[_KNOWN] += seen > 0
                tally[_COMMON] += common
                tally[_UNHEARD] += common and seen == 0
                tally[_SURPLUS] += common * (seen - max(expected, 0))
            previous = level
