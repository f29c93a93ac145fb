"""Trees or a small network on style measures, learned from feeds of every length."""

from dataclasses import astuple, dataclass, field
from typing import Any, Literal, Self

import numpy as np

from byline.arrays import Floats
from byline.features.feeds import Feeds
from byline.features.ngrams import Ngrams
from byline.features.style import Style
from byline.members.perceptron import Perceptron
from byline.members.protocol import Evidence, Examples, Measures, State
from byline.members.trees import Trees

_LEARNERS: dict[str, Any] = {"trees": Trees, "perceptron": Perceptron}


@dataclass
class StyleLearner:
    style: Style
    learner: Literal["trees", "perceptron"]
    settings: dict[str, Any] = field(default_factory=dict)
    fitted_: Trees | Perceptron = field(init=False, repr=False)
    typical_: dict[str, list[float]] = field(init=False, repr=False)  # by class, each measure's median

    def fit(self, examples: Examples) -> None:
        matrix, labels = self._measure(examples.feeds), examples.labels
        grow = _LEARNERS[self.learner].grow
        self.fitted_ = grow(matrix, labels, len(examples.classes), seed=examples.seed, **self.settings)
        self.typical_ = {
            examples.classes[label]: np.median(matrix[examples.whole & (labels == label)], axis=0).tolist()
            for label in np.unique(labels)
        }

    def _measure(self, feeds: Feeds) -> Floats:
        return feeds.shared(self.style)[feeds.rows]

    def score(self, feeds: Feeds) -> Floats:
        return self.fitted_.score(self._measure(feeds))

    def explain(self, feed: Feeds) -> Evidence:
        values = self._measure(feed)[0]
        constant, moved = self.fitted_.contributions(values)

        def describe(at: int) -> tuple[str, dict[str, str]]:
            sentence, form = self.style.phrases[at]
            typical = {name: form.format(medians[at]) for name, medians in self.typical_.items()}
            return sentence.format(form.format(values[at])), typical

        return Evidence(constant, measures=[Measures(self.style.names, moved, describe)])

    def state(self) -> State:
        repeats = [[name, astuple(ngrams)] for name, ngrams in self.style.repeats]
        arrays = self.fitted_.arrays() | {"typical": np.array([*self.typical_.values()])}
        return State(
            "style", {"learner": self.learner, "repeats": repeats, "classes": [*self.typical_]}, arrays
        )

    @classmethod
    def restore(cls, state: State) -> Self:
        style = Style(tuple((name, Ngrams(*ngrams)) for name, ngrams in state.settings["repeats"]))
        member, arrays = cls(style, state.settings["learner"]), dict(state.arrays)
        member.typical_ = dict(zip(state.settings["classes"], arrays.pop("typical").tolist(), strict=True))
        member.fitted_ = _LEARNERS[member.learner](**arrays)
        return member
