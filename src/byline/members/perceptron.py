"""A network with one hidden layer: fitted by scikit-learn, and kept as arrays.

Beside trees it adds smooth boundaries, which carry over better from the few accounts behind many feeds.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from byline.runtime.arrays import Floats, Ints, by_class

_BATCH, _LEAST_STEPS = 256, 100  # a small corpus gets more passes, to make up so many steps
_SPREADS = 3  # standard deviations at which a measure is clipped, so that one outlier cannot rule
_MOST_DRAWN = 40_000  # rows in a pass, where they are drawn by weight


@dataclass(frozen=True)
class Perceptron:
    means: Floats
    spreads: Floats
    inner: Floats
    inner_biases: Floats
    outer: Floats
    outer_biases: Floats

    @classmethod
    def grow(
        cls,
        matrix: Floats,
        labels: Ints,
        classes: int,
        weights: Floats | None,
        *,
        seed: int,
        units: int,
        passes: int,
        noise: float,
    ) -> "Perceptron":
        """The matrix has no negative value. `noise` is added to every input, in its own spreads."""
        from sklearn.neural_network import MLPClassifier

        means, spreads = np.sqrt(matrix).mean(axis=0), np.sqrt(matrix).std(axis=0) + np.float32(1e-3)
        inputs, rng = _standard(matrix, means, spreads), np.random.default_rng(seed)
        batch, shuffler = min(_BATCH, len(matrix)), np.random.RandomState(seed)
        network = MLPClassifier(
            (units,), alpha=0.01, batch_size=batch, learning_rate_init=0.002, random_state=shuffler
        )
        size = len(matrix) if weights is None else min(len(matrix), _MOST_DRAWN)
        passes, late = max(passes, _LEAST_STEPS * batch // size), []
        for done in range(passes):
            rows = (
                slice(None) if weights is None else rng.choice(len(matrix), size, p=weights / weights.sum())
            )
            # Uniform noise is several times quicker to draw than Gaussian, and does as well.
            jitter = (rng.random((size, matrix.shape[1]), np.float32) - 0.5) * (noise * 12**0.5)
            network.partial_fit(inputs[rows] + jitter, labels[rows], classes=np.arange(classes))
            if network.t_ != (done + 1) * size:
                raise KeyboardInterrupt  # scikit-learn caught it, and would carry on
            if done >= passes // 2:
                late.append([layer.copy() for layer in (*network.coefs_, *network.intercepts_)])
        # The mean of the later passes' weights is steadier than the last (Polyak averaging).
        inner, outer, inner_biases, outer_biases = (
            np.mean(layer, axis=0) for layer in zip(*late, strict=True)
        )
        return cls(means, spreads, inner, inner_biases, outer, outer_biases)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """`Perceptron(**arrays)` brings it back."""
        return dict(vars(self))

    def score(self, matrix: Floats) -> Floats:
        return by_class(self._outputs(self._inner_sums(_standard(matrix, self.means, self.spreads))))

    def contributions(self, row: Floats) -> tuple[Floats, Floats]:
        """The score of an average feed, and each feature's part of the difference from it.

        A unit's change is shared in proportion to what each feature put into it (DeepLIFT's rescale rule).
        """
        inputs = _standard(row[None], self.means, self.spreads)
        sums, resting = self._inner_sums(inputs)[0], self.inner_biases.astype(float)
        moved = sums - resting
        slopes = (np.maximum(sums, 0) - np.maximum(resting, 0)) / np.where(moved == 0, 1, moved)
        parts = inputs.T * np.einsum("fu,uo->fo", self.inner, slopes[:, None] * self.outer)
        return by_class(self._outputs(resting[None])[0]), by_class(parts)

    # einsum, unlike a matrix product, gives a row the same last digits in a batch of any size.
    def _inner_sums(self, inputs: Floats) -> Floats:
        return np.einsum("rf,fu->ru", inputs, self.inner) + self.inner_biases.astype(float)

    def _outputs(self, sums: Floats) -> Floats:
        return np.einsum("ru,uo->ro", np.maximum(sums, 0), self.outer.astype(float)) + self.outer_biases


def _standard(matrix: Floats, means: Floats, spreads: Floats) -> Floats:
    return np.clip((np.sqrt(matrix) - means) / spreads, -_SPREADS, _SPREADS)
