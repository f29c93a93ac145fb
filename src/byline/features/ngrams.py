"""Hashed n-grams, counted by compiled loops. N-grams never cross posts."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Literal

import numpy as np

from byline.features.feeds import Feeds
from byline.runtime.arrays import Ints, compiled, starts_of
from byline.runtime.parallel import ordered_map
from byline.text.characters import CASELESS, DIGIT, FOLDED, KINDS, MARK, SPACE, in_word
from byline.text.posts import Posts

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# An entry packs a bucket and its count into 32 bits.
COUNT_BITS = 10
MAX_COUNT = (1 << COUNT_BITS) - 1
_CHAR, _WORD, _TOKEN, _SHAPE, _SPLIT_ALREADY = range(5)
_UNITS = {"char": _CHAR, "word": _WORD, "token": _TOKEN, "shape": _SHAPE}
_MIX = np.uint32(0x9E3779B1)
_POSTS_A_CHUNK = 32_768
WORDS = (_WORD, 1, 1, 1, 1)  # the settings with which `split` gives lower-case words and marks


@dataclass(frozen=True)
class Counts:
    """Feed i has the entries `entries[starts[i]:starts[i + 1]]`."""

    entries: Ints
    starts: Ints
    buckets: int

    def matrix(self) -> "csr_array":
        from scipy.sparse import csr_array

        counts = (self.entries & MAX_COUNT).astype(np.float32)
        columns = (self.entries >> COUNT_BITS).astype(np.int32)
        return csr_array((counts, columns, self.starts), (len(self.starts) - 1, self.buckets))


@dataclass(frozen=True)
class Ngrams:
    """N-grams of `low` to `high` units in 2 ** `bits` buckets (22 bits at most). Call it to count them.

    A unit is a `char`; a `word` or a single mark; a `token` between spaces; or a `shape`, which is a word
    reduced to its case and size. Counts stop at `MAX_COUNT`.
    """

    unit: Literal["char", "word", "token", "shape"]
    low: int
    high: int
    bits: int = 19
    lower: bool = True

    def __call__(self, feeds: Feeds) -> Counts:
        posts = feeds.posts
        edges = np.searchsorted(feeds.starts, np.arange(_POSTS_A_CHUNK, len(feeds.index), _POSTS_A_CHUNK))
        edges = np.concatenate([[0], edges, [len(feeds)]])
        codes, starts, settings = posts.codes, posts.starts, self._settings
        if self.unit != "char":
            codes, starts = posts.shared(_Units(self.unit, self.lower))
            settings = (_SPLIT_ALREADY, *settings[1:])
        count = partial(_count, codes, starts, KINDS, FOLDED, settings, feeds.index)
        parts = list(ordered_map(count, (feeds.starts[a : b + 1] for a, b in pairwise(edges))))
        entries = np.concatenate([entries for entries, _ in parts]) if parts[1:] else parts[0][0]
        return Counts(entries, starts_of(np.concatenate([sizes for _, sizes in parts])), 1 << self.bits)

    def spans(self, posts: Posts, index: Ints) -> tuple[Ints, Ints, Ints]:
        """Each n-gram of these posts: its bucket, and where it starts and ends in `posts.codes`."""
        room = (posts.sizes[index] + 2).sum() * (self.high - self.low + 1)
        return _spans(posts.codes, posts.starts, KINDS, FOLDED, self._settings, index, room)

    @property
    def _settings(self) -> tuple[int, int, int, int, int]:
        return _UNITS[self.unit], self.low, self.high, self.bits, int(self.lower)


@dataclass(frozen=True)
class _Units:
    """Splits posts once, for every size of n-gram and every trait: a number a unit, and where each post starts."""

    unit: str
    lower: bool

    def __call__(self, posts: Posts) -> tuple[Ints, Ints]:
        split_all = partial(
            _split_all, posts.codes, KINDS, FOLDED, (_UNITS[self.unit], 1, 1, 1, int(self.lower))
        )
        firsts = range(0, max(len(posts), 1), _POSTS_A_CHUNK)
        parts = ordered_map(split_all, (posts.starts[at : at + _POSTS_A_CHUNK + 1] for at in firsts))
        units, sizes = map(np.concatenate, zip(*parts, strict=True))
        return units, starts_of(sizes)


@compiled
def _split_all(
    codes: Ints, kinds: Ints, folded: Ints, settings: tuple[int, ...], starts: Ints
) -> tuple[Ints, Ints]:
    units, no_edges = np.empty(starts[-1] - starts[0], np.uint32), np.empty((0, 2), np.int64)
    sizes, end = np.empty(len(starts) - 1, np.int64), 0
    for post in range(len(sizes)):
        sizes[post] = split(
            codes[starts[post] : starts[post + 1]], kinds, folded, settings, units[end:], no_edges
        )
        end += sizes[post]
    return units[:end], sizes


@compiled
def split(codes: Ints, kinds: Ints, folded: Ints, settings: tuple[int, ...], units: Ints, edges: Ints) -> int:
    """Write a number for each unit of a post and, if `edges` has rows, its place. Return how many."""
    unit, lower = settings[0], settings[4]
    length = len(codes)
    if length == 0:
        return 0
    if unit == _SPLIT_ALREADY:
        for at in range(length):
            units[at] = codes[at]
        return length
    if unit == _CHAR:  # a blank at each end makes a post's first and last words look like any other
        units[0] = units[length + 1] = 32
        for at in range(length):
            units[at + 1] = folded[codes[at]] if lower else codes[at]
        for at in range(min(length + 2, len(edges))):
            edges[at, 0], edges[at, 1] = min(max(at - 1, 0), length - 1), max(min(at, length), 1)
        return length + 2
    size = at = 0
    while at < length:
        start, kind = at, kinds[codes[at]]
        at += 1
        if kind == SPACE:
            continue
        value = folded[codes[start]] if lower else codes[start]
        if unit == _TOKEN or in_word(kind):
            while at < length and (
                kinds[codes[at]] != SPACE if unit == _TOKEN else in_word(kinds[codes[at]])
            ):
                value = np.uint32(stir(value) + (folded[codes[at]] if lower else codes[at]))
                at += 1
        if unit == _SHAPE and kind <= MARK:
            last = kinds[codes[at - 1]] if kind < CASELESS else 0
            digits = min(at - start, 5) if kind == DIGIT else 0
            value = np.uint32(0x200000 + kind + 16 * last + 256 * digits)
        units[size] = value
        if len(edges):
            edges[size, 0], edges[size, 1] = start, at
        size += 1
    return size


@compiled
def stir(value: int | np.uint32) -> np.uint32:
    mixed = np.uint32(value * _MIX)
    return np.uint32(mixed ^ (mixed >> np.uint32(15)))


@compiled
def _hash(units: Ints, settings: tuple[int, ...], rolling: Ints, buckets: Ints) -> int:
    """Write the bucket of every n-gram, shortest first. One order at a time lets the loop vectorise."""
    low, high, shift = settings[1], settings[2], np.uint32(32 - settings[3])
    found = 0
    rolling[: len(units)] = 1
    for order in range(1, min(high, len(units)) + 1):
        lasts = units[order - 1 :]
        for at in range(len(lasts)):
            rolling[at] = stir(rolling[at]) + lasts[at]
        if order >= low:
            out = buckets[found:]
            for at in range(len(lasts)):
                out[at] = np.uint32(stir(rolling[at]) * _MIX) >> shift
            found += len(lasts)
    return found


@compiled
def _count(
    codes: Ints, starts: Ints, kinds: Ints, folded: Ints, settings: tuple[int, ...], index: Ints, feeds: Ints
) -> tuple[Ints, Ints]:
    """The entries of the feeds that start at `feeds` in `index`, and how many each has."""
    orders = settings[2] - settings[1] + 1
    longest = total = 0
    for post in index[feeds[0] : feeds[-1]]:
        longest = max(longest, starts[post + 1] - starts[post] + 2)
        total += starts[post + 1] - starts[post] + 2
    units, rolling = np.empty(longest, np.uint32), np.empty(longest, np.uint32)
    buckets, no_edges = np.empty(longest * orders, np.uint32), np.empty((0, 2), np.int64)
    counts = np.zeros(1 << settings[3], np.uint16)
    entries = np.empty(total * orders + 1, np.uint32)  # pages that stay untouched cost nothing
    sizes = np.empty(len(feeds) - 1, np.int64)
    end = np.uint64(0)  # unsigned, which spares the check for negative indices
    for feed in range(len(sizes)):
        first = end
        for post in index[feeds[feed] : feeds[feed + 1]]:
            size = split(codes[starts[post] : starts[post + 1]], kinds, folded, settings, units, no_edges)
            for bucket in buckets[: _hash(units[:size], settings, rolling, buckets)]:
                count = counts[bucket]
                entries[end] = bucket  # kept only if it is new: no branch to mispredict
                end += np.uint64(count == 0)
                counts[bucket] = count + (count < MAX_COUNT)
        for at in range(first, end):
            bucket = entries[at]
            entries[at] = (bucket << COUNT_BITS) | counts[bucket]
            counts[bucket] = 0
        sizes[feed] = end - first
    return entries[:end], sizes


@compiled
def _spans(
    codes: Ints, starts: Ints, kinds: Ints, folded: Ints, settings: tuple[int, ...], index: Ints, room: int
) -> tuple[Ints, Ints, Ints]:
    buckets, firsts, ends = np.empty(room, np.uint32), np.empty(room, np.int64), np.empty(room, np.int64)
    units, rolling, edges = (
        np.empty(room, np.uint32),
        np.empty(room, np.uint32),
        np.empty((room, 2), np.int64),
    )
    found = 0
    for post in index:
        size = split(codes[starts[post] : starts[post + 1]], kinds, folded, settings, units, edges)
        _hash(units[:size], settings, rolling, buckets[found:])
        for order in range(settings[1], settings[2] + 1):
            for at in range(size - order + 1):
                firsts[found] = starts[post] + edges[at, 0]
                ends[found] = starts[post] + edges[at + order - 1, 1]
                found += 1
    return buckets[:found], firsts[:found], ends[:found]
