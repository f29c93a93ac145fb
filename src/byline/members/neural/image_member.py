"""What the image members share: images vote, selfies alone if there is a finder, and the votes are pooled."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from byline.features.feeds import Feeds
from byline.features.images import Viewer, views_of
from byline.members.pooling import pool, pooled_evidence
from byline.members.protocol import Evidence, State, Vote
from byline.runtime.arrays import Bools, Floats, softmax


@dataclass
class ImageMember(ABC):
    """A member trained on folders of classes."""

    kind: ClassVar[str]
    classes: tuple[str, ...] = field(default=(), kw_only=True)  # as its folders named them
    asked: tuple[str, ...] = field(default=(), kw_only=True)  # those that it scores, in order; else all

    @property
    @abstractmethod
    def viewer(self) -> Viewer: ...

    @abstractmethod
    def judge(self, rows: Floats) -> tuple[Bools, Floats]:
        """From the viewer's rows: whether each image may vote, and its score for each of `classes`."""

    @abstractmethod
    def state(self) -> State: ...

    @classmethod
    @abstractmethod
    def restore(cls, state: State) -> Self: ...

    def score(self, feeds: Feeds) -> Floats:
        _, rows, places, owners = views_of(feeds, self.viewer)
        voting, probabilities = self._votes(rows)
        counts = np.bincount(owners[voting[places]], minlength=len(feeds))
        return pool(probabilities[places[voting[places]]], counts, "sure")[0]

    def explain(self, feed: Feeds) -> Evidence:
        images, rows, _, _ = views_of(feed, self.viewer)
        voting, probabilities = self._votes(rows)
        names = [image.name for image, votes in zip(images, voting, strict=True) if votes]
        evidence = pooled_evidence(self.kind, names, probabilities[voting], "sure")
        evidence.votes += [
            Vote(self.kind, images[at].name, probabilities[at], False) for at in np.flatnonzero(~voting)
        ]
        return evidence

    def _votes(self, rows: Floats) -> tuple[Bools, Floats]:
        columns = [self.classes.index(name) for name in self.asked or self.classes]
        if not len(rows):
            return np.zeros(0, np.bool_), np.zeros((0, len(columns)))
        voting, scores = self.judge(rows)
        return voting, softmax(scores[:, columns])

    def _settings(self) -> dict[str, list[str]]:
        return {"classes": list(self.classes), "asked": list(self.asked)}
