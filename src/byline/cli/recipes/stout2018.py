"""The options of `byline train --recipe stout2018`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from cyclopts import Parameter


@Parameter(name="*", group="stout2018")
@dataclass(frozen=True)
class Stout2018Options:
    """Options of the 2018 paper's recipe.

    Parameters
    ----------
    embeddings
        A fastText or word2vec file (.vec, .txt or .bin); {lang} stands for the language.
        Default: vectors learned from the training authors.
    pooling
        How posts become an author. Default: sure.
    epochs
        Most passes of the GRU over the posts; it stops earlier when held-out authors stop gaining. Default: 6.
    context
        How many of an author's other posts join each post in the GRU's loss; 0 is the paper's. Default: 15.
    """

    embeddings: Path | None = None
    pooling: Literal["majority", "mean", "sure"] | None = None
    epochs: int | None = None
    context: int | None = None

    def given(self) -> dict[str, Any]:
        """The recipe's keyword arguments that the user set."""
        return {name: value for name, value in vars(self).items() if value is not None}
