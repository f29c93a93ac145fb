"""How good answers are. Intervals resample accounts, since one account's feeds are right or wrong together."""

import numpy as np

from byline.results import Interval, Metrics, ReliabilityBin, Share
from byline.runtime.arrays import Bools, Floats, Ints

RESAMPLES = 1000  # leaves 25 draws beyond each end of a 95% interval
_BINS = 10


def resampled_sums(values: Floats, accounts: Ints, rng: np.random.Generator) -> Floats:
    """Column sums of `values`, a row for each resample of the accounts."""
    _, accounts = np.unique(accounts, return_inverse=True)
    sums = np.zeros((accounts.max() + 1, values.shape[1]))
    np.add.at(sums, accounts, values)
    draws = (
        np.bincount(rng.integers(len(sums), size=len(sums)), minlength=len(sums)) for _ in range(RESAMPLES)
    )
    return np.array([times @ sums for times in draws])


def accuracy_interval(correct: Bools, accounts: Ints) -> Interval:
    """Accuracy and its 95% interval, by the cluster bootstrap."""
    sums = resampled_sums(np.stack([correct, np.ones(len(correct))], 1), accounts, np.random.default_rng(0))
    low, high = np.quantile(sums[:, 0] / sums[:, 1], [0.025, 0.975])
    # Resampling finds no doubt where all are right, or all wrong; so few accounts could be that by luck.
    luck = 0.025 ** (1 / len(np.unique(accounts)))
    return {
        "accuracy": float(correct.mean()),
        "low": float(min(low, luck)),
        "high": float(max(high, 1 - luck)),
    }


def binomial_share(marked: Bools, accounts: Ints) -> Share:
    """The share marked and its Clopper-Pearson interval, with a trial for each account.

    For rare events and small groups, where resampling finds too little doubt.
    """
    from scipy.special import betaincinv

    share, trials = float(marked.mean()), len(np.unique(accounts))
    hits, misses = share * trials, (1 - share) * trials
    return {
        "share": share,
        "low": float(betaincinv(hits, misses + 1, 0.025)) if hits else 0.0,
        "high": float(betaincinv(hits + 1, misses, 0.975)) if misses else 1.0,
        "authors": len(marked),
    }


def reliability(probabilities: Floats, labels: Ints, weights: Floats | None = None) -> list[ReliabilityBin]:
    """Ten bins of stated against observed: for two classes the first one's probability, else the top one's."""
    weights = np.ones(len(labels)) if weights is None else weights
    named = np.zeros_like(labels) if probabilities.shape[1] == 2 else probabilities.argmax(axis=1)
    stated = probabilities[np.arange(len(labels)), named]
    bins = np.minimum((stated * _BINS).astype(int), _BINS - 1)
    return [
        {
            "probability": float(np.average(stated[inside], weights=weights[inside])),
            "observed": float(np.average((named == labels)[inside], weights=weights[inside])),
            "count": round(float(weights[inside].sum()), 2),
        }
        for inside in (bins == number for number in np.unique(bins))
    ]


def calibration_error(curve: list[ReliabilityBin]) -> float:
    """Expected calibration error of a `reliability` curve."""
    gaps = [abs(point["probability"] - point["observed"]) for point in curve]
    return float(np.average(gaps, weights=[point["count"] for point in curve]))


def summarise(probabilities: Floats, labels: Ints, accounts: Ints, classes: tuple[str, ...]) -> Metrics:
    """Every measure of the likeliest labels, ready for JSON."""
    answers = probabilities.argmax(axis=1)
    confusion = np.zeros((len(classes), len(classes)), np.int64)
    np.add.at(confusion, (labels, answers), 1)
    right, truths, said = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    f1 = 2 * right / np.maximum(truths + said, 1)
    curve = reliability(probabilities, labels)
    return {
        **accuracy_interval(answers == labels, accounts),
        "authors": len(labels),
        "accounts": len(np.unique(accounts)),
        "macro_f1": float(f1[truths + said > 0].mean()),
        "calibration_error": calibration_error(curve),
        "classes": {
            name: {
                "precision": float(right[at] / said[at]) if said[at] else None,
                "recall": float(right[at] / truths[at]) if truths[at] else None,
                "authors": int(truths[at]),
            }
            for at, name in enumerate(classes)
        },
        "confusion": {
            name: dict(zip(classes, row, strict=True))
            for name, row in zip(classes, confusion.tolist(), strict=True)
        },
        "reliability": curve,
    }
