"""The images of Stout et al. (2018): one CNN finds selfies, and another classifies them."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from byline.members.neural.cnn import SIDE, Cnn
from byline.members.neural.image_member import ImageMember
from byline.members.neural.weights import from_arrays, to_arrays
from byline.members.protocol import State
from byline.runtime.arrays import Bools, Floats, Ints, log_scores


@dataclass
class SelfieCnns(ImageMember):
    kind: ClassVar[str] = "selfies"
    classifier: Cnn
    finder: Cnn | None = None  # its second class is the selfie; with none, every image votes

    @property
    def viewer(self) -> "_Pair":
        return _Pair(self.classifier, self.finder)

    def judge(self, rows: Floats) -> tuple[Bools, Floats]:
        return rows[:, 0] >= 0.5, log_scores(rows[:, 1:])

    def state(self) -> State:
        networks = {"classifier": self.classifier, "finder": self.finder}
        parts = {
            name: State("cnn", arrays=to_arrays(network)) for name, network in networks.items() if network
        }
        return State(self.kind, self._settings(), parts=parts)

    @classmethod
    def restore(cls, state: State) -> Self:
        classes, asked = tuple(state.settings["classes"]), tuple(state.settings["asked"])
        networks = {name: Cnn(2 if name == "finder" else len(classes)) for name in state.parts}
        for name, network in networks.items():
            from_arrays(network, state.parts[name].arrays)
        return cls(**networks, classes=classes, asked=asked)


@dataclass(frozen=True)
class _Pair:
    """Views an image as the probability of a selfie, then of each class."""

    classifier: Cnn
    finder: Cnn | None
    side: ClassVar[int] = SIDE

    def view(self, pixels: Ints) -> Floats:
        selfie = self.finder.probabilities(pixels)[:, 1] if self.finder else np.ones(len(pixels))
        return np.column_stack([selfie, self.classifier.probabilities(pixels)])
