"""Doc2vec (Le and Mikolov, 2014) with negative sampling: DBOW and DM.

One compiled loop both trains and infers. It draws its own random numbers, from the same start for every feed
that it infers, so a feed's vector depends on nothing but the feed.
"""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from byline.features.feeds import Feeds
from byline.features.joo2019.terms import commonest, places, term_ngrams
from byline.runtime.arrays import Floats, Ints, compiled, starts_of
from byline.runtime.parallel import ordered_map

_VOCABULARY, _WINDOW, _NEGATIVES, _SAMPLE = 20_000, 5, 5, 1e-3  # the last three are gensim's defaults
_EPOCHS, _RATE = 4, 0.1
_ENOUGH_UPDATES, _MOST_EPOCHS = 2_000_000, 10  # a small corpus gets more epochs
_INFERENCE_RATES = (0.03, 0.0075)  # one an epoch
_NOISE_BITS = 18
_FEEDS_A_CHUNK = 64


@dataclass(frozen=True)
class Doc2vec:
    """`outputs` predicts an n-gram. `inputs` has the context's vectors in DM, and no rows in DBOW."""

    buckets: Ints
    frequencies: Ints
    inputs: Floats
    outputs: Floats

    @classmethod
    def learn(
        cls, feeds: Feeds, accounts: Ints, lang: str, order: int, mode: str, size: int, seed: int
    ) -> "Doc2vec":
        buckets = commonest(feeds, accounts, lang, order, _VOCABULARY)
        ngrams, starts = documents(feeds, lang, order, buckets)
        frequencies = np.bincount(ngrams, minlength=len(buckets))
        random = np.random.default_rng(seed)
        vectors, inputs = (
            (random.random((rows, size), np.float32) * 2 - 1) / size
            for rows in (len(feeds), len(buckets) if mode == "dm" else 0)
        )
        outputs = np.zeros((len(buckets), size), np.float32)
        network = (inputs, outputs, *_sampling(frequencies))
        epochs = min(max(_ENOUGH_UPDATES // (len(ngrams) + 1), _EPOCHS), _MOST_EPOCHS)
        for epoch in range(epochs):
            visits, seeds = random.permutation(len(feeds)), random.integers(1 << 62, size=len(feeds))
            rates = _RATE * (1 - (epoch + np.arange(len(feeds)) / len(feeds)) / epochs)
            _descend(ngrams, starts, vectors, visits, rates, seeds, *network, True)
        return cls(buckets, frequencies, inputs.astype(np.float16), outputs.astype(np.float16))

    def __call__(self, feeds: Feeds, lang: str, order: int) -> Floats:
        """A vector of length 1 for each feed; zeros for one that has no known n-gram."""
        ngrams, starts = documents(feeds, lang, order, self.buckets)
        vectors = np.zeros((len(feeds), self.outputs.shape[1]), np.float32)
        network = self._network

        def infer(first: int) -> None:
            chunk = np.arange(first, min(first + _FEEDS_A_CHUNK, len(feeds)))
            for epoch, rate in enumerate(_INFERENCE_RATES):
                rates, seeds = np.full(len(chunk), rate), np.full(len(chunk), epoch)
                _descend(ngrams, starts, vectors, chunk, rates, seeds, *network, False)

        list(ordered_map(infer, range(0, len(feeds), _FEEDS_A_CHUNK)))
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _network(self) -> tuple[Floats, Floats, Floats, Ints]:
        return self.inputs.astype(np.float32), self.outputs.astype(np.float32), *_sampling(self.frequencies)


def documents(feeds: Feeds, lang: str, order: int, buckets: Ints) -> tuple[Ints, Ints]:
    """Each feed's known n-grams, and where each feed starts: post by post, words in order, then pairs."""
    counts = term_ngrams(feeds, lang, order, np.ones_like(feeds.index))
    found = places(counts, buckets)
    return found[found >= 0], starts_of(found >= 0)[counts.starts[feeds.starts]]


def _sampling(frequencies: Ints) -> tuple[Floats, Ints]:
    """As in word2vec: the chance that an n-gram is kept, and a table to draw the wrong answers from."""
    rarity = _SAMPLE * frequencies.sum() / frequencies
    mass = np.cumsum(frequencies**0.75)
    noise = np.searchsorted(mass, np.linspace(0, mass.max(initial=0), 1 << _NOISE_BITS, endpoint=False))
    return np.sqrt(rarity) + rarity, noise.astype(np.int32)


@compiled
def _descend(
    ngrams: Ints,
    starts: Ints,
    vectors: Floats,
    visits: Ints,
    rates: Floats,
    seeds: Ints,
    inputs: Floats,
    outputs: Floats,
    chances: Floats,
    noise: Ints,
    training: bool,
) -> None:
    """One pass over each visited feed. Unless `training`, only the feeds' vectors move."""
    hidden, change = np.empty_like(vectors[0]), np.empty_like(vectors[0])
    targets, errors = np.empty(1 + _NEGATIVES, np.int64), np.empty(1 + _NEGATIVES, np.float32)
    for visit, feed in enumerate(visits):
        state, rate = np.uint64(seeds[visit]), np.float32(rates[visit])
        kept, size = np.empty(starts[feed + 1] - starts[feed], np.int32), 0
        for ngram in ngrams[starts[feed] : starts[feed + 1]]:
            state, draw = _next(state)
            kept[size] = ngram
            size += draw < chances[ngram] * (1 << _NOISE_BITS)
        for at in range(size):
            state, draw = _next(state)
            reach = 1 + draw % _WINDOW if len(inputs) else 0
            first, end = max(at - reach, 0), min(at + reach + 1, size)
            share = np.float32(1 / (end - first))
            for column in range(len(hidden)):
                hidden[column], change[column] = share * vectors[feed, column], 0
            for near in range(first, end):
                if near != at:
                    _add(hidden, inputs[kept[near]], share)
            targets[0] = kept[at]
            for wrong in range(1, len(targets)):
                state, draw = _next(state)
                targets[wrong] = noise[draw]
            for which, target in enumerate(targets):
                predicted = 1 / (1 + np.exp(-_dot(hidden, outputs[target])))
                errors[which] = rate * ((which == 0) - predicted)
            for which, target in enumerate(targets):
                _add(change, outputs[target], errors[which])
                if training:
                    _add(outputs[target], hidden, errors[which])
            _add(vectors[feed], change, np.float32(1))
            for near in range(first, end if training else first):
                if near != at:
                    _add(inputs[kept[near]], change, np.float32(1))


@compiled
def _next(state: np.uint64) -> tuple[np.uint64, int]:
    """Knuth's linear congruential generator: the next state, and its top bits."""
    state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return state, int(np.int64(state >> np.uint64(64 - _NOISE_BITS)))


@numba.njit(fastmath=True)  # a sum vectorises only if it may be reordered
def _dot(left: Floats, right: Floats) -> np.float32:
    total = np.float32(0)
    for at in range(len(left)):
        total += left[at] * right[at]
    return total


@compiled
def _add(total: Floats, vector: Floats, weight: np.float32) -> None:
    for at in range(len(total)):
        total[at] += weight * vector[at]
