"""What a recipe declares. The trainer does the rest."""

from collections.abc import Collection, Sequence
from typing import ClassVar, NamedTuple, Protocol, runtime_checkable

from byline.members.protocol import Member

HOLDOUT = 1


class BotKind(NamedTuple):
    """Bots that have more in common with each other than with the rest, and get an expert of their own."""

    name: str
    sources: Collection[str]
    prior: float  # how common it is taken to be, beside the other kinds
    ngrams: bool = True  # whether its wording, and not only its style, is likely to recur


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


@runtime_checkable
class PortableRecipe(Recipe, Protocol):
    """A recipe whose members work in any language, and whose models should carry to other platforms.

    The trainer folds its text, weighs and holds out its sources, and fits one bot model for all its languages.
    """

    disguised: ClassVar[float]  # the share of slices that get other platforms' habits
    longest_post: ClassVar[int]  # in characters: bots are told from this much of each post

    @property
    def bot_kinds(self) -> Sequence[BotKind]: ...

    def expert(self, kind: BotKind) -> dict[str, Member]:
        """New, unfitted members that tell this kind of bot from humans."""

    def timing(self) -> Member:
        """A new, unfitted member on the times of posts."""
