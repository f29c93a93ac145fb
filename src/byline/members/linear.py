"""A linear SVM on hashed n-grams, each scaled by how unevenly the classes use it (Wang and Manning, 2012)."""

from dataclasses import astuple, dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from byline.features.feeds import Feeds
from byline.features.ngrams import Counts, Ngrams
from byline.members import svm
from byline.members.protocol import Evidence, Examples, State
from byline.runtime.arrays import Bools, Floats, Ints, by_class

# Scales are kept in one byte and weights in two, so that five traits fit in 20 MB.
_SCALE_STEP = 1 / 48


@dataclass
class NgramLinear:
    """`shares` gives each kind of n-gram its share of a feed's length. Two classes need one output."""

    shares: dict[Ngrams, float]
    cost: float = 1.5
    smoothing: float = 30.0  # in feeds: an n-gram that far fewer use counts as used evenly
    floor: float = 0.02  # the unevenness of an n-gram that the classes use evenly
    naive_bayes: bool = True  # without it, n-grams are scaled by their rarity alone
    scales_: list[Ints] = field(init=False, repr=False)  # for each kind, a row an output
    weights_: list[Floats] = field(init=False, repr=False)
    biases_: Floats = field(init=False, repr=False)

    def fit(self, examples: Examples) -> None:
        examples = examples.take(
            examples.whole if examples.copies is None else examples.whole | examples.copies
        )
        counted, rows = [examples.feeds.shared(ngrams) for ngrams in self.shares], examples.feeds.rows
        sides = [examples.labels == label for label in range(len(examples.classes))]
        outputs = [1] if len(sides) == 2 else range(len(sides))
        # A feed and its copies share one author's weight, or what only that author uses would seem common.
        weights = (examples.weighted * examples.whole.sum() / examples.weighted.sum()).astype(np.float32)
        self.scales_ = []
        for counts in counted:
            users = np.array([_users(counts, rows[side], weights[side]) for side in sides])
            self.scales_.append(
                np.array([self._scale(users, label, examples.whole.sum()) for label in outputs])
            )
        fitted = [
            self._fit_output(counted, rows, output, sides[label], weights, examples.seed)
            for output, label in enumerate(outputs)
        ]
        self.weights_ = [np.array([weights[kind] for weights, _ in fitted]) for kind in range(len(counted))]
        self.biases_ = np.array([bias for _, bias in fitted])

    def _scale(self, users: Floats, label: int, feeds: int) -> Ints:
        """The geometric mean of each bucket's rarity and of how unevenly this class and the rest use it."""
        everyone = users.sum(axis=0)
        sides = np.array([users[label], everyone - users[label]])
        prior = 2 * min(self.smoothing, feeds / 50) / (everyone.sum() + 1)
        rates = sides / (sides.sum(axis=1, keepdims=True) + 1) + prior
        unevenness = self.floor + np.abs(np.log(rates[0] / rates[1])) if self.naive_bayes else 1
        rarity = (1 + np.log((1 + feeds) / (1 + everyone))) * (everyone > 1.001)
        return np.minimum(np.rint(np.sqrt(rarity * unevenness) / _SCALE_STEP), 255).astype(np.uint8)

    def _fit_output(
        self, counted: list[Counts], rows: Ints, output: int, positive: Bools, weights: Floats, seed: int
    ) -> tuple[list[Floats], float]:
        tables = tuple(_table(scales[output], 0.0) for scales in self.scales_)
        lengths = [
            svm.project(c.entries, c.starts, rows, table)[0] for c, table in zip(counted, tables, strict=True)
        ]
        entries, starts = tuple(c.entries for c in counted), tuple(c.starts for c in counted)
        factors, signs = self._sizes[:, None] / lengths, np.where(positive, 1.0, -1.0)
        bias = svm.descend(entries, starts, tables, factors, rows, signs, self.cost * weights, seed)
        return [
            (table[:, 1] * size).astype(np.float16) for table, size in zip(tables, self._sizes, strict=True)
        ], bias

    @property
    def _sizes(self) -> Floats:
        shares = np.array([*self.shares.values()], float)
        return np.sqrt(shares / shares.sum())

    @cached_property
    def _tables(self) -> dict[Ngrams, list[Floats]]:
        kinds = zip(self.shares, self.scales_, self.weights_, strict=True)
        return {ngrams: list(map(_table, scales, weights)) for ngrams, scales, weights in kinds}

    def score(self, feeds: Feeds) -> Floats:
        scores = np.tile(self.biases_, (len(feeds), 1))
        for ngrams, tables in self._tables.items():
            counts = feeds.shared(ngrams)
            for output, table in enumerate(tables):
                scores[:, output] += svm.project(counts.entries, counts.starts, feeds.rows, table)[1]
        scores[feeds.lengths == 0] = np.nan
        return by_class(scores)

    def explain(self, feed: Feeds) -> Evidence:
        """The bias is shared among the characters too: it only offsets the n-grams that everybody uses."""
        posts = feed.posts
        if not len(feed.index):
            return Evidence(self.score(feed)[0])
        steps = np.zeros((len(self.biases_), len(posts.codes) + 1))
        share = self.biases_[:, None] / posts.sizes[feed.index].sum()
        steps[:, posts.starts[feed.index]] += share
        steps[:, posts.starts[feed.index + 1]] -= share
        for ngrams, tables in self._tables.items():
            spans = ngrams.spans(feed.posts, feed.index)
            for table, row in zip(tables, steps, strict=True):
                svm.spread(*spans, table, row)
        characters = by_class(steps.cumsum(axis=1)[:, :-1].T)
        return Evidence(np.zeros(characters.shape[1]), characters)

    def state(self) -> State:
        arrays = {"biases": self.biases_}
        for kind, (scales, weights) in enumerate(zip(self.scales_, self.weights_, strict=True)):
            arrays |= {f"scales{kind}": scales, f"weights{kind}": weights}  # type: ignore[dict-item]
        return State("linear", {"ngrams": [[astuple(n), share] for n, share in self.shares.items()]}, arrays)

    @classmethod
    def restore(cls, state: State) -> Self:
        member = cls({Ngrams(*ngrams): share for ngrams, share in state.settings["ngrams"]})
        member.scales_ = [state.arrays[f"scales{kind}"] for kind in range(len(member.shares))]
        member.weights_ = [state.arrays[f"weights{kind}"] for kind in range(len(member.shares))]
        member.biases_ = state.arrays["biases"]
        return member


def _users(counts: Counts, rows: Ints, weights: Floats) -> Floats:
    """How many of the feeds use each bucket, by weight."""
    users = np.zeros(counts.buckets, np.float32)
    svm.presence(counts.entries, counts.starts, rows, weights, users)
    return users


def _table(scales: Ints, weights: Floats | float) -> Floats:
    table = np.empty((len(scales), 2), np.float32)
    table[:, 0], table[:, 1] = np.square(scales * np.float32(_SCALE_STEP)), weights
    return table
