import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.members.pooling import pool, pooled_evidence

STRATEGIES = ("majority", "mean", "sure")


def both(female):
    return np.stack([female, 1 - np.array(female)], axis=1)


def p_female(female, strategy):
    return np.exp(pool(both(female), np.array([len(female)]), strategy)[0][0, 0])


def test_the_strategies_can_disagree():
    posts = [0.8, 0.3, 0.3, 0.45]
    assert p_female(posts, "majority") < 0.5
    assert p_female(posts, "mean") == pytest.approx(0.4625)
    assert p_female(posts, "sure") == pytest.approx(0.8)  # not 0.8 / 4


def test_sure_counts_its_bounds_and_falls_back_to_the_mean():
    assert p_female([0.25, 0.26, 0.74, 0.75, 0.95], "sure") == pytest.approx(0.65)
    assert p_female([0.3, 0.6], "sure") == pytest.approx(0.45)


def test_the_mean_settles_a_tie_and_never_overturns_a_majority():
    assert p_female([0.9, 0.4], "majority") > 0.5 > p_female([0.6, 0.1], "majority")
    assert p_female([0.51, 0.51, 0.0], "majority") > 0.5


@given(st.lists(st.integers(0, 5), max_size=6), st.integers(2, 4), st.sampled_from(STRATEGIES))
def test_a_feed_is_pooled_as_it_would_be_alone(lengths, classes, strategy):
    items = np.random.default_rng(len(lengths)).dirichlet(np.ones(classes), sum(lengths))
    scores, _ = pool(items, np.array(lengths, int), strategy)
    assert scores.shape == (len(lengths), classes)
    for row, own in zip(scores, np.split(items, np.cumsum(lengths, dtype=int)), strict=False):
        assert np.exp(row).sum() == pytest.approx(1 if len(own) else np.nan, abs=1e-4, nan_ok=True)
        np.testing.assert_allclose(row, pool(own, np.array([len(own)]), strategy)[0][0])


def test_evidence_says_which_items_counted():
    evidence = pooled_evidence("gru", ["a", "b"], both([0.9, 0.6]), "sure")
    assert [(vote.item, vote.used) for vote in evidence.votes] == [("a", True), ("b", False)]
    np.testing.assert_allclose(np.exp(evidence.opaque["gru"]), [0.9, 0.1])
