"""The 2019 paper's preprocessing, in three stages: tokens, corrected words, and terms.

Each stage is a measure for `Posts.shared`. After the first, the work is done once for each distinct word.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import count, pairwise

import numpy as np
import simplemma
from Stemmer import Stemmer

from byline.runtime.arrays import Ints, starts_of
from byline.text.languages import language
from byline.text.posts import Posts
from byline.text.spelling import speller
from byline.text.tokens import HASHTAG, NUMBER, Tokeniser, kind_of

_REMEMBERED = 1 << 18


@dataclass(frozen=True)
class TokenSequences:
    """Post i is the entries of `vocabulary` numbered `ids[starts[i]:starts[i + 1]]`."""

    vocabulary: list[str]
    ids: Ints
    starts: Ints

    @classmethod
    def of(cls, posts: Iterable[Sequence[str]]) -> "TokenSequences":
        numbers: dict[str, int] = defaultdict(count().__next__)
        ids: list[int] = []
        sizes = []
        for tokens in posts:
            ids += map(numbers.__getitem__, tokens)
            sizes.append(len(tokens))
        return cls(list(numbers), np.array(ids, np.int32), starts_of(sizes))

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def owners(self) -> Ints:
        """The post that each entry of `ids` belongs to."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))

    def rewritten(self, rule: Callable[[str], Sequence[str]]) -> "TokenSequences":
        """Each token replaced by the tokens that `rule` gives for it."""
        table = TokenSequences.of(map(rule, self.vocabulary))
        sizes = np.diff(table.starts)[self.ids]
        starts = starts_of(sizes)
        entries = np.arange(starts[-1]) + np.repeat(table.starts[self.ids] - starts[:-1], sizes)
        return TokenSequences(table.vocabulary, table.ids[entries], starts[self.starts])

    def texts(self) -> list[str]:
        tokens = np.array(self.vocabulary, object)[self.ids].tolist()
        return [" ".join(tokens[start:end]) for start, end in pairwise(self.starts.tolist())]


@dataclass(frozen=True)
class Tokens:
    """Lower case, contractions unfolded, and tags for numbers, money, dates, times and telephone numbers."""

    lang: str

    def __call__(self, posts: Posts) -> TokenSequences:
        tokeniser = Tokeniser(self.lang, tag_numbers=True, tag_quantities=True, unfold_contractions=True)
        return TokenSequences.of(map(tokeniser, map(posts.normalised, range(len(posts)))))


@dataclass(frozen=True)
class Words:
    """The tokens, with spelling corrected and hashtags split into words."""

    lang: str

    def __call__(self, posts: Posts) -> TokenSequences:
        return posts.shared(Tokens(self.lang)).rewritten(partial(_corrected, self.lang))


@dataclass(frozen=True)
class Terms:
    """The words without stop words, lemmatised and stemmed: new posts, whose n-grams can be counted."""

    lang: str

    def __call__(self, posts: Posts) -> Posts:
        return Posts(posts.shared(Words(self.lang)).rewritten(partial(_reduced, self.lang)).texts())


@lru_cache(_REMEMBERED)
def _corrected(lang: str, token: str) -> tuple[str, ...]:
    match kind_of(token):
        case "word":
            return (speller(lang).correct(token),)
        case "hashtag":
            return (HASHTAG, *(NUMBER if word.isdecimal() else word for word in speller(lang).segment(token)))
    return (token,)


@lru_cache(_REMEMBERED)
def _reduced(lang: str, word: str) -> tuple[str, ...]:
    known = language(lang)
    if word in known.stop_words:
        return ()
    # The lemma of "her" or "ella" is another pronoun, which would lose what the pronoun tells.
    if kind_of(word) != "word" or word in known.function_words or word in known.slang:
        return (word,)
    stemmer = Stemmer(known.stemmer, maxCacheSize=0)  # threads must not share one
    return (stemmer.stemWord(simplemma.lemmatize(word, lang).lower()),)
