"""A model's answers on accounts that it was not trained on. Thresholds and error corrections come from them."""

from dataclasses import dataclass

import numpy as np

from byline.arrays import Bools, Floats, Ints

CONFIDENCE = 0.9
_LEEWAY = 1.25  # how far over the rate the checks beside the bound may be
NEVER = 1.0  # a threshold that no probability is above


@dataclass(frozen=True)
class HeldOut:
    """A row a feed. `bands` numbers the calibration knot nearest to its length. Nothing names an author."""

    probabilities: Floats
    labels: Ints
    accounts: Ints
    sources: Ints
    bands: Ints

    def take(self, wanted: Bools) -> "HeldOut":
        return HeldOut(*(column[wanted] for column in vars(self).values()))

    @property
    def shares(self) -> Floats:
        """Weights that make every account count once, however many feeds it gave."""
        return 1 / np.bincount(self.accounts)[self.accounts]

    def false_alarm_threshold(self, label: int, rate: float) -> float:
        """The lowest threshold above which at most `rate` of other classes' accounts would get this label."""
        stated, above, accounts = self.take(self.labels != label)._ranked(label)
        allowed = _bounded(above, accounts, rate)
        return float(stated[allowed][-1]) if allowed.any() else NEVER

    def source_threshold(self, label: int, rate: float) -> float:
        """The lowest at which no one source is far over that rate, as a small one could be unnoticed."""
        others = self.take(self.labels != label)
        ranked = (
            others.take(others.sources == source)._ranked(label) for source in np.unique(others.sources)
        )
        found = (stated[above <= _LEEWAY * rate * accounts][-1] for stated, above, accounts in ranked)
        return float(max(found, default=0))

    def _ranked(self, label: int) -> tuple[Floats, Floats, float]:
        """The label's probabilities, falling; the accounts above each; and the accounts in all."""
        order = np.argsort(-self.probabilities[:, label], kind="stable")
        shares = self.shares[order]
        return self.probabilities[order, label], np.cumsum(shares) - shares, shares.sum()

    def answer_threshold(self, rate: float) -> float:
        """The lowest threshold on the top probability above which at most `rate` of answers are wrong."""
        top = self.probabilities.max(axis=1)
        order = np.argsort(-top, kind="stable")
        shares, wrong = self.shares[order], (self.probabilities.argmax(axis=1) != self.labels)[order]
        allowed = _bounded(np.cumsum(shares * wrong), np.cumsum(shares), rate)
        # Among so many cuts one may pass by luck, so the probabilities themselves have to agree.
        allowed &= np.cumsum(shares * (1 - top[order])) <= _LEEWAY * rate * np.cumsum(shares)
        return float(np.append(top[order][1:], 0)[allowed][-1]) if allowed.any() else NEVER


def accounts_needed(rate: float) -> int:
    """The fewest accounts that can show an error rate to be this low: that many, and not one error."""
    return int(np.ceil(np.log(1 - CONFIDENCE) / np.log(1 - rate)))


def _bounded(errors: Floats, accounts: Floats | float, rate: float) -> Bools:
    """Whether the Clopper-Pearson upper bound on the error rate is within `rate`."""
    from scipy.special import betainc

    return betainc(errors + 1, np.maximum(accounts - errors, 1e-9), rate) >= CONFIDENCE
