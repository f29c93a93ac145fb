"""A model's answers on accounts that it was not trained on. Thresholds and error corrections come from them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from byline.runtime.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class HeldOut:
    """A row a feed. `bands` numbers the calibration length nearest to its length. Nothing names an author."""

    probabilities: Floats
    labels: Ints
    accounts: Ints
    sources: Ints
    bands: Ints
    untimed: Floats | None = None  # the probabilities without the feeds' times, where a model uses those

    def take(self, wanted: Bools) -> "HeldOut":
        return HeldOut(**{name: column[wanted] for name, column in self.arrays().items()})

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {name: column for name, column in vars(self).items() if column is not None}

    def views(self) -> list["HeldOut"]:
        """An error rate has to hold whether or not a user's posts have times."""
        return [self] if self.untimed is None else [self, replace(self, probabilities=self.untimed)]

    @property
    def shares(self) -> Floats:
        """Weights that make every account count once, however many feeds it gave."""
        return 1 / np.bincount(self.accounts)[self.accounts]
