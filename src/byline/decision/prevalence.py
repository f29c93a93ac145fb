"""The share of each class in a population, from the labels of a random sample of it."""

from typing import NamedTuple

import numpy as np

from byline.runtime.arrays import Bools, Floats, Ints

_Z = 1.96  # a normal 95% interval


def were_picked(labelled: Floats, others: Floats, by_chance: float) -> bool:
    """Whether the labelled authors' scores differ from the others' by more than a random sample's would."""
    from scipy.stats import ks_2samp

    return min(len(labelled), len(others)) > 0 and bool(ks_2samp(labelled, others).pvalue < by_chance)


class Sample(NamedTuple):
    """Each has a row for every author."""

    labelled: Bools
    truths: Floats  # one-hot; zeros for one who has no label, or whom the trait does not apply to
    odds: Floats  # against being drawn, up to a factor: how many others a labelled author stands for

    def take(self, rows: Ints) -> "Sample":
        return Sample(self.labelled[rows], self.truths.take(rows, 0), self.odds[rows])


class _Errors(NamedTuple):
    """What each author adds to the error of a share. Those of a difference are one share's less the other's."""

    deviations: Floats  # by class: their squares add up to the variance
    unlabelled: Floats  # the author's part of the whole, if they have no label
    stands_for: Floats  # the part that a label of theirs would have been taken to show
    # By class, how far the share moves for the part that no label speaks for, if the author is in it and if not.
    if_in: Floats
    if_not: Floats

    def variance(self) -> Floats:
        """With that of one more miss on each side, which a sample may well fail to show."""
        variance = np.einsum("ac,ac->c", self.deviations, self.deviations) + 1e-12
        misses = self.stands_for * (self.stands_for + self.unlabelled)
        for side in (self.unlabelled.clip(min=0), -self.unlabelled.clip(max=0)):
            variance += side @ misses.clip(min=0) / max(side.sum(), 1e-12)
        return variance

    def unknown(self) -> Floats:
        """By class, how much further each end of the interval must go."""
        ends = np.minimum(self.if_in, self.if_not), np.maximum(self.if_in, self.if_not)
        return np.c_[ends[0].clip(max=0).sum(axis=0), ends[1].clip(min=0).sum(axis=0)]


class LabelledShares:
    """Each class's share of the authors' `amounts`: sharpened by the guesses, and valid however wrong they are.

    This is prediction-powered inference with a tuned weight (Angelopoulos, Duchi and Zrnic, 2023), as a ratio
    estimator. Labelled authors count as they are, and show how far off the guesses are for the others. They cannot
    show it for an author with more than any of them: that excess may be in any class.
    """

    def __init__(self, guesses: Floats, sample: Sample, amounts: Floats) -> None:
        parts, labelled = amounts / max(amounts.sum(), 1e-12), sample.labelled
        truths, sampled, others = sample.truths[labelled], guesses[labelled], parts * ~labelled
        self.table = np.tile(
            [np.nan, 0, 1], (guesses.shape[1], 1)
        )  # by class: the share and its 95% interval
        if len(truths) < 2 or not truths.any():
            return
        capped = np.minimum(parts, min(parts[labelled & (sample.odds > 0)].max(initial=0), others.max()))
        reach = capped * sample.odds / max((capped * sample.odds)[labelled].sum(), 1e-300)
        say = reach[labelled]
        size = 1 / (say @ say) if say.any() else len(truths)  # of a plain sample that would be as precise

        centred = sampled - say @ sampled
        covariance = say @ (centred * (truths - say @ truths)).sum(axis=1)
        trust = np.clip(covariance / max(say @ (centred**2).sum(axis=1), 1e-9 / size), 0, 1)
        misses = truths - trust * sampled
        expected = trust * guesses + say @ misses
        totals = parts[labelled] @ truths + others @ expected
        self._shares, scope = _proper(totals), max(totals.sum(), 1 / len(truths))

        residuals = misses - self._shares * misses.sum(axis=1, keepdims=True)
        residuals = (residuals - say @ residuals) * np.sqrt(size / max(size - 1, 1))
        unlabelled, excess = capped * ~labelled / scope, ((parts - capped) * ~labelled / scope)[:, None]
        stands_for, expected = reach * unlabelled.sum(), expected.clip(0, 1)
        deviations = unlabelled[:, None] * np.sqrt(say @ residuals**2)
        deviations[labelled] = stands_for[labelled, None] * residuals
        self._errors = _Errors(
            deviations, unlabelled, stands_for, excess * (1 - expected), -excess * expected
        )
        self._variance = self._errors.variance()
        # Authors who were sure to be drawn are no sample, and how skewed the error is follows from the others.
        certain = (parts * (sample.odds == 0))[labelled] @ truths / scope
        rest = max(1 - certain.sum(), 1e-6)
        drawn = ((self._shares - certain) / rest).clip(0, 1)
        arms = _wilson(drawn, self._variance / rest**2, size * scope) - drawn[:, None]
        self._ends = self._shares[:, None] + rest * arms
        self.table = np.c_[self._shares, self._ends + self._errors.unknown()].clip(0, 1)

    def less(self, other: "LabelledShares", rows: Ints, other_rows: Ints) -> Floats:
        """By class, the ends of the 95% interval of the difference. The rows number both sets of authors as one.

        It is Newcombe's interval, narrowed by as much as the authors in both make the two errors cancel.
        """
        size, paired = max(rows.max(), other_rows.max()) + 1, []
        for own, theirs in zip(self._errors, other._errors, strict=True):
            paired.append(both := np.zeros((size, *own.shape[1:])))
            both[rows] += own
            both[other_rows] -= theirs
        errors = _Errors(*paired)
        kept = np.sqrt((errors.variance() - 1e-12).clip(min=0) / (self._variance + other._variance))
        arms = np.hypot(self._ends - self._shares[:, None], other._ends[:, ::-1] - other._shares[:, None])
        return (self._shares - other._shares)[:, None] + arms * kept[:, None] * [-1, 1] + errors.unknown()


def _wilson(shares: Floats, variance: Floats, counted: float) -> Floats:
    """Wilson's interval, for the size of a plain sample that would have this variance."""
    smoothed = (shares * counted + 1) / (counted + 2)
    reach = _Z**2 * variance / (smoothed * (1 - smoothed))
    centre = (shares + reach / 2) / (1 + reach)
    half = np.sqrt(reach * (shares * (1 - shares) + reach / 4)) / (1 + reach)
    return np.c_[centre - half, centre + half]


def _proper(shares: Floats) -> Floats:
    shares = np.maximum(shares, 1e-12)
    return shares / shares.sum()
