"""The share of each class in a population, corrected for a model's errors.

This is probabilistic adjusted classify-and-count (Bella et al., 2010), with an adjustment for each feed length.
A model's mean probability for a class is a mix of what it gives each true class. Held-out accounts tell us
that mix at each feed length, and undoing it leaves a value for each author whose mean is the true share.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from byline.decision.calibration import between
from byline.decision.held_out import HeldOut
from byline.decision.metrics import RESAMPLES, resampled_sums
from byline.results import Share
from byline.runtime.arrays import Bools, Floats, Ints, log_scores, softmax

_Z = 1.96  # a normal 95% interval
_DOUBT = 1.5  # in log odds: a sign counts half at a probability of 0.82
# Fitted on the benchmark: resampling alone covered the truth too seldom for the shortest feeds.
_WIDENING = 2.0


class Corrector:
    """Any function of the probabilities can be corrected, and which is best depends on the share.

    Sources of humans differ far more in their faint resemblance to bots than in their strong one. So the
    rarer the class numbered `rare` turns out to be, the more its faint signs are discounted.
    """

    def __init__(self, held_out: HeldOut, calibration_lengths: Ints, *, rare: int | None = None) -> None:
        self._rare = rare
        self._plain = _Adjustment(held_out, calibration_lengths, np.asarray)
        self._wary = (
            None if rare is None else _Adjustment(held_out, calibration_lengths, partial(_strong_signs, rare))
        )

    def correct(self, probabilities: Floats, lengths: Ints, weights: Floats) -> tuple[Floats, Floats]:
        """Each author's corrected values; and their weighted sum under each draw of the model's errors."""
        values, sums = self._plain(probabilities, lengths, weights)
        if not self._wary:
            return values, sums
        wary_values, wary_sums = self._wary(probabilities, lengths, weights)
        share = np.clip(wary_values[:, self._rare].mean(), 0, 1)
        return share * values + (1 - share) * wary_values, share * sums + (1 - share) * wary_sums


def _strong_signs(rare: int, probabilities: Floats) -> Floats:
    return softmax(2 * (log_scores(probabilities) - _DOUBT * np.eye(probabilities.shape[1])[rare]))


class _Adjustment:
    def __init__(
        self, held_out: HeldOut, calibration_lengths: Ints, signs: Callable[[Floats], Floats]
    ) -> None:
        held_out, rng = (
            replace(held_out, probabilities=signs(held_out.probabilities)),
            np.random.default_rng(0),
        )
        labels = range(held_out.probabilities.shape[1])
        # By draw, calibration length, true class and stated class. Draw 0 is the estimate; the rest are what it might be.
        self._mixes = np.stack(
            [_mixes(held_out, label, len(calibration_lengths), rng) for label in labels], axis=2
        )
        self._calibration_lengths, self._signs = calibration_lengths, signs
        self._inverse = cache(self._invert)

    def __call__(self, probabilities: Floats, lengths: Ints, weights: Floats) -> tuple[Floats, Floats]:
        signs, lengths = self._signs(probabilities), np.minimum(lengths, self._calibration_lengths[-1])
        values, sums = np.empty_like(signs), np.zeros((RESAMPLES, signs.shape[1]))
        for length in np.unique(lengths).tolist():
            inverse, these = self._inverse(length), lengths == length
            values[these] = signs[these] @ inverse[0]
            sums += weights[these] @ signs[these] @ inverse[1:]
        return values, sums

    def _invert(self, length: int) -> Floats:
        mixes = np.einsum(
            "k,dkts->dts", between(self._calibration_lengths, np.array([length]))[0], self._mixes
        )
        return np.linalg.inv(mixes + 1e-6 * np.eye(mixes.shape[1]))


def _mixes(held_out: HeldOut, label: int, bands: int, rng: np.random.Generator) -> Floats:
    """What one true class is given at each calibration length: as seen, then with accounts resampled and sources varied."""
    seen = held_out.take(held_out.labels == label)
    classes = held_out.probabilities.shape[1]
    if not len(seen.labels):
        return np.full((RESAMPLES + 1, bands, classes), 1 / classes)
    spread = (np.eye(bands)[seen.bands][:, :, None] * seen.probabilities[:, None]).reshape(
        len(seen.bands), -1
    )

    def means(sums: Floats) -> Floats:
        sums = sums.reshape(-1, bands, classes) + 1e-9
        return sums / sums.sum(axis=2, keepdims=True)

    mean, draws = means(spread.sum(axis=0)), means(resampled_sums(spread, seen.accounts, rng))
    draws = mean + (draws - mean) * np.linspace(1, _WIDENING, bands)[::-1, None]
    sources = [seen.sources == source for source in np.unique(seen.sources)]
    # The user's population is one more source, and differs from the mean as these do.
    gaps = np.concatenate([means(spread[source].sum(axis=0) + mean.ravel()) for source in sources]) - mean
    sizes = np.array([source.mean() for source in sources])
    draws += np.tensordot(rng.normal(size=(RESAMPLES, len(sources))) * np.sqrt(sizes), gaps, 1)
    return np.concatenate([mean, draws])


def corrected_shares(values: Floats, sums: Floats, weights: Floats) -> list[Share]:
    """Shares with 95% intervals, from the results of `Corrector.correct`."""
    total = weights.sum()
    if total < 1:
        return [_share(1 / values.shape[1], 0, 1)] * values.shape[1]
    shares = weights @ values / total
    # The last term stands for authors unlike any here, of whom a small group could have had one.
    variance = np.square(weights[:, None] * (values - shares)).sum(axis=0) / total**2 + 1 / total**2
    noise = np.random.default_rng(0).normal(size=(RESAMPLES, 1)) * np.sqrt(variance)
    lows, highs = np.quantile(sums / total + noise, [0.025, 0.975], axis=0)
    # A share outside 0 to 1 is moved to the edge, and its interval with it.
    inside = _proper(shares)
    lows, highs = (np.clip(end + inside - shares, 0, 1) for end in (lows, highs))
    return list(
        map(_share, inside.tolist(), np.minimum(lows, inside).tolist(), np.maximum(highs, inside).tolist())
    )


def labelled_shares(guesses: Floats, labelled: Bools, truths: Floats) -> list[Share]:
    """Shares from a random sample's labels, sharpened by the model's guesses but valid however wrong they are.

    This is prediction-powered inference with a tuned weight (Angelopoulos, Duchi and Zrnic, 2023). `truths`
    has a row for each labelled author: one-hot, or zeros for one whom the trait does not apply to.
    """
    size, sampled = len(truths), guesses[labelled]
    if size < 2 or not truths.any():
        return [_share(1 / guesses.shape[1], 0, 1)] * guesses.shape[1]
    covariance = ((sampled - sampled.mean(axis=0)) * (truths - truths.mean(axis=0))).sum()
    trust = np.clip(covariance / max(sampled.var(axis=0).sum() * size, 1e-9), 0, 1)
    misses = truths - trust * sampled
    totals = trust * guesses.mean(axis=0) + misses.mean(axis=0)
    shares, scope = _proper(totals), max(totals.sum(), 1 / size)
    counted = size * scope
    residuals = (misses - shares * misses.sum(axis=1, keepdims=True)) / scope
    variance = (residuals.var(axis=0, ddof=1) / size + 1 / counted**2) * (1 - size / len(guesses)) + 1e-12
    # Wilson's interval, for the size of a plain sample that would be as precise.
    smoothed = (shares * counted + 1) / (counted + 2)
    reach = _Z**2 * variance / (smoothed * (1 - smoothed))
    centre, half = (
        (shares + reach / 2) / (1 + reach),
        np.sqrt(reach * (shares * (1 - shares) + reach / 4)) / (1 + reach),
    )
    return list(
        map(
            _share,
            shares.tolist(),
            np.clip(centre - half, 0, 1).tolist(),
            np.clip(centre + half, 0, 1).tolist(),
        )
    )


def _share(share: float, low: float, high: float) -> Share:
    return {"share": round(share, 6), "low": round(low, 6), "high": round(high, 6)}


def _proper(shares: Floats) -> Floats:
    shares = np.maximum(shares, 1e-12)
    return shares / shares.sum()
