"""A histogram of scores as a mix of one class and the rest: whether it is one, and who is in the class."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from byline.decision.metrics import RESAMPLES
from byline.decision.source_effects import EDGES
from byline.runtime.arrays import Floats, Ints, compiled

# No source is just like a draw, so the likelihood is coarsened (a power posterior): however many authors there
# are, they say no more about which draw it is than so many would.
_COARSENING = 60
_LENGTH_EFFECT = 2.0  # how far a class's share differs between lengths of feed, in log odds
# A rare class is taken to score as itself this often at least. Else any crowd of middling scores could be it.
_LEAST_VISIBLE = 1 / 3
_LEAST_AUC = (
    0.65  # under this, a few accounts may have set the classes apart by luck, and the scores say nothing
)
_MIDDLING = (
    np.flatnonzero(np.abs(EDGES[1:] + EDGES[:-1]) / 2 < 3) + 1
)  # the bins within 3 of even, in log odds
# The shares that are tried, and the steps round them, which are finer near 0 and 1.
_FINE = np.sin(np.linspace(0, np.pi / 2, 49)) ** 2
_SHARES, _STEPS = _FINE[1::2].astype(np.float32), _FINE[::2]
# The priors: uniform; and for a rare class Beta(0.5, 3.5), with a little of Jeffreys's in case it is the larger.
_EVEN, _FEW = np.diff(_STEPS), (1 - _SHARES) ** 3 + 0.03
_NEGLIGIBLE = (
    -60
)  # a log likelihood this far under the best adds nothing, and any lower is slow to compute with
BINS = len(EDGES) + 1


class _Seen(NamedTuple):
    """A population's histograms, at the calibration lengths that it has."""

    bands: Ints
    coarsened: Floats  # by band and bin


class _Fit(NamedTuple):
    bands: Ints
    likelihoods: Floats  # by band, draw and share at that length, over the best of those shares
    logs: Floats  # of the posterior, by draw and share overall


class Mixture:
    """One class and the rest, by calibration length, draw and bin.

    A population is given as its `counts`: authors by calibration length and bin.
    """

    def __init__(self, label: int, own: Floats, rest: Floats, *, is_rare: bool) -> None:
        longer = slice(len(own) // 2, None)
        aucs = (own * (rest.cumsum(axis=2) - rest / 2))[longer].sum(axis=2).mean(axis=0)
        visible = own[longer, :, np.searchsorted(EDGES, 0) + 1 :].sum(axis=2).mean(axis=0)
        if aucs.mean() < _LEAST_AUC:
            own = rest
        possible = (aucs > 0.5) & (visible >= _LEAST_VISIBLE * is_rare)
        own, rest = (side[:, possible | ~possible.any()] for side in (own, rest))
        self.label, self._own, self._rest, self._prior = label, own, rest, _FEW if is_rare else _EVEN
        self._logs = cache(
            lambda band: np.log(rest[band, :, None] + (own[band] - rest[band])[:, None] * _SHARES[:, None])
        )

    def deviance(self, counts: Floats) -> float:
        """Of the histogram from that of the best draw, with the likeliest share at each length.

        Only a surplus of middling scores counts. Scores that are further apart than ever, as those of the training
        authors are, leave no doubt of their classes.
        """
        bands, coarsened = _seen(counts)
        likeliest = [
            (self._logs(band) @ row).argmax(axis=1) for band, row in zip(bands, coarsened, strict=True)
        ]
        shares = _SHARES[np.array(likeliest), None]
        mixed = shares * self._own[bands] + (1 - shares) * self._rest[bands]
        expected, found = np.einsum("b,bdk->dk", coarsened.sum(axis=1), mixed), coarsened.sum(axis=0)
        found, expected = found[_MIDDLING] + 1e-12, expected[:, _MIDDLING] + 1e-12
        deviances = 2 * (found * np.log(found / expected) - found + expected)
        return float((deviances * (found > expected)).sum(axis=1).min())

    def chances(self, counts: Floats, rng: np.random.Generator) -> Floats:
        """From the posterior: an author's chance of being in the class, by calibration length, resample and bin."""
        fit = self._fit(counts)
        draws, overall = np.divmod(_choice(fit.logs.ravel(), rng), len(_SHARES))
        return self._chances(fit, draws, overall, rng)

    def chances_by_part(self, parts: Sequence[Floats], rng: np.random.Generator) -> list[Floats]:
        """As `chances`, for parts of one source. A resample has one draw of the histograms, and a share for each part."""
        fits = [*map(self._fit, parts)]
        best = [_row_maxima(fit.logs) for fit in fits]
        odds = [np.exp(fit.logs - top[:, None]) for fit, top in zip(fits, best, strict=True)]
        evidence = np.sum(
            [np.log(own.sum(axis=1)) + top for own, top in zip(odds, best, strict=True)], axis=0
        )
        # Together, the parts say no more of the histograms than one population would.
        sizes = np.array([counts.sum() for counts in parts]) + 1e-12
        coarsening = sizes.sum() / (_COARSENING + sizes.sum()) / (sizes / (_COARSENING + sizes)).sum()
        draws, even = _choice(coarsening * evidence, rng), np.ones((RESAMPLES, len(_SHARES)))
        overall = (_picked(own, draws, even, rng.random(RESAMPLES)) for own in odds)
        return [self._chances(fit, draws, own, rng) for fit, own in zip(fits, overall, strict=True)]

    def _fit(self, counts: Floats) -> _Fit:
        bands, coarsened = _seen(counts)
        likelihoods = np.empty((len(bands), self._own.shape[1], len(_SHARES)), np.float32)
        logs = np.zeros(likelihoods.shape[1:])
        for band, row, own in zip(bands, coarsened, likelihoods, strict=True):
            np.matmul(self._logs(band), row, out=own)
            best = _row_maxima(own)[:, None]
            np.exp(np.maximum(own - best, _NEGLIGIBLE), out=own)
            logs += np.log(own @ _near_shares().T) + best
        return _Fit(bands, likelihoods, logs + np.log(self._prior))

    def _chances(self, fit: _Fit, draws: Ints, overall: Ints, rng: np.random.Generator) -> Floats:
        """Given the histograms and the share overall, draws the share at each length."""
        near, chances = _near_shares()[overall], np.zeros((len(self._own), RESAMPLES, BINS))
        steps = np.array([_picked(own, draws, near, rng.random(RESAMPLES)) for own in fit.likelihoods])
        for band, shares in zip(fit.bands, rng.uniform(_STEPS[steps], _STEPS[steps + 1]), strict=True):
            _fill_chances(shares, draws, self._own[band], self._rest[band], chances[band])
        return chances


def _seen(counts: Floats) -> _Seen:
    used = np.flatnonzero(counts.any(axis=1) | ~counts.any())
    return _Seen(used, (counts[used] * _COARSENING / (_COARSENING + counts.sum())).astype(np.float32))


def _choice(logs: Floats, rng: np.random.Generator) -> Ints:
    odds = np.exp(logs - logs.max())
    return rng.choice(len(odds), RESAMPLES, p=odds / odds.sum())


@cache
def _near_shares() -> Floats:
    """For each share overall, the chance of each share at one length."""
    logits = np.log(_SHARES / (1 - _SHARES))
    near = np.exp(-(((logits[:, None] - logits) / _LENGTH_EFFECT) ** 2) / 2) * np.gradient(logits)
    return near / near.sum(axis=1, keepdims=True)


# NumPy is slow along a short last axis, and a timeline asks for these thousands of times.
@compiled
def _row_maxima(table: Floats) -> Floats:
    maxima = table[:, 0].copy()
    for row in range(len(table)):
        for cell in table[row]:
            maxima[row] = max(maxima[row], cell)
    return maxima


@compiled
def _picked(odds: Floats, rows: Ints, factors: Floats, uniforms: Floats) -> Ints:
    """For each of these rows a column, with a chance in proportion to its odds times its factor."""
    picks, running = np.zeros(len(rows), np.int64), np.empty(odds.shape[1], odds.dtype)
    for at, row in enumerate(rows):
        running[0] = odds[row, 0] * factors[at, 0]
        for column in range(1, len(running)):
            running[column] = running[column - 1] + odds[row, column] * factors[at, column]
        for total in running:
            picks[at] += total < uniforms[at] * running[-1]
    return picks


@compiled
def _fill_chances(shares: Floats, draws: Ints, own: Floats, rest: Floats, chances: Floats) -> None:
    for at, draw in enumerate(draws):
        for column in range(own.shape[1]):
            inside = shares[at] * own[draw, column]
            chances[at, column] = inside / (inside + (1 - shares[at]) * rest[draw, column])
