"""A fixed weighted mean of members' probabilities, as both papers combine theirs."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from byline.features.feeds import Feeds
from byline.members.kinds import restore
from byline.members.protocol import Evidence, Examples, Member, State
from byline.runtime.arrays import Floats, log_scores, softmax


def mean_of(scores: list[Floats], weights: list[float]) -> Floats:
    """The score of the weighted mean probability. A member with no vote leaves it to the others."""
    probabilities = softmax(np.array(scores))
    counted = np.array(weights)[:, None, None] * ~np.isnan(probabilities)
    with np.errstate(invalid="ignore"):
        return log_scores(np.nansum(probabilities * counted, axis=0) / counted.sum(axis=0))


@dataclass
class WeightedMean:
    members: dict[str, Member]
    weights: dict[str, float]

    def fit(self, examples: Examples) -> None:
        for name, member in self.members.items():
            member.fit(replace(examples, checkpoint=examples.checkpoint and examples.checkpoint / name))

    def score(self, feeds: Feeds) -> Floats:
        scores = [member.score(feeds) for member in self.members.values()]
        return mean_of(scores, [self.weights[name] for name in self.members])

    def explain(self, feed: Feeds) -> Evidence:
        scores = self.score(feed)[0]
        votes = [vote for member in self.members.values() for vote in member.explain(feed).votes]
        return Evidence(np.zeros_like(scores), opaque={" and ".join(self.members): scores}, votes=votes)

    def state(self) -> State:
        parts = {name: member.state() for name, member in self.members.items()}
        return State("mean", {"weights": self.weights}, parts=parts)

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls({name: restore(part) for name, part in state.parts.items()}, state.settings["weights"])
