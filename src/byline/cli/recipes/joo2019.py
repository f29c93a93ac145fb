"""The options of `byline train --recipe joo2019`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cyclopts import Parameter

from byline.cli.options import names


@Parameter(name="*", group="joo2019")
@dataclass(frozen=True)
class Joo2019Options:
    """Options of the 2019 paper's recipe.

    Parameters
    ----------
    blocks
        The stack's features, separated by commas: counts, psycholinguistic, tfidf, doc2vec. Default: all.
    doc2vec_modes
        dbow, dm, or both with a comma. Default: both.
    doc2vec_ngrams
        The longest n-gram that Doc2vec reads: 1, 2 or 3. Default: 2.
    liwc
        Your own LIWC .dic; {lang} stands for the language. Default: an open substitute.
    encoder
        The hub id or folder of the BERT-like model to fine-tune; {lang} stands for the language.
        Default: FacebookAI/roberta-base for English, FacebookAI/xlm-roberta-base for Spanish.
    max_steps
        Most steps, of 64 posts each, in one fine-tuning. Default: 2000.
    max_minutes
        Most minutes of one fine-tuning. There is one for each language and trait.
    """

    blocks: str | None = None
    doc2vec_modes: str | None = None
    doc2vec_ngrams: int | None = None
    liwc: Path | None = None
    encoder: str | None = None
    max_steps: int | None = None
    max_minutes: float | None = None

    def given(self) -> dict[str, Any]:
        """The recipe's keyword arguments that the user set."""
        options = {name: value for name, value in vars(self).items() if value is not None}
        lists = {
            name: tuple(names(options[name]) or ()) for name in ("blocks", "doc2vec_modes") if name in options
        }
        return options | lists
