"""The shape of what byline knows about a language. The word lists are model-labelled."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False)
class Language:
    """With its defaults, a language that nothing is known about. Every word is in lower case."""

    contractions: Mapping[str, str] = field(default_factory=dict)  # whole words: can't
    clitics: Mapping[str, str] = field(default_factory=dict)  # endings of any word: n't
    letters: Mapping[str, str] = field(default_factory=dict)  # variants, and the one way to write each
    months: frozenset[str] = frozenset()
    currencies: frozenset[str] = frozenset()
    date_joint: str = ""  # between the day and the month
    syllable: str = "[aeiouy]+"  # a pattern that matches once in each syllable
    stop_words: frozenset[str] = frozenset()
    function_words: frozenset[str] = frozenset()
    slang: frozenset[str] = frozenset()
    stemmer: str | None = None  # Snowball's name for it


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())
