"""Whether one method beats another on the same authors."""

import numpy as np

from byline.decision.metrics import resampled_sums


def gain(ours, theirs, accounts):
    """The difference in accuracy with its 95% interval, from resampling accounts. Inputs say who was right."""
    values = np.stack([ours.astype(float) - theirs, np.ones(len(ours))], axis=1)
    sums = resampled_sums(values, accounts, np.random.default_rng(0))
    low, high = np.quantile(sums[:, 0] / sums[:, 1], [0.025, 0.975])
    return f"{100 * values[:, 0].mean():+.1f} ({100 * low:+.1f} to {100 * high:+.1f})"
