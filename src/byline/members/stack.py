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
        parts = [member.explain(feed) for member in self.members.values()]
        evidence = Evidence(biases[0] if any(part.voted for part in parts) else biases[0] * np.nan)
        for part, weight in zip(parts, weights[0], strict=True):
            if part.voted:
                evidence.add(part, weight)
        return evidence

    def state(self) -> State:
        parts = {name: member.state() for name, member in self.members.items()}
        return State("stack", arrays=dict(vars(self.blend)), parts=parts)

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls({name: restore(part) for name, part in state.parts.items()}, Blend(**state.arrays))
