"""The default: a linear model on hashed n-grams beside boosted trees and a small network on style."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import ClassVar

from byline.errors import BylineError
from byline.features.ngrams import Ngrams
from byline.features.style import Style
from byline.members.linear import NgramLinear
from byline.members.protocol import Member
from byline.members.style import StyleLearner

_BOOSTING = {
    "num_iterations": 120,
    "learning_rate": 0.12,
    "num_leaves": 24,
    "feature_fraction": 0.15,
    "max_bin": 31,
    "bin_construct_sample_cnt": 5000,
    "lambda_l2": 5.0,
}


@dataclass(frozen=True)
class Fast:
    name: ClassVar[str] = "fast"
    image_weight: ClassVar[float | None] = None
    folds: int = 5
    bits: int = 18  # each kind of n-gram has 2 ** bits buckets

    def check(self, langs: Collection[str]) -> None:
        if not 8 <= self.bits <= 22:
            raise BylineError(f"bits must be from 8 to 22, not {self.bits}.")

    def members(self, lang: str, trait: str) -> dict[str, Member]:
        words, pairs = Ngrams("word", 1, 1, self.bits), Ngrams("word", 2, 2, self.bits)
        characters = Ngrams("char", 1, 4, self.bits, lower=False)
        shapes = Ngrams("shape", 1, 4, self.bits - 2)
        repeats = {"words": words, "word pairs": pairs, "character sequences": characters, "patterns": shapes}
        style = Style(tuple(repeats.items()))
        return {
            "ngrams": NgramLinear({words: 3, pairs: 1, characters: 2}),
            "style trees": StyleLearner(style, "trees", _BOOSTING),
            "style network": StyleLearner(style, "perceptron", {"units": 96, "passes": 8, "noise": 0.6}),
        }
