"""Shares without labels, by simulation: sources whose classes score higher or lower than the others'."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from byline.decision.held_out import HeldOut
from byline.decision.quantification import Quantifier
from byline.runtime.arrays import by_class, softmax

GAP, LENGTHS = 3.0, np.array([20])


def scored(rng, labels, lean=0.0, gap=GAP):
    return softmax(by_class(gap * rng.normal(gap * (labels - 0.5) + lean)[:, None]))


def quantifier(rng, differences, sources=16, rare=0):
    """Each class of each source leans by about `differences` standard deviations."""
    labels, origins = np.arange(200 * sources) % 2, np.repeat(np.arange(sources), 200)
    lean = rng.normal(0, differences, (sources, 2))[origins, labels]
    seen = HeldOut(scored(rng, labels, lean), labels, np.arange(len(labels)), origins, np.zeros_like(labels))
    return Quantifier([seen], LENGTHS, rare)


def whole(quantify, probabilities):
    ones = np.ones(len(probabilities))
    return quantify.placed(probabilities, 20 * ones.astype(int)), ones


def interval(quantify, probabilities, label=0):
    counts = quantify.posterior(*whole(quantify, probabilities)).counts
    return np.quantile(counts[:, label] / len(probabilities), [0.025, 0.5, 0.975])


@pytest.mark.parametrize("share", [0.02, 0.3, 0.8])
@pytest.mark.parametrize(("differences", "size"), [(0, 300), (0.6, 300), (0.6, 20_000)])
def test_the_interval_covers_the_share_on_a_new_source(share, differences, size):
    rng, labels = np.random.default_rng(0), (np.arange(size) >= share * size).astype(int)
    quantify = quantifier(rng, differences)
    found = [
        interval(quantify, scored(rng, labels, rng.normal(0, differences, 2)[labels])) for _ in range(40)
    ]
    lows, middles, highs = np.transpose(found)
    assert np.mean((lows <= share) & (share <= highs)) >= 0.9
    errors = middles - share
    # A large share leans on how the bots' source differs, which no estimate can know; it must not be biased.
    error = abs(errors.mean()) if differences and share > 0.5 else np.abs(errors).mean()
    assert error < (0.04 if differences else 0.015)


def test_sources_that_differ_more_give_a_wider_interval():
    rng = np.random.default_rng(0)
    population = scored(rng, (np.arange(1000) >= 200).astype(int))
    alike, different = (np.ptp(interval(quantifier(rng, spread), population)) for spread in (0, 1))
    assert different > 1.2 * alike


def test_scores_that_are_no_mix_of_the_classes_do_not_fit():
    rng = np.random.default_rng(0)
    quantify = quantifier(rng, 0.2)
    assert not quantify.fits(*whole(quantify, scored(rng, np.full(100, 0.5), gap=0.5)))
    for size in (20, 300, 50_000):
        assert quantify.fits(*whole(quantify, scored(rng, (np.arange(size) % 5 > 0).astype(int))))


def test_a_class_that_writes_longer_feeds_is_not_miscounted():
    rng, labels, bands = np.random.default_rng(0), np.arange(8000) % 2, np.arange(8000) // 4000
    gaps = np.array([1.5, 4])
    probabilities = np.concatenate([scored(rng, labels[:4000], gap=gap) for gap in gaps])
    seen = HeldOut(probabilities, labels, np.arange(8000), np.zeros_like(labels), bands)
    population = np.concatenate(
        [scored(rng, np.ones(900), gap=gaps[0]), scored(rng, np.zeros(100), gap=gaps[1])]
    )
    quantify = Quantifier([seen], np.array([1, 100]), 0)
    found = quantify.posterior(quantify.placed(population, np.repeat([1, 100], [900, 100])), np.ones(1000))
    assert 95 < np.median(found.counts[:, 0]) < 220


def test_each_of_many_classes_is_covered():
    rng = np.random.default_rng(0)

    def stated(labels):
        return softmax(2.5 * (2.5 * np.eye(4)[labels] + rng.normal(size=(len(labels), 4))))

    labels, zeros = np.arange(2000) % 4, np.zeros(2000, int)
    quantify = Quantifier([HeldOut(stated(labels), labels, np.arange(2000), zeros, zeros)], LENGTHS)
    population = stated(np.repeat([0, 1, 2], [350, 125, 25]))
    for label, share in enumerate([0.7, 0.25, 0.05, 0]):
        low, middle, high = interval(quantify, population, label)
        assert low <= share <= high < low + 0.2
        assert middle == pytest.approx(share, abs=0.04)


QUANTIFY = quantifier(np.random.default_rng(0), 0.3)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 500), st.floats(0, 1)), min_size=1, max_size=30))
def test_any_population_gets_possible_counts_whatever_its_order(authors):
    stated, lengths, weights = np.array(authors).T
    scores = QUANTIFY.placed(np.c_[stated, 1 - stated], lengths.astype(int))
    found = QUANTIFY.posterior(scores, weights)
    assert (found.counts > -1e-9).all()
    assert found.counts.sum(axis=1) == pytest.approx(weights.sum())
    assert ((found.memberships >= -1e-9) & (found.memberships <= 1 + 1e-9)).all()
    again = QUANTIFY.posterior(scores.take(np.arange(len(weights))[::-1]), weights[::-1])
    assert again.counts.mean(axis=0) == pytest.approx(found.counts.mean(axis=0), abs=0.01)


def test_a_model_no_better_than_chance_leaves_any_share_open():
    rng, labels, zeros = np.random.default_rng(1), np.arange(40) % 2, np.zeros(40, int)
    quantify = Quantifier(
        [HeldOut(scored(rng, labels, gap=0.3), labels, np.arange(40), zeros, zeros)], LENGTHS
    )
    low, _, high = interval(quantify, scored(rng, np.ones(300), lean=1, gap=0.3))
    assert high - low > 0.85


def total(quantify, probabilities, amounts):
    return np.quantile(quantify.totals(*whole(quantify, probabilities), amounts)[:, 0], [0.025, 0.975])


@pytest.mark.parametrize("share", [0.02, 0.3])
def test_the_interval_covers_a_share_of_posts_with_a_heavy_tail(share):
    rng, labels, covered = np.random.default_rng(0), (np.arange(300) >= share * 300).astype(int), []
    quantify = quantifier(rng, 0.6)
    for _ in range(100):
        posts = np.ceil(rng.lognormal(1, 1.6, 300) * np.where(labels, 1, 5))
        low, high = total(quantify, scored(rng, labels, rng.normal(0, 0.6, 2)[labels]), posts)
        covered.append(low <= posts @ (1 - labels) <= high)
    assert np.mean(covered) >= 0.9


@pytest.mark.parametrize("stated", [0.0001, 0.8, 0.9999])
def test_an_account_with_half_of_the_posts_may_be_either_class_with_all_of_them(stated):
    population = np.r_[[[stated, 1 - stated]], scored(np.random.default_rng(0), np.ones(300))]
    low, high = total(QUANTIFY, population, np.r_[0.5, np.full(300, 0.5 / 300)])
    assert low < 0.05 < 0.5 <= high


@pytest.mark.parametrize("gap", [0, 0.2])
@pytest.mark.parametrize("both", [0, 200])
def test_a_difference_is_covered_and_narrower_than_if_its_shares_were_independent(gap, both):
    rng, once, found = np.random.default_rng(0), 300 - both, []
    quantify, signs = quantifier(rng, 0.6), np.repeat([-1, 0, 1], [once, both, once])
    parts = [(once, 0.2 * once), (both, 0.2 * both), (once, 0.2 * once + gap * 300)]
    labels = np.concatenate([np.arange(size) >= bots for size, bots in parts]).astype(int)
    for _ in range(60):
        population = scored(rng, labels, rng.normal(0, 0.6, 2)[labels])
        low, high = total(quantify, population, signs / 300)
        apart = np.hypot(*(np.ptp(interval(quantify, population[signs != sign])) for sign in (-1, 1)))
        found.append((low <= gap <= high, low > 0 or high < 0, (high - low) / apart))
    covered, claimed, narrowing = np.mean(found, axis=0)
    assert covered >= 0.9
    assert claimed >= 0.9 if gap else claimed <= 0.05
    assert narrowing < 0.9
