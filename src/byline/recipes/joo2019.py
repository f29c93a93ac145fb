"""Joo and Hwang (2019), Author Profiling on Social Media: feature stacking, BERT, and their mean."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from byline.errors import BylineError, require
from byline.text.lexicon import Lexicon, read_dic, substitute

if TYPE_CHECKING:
    from byline.members.protocol import Member

MEMBERS = ("stack", "bert")
BLOCKS = ("counts", "psycholinguistic", "tfidf", "doc2vec")
DOC2VEC_MODES = ("dbow", "dm")
# Unlike the paper's uncased BERT, these keep capitals and emoji, which tell much about a writer.
ENCODERS = {"en": "FacebookAI/roberta-base", "es": "FacebookAI/xlm-roberta-base"}


@dataclass(frozen=True)
class Joo2019:
    """In `liwc` and `encoder`, {lang} stands for the language's code."""

    name: ClassVar[str] = "joo2019"
    image_weight: ClassVar[float | None] = None

    use: Sequence[str] = MEMBERS
    blocks: Sequence[str] = BLOCKS
    doc2vec_modes: Sequence[str] = DOC2VEC_MODES
    doc2vec_ngrams: int = 2
    liwc: str | Path | None = None
    encoder: str | Path | None = None
    max_steps: int = 2000
    max_minutes: float | None = None

    @property
    def folds(self) -> int:
        from byline.recipes.protocol import HOLDOUT

        return HOLDOUT if "bert" in self.use else 3

    def members(self, lang: str, trait: str) -> dict[str, "Member"]:
        from byline.members.ensembles.mean import WeightedMean

        members: dict[str, Member] = {}
        if "stack" in self.use:
            from byline.members.feature_stack import FeatureStack

            members["stack"] = FeatureStack(
                lang,
                counts="counts" in self.blocks,
                lexicon=self._lexicon(lang) if "psycholinguistic" in self.blocks else None,
                tfidf_size=5000 if "tfidf" in self.blocks else 0,
                doc2vec_modes=tuple(
                    m for m in DOC2VEC_MODES if m in self.doc2vec_modes and "doc2vec" in self.blocks
                ),
                doc2vec_ngrams=self.doc2vec_ngrams,
                doc2vec_size=300,
            )
        if "bert" in self.use:
            from byline.members.neural.bert import Bert

            members["bert"] = Bert(self._encoder(lang), self.max_steps, self.max_minutes)
        return (
            {"ensemble": WeightedMean(members, dict.fromkeys(members, 1.0))} if len(members) > 1 else members
        )

    def check(self, langs: Collection[str]) -> None:
        self._check_options(langs)
        if "stack" in self.use:
            require("joo2019")
            for lang in langs:
                self._lexicon(lang)
        if "bert" in self.use:
            require("neural")
            from byline.members.neural.encoder import Encoder

            for name in sorted({self._encoder(lang) for lang in langs}):
                Encoder.pretrained(name, classes=2)

    def _check_options(self, langs: Collection[str]) -> None:
        if others := sorted(set(langs) - set(ENCODERS)):
            raise BylineError(
                f"joo2019 is for English and Spanish, and some authors write in {', '.join(others)}. "
                "Leave them out of the input, or use `recipe=` fast."
            )
        for flag, given, known in (
            ("`use=`", self.use, MEMBERS),
            ("`blocks=`", self.blocks, BLOCKS),
            ("`doc2vec_modes=`", self.doc2vec_modes, DOC2VEC_MODES),
        ):
            if not given or set(given) - set(known):
                raise BylineError(f"{flag} takes a list of one or more of {', '.join(known)}, not {given!r}.")
        if self.doc2vec_ngrams not in (1, 2, 3):
            raise BylineError(f"`doc2vec_ngrams=` must be 1, 2 or 3, not {self.doc2vec_ngrams}.")
        for flag, cap in (("`max_steps=`", self.max_steps), ("`max_minutes=`", self.max_minutes)):
            if cap is not None and not cap > 0:
                raise BylineError(f"{flag} must be more than 0, not {cap}.")
        if self.liwc and not ("stack" in self.use and "psycholinguistic" in self.blocks):
            raise BylineError(
                "`liwc=` is for the stack's psycholinguistic block. Add that block, or drop `liwc=`."
            )
        if self.liwc and len(langs) > 1 and "{lang}" not in str(self.liwc):
            raise BylineError(
                f"{self.liwc}: one dictionary cannot serve {' and '.join(sorted(langs))}. "
                "Name one for each language, as in `liwc=` 'liwc-{lang}.dic'"
            )

    def _lexicon(self, lang: str) -> Lexicon:
        return read_dic(Path(str(self.liwc).replace("{lang}", lang))) if self.liwc else substitute(lang)

    def _encoder(self, lang: str) -> str:
        return str(self.encoder or ENCODERS[lang]).replace("{lang}", lang)
