"""What a post says, as a number that ignores case, spacing, mentions and links; and whether anybody might say it."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from byline.runtime.arrays import Bools, Ints, compiled
from byline.text import characters
from byline.text.characters import FOLDED, KINDS, SPACE, SYMBOL, in_word
from byline.text.normaliser import normalise

# Words, or else letters, that make a text more than an exclamation, and more than the greeting that it opens with.
_ENOUGH, _ENOUGH_IN_A_GREETING = (5, 20), (13, 60)
_IDEOGRAPHS = 0x2E80  # from here on a character is a syllable or a word, and counts as three letters
_LINK, _REPOST = ord(characters.LINK), ord(characters.REPOST)
_SHARP_S, _S, _DOTLESS_I, _I, _FINAL_SIGMA, _SIGMA = map(ord, "ßsıiςσ")
_SLOTS = 1 << 18


class Wordings(NamedTuple):
    hashes: Ints  # 0 for no words
    is_distinctive: Bools
    has_link: Bools
    is_repost: Bools


def wordings_of(texts: Sequence[str]) -> Wordings:
    return _wordings(texts, _greeting_hashes())


def greetings() -> list[str]:
    lines = (Path(__file__).with_name("lexicons") / "greetings.txt").read_text("utf-8").splitlines()
    return [phrase for line in lines[1:] for phrase in line.partition(": ")[2].split(", ")]


@cache
def _greeting_hashes() -> Ints:
    """Each in the slot that its last bits name."""
    table = np.zeros(_SLOTS, np.int64)
    hashes = _wordings(greetings(), table).hashes
    table[hashes % _SLOTS] = hashes
    return table


def _wordings(texts: Sequence[str], greetings: Ints) -> Wordings:
    return Wordings(*_read(*normalise(texts, fold_text=True), KINDS, FOLDED, greetings))


@compiled
def _read(
    codes: Ints, starts: Ints, kinds: Ints, folded: Ints, greetings: Ints
) -> tuple[Ints, Bools, Bools, Bools]:
    hashes, flags = np.zeros(len(starts) - 1, np.int64), np.zeros((3, len(starts) - 1), np.bool_)
    for post in range(len(hashes)):
        whole = opening = words = letters = 0
        enough, was_in_word = _ENOUGH, False
        for code in codes[starts[post] : starts[post + 1]]:
            is_in_word = in_word(kinds[code])
            if is_in_word and letters < _ENOUGH[1] + 4:
                opening = _with_letter(opening, folded[code])
                enough = _ENOUGH_IN_A_GREETING if greetings[opening % _SLOTS] == opening else enough
            words += is_in_word and not was_in_word
            letters += is_in_word * (3 if code >= _IDEOGRAPHS else 1)
            was_in_word = is_in_word
            flags[1, post] |= code == _LINK
            flags[2, post] |= code == _REPOST
            if kinds[code] != SPACE and kinds[code] != SYMBOL:
                whole = _with_letter(whole, folded[code])
        hashes[post], flags[0, post] = whole, words >= enough[0] or letters >= enough[1]
    return hashes, flags[0], flags[1], flags[2]


@compiled
def _with_letter(number: int, lower: int) -> int:
    """Lower case alone would keep ß from SS, ı from I, and ς from Σ."""
    if lower == _SHARP_S:
        return _mixed(_mixed(number, _S), _S)
    return _mixed(number, _I if lower == _DOTLESS_I else _SIGMA if lower == _FINAL_SIGMA else lower)


@compiled
def _mixed(number: int, code: int) -> int:
    number = (number ^ int(np.int64(code))) * 0x2545F4914F6CDD1D
    return number ^ (number >> 32)
