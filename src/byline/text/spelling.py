"""Spelling correction and hashtag segmentation, both from wordfreq's frequencies for the language."""

import math
from functools import cache
from itertools import islice

import regex
import simplemma
import wordfreq
from symspellpy import SymSpell, Verbosity

from byline.text.languages import language

_COMMON = 20_000  # words that are never corrected, and the only ones that others are corrected to
_ODDS = 50  # how much commoner a correction must be than what was written
_SHORTEST, _LONGEST = 6, 24  # most short names lie one letter from a common word
_RARE = 1e-6  # of all words; a piece rarer than this is seldom what a hashtag meant
_STRETCHED = regex.compile(r"(\p{L})\1{2,}")
_RUN = regex.compile(r"\d+|[\p{L}\p{M}]+")


class Speller:
    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.frequencies: dict[str, float] = wordfreq.get_frequency_dict(lang)
        self.symspell = SymSpell(max_dictionary_edit_distance=1)
        for word in islice(filter(str.isalpha, wordfreq.iter_wordlist(lang)), _COMMON):
            self.symspell.create_dictionary_entry(word, round(self.frequencies[word] * 1e9))

    def correct(self, word: str) -> str:
        """Mend a slip of one letter. Slang, short words and real words stay, and sooooo becomes sooo."""
        if _STRETCHED.search(word):
            return _STRETCHED.sub(r"\1\1\1", word)
        if not _SHORTEST <= len(word) <= _LONGEST or not word.isalpha() or word in language(self.lang).slang:
            return word
        for suggestion in self.symspell.lookup(word, Verbosity.TOP):
            far_commoner = self.frequencies[suggestion.term] >= _ODDS * self.frequencies.get(word, 0)
            if far_commoner and not simplemma.is_known(word, self.lang):
                return str(suggestion.term)
        return word

    def segment(self, hashtag: str) -> list[str]:
        """The likeliest words of a hashtag in lower case."""
        runs = _RUN.findall(hashtag)
        return [word for run in runs for word in ([run] if run.isdecimal() else self._likeliest(run))]

    def _likeliest(self, letters: str) -> list[str]:
        """Viterbi over single words. An unknown word is ten times less likely for each letter."""
        best = [(0.0, 0)]  # for each end: the cost up to it, and where its last word starts
        for end in range(1, len(letters) + 1):
            starts = range(max(end - _LONGEST, 0), end)
            best.append(min((best[start][0] + self._cost(letters[start:end]), start) for start in starts))
        words, end = [], len(letters)
        while end:
            words.append(letters[best[end][1] : end])
            end = best[end][1]
        return words[::-1]

    def _cost(self, word: str) -> float:
        frequency = self.frequencies.get(word)
        if frequency is None:
            return 8 + len(word)
        # Among the rare words are popular hashtags, unsplit.
        return -math.log10(frequency) + (len(word) / 3 if frequency < _RARE else 0)


@cache
def speller(lang: str) -> Speller:
    return Speller(lang)
