"""What a recipe declares. The trainer does the rest."""

from collections.abc import Collection
from typing import ClassVar, Protocol

from byline.members.protocol import Member

HOLDOUT = 1


class Recipe(Protocol):
    """A frozen dataclass whose fields are the options of `train`."""

    name: ClassVar[str]
    image_weight: ClassVar[float | None]  # the images' share beside the text; None to learn it

    @property
    def folds(self) -> int:
        """Validate on this many folds and refit on everything; or HOLDOUT: hold a fifth out, never refit."""

    def check(self, langs: Collection[str]) -> None:
        """Raise BylineError, before any long work, for a wrong option or anything that is missing."""

    def members(self, lang: str, trait: str) -> dict[str, Member]:
        """New, unfitted members. The trainer weighs and calibrates them on their held-out scores."""
