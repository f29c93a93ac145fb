"""How many of a population are in each class, from a model's scores alone.

The population's histogram of scores is a mix of the classes' histograms (Ziegler and Czyż, 2023). Those are
not known for a new source, so the posterior averages over how they vary between sources, as Gelman and
Carpenter (2020) do for a test's sensitivity and specificity.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from byline.decision.calibration import between
from byline.decision.held_out import HeldOut
from byline.decision.metrics import RESAMPLES
from byline.decision.mixture import BINS, Mixture
from byline.decision.source_effects import EDGES, drawn_histograms
from byline.runtime.arrays import Bools, Floats, Ints, log_odds

_MISFIT = 11.3  # the deviance that chance passes 1 time in 100: chi-squared, for half of the middling bins
DRAWS, FEWER_DRAWS = 4096, 1024  # of the classes' histograms
_DRAWS_TO_FIT = 512  # every prediction checks the fit, and a rough best draw is enough for that
_DRAWN_SINGLY = 32  # of a part's authors, the heaviest; what the others add up to is near enough to normal
# An account with over this part of the posts is never certain, however it scores: in so many draws, it is overruled.
DOMINANT, OVERRULED = 1 / 4, RESAMPLES // 20


class Scores(NamedTuple):
    """Some authors' places in the histograms. A feed is shared between the two calibration lengths round its own."""

    probabilities: Floats
    cells: Ints  # by class, author and those two lengths: the length's number times `BINS`, plus the bin
    nearness: Floats  # by author and those two lengths

    def take(self, rows: Ints) -> "Scores":
        return Scores(self.probabilities.take(rows, 0), self.cells.take(rows, 1), self.nearness.take(rows, 0))


class Posterior(NamedTuple):
    counts: Floats  # by draw and class: how many of the authors are in it
    memberships: Floats  # by author and class: the chance of being in it, in this population


class Quantifier:
    """`trials` are a head's held-out answers. The class numbered `rare` is expected to be the smaller.

    `weights` say how far each author counts, from 0 to 1.
    """

    def __init__(self, trials: Sequence[HeldOut], calibration_lengths: Ints, rare: int | None = None) -> None:
        self._trials, self._calibration_lengths, self._rare = trials, calibration_lengths, rare
        counts = np.bincount(trials[0].labels, minlength=trials[0].probabilities.shape[1]) + 1
        self._priors = counts / counts.sum()
        self._of_two: dict[int, Mixture] = {}

    def placed(self, probabilities: Floats, lengths: Ints) -> Scores:
        by_band = between(self._calibration_lengths, lengths)
        lower = (by_band > 0).argmax(axis=1)
        bands = np.c_[lower, np.minimum(lower + 1, by_band.shape[1] - 1)]
        nearness = np.take_along_axis(by_band, bands, axis=1)
        nearness[bands[:, 0] == bands[:, 1], 1] = 0
        bins = [np.searchsorted(EDGES, log_odds(probabilities, label)) for label in range(len(self._priors))]
        return Scores(probabilities, bands * BINS + np.array(bins)[..., None], nearness)

    def fits(self, scores: Scores, weights: Floats) -> bool:
        """Whether these scores could be any mix of the classes."""
        mixtures = self._mixtures(scores.probabilities, _DRAWS_TO_FIT)
        return all(one.deviance(self._histogram(scores, one.label, weights)) <= _MISFIT for one in mixtures)

    def posterior(self, scores: Scores, weights: Floats, draws: int = DRAWS) -> Posterior:
        counts, memberships = np.zeros((RESAMPLES, len(self._priors))), np.zeros(scores.probabilities.shape)
        for mixture in self._mixtures(scores.probabilities, draws):
            own, rng = mixture.label, np.random.default_rng(0)
            histogram = self._histogram(scores, own, weights)
            chances, used = mixture.chances(histogram, rng), histogram.any(axis=1)
            counts[:, own] = _drawn_counts(histogram[used], chances[used], rng)
            by_length = chances.mean(axis=1).take(scores.cells[own]) * scores.nearness
            memberships[:, own] = by_length[:, 0] + by_length[:, 1]
        return Posterior(self._completed(counts, weights.sum()), self._completed(memberships, 1))

    def totals(self, scores: Scores, weights: Floats, amounts: Floats, draws: int = DRAWS) -> Floats:
        """By draw and class, the sum of its authors' `amounts`: their posts or, with signs, one group's less another's.

        An author is in one class with all of their amount. Those who weigh much may be another mix than those who
        weigh little, and so may those of each sign, so each such part has its own share. The first `OVERRULED` draws
        go against the scores of an author with a `DOMINANT` amount.
        """
        totals, sizes = np.zeros((RESAMPLES, len(self._priors))), weights * amounts
        dominant = DOMINANT * sizes.clip(max=0).sum(), DOMINANT * sizes.clip(min=0).sum()
        parts = [(scores.take(rows), weights[rows], sizes[rows]) for rows in _parts(amounts)]
        for mixture in self._mixtures(scores.probabilities, draws):
            own, rng = mixture.label, np.random.default_rng(0)
            by_part = mixture.chances_by_part([self._histogram(part[0], own, part[1]) for part in parts], rng)
            for (part, _, signed), chances in zip(parts, by_part, strict=True):
                heavy, is_in, rest = self._drawn_classes(part, own, signed, chances, rng)
                # Each sign has its own draws, or two such accounts would cancel.
                is_in[heavy > dominant[1], :OVERRULED] ^= True
                is_in[heavy < dominant[0], -OVERRULED:] ^= True
                totals[:, own] += heavy @ is_in + rest
        return self._completed(totals, float(sizes.sum()))

    def _drawn_classes(
        self, scores: Scores, label: int, amounts: Floats, chances: Floats, rng: np.random.Generator
    ) -> tuple[Floats, Bools, Floats]:
        """The heaviest of these amounts of one sign; by draw, whether each is in the class; and the others' total in it."""
        by_cell = chances.transpose(0, 2, 1).reshape(-1, RESAMPLES)
        heavy = np.flatnonzero(_heaviest(np.abs(amounts)))
        # Sorted, so that the draws do not depend on the authors' order.
        heavy = heavy[np.lexsort((scores.nearness[heavy, 0], scores.cells[label, heavy, 0], amounts[heavy]))]
        own = np.einsum("ab,abr->ar", scores.nearness[heavy], by_cell[scores.cells[label, heavy]])
        light = amounts.copy()
        light[heavy] = 0
        mean = self._histogram(scores, label, light).ravel() @ by_cell
        variance = self._histogram(scores, label, light**2).ravel() @ (by_cell * (1 - by_cell))
        rest = rng.normal(mean, np.sqrt(variance)).clip(min(light.sum(), 0), max(light.sum(), 0))
        return amounts[heavy], rng.random(own.shape) < own, rest

    def _histogram(self, scores: Scores, label: int, weights: Floats) -> Floats:
        """By calibration length and bin."""
        shared, size = scores.nearness * weights[:, None], len(self._calibration_lengths) * BINS
        return np.bincount(scores.cells[label].ravel(), shared.ravel(), size).reshape(-1, BINS).astype(float)

    def _completed(self, by_class: Floats, whole: float) -> Floats:
        """Of two classes, only one was drawn, and the other has what is left."""
        if len(self._priors) == 2:
            by_class[:, 1 - (self._rare or 0)] = whole - by_class[:, self._rare or 0]
        return by_class

    def _mixtures(self, probabilities: Floats, draws: int) -> Iterator[Mixture]:
        """Of two classes, one. Of more, each against the rest, whose make-up is roughly this population's."""
        if len(self._priors) > 2:
            rough = _rough_shares(probabilities, self._priors) / self._priors
            yield from (self._mixture(label, rough, draws) for label in range(len(rough)))
            return
        if draws not in self._of_two:
            self._of_two[draws] = self._mixture(self._rare or 0, np.ones(2), draws)
        yield self._of_two[draws]

    def _mixture(self, label: int, weights: Floats, draws: int) -> Mixture:
        rest = np.where(np.arange(len(weights)) == label, 0, weights)
        rest *= (1 - self._priors[label]) / (rest @ self._priors)  # as many accounts as there are
        histograms = drawn_histograms(self._trials, label, rest, len(self._calibration_lengths), draws)
        return Mixture(label, histograms[0], histograms[1], is_rare=label == self._rare)


def _drawn_counts(histogram: Floats, chances: Floats, rng: np.random.Generator) -> Floats:
    whole, part = np.divmod(histogram[:, None], 1)
    counts = rng.binomial(whole.astype(int), chances) + part * (rng.random(chances.shape) < chances)
    return counts.sum(axis=(0, 2))


def _parts(amounts: Floats) -> Iterator[Ints]:
    """By sign, and by whether an amount is over the size-weighted mean of its sign's.

    For a difference in the share of authors, that parts those in one group, in the other and in both.
    """
    for sign in (-1, 0, 1):
        rows = np.flatnonzero(np.sign(amounts) == sign)
        sizes = np.abs(amounts[rows])
        large = sizes * sizes.sum() > (1 + 1e-9) * (sizes @ sizes)
        yield from filter(len, (rows[large], rows[~large]))


def _heaviest(sizes: Floats) -> Bools:
    """Of those who tie for the last place, none."""
    if len(sizes) <= _DRAWN_SINGLY:
        return sizes > 0
    return sizes > np.sort(sizes)[-_DRAWN_SINGLY - 1]


def _rough_shares(probabilities: Floats, priors: Floats) -> Floats:
    """By expectation maximisation, with one more author who is of each class by its prior."""
    shares = priors
    for _ in range(20):
        chances = probabilities * shares / priors + 1e-12
        shares = ((chances / chances.sum(axis=1, keepdims=True)).sum(axis=0) + priors) / (len(chances) + 1)
    return shares
