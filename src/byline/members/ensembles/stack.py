"""Members weighed and calibrated on their held-out scores."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from byline.decision.calibration import Blend
from byline.features.feeds import Feeds
from byline.members.kinds import restore
from byline.members.protocol import Evidence, Scorer, State
from byline.results import Modality
from byline.runtime.arrays import Floats


def scores_of(members: Mapping[str, Scorer], feeds: Feeds) -> Floats:
    """By feed, member and class."""
    return np.stack([member.score(feeds) for member in members.values()], axis=1)


@dataclass
class Stack:
    modalities: ClassVar[tuple[Modality, ...]] = ("",)
    members: dict[str, Scorer]
    blend: Blend

    def score(self, feeds: Feeds) -> Floats:
        return self.blend(scores_of(self.members, feeds), feeds.lengths)

    def by_modality(self, feeds: Feeds) -> Floats:
        return self.score(feeds)[:, None]

    def explain(self, feed: Feeds) -> Evidence:
        weights, biases = (part[feed.rows[0]] for part in feed.shared(self._blending))
        parts = zip((member.explain(feed) for member in self.members.values()), weights, strict=True)
        voters = [(part, weight) for part, weight in parts if part.voted]
        evidence = Evidence(biases if voters else biases * np.nan)
        for part, weight in voters:
            evidence.add(part, weight)
        return evidence

    def _blending(self, feeds: Feeds) -> tuple[Floats, Floats]:
        return self.blend.at(feeds.lengths)

    def state(self) -> State:
        parts = {name: member.state() for name, member in self.members.items()}
        return State("stack", arrays=dict(vars(self.blend)), parts=parts)

    @classmethod
    def restore(cls, state: State) -> Self:
        return cls({name: restore(part) for name, part in state.parts.items()}, Blend(**state.arrays))
