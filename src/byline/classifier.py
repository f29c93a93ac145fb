"""The `fast` recipe as a scikit-learn classifier."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from byline.authors import Author
from byline.runtime.arrays import Floats
from byline.training.trainer import train

Sample = Author | str | Iterable[str]
_LANG, _TRAIT = "any", "label"


class FastClassifier(ClassifierMixin, BaseEstimator):
    """A sample is an author: a list of posts, one text with a post a line, or an `Author`. It always answers.

    Parameters
    ----------
    seed
        The same seed gives the same model.
    workers
        Threads; by default, one for each core.

    Examples
    --------
    >>> feeds, hobbies = [["The new saddle"], ["My tomatoes"]] * 20, ["cyclist", "gardener"] * 20
    >>> classifier = byline.FastClassifier().fit(feeds, hobbies, groups=range(40))
    >>> classifier.predict([["My tomatoes"]]).tolist()
    ['gardener']
    """

    def __init__(self, seed: int = 0, workers: int | None = None) -> None:
        self.seed = seed
        self.workers = workers

    def fit(self, X: Iterable[Sample], y: Any, groups: Sequence[Any] | None = None) -> Self:
        """`groups` names each sample's account. Without it, accounts are found from the text."""
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        authors = _authors(X)
        for author, label, group in zip(
            authors, labels, [None] * len(labels) if groups is None else groups, strict=True
        ):
            author.labels, author.group = {_TRAIT: f"{label:03}"}, None if group is None else str(group)
        # The error rate is for saying "unsure", which this never does.
        self.model_ = train(authors, seed=self.seed, workers=self.workers, error_rate=0.999)
        return self

    def predict_proba(self, X: Iterable[Sample]) -> Floats:
        check_is_fitted(self)
        head = self.model_.heads(_TRAIT)[_LANG]
        assessments = self.model_.assess(_authors(X), workers=self.workers)
        found = [one.probabilities.get(_TRAIT, head.priors) for one in assessments]
        probabilities = np.zeros((len(found), len(self.classes_)))
        probabilities[:, [*map(int, head.classes)]] = found
        return probabilities

    def predict(self, X: Iterable[Sample]) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.string = False, True
        return tags


def _authors(samples: Iterable[Sample]) -> list[Author]:
    return [Author(str(number), _posts(sample), _LANG) for number, sample in enumerate(samples)]


def _posts(sample: Sample) -> list[str]:
    if isinstance(sample, Author):
        return sample.texts
    return sample.splitlines() if isinstance(sample, str) else list(sample)
