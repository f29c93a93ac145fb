"""Trees or a small network on named measures of a feed, learned from feeds of every length."""

from dataclasses import astuple, dataclass, field
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from byline.features.feeds import Feeds
from byline.features.ngrams import Ngrams
from byline.features.phrases import columns_known_at
from byline.features.style import Style
from byline.features.timing import UNKNOWN, Timing
from byline.features.word_frequency import WordFrequency
from byline.members.perceptron import Perceptron
from byline.members.protocol import Evidence, Examples, Measures, State
from byline.members.trees import Trees
from byline.runtime.arrays import Floats, Ints

_LEARNERS: dict[str, Any] = {"trees": Trees, "perceptron": Perceptron}


@dataclass
class MeasureLearner:
    """A feed whose measures are NaN gets no vote."""

    measures: Style | Timing
    learner: Literal["trees", "perceptron"]
    settings: dict[str, Any] = field(default_factory=dict)
    fitted_: Trees | Perceptron = field(init=False, repr=False)
    columns_: Ints = field(init=False, repr=False)  # the measures that there were when it was fitted
    typical_: dict[str, list[float]] = field(init=False, repr=False)  # by class, each measure's median

    def fit(self, examples: Examples) -> None:
        self.columns_ = np.arange(len(self.measures.phrases))
        matrix, labels = self._measure(examples.feeds), examples.labels
        grow, classes = _LEARNERS[self.learner].grow, len(examples.classes)
        self.fitted_ = grow(matrix, labels, classes, examples.weights, seed=examples.seed, **self.settings)
        self.typical_ = {
            examples.classes[label]: np.median(matrix[examples.whole & (labels == label)], axis=0).tolist()
            for label in np.unique(labels[examples.whole])
        }

    def _measure(self, feeds: Feeds) -> Floats:
        matrix = feeds.shared(self.measures)[feeds.rows]
        return matrix if len(self.columns_) == matrix.shape[1] else matrix[:, self.columns_]

    def score(self, feeds: Feeds) -> Floats:
        matrix = self._measure(feeds)
        voted = ~np.isnan(matrix[:, 0])
        found = self.fitted_.score(matrix[voted])
        scores = np.full((len(matrix), found.shape[1]), np.nan)
        scores[voted] = found
        return scores

    def explain(self, feed: Feeds) -> Evidence:
        values = self._measure(feed)[0]
        constant, moved = self.fitted_.contributions(values)
        if np.isnan(values[0]):
            return Evidence(constant * np.nan)
        unknown = values == UNKNOWN  # there is no sentence for these
        constant, moved = constant + moved[unknown].sum(axis=0), moved * ~unknown[:, None]

        def describe(at: int) -> tuple[str, dict[str, str]]:
            sentence, written, _ = self.measures.phrases[self.columns_[at]]
            return sentence.format(written(values[at])), self._typical_in_words[at]

        return Evidence(constant, measures=[Measures(self._names, moved, describe)])

    @cached_property
    def _names(self) -> tuple[str, ...]:
        return tuple(self.measures.names[column] for column in self.columns_)

    @cached_property
    def _typical_in_words(self) -> list[dict[str, str]]:
        """By measure and class."""
        writers = (self.measures.phrases[column].written for column in self.columns_)
        return [
            {name: written(medians[at]) for name, medians in self.typical_.items() if medians[at] >= 0}
            for at, written in enumerate(writers)
        ]

    def state(self) -> State:
        settings: dict[str, Any] = {"learner": self.learner, "classes": [*self.typical_]}
        arrays = self.fitted_.arrays() | {"typical": np.array([*self.typical_.values()])}
        if isinstance(self.measures, Timing):
            return State("timing", settings, arrays)
        style = self.measures
        settings |= {
            "repeats": [[name, astuple(ngrams)] for name, ngrams in style.repeats],
            "prose": style.prose,
        }
        parts = (
            {"frequency": State("frequency", arrays=dict(vars(style.frequency)))} if style.frequency else {}
        )
        return State("style", settings, arrays, parts)

    @classmethod
    def restore(cls, state: State) -> Self:
        measures = Timing() if state.kind == "timing" else _style(state)
        member, arrays = cls(measures, state.settings["learner"]), dict(state.arrays)
        member.columns_ = columns_known_at(measures.phrases, arrays["typical"].shape[1])
        member.typical_ = dict(zip(state.settings["classes"], arrays.pop("typical").tolist(), strict=True))
        member.fitted_ = _LEARNERS[member.learner](**arrays)
        return member


def _style(state: State) -> Style:
    repeats = tuple((name, Ngrams(*ngrams)) for name, ngrams in state.settings["repeats"])
    frequency = WordFrequency(**state.parts["frequency"].arrays) if state.parts else None
    return Style(repeats, state.settings["prose"], frequency)
