import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from byline.decision.calibration import Blend
from byline.decision.folds import assign_folds
from byline.decision.held_out import HeldOut
from byline.decision.metrics import accuracy_interval, summarise
from byline.decision.prevalence import LabelledShares, Sample
from byline.runtime.arrays import by_class, softmax


def scored(rng, labels, gap=3.0):
    """Calibrated probabilities of a detector whose classes lie `gap` standard deviations apart."""
    return softmax(by_class(gap * rng.normal(gap * (labels - 0.5))[:, None]))


def held_out(rng, size, accounts=None):
    labels, zeros = np.arange(size) % 2, np.zeros(size, int)
    return HeldOut(
        scored(rng, labels), labels, np.arange(size) if accounts is None else accounts, zeros, zeros
    )


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 9)), min_size=1), st.integers(0, 9))
def test_an_account_is_in_one_fold(feeds, seed):
    labels, accounts = np.array(feeds).T
    folds = assign_folds(labels, accounts, 5, seed)
    assert len(set(zip(accounts, folds, strict=True))) == len(set(accounts))


def test_folds_are_balanced():
    labels = np.arange(100) % 4 == 0
    assert np.bincount(assign_folds(labels.astype(int), np.arange(100), 5, 0), labels).tolist() == [5] * 5


def test_linked_feeds_widen_the_interval():
    correct = np.repeat(np.arange(40) % 5 > 0, 10)
    _, low, high = accuracy_interval(correct, np.arange(400)).values()
    _, linked_low, linked_high = accuracy_interval(correct, np.arange(400) // 10).values()
    assert linked_high - linked_low > 2.5 * (high - low)
    assert accuracy_interval(np.ones(20, bool), np.arange(20))["low"] < 0.85


def test_metrics_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    probabilities, labels = rng.dirichlet([1, 1, 1], 200), rng.integers(3, size=200)
    found, answers = (
        summarise(probabilities, labels, np.arange(200), tuple("abc")),
        probabilities.argmax(axis=1),
    )
    assert found["macro_f1"] == pytest.approx(metrics.f1_score(labels, answers, average="macro"))
    assert found["classes"]["b"]["precision"] == metrics.precision_score(labels, answers, average=None)[1]
    assert [[*row.values()] for row in found["confusion"].values()] == metrics.confusion_matrix(
        labels, answers
    ).tolist()


def test_the_blend_learns_a_weight_for_each_length():
    rng = np.random.default_rng(0)
    labels, lengths = rng.integers(2, size=20_000), np.tile([1, 100], 10_000)
    gaps = np.where(lengths == 1, 0.5, 2.0)
    scores = by_class(
        np.stack([rng.normal(gaps * (labels - 0.5)), rng.normal(size=20_000)], axis=1)[..., None]
    )
    blend = Blend.starting(np.array([1, 100]), [0.5, 0.5], 2).fitted(scores, lengths, labels, np.ones(20_000))
    assert blend.weights == pytest.approx(np.array([[0.5, 0], [2, 0]]), abs=0.1)


def test_labels_keep_an_estimate_valid_when_the_model_is_off_and_a_good_model_narrows_it():
    rng, labels = np.random.default_rng(0), (np.arange(5000) >= 1000).astype(int)
    widths, truths, ones = [], np.eye(2)[labels], np.ones(5000)
    for guesses in (scored(rng, labels), scored(rng, np.zeros(5000), gap=1)):
        samples = (rng.permutation(5000) < 200 for _ in range(200))
        found = [LabelledShares(guesses, Sample(drawn, truths, ones), ones).table[0] for drawn in samples]
        assert np.mean([low <= 0.2 <= high for _, low, high in found]) >= 0.92
        widths.append(np.mean([high - low for _, low, high in found]))
    assert widths[0] < 0.7 * widths[1]
