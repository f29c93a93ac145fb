"""Compiled loops of a linear SVM over packed n-gram counts.

They weigh and normalise as they go, so every fold and class reads one matrix and none copies it.
A `table` has a row a bucket: its squared scale, then its weight.
"""

import numpy as np

from byline.features.ngrams import COUNT_BITS, MAX_COUNT
from byline.runtime.arrays import Floats, Ints, compiled

FREQUENCY = np.concatenate([[0], 1 + np.log(np.arange(1, MAX_COUNT + 1))]).astype(np.float32)
_SHIFT, _MASK = np.uint32(COUNT_BITS), np.uint32(MAX_COUNT)
_TOLERANCE, _MAX_PASSES = 0.1, 30  # liblinear's default tolerance for this solver
_BIAS = 0.1  # the square of a constant feature; rows have so much in common that a small one will do


@compiled
def presence(entries: Ints, starts: Ints, rows: Ints, weights: Floats, totals: Floats) -> None:
    """Add up the weights of the rows that have each bucket."""
    for at, row in enumerate(rows):
        for entry in entries[starts[row] : starts[row + 1]]:
            totals[entry >> _SHIFT] += weights[at]


@compiled
def project(entries: Ints, starts: Ints, rows: Ints, table: Floats) -> tuple[Floats, Floats]:
    """Each row's length once scaled, and its score once brought to length one."""
    lengths, scores = np.empty(len(rows)), np.empty(len(rows))
    for at, row in enumerate(rows):
        square = total = 0.0
        for entry in entries[starts[row] : starts[row + 1]]:
            frequency, bucket = FREQUENCY[entry & _MASK], entry >> _SHIFT
            square += frequency * frequency * table[bucket, 0]
            total += frequency * table[bucket, 1]
        lengths[at] = np.sqrt(square) + 1e-9
        scores[at] = total / lengths[at]
    return lengths, scores


@compiled
def spread(buckets: Ints, starts: Ints, ends: Ints, table: Floats, steps: Floats) -> None:
    """Share a feed's score among its characters: each bucket's part equally among the places where it occurs.

    The running sum of `steps` gains each character's share.
    """
    counts = np.zeros(len(table), np.uint32)
    for bucket in buckets:
        counts[bucket] += 1
    square, unscaled = 0.0, np.zeros(len(steps))
    for at, bucket in enumerate(buckets):
        frequency = FREQUENCY[min(counts[bucket], _MASK)]
        each = frequency / counts[bucket]
        square += each * frequency * table[bucket, 0]
        share = each * table[bucket, 1] / (ends[at] - starts[at])
        unscaled[np.uint64(starts[at])] += share
        unscaled[np.uint64(ends[at])] -= share
    length = np.sqrt(square) + 1e-9
    for at in range(len(steps)):
        steps[at] += unscaled[at] / length


@compiled
def descend(
    entries: tuple[Ints, ...],
    starts: tuple[Ints, ...],
    tables: tuple[Floats, ...],
    factors: Floats,
    rows: Ints,
    signs: Floats,
    costs: Floats,
    seed: int,
) -> float:
    """Fit the weights in place, and return the bias.

    Dual coordinate descent on the squared hinge loss (Hsieh et al., 2008). The tuples have one item for each
    kind of n-gram, and `factors[kind, row]` brings that part of a row to its share of length one.
    """
    np.random.seed(seed)
    duals, resting, bias = np.zeros(len(rows)), np.zeros(len(rows), np.int64), 0.0
    for _ in range(_MAX_PASSES):
        worst = 0.0
        for at in np.random.permutation(len(rows)):
            if resting[at]:
                resting[at] -= 1
                continue
            row, score, cost = rows[at], bias, costs[at]
            for kind in range(len(tables)):
                table, total = tables[kind], np.float32(0)
                for entry in entries[kind][starts[kind][row] : starts[kind][row + 1]]:
                    total += FREQUENCY[entry & _MASK] * table[entry >> _SHIFT, 1]
                score += total * factors[kind, at]
            gradient = signs[at] * score - 1 + duals[at] / (2 * cost)
            step = max(-duals[at], -gradient / (1 + _BIAS + 1 / (2 * cost)))
            if step == 0:
                resting[at] = int(gradient * 10)  # well beyond the margin: look again later
                continue
            worst = max(worst, abs(gradient))
            duals[at] += step
            bias += step * signs[at] * _BIAS
            for kind in range(len(tables)):
                table, push = tables[kind], np.float32(step * signs[at] * factors[kind, at])
                for entry in entries[kind][starts[kind][row] : starts[kind][row + 1]]:
                    bucket = entry >> _SHIFT
                    table[bucket, 1] += push * FREQUENCY[entry & _MASK] * table[bucket, 0]
        if worst < _TOLERANCE:
            break
    return bias
