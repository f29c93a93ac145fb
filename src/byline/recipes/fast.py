"""The default: a linear model on hashed n-grams, trees and a small network on style, and trees on timing."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import ClassVar

from byline.errors import BylineError
from byline.features.ngrams import Ngrams
from byline.features.style import Style
from byline.features.timing import Timing
from byline.features.word_frequency import WordFrequency
from byline.members.linear import NgramLinear
from byline.members.measured import MeasureLearner
from byline.members.protocol import Member
from byline.recipes.protocol import BotKind
from byline.traits import TYPE, describe

_BOOSTING = {
    "num_iterations": 120,
    "learning_rate": 0.12,
    "num_leaves": 24,
    "feature_fraction": 0.15,
    "max_bin": 31,
    "bin_construct_sample_cnt": 5000,
    "lambda_l2": 5.0,
}
# Few bots come with times, so the trees are small.
_TIMING = _BOOSTING | {"num_iterations": 90, "num_leaves": 8, "feature_fraction": 0.5, "max_bin": 63}
_NETWORK = {"units": 96, "passes": 8, "noise": 0.6}


@dataclass(frozen=True)
class Fast:
    name: ClassVar[str] = "fast"
    image_weight: ClassVar[float | None] = None
    disguised: ClassVar[float] = 0.5
    longest_post: ClassVar[int] = 600  # two tweets: past that, length tells only the platform
    folds: int = 5
    bits: int = 18  # each kind of n-gram has 2 ** bits buckets
    bot_kinds: Sequence[BotKind] = ()
    word_frequency: WordFrequency | None = None

    def check(self, langs: Collection[str]) -> None:
        if not 8 <= self.bits <= 22:
            raise BylineError(f"bits must be from 8 to 22, not {self.bits}.")

    def members(self, lang: str, trait: str) -> dict[str, Member]:
        words, pairs, _, _ = self._words
        characters = Ngrams("char", 1, 4, self.bits, lower=False)
        ngrams = NgramLinear({words: 3, pairs: 1, characters: 2})
        return {"ngrams": ngrams, **self._on_style(trait, characters, _NETWORK)}

    def expert(self, kind: BotKind) -> dict[str, Member]:
        # Characters and naive Bayes would learn each source's jargon; patterns carry to other languages.
        words, pairs, _, patterns = self._words
        ngrams = NgramLinear({words: 3, pairs: 1, patterns: 2}, naive_bayes=False)
        members = self._on_style(
            TYPE, Ngrams("char", 4, 4, self.bits, lower=False), _NETWORK | {"noise": 0.45}
        )
        return {"ngrams": ngrams, **members} if kind.ngrams else members

    def timing(self) -> Member:
        return MeasureLearner(Timing(), "trees", _TIMING)

    @property
    def _words(self) -> tuple[Ngrams, ...]:
        """Words, pairs and triples of them, and patterns of their case and punctuation."""
        words = (Ngrams("word", size, size, self.bits) for size in (1, 2, 3))
        return *words, Ngrams("shape", 1, 4, self.bits - 2)

    def _on_style(self, trait: str, characters: Ngrams, network: dict[str, float]) -> dict[str, Member]:
        words, pairs, triples, patterns = self._words
        repeats = {
            "words": words,
            "word pairs": pairs,
            "character sequences": characters,
            "patterns": patterns,
        }
        style = Style((*repeats.items(),))
        if describe(trait).shows_in_prose:
            style = Style(
                (*style.repeats, ("word triples", triples)), prose=True, frequency=self.word_frequency
            )
        return {
            "style trees": MeasureLearner(style, "trees", _BOOSTING),
            "style network": MeasureLearner(style, "perceptron", network),
        }
