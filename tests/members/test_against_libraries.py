"""What was rewritten for speed gives what the libraries give."""

import lightgbm
import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from byline.decision.folds import assign_folds
from byline.features.ngrams import COUNT_BITS
from byline.members import svm
from byline.members.trees import Trees
from byline.runtime.arrays import softmax


def test_the_svm_is_liblinears():
    rng = np.random.default_rng(0)
    signs, costs = rng.choice([-1.0, 1.0], 300), rng.uniform(0.5, 2, 300)
    counts = csr_array(rng.poisson(0.3 + 0.1 * np.outer(signs, rng.choice([-1, 0, 1], 80))))
    scales = rng.uniform(0.5, 2, 80)
    entries = (counts.indices << COUNT_BITS | counts.data).astype(np.uint32)
    starts, rows = counts.indptr.astype(np.int64), np.arange(300)
    table = np.stack([scales**2, np.zeros(80)], axis=1).astype(np.float32)
    factors = 1 / svm.project(entries, starts, rows, table)[0][None]
    bias = svm.descend((entries,), (starts,), (table,), factors, rows, signs, costs, 0)
    ours = svm.project(entries, starts, rows, table)[1] + bias

    matrix = normalize(svm.FREQUENCY[counts.toarray()] * scales)
    theirs = LinearSVC(intercept_scaling=0.1**0.5, tol=1e-8).fit(matrix, signs, sample_weight=costs)
    assert ours == pytest.approx(theirs.decision_function(matrix), abs=0.1)  # our solver's tolerance


@pytest.mark.parametrize("classes", [2, 3])
def test_the_tree_walker_is_lightgbms(classes, monkeypatch):
    rng, boosters, train = np.random.default_rng(0), [], lightgbm.train
    monkeypatch.setattr(lightgbm, "train", lambda *given: boosters.append(train(*given)) or boosters[0])
    matrix = rng.normal(size=(600, 6)).astype(np.float32)
    labels = (matrix[:, :classes] + rng.normal(size=(600, classes))).argmax(axis=1)
    matrix[rng.random(matrix.shape) < 0.1] = np.nan
    trees = Trees.grow(matrix[:400], labels[:400], classes, num_iterations=20)
    theirs = boosters[0].predict(matrix[400:])
    ours = softmax(trees.score(matrix[400:]))
    assert (ours[:, 1] if classes == 2 else ours) == pytest.approx(theirs, abs=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_the_folds_are_as_even_as_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    accounts = np.repeat(np.arange(150), rng.integers(1, 12, 150))
    labels = rng.choice(3, 150, p=[0.6, 0.3, 0.1])[accounts]
    ours, theirs = assign_folds(labels, accounts, 5, seed), np.empty(len(labels), int)
    for fold, (_, held) in enumerate(StratifiedGroupKFold(5).split(labels, labels, accounts)):
        theirs[held] = fold

    def unevenness(folds):
        return np.mean([np.bincount(folds[labels == label], minlength=5).std() for label in range(3)])

    assert len({*zip(accounts, ours, strict=True)}) == 150
    assert unevenness(ours) <= unevenness(theirs) + 0.5  # in feeds
