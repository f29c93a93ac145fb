"""Text and images together. Where images have no vote, the text's score stands."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from byline.decision.calibration import Blend
from byline.features.feeds import Feeds
from byline.members.ensembles.mean import mean_of
from byline.members.kinds import restore
from byline.members.protocol import Evidence, Scorer, State
from byline.results import Modality
from byline.runtime.arrays import Floats, Ints


def joint_inputs(text: Floats, image: Floats, image_weight: float | None) -> Floats:
    """What the last blend weighs: both scores, or their fixed mean. NaN where images have no vote."""
    scores = (
        [text, image] if image_weight is None else [mean_of([text, image], [1 - image_weight, image_weight])]
    )
    return np.where(np.isnan(image)[:, None], np.nan, np.stack(scores, axis=1))


def text_or(joint: Floats, text: Floats) -> Floats:
    return np.where(np.isnan(joint), text, joint)


@dataclass
class Joint:
    modalities: ClassVar[tuple[Modality, ...]] = ("", "text", "image")
    text: Scorer
    image: Scorer
    image_weight: float | None
    blend: Blend

    def by_modality(self, feeds: Feeds) -> Floats:
        """By feed: the joint scores, the text's and the images'."""
        text, image = self.text.score(feeds), self.image.score(feeds)
        return np.stack([self._joined(text, image, feeds.lengths), text, image], axis=1)

    def _joined(self, text: Floats, image: Floats, lengths: Ints) -> Floats:
        return text_or(self.blend(joint_inputs(text, image, self.image_weight), lengths), text)

    def score(self, feeds: Feeds) -> Floats:
        return self.by_modality(feeds)[:, 0]

    def explain(self, feed: Feeds) -> Evidence:
        joint, text, image = self.by_modality(feed)[0]
        evidence = self.text.explain(feed)
        if not np.isnan(image).any():
            evidence.opaque["images"] = joint - text
            evidence.votes += self.image.explain(feed).votes
        return evidence

    def state(self) -> State:
        parts = {"text": self.text.state(), "image": self.image.state()}
        return State("joint", {"image_weight": self.image_weight}, dict(vars(self.blend)), parts)

    @classmethod
    def restore(cls, state: State) -> Self:
        text, image = (restore(state.parts[name]) for name in ("text", "image"))
        return cls(text, image, state.settings["image_weight"], Blend(**state.arrays))
