"""Shares of posts and differences from labels, by simulation, with a model that misses the busy bots."""

import numpy as np
import pytest

from byline.decision.prevalence import LabelledShares, Sample

SIZE, LABELS, ROUNDS = 2000, 200, 300


def population(rng, bots):
    posts = np.ceil(rng.lognormal(1, 1.6, SIZE) * np.where(bots, 3, 1))
    seen = (bots & (posts < 100)) ^ (rng.random(SIZE) < 0.03)
    return posts, np.where(seen[:, None], [0.9, 0.1], [0.05, 0.95])


def sample(rng, bots, sizes):
    turns = rng.random(SIZE) / sizes
    cut = np.sort(turns)[LABELS]
    return Sample(turns < cut, np.c_[bots, ~bots].astype(float), (1 / (sizes * cut) - 1).clip(min=0))


@pytest.mark.parametrize("share", [0.02, 0.2])
def test_a_share_of_posts_is_covered_by_either_sample_and_one_of_posts_is_narrower(share):
    rng, widths = np.random.default_rng(0), []
    for by_posts in (False, True):
        found = []
        for _ in range(ROUNDS):
            bots = rng.random(SIZE) < share
            posts, guesses = population(rng, bots)
            _, low, high = LabelledShares(guesses, sample(rng, bots, posts**by_posts), posts).table[0]
            found.append((low <= posts @ bots / posts.sum() <= high, high - low))
        covered, width = np.mean(found, axis=0)
        assert covered >= 0.92
        widths.append(width)
    assert widths[1] < widths[0] / 2


@pytest.mark.parametrize("of_posts", [False, True])
@pytest.mark.parametrize(("once", "newcomers"), [(1000, 0.1), (1000, 0.3), (100, 0.1), (100, 0.9)])
def test_a_difference_is_covered(of_posts, once, newcomers):
    """The first and last `once` authors are each in one group alone."""
    rng, found = np.random.default_rng(0), []
    groups = np.arange(once, SIZE), np.arange(SIZE - once)
    for _ in range(ROUNDS):
        bots = rng.random(SIZE) < np.where(np.arange(SIZE) < SIZE - once, 0.1, newcomers)
        posts, guesses = population(rng, bots)
        drawn = sample(rng, bots, posts**of_posts)
        amounts = [(1 + rng.binomial(posts[rows].astype(int), 0.5)) ** float(of_posts) for rows in groups]
        sides = [*zip(groups, amounts, strict=True)]
        after, before = (LabelledShares(guesses[rows], drawn.take(rows), own) for rows, own in sides)
        truth = np.subtract(*(own @ bots[rows] / own.sum() for rows, own in sides))
        low, high = after.less(before, *groups)[0]
        found.append(
            (
                low <= truth <= high,
                (high - low) / np.hypot(*(np.ptp(one.table[0]) for one in (after, before))),
            )
        )
    covered, narrowing = np.mean(found, axis=0)
    assert covered >= 0.92
    assert narrowing < (0.6 if once == 100 else 1.1)
