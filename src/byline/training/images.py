"""What `images=` names: an image member that is trained already, or an encoder to learn on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from byline.errors import BylineError, require
from byline.members.kinds import restore
from byline.members.protocol import Member, Scorer
from byline.storage.folder import load_state

if TYPE_CHECKING:
    from byline.members.neural.image_encoder import ImageEncoder
    from byline.members.neural.image_member import ImageMember

DEFAULT_ENCODER = "facebook/dinov2-base"
_ADVICE = "`images=` takes a folder made by `byline train-images`, or backbone, or backbone:ID_OR_FOLDER."


@dataclass(frozen=True)
class ImageSource:
    encoder: "ImageEncoder | None" = None
    trained: "ImageMember | None" = None

    @classmethod
    def named(cls, images: str | Path) -> Self:
        require("neural")
        if encoder := encoder_named(str(images)):
            return cls(encoder=encoder)
        if not Path(images).is_dir():
            raise BylineError(f"{images} is not a folder. {_ADVICE}")
        state = load_state(images)
        if state.kind not in ("selfies", "backbone"):
            raise BylineError(f"{images} is not an image model. {_ADVICE}")
        return cls(trained=restore(state))

    def learner(self) -> Member | None:
        """A new, unfitted member on the encoder."""
        if self.encoder is None:
            return None
        from byline.members.neural.backbone import Backbone

        return Backbone(self.encoder)

    def scorer(self, classes: Sequence[str]) -> Scorer | None:
        """The trained member, if it knows these classes."""
        if self.trained is None:
            return None
        known = {name.casefold(): name for name in self.trained.classes}
        asked = tuple(known.get(name.casefold(), "") for name in classes)
        return replace(self.trained, asked=asked) if all(asked) else None

    def serves(self, classes: Sequence[str]) -> bool:
        return self.encoder is not None or self.scorer(classes) is not None


def encoder_named(option: str) -> "ImageEncoder | None":
    word, _, name = option.partition(":")
    if word != "backbone":
        return None
    from byline.members.neural.image_encoder import ImageEncoder

    return ImageEncoder.fetch(name or DEFAULT_ENCODER)
