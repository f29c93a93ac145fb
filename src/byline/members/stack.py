"""Members weighed and calibrated on their held-out scores."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from byline.arrays import Floats
from byline.features.feeds import Feeds
from byline.members.kinds import restore
from byline.members.protocol import Evidence, Examples, Member, State
from byline.validation.calibration import Blend


def scores_of(members: dict[str, Member], feeds: Feeds) -> Floats:
    """By feed, member and class."""
    return np.stack([member.score(feeds) for member in members.values()], axis=1)


@dataclass
class Stack:
    members: dict[str, Member]
    blend: Blend

    def fit(self, examples: Examples) -> None:
        """The trainer makes a stack from fitted members. As the base of another model it stays as it is."""

    def score(self, feeds: Feeds) -> Floats:
        return self.blend(scores_of(self.members, feeds), feeds.lengths)

    def explain(self, feed: Feeds) -> Evidence:
        weights, biases = self.blend.at(feed.lengths)
        evidence = Evidence(biases[0])
        for member, weight in zip(self.members.values(), weights[0], strict=True):
            evidence.add(member.explain(feed), weight)
        return evidence

    def state(self) -> State:
        parts = {name: member.state() for name, member in self.members.items()}
        return State("stack", arrays=dict(vars(self.blend)), parts=parts)

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls({name: restore(part) for name, part in state.parts.items()}, Blend(**state.arrays))
