"""What kind of character each code point is, as tables that compiled loops can read."""

import unicodedata

import numpy as np

from byline.runtime.arrays import Ints, compiled

# The normaliser's symbols are Unicode noncharacters, which no real text holds.
LINK, MENTION, HASHTAG, REPOST = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"

# Kinds. Those from LOWER to MARK make up words; 0 is a code point not met yet.
SPACE, LOWER, UPPER, CASELESS, DIGIT, MARK, PUNCTUATION, EMOJI, SIGN, SYMBOL = range(1, 11)

# Looking up all 1.1 million code points would cost more than scoring a file, so they fill in as they are met.
KINDS = np.zeros(0x110000, np.uint8)
FOLDED = np.zeros(0x110000, np.uint32)
SCRIPTS = np.zeros(0x110000, np.uint8)  # an index into SCRIPT_NAMES; 0 for anything but letters

SCRIPT_NAMES = (
    *("none", "other", "LATIN", "ARABIC", "CYRILLIC", "GREEK", "HEBREW", "CJK", "HIRAGANA", "KATAKANA"),
    *("HANGUL", "THAI", "DEVANAGARI", "BENGALI", "TAMIL", "ARMENIAN", "GEORGIAN", "ETHIOPIC"),
)
_BY_CATEGORY = {"Ll": LOWER, "Lu": UPPER, "Lt": UPPER, "Lo": CASELESS, "Lm": CASELESS, "Nd": DIGIT}


def kind_of(char: str) -> int:
    category = unicodedata.category(char)
    if LINK <= char <= REPOST:
        return SYMBOL
    if char.isspace() or category == "Cc" or char in "\ufeff\u200b":
        return SPACE
    if "\U0001f000" <= char <= "\U0001faff" or "\u2600" <= char <= "\u27bf" or char in "\u2b50\u2b55":
        return EMOJI
    if (category[0] == "M" and char != "\ufe0f") or char == "_":
        return MARK
    return _BY_CATEGORY.get(category, PUNCTUATION if category[0] == "P" else SIGN)


def learn(codes: Ints) -> None:
    """Make sure that the tables cover these code points."""
    for code in [*map(ord, (*" '\"#*", LINK, MENTION, HASHTAG, REPOST)), *_unmet(codes, KINDS)]:
        char = chr(code)
        FOLDED[code] = ord(char.lower()[0])
        if char.isalpha():
            script = unicodedata.name(char, "").partition(" ")[0]
            SCRIPTS[code] = SCRIPT_NAMES.index(script) if script in SCRIPT_NAMES else 1
        KINDS[code] = kind_of(char)  # last: another thread takes it as the sign that the rest is there


@compiled
def _unmet(codes: Ints, kinds: Ints) -> Ints:
    listed = np.zeros(len(kinds), np.bool_)
    unmet = np.empty(min(len(codes), len(kinds)), np.int64)
    count = 0
    for code in codes:
        if kinds[code] == 0 and not listed[code]:
            listed[code] = True
            unmet[count] = code
            count += 1
    return unmet[:count]


@compiled
def in_word(kind: int) -> bool:
    return LOWER <= kind <= MARK
