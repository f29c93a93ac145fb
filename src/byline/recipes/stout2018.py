"""Stout, Musters and Pool (2018), Author Profiling based on Text and Images: the text models.

Naive Bayes and a GRU judge each post, the posts are pooled into an author, and the two are averaged.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, get_args

from byline.errors import BylineError, require

if TYPE_CHECKING:
    from byline.members.pooling import Strategy
    from byline.members.protocol import Member
    from byline.text.tokens import Tokeniser

WEIGHTS = {"bayes": 1.0, "gru": 4.0}  # section 6


def preprocessing(lang: str) -> "Tokeniser":
    """Section 2. Links and mentions are always tags; only English has contractions, and Arabic letters."""
    from byline.text.tokens import Tokeniser

    return Tokeniser(
        lang,
        tag_numbers=True,
        tag_hashtags=True,
        tag_emoji=True,
        drop_punctuation=True,
        unfold_contractions=True,
        unify_letters=True,
        max_words=39,
    )


@dataclass(frozen=True)
class Stout2018:
    """In `embeddings`, {lang} stands for the language's code."""

    name: ClassVar[str] = "stout2018"
    image_weight: ClassVar[float | None] = 0.2  # section 6

    use: Sequence[str] = tuple(WEIGHTS)
    pooling: "Strategy" = "sure"  # section 3
    embeddings: str | Path | None = None
    epochs: int = 6
    context: int = 15  # the paper has none: it trains on each post alone

    @property
    def folds(self) -> int:
        from byline.recipes.protocol import HOLDOUT

        return HOLDOUT

    def members(self, lang: str, trait: str) -> dict[str, "Member"]:
        from byline.members.ensembles.mean import WeightedMean

        members: dict[str, Member] = {}
        if "bayes" in self.use:
            from byline.features.ngrams import Ngrams
            from byline.members.bayes import PostBayes

            ngrams = Ngrams("char", 2, 7, bits=21), Ngrams("token", 1, 3, bits=20)  # section 4.1
            members["bayes"] = PostBayes(preprocessing(lang), self.pooling, ngrams, smoothing=0.01)
        if "gru" in self.use:
            from byline.members.neural.gru import PostGru
            from byline.members.neural.gru_fitting import GruSchedule
            from byline.members.neural.gru_network import Layout

            layout = Layout(  # section 4.2
                dimensions=300,
                spatial_dropout=0.4,
                units=256,
                output_dropout=0.35,
                recurrent_dropout=0.1,
                blocks=(256, 128, 64),
                dense_dropout=0.5,
            )
            schedule = GruSchedule(self.epochs, self.context)
            members["gru"] = PostGru(preprocessing(lang), self.pooling, layout, schedule, self._file(lang))
        return {"ensemble": WeightedMean(members, WEIGHTS)} if len(members) > 1 else members

    def check(self, langs: Collection[str]) -> None:
        from byline.features.embeddings import check_file
        from byline.members.pooling import Strategy

        if not self.use or set(self.use) - set(WEIGHTS):
            raise BylineError(f"`use=` takes a list of bayes, gru or both, not {self.use!r}.")
        if self.pooling not in get_args(Strategy):
            raise BylineError(f"`pooling=` is majority, mean or sure, not {self.pooling!r}.")
        for flag, given, least in (("`epochs=`", self.epochs, 1), ("`context=`", self.context, 0)):
            if given < least:
                raise BylineError(f"{flag} must be {least} or more, not {given}.")
        if "gru" in self.use:
            require("neural")
        elif self.embeddings:
            raise BylineError("`embeddings=` is for the GRU. Add gru to `use=`, or drop `embeddings=`.")
        files = {file for lang in langs if (file := self._file(lang))}
        if 0 < len(files) < len(langs):
            raise BylineError(
                f"{self.embeddings}: one file of vectors cannot serve {' and '.join(sorted(langs))}. "
                "Give each language its own, as in `embeddings=` 'cc.{lang}.300.vec'"
            )
        for file in sorted(files):
            check_file(file)

    def _file(self, lang: str) -> Path | None:
        return Path(str(self.embeddings).replace("{lang}", lang)) if self.embeddings else None
