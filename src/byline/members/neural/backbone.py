"""A frozen pretrained encoder under a logistic head, learned from folders of classes or from authors."""

from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np
from scipy.sparse import csr_array

from byline.decision.folds import assign_folds
from byline.errors import BylineError
from byline.features.feeds import Feeds
from byline.features.images import views_of
from byline.members.neural.image_encoder import ImageEncoder
from byline.members.neural.image_member import ImageMember
from byline.members.protocol import Evidence, Examples, State, Vote
from byline.runtime.arrays import Bools, Floats, Ints, by_class, softmax

FOLDS = 3
_PENALTIES = (1e-4, 1e-3, 1e-2, 1e-1)  # scikit-learn's C


def fit_head(vectors: Floats, labels: Ints, groups: Ints, seed: int) -> Floats:
    """A column a class: weights, then the bias. Cross-validation over the groups chooses the penalty."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GridSearchCV, PredefinedSplit

    centre, spread = vectors.mean(axis=0), vectors.std(axis=0) + 1e-6
    search = GridSearchCV(
        LogisticRegression(class_weight="balanced", max_iter=1000),
        {"C": _PENALTIES},
        scoring="neg_log_loss",
        cv=PredefinedSplit(assign_folds(labels, groups, FOLDS, seed)),
    )
    fitted = search.fit((vectors - centre) / spread, labels).best_estimator_
    weights = fitted.coef_ / spread
    head = np.vstack([weights.T, fitted.intercept_ - weights @ centre]).astype(np.float64)
    return by_class(head)


def head_scores(head: Floats, vectors: Floats) -> Floats:
    return vectors @ head[:-1] + head[-1]


@dataclass
class Backbone(ImageMember):
    """Given heads and `classes`, it comes trained from folders. Otherwise `fit` learns from authors."""

    kind: ClassVar[str] = "backbone"
    encoder: ImageEncoder
    heads_: dict[str, Floats] = field(default_factory=dict)  # "classifier", and perhaps the selfie "finder"

    @property
    def viewer(self) -> ImageEncoder:
        return self.encoder

    def judge(self, rows: Floats) -> tuple[Bools, Floats]:
        voting = np.ones(len(rows), np.bool_)
        if "finder" in self.heads_:
            voting = head_scores(self.heads_["finder"], rows).argmax(axis=1) == 1
        return voting, head_scores(self.heads_["classifier"], rows)

    def fit(self, examples: Examples) -> None:
        """From the authors' labels. One that was trained on folders of classes is never fitted."""
        examples = examples.take(examples.whole)
        seen, means = self._means(examples.feeds)
        labels, accounts = examples.labels[seen], examples.accounts[seen]
        for label, name in enumerate(examples.classes):
            if (count := len(np.unique(accounts[labels == label]))) < FOLDS:
                raise BylineError(
                    f"Of the training accounts labelled {name} in {examples.lang}, {count} have a usable "
                    f"image; the backbone needs {FOLDS} or more. Add their images, or narrow `traits=`."
                )
        self.heads_ = {"classifier": fit_head(means, labels, accounts, examples.seed)}

    def score(self, feeds: Feeds) -> Floats:
        if self.classes:
            return super().score(feeds)
        seen, means = self._means(feeds)
        scores = np.full((len(feeds), self.heads_["classifier"].shape[1]), np.nan)
        if seen.any():
            scores[seen] = self.judge(means)[1]
        return scores

    def explain(self, feed: Feeds) -> Evidence:
        if self.classes:
            return super().explain(feed)
        images, rows, _, _ = views_of(feed, self.encoder)
        each = softmax(self.judge(rows)[1]) if images else ()
        votes = [Vote(self.kind, image.name, row, True) for image, row in zip(images, each, strict=True)]
        scores = self.score(feed)[0]
        return Evidence(np.zeros_like(scores), opaque={self.kind: scores}, votes=votes)

    def state(self) -> State:
        return State(self.kind, self._settings(), dict(self.heads_), {"encoder": self.encoder.state})

    @classmethod
    def restore(cls, state: State) -> Self:
        classes, asked = tuple(state.settings["classes"]), tuple(state.settings["asked"])
        return cls(ImageEncoder.of(state.parts["encoder"]), dict(state.arrays), classes=classes, asked=asked)

    def _means(self, feeds: Feeds) -> tuple[Bools, Floats]:
        """Which feeds have a usable image, and the mean vector of each of those."""
        _, rows, places, owners = views_of(feeds, self.encoder)
        counts = np.bincount(owners, minlength=len(feeds))
        shares = csr_array(
            (1 / counts[owners], (owners, places)), shape=(len(feeds), len(rows)), dtype=np.float32
        )
        return counts > 0, (shares @ rows)[counts > 0]
