"""What each post holds, opens with and ends with, counted in one compiled pass."""

from typing import NamedTuple

import numpy as np

from byline.runtime.arrays import Ints, compiled
from byline.runtime.parallel import ordered_map
from byline.text import characters as chars
from byline.text.characters import CASELESS, DIGIT, EMOJI, KINDS, LOWER, SCRIPTS, SIGN, SPACE, UPPER, in_word
from byline.text.posts import Posts

_SIGNS = {
    "links": chars.LINK,
    "mentions": chars.MENTION,
    "hashtags": "#" + chars.HASHTAG,
    "exclamation marks": "!¡",
    "question marks": "?¿؟",
    "full stops": ".",
    "commas": ",،",
    "colons": ":",
    "quotation marks": '"“”«»',
    "apostrophes": "'",
    "curly apostrophes": "‘’",
    "dashes": "-–—",
    "brackets": "()[]",
    "ellipses": "…",
    "bars or slashes": "|/",
}
_OTHERS = (
    *("other signs", "emoji", "digits", "capital letters", "accented letters", "characters", "words"),
    *("short words", "capitalised words", "words in capitals", "stretched letters", "repeated marks"),
)
COUNTED = (*_SIGNS, *_OTHERS)
(
    _OTHER, _EMOJI, _DIGITS, _CAPITALS, _ACCENTS, _CHARACTERS, _WORDS, _SHORT, _TITLE, _SHOUTED, _STRETCHED, _RUNS,
) = range(len(_SIGNS), len(COUNTED))  # fmt: skip
_WIDTH = len(COUNTED)
_COLUMN = np.full(0x10000, _OTHER, np.uint8)
for _column, _signs in enumerate(_SIGNS.values()):
    _COLUMN[[*map(ord, _signs)]] = _column

EDGES = (
    *("a link", "a mention", "a hashtag", "a lower-case word", "a capitalised word", "a number"),
    *("an emoji", "a full stop", "a question or exclamation mark", "another sign"),
)
_BY_SIGN = np.array([0, 1, 2, 8, 8, 7] + [9] * (_WIDTH - 6), np.uint8)
FINGERPRINTS = ("text", "first word", "first three words", "last word", "layout", "punctuation", "word count")
_CHUNK = 65_536


class Marks(NamedTuple):
    """A row a post."""

    counts: Ints  # a column for each of COUNTED
    edges: Ints  # how it opens and how it ends, as indices into EDGES
    fingerprints: Ints  # a column for each of FINGERPRINTS, equal where posts are alike in that
    scripts: Ints  # the script of most of its letters, as an index into SCRIPT_NAMES


def marks_of(posts: Posts) -> Marks:
    size = len(posts)
    marks = Marks(
        np.zeros((size, _WIDTH), np.uint16),
        np.zeros((size, 2), np.uint8),
        np.zeros((size, len(FINGERPRINTS)), np.uint32),
        np.zeros(size, np.uint8),
    )

    def fill(first: int) -> None:
        parts = (part[first : first + _CHUNK] for part in marks)
        _mark(posts.codes, posts.starts[first:], KINDS, SCRIPTS, _COLUMN, *parts)

    list(ordered_map(fill, range(0, size, _CHUNK)))
    return marks


@compiled
def _fold(fingerprint: int, value: int) -> int:
    return (fingerprint * 16_777_619 + value + 1) & 0xFFFFFFFF


@compiled
def _mark(
    codes: Ints, starts: Ints, kinds: Ints, scripts: Ints, column: Ints,
    counts: Ints, edges: Ints, fingerprints: Ints, script_of: Ints,
) -> None:  # fmt: skip
    tally, votes = np.zeros(_WIDTH, np.int64), np.zeros(32, np.int64)
    for post in range(len(counts)):
        text = codes[starts[post] : starts[post + 1]]
        tally[:] = 0
        votes[:] = 0
        whole = first_word = first_three = last_word = layout = punctuation = 0
        at = pieces = 0
        edge = previous = -1
        while at < len(text):
            start, code = at, text[at]
            kind = kinds[code]
            at += 1
            if kind == SPACE:
                continue
            piece = _fold(0, code - 1)
            if in_word(kind):
                capitals, digits = int(kind == UPPER), int(kind == DIGIT)
                accents, stretched = int(0xBF < code < 0x250), 0
                while at < len(text) and in_word(kinds[text[at]]):
                    inner = text[at]
                    capitals += kinds[inner] == UPPER
                    digits += kinds[inner] == DIGIT
                    accents += 0xBF < inner < 0x250
                    stretched += inner == text[at - 1] and at - start > 1 and inner == text[at - 2]
                    piece = _fold(piece, inner)
                    at += 1
                tally[_WORDS] += 1
                tally[_CAPITALS] += capitals
                tally[_DIGITS] += digits
                tally[_ACCENTS] += accents
                tally[_STRETCHED] += stretched if digits == 0 else 0
                tally[_SHORT] += at - start <= 3
                tally[_TITLE] += kind == UPPER and capitals == 1
                tally[_SHOUTED] += capitals > 1 and capitals == at - start
                votes[scripts[code]] += at - start
                if tally[_WORDS] == 1:
                    first_word = piece
                if tally[_WORDS] <= 3:
                    first_three = _fold(first_three, piece)
                last_word = piece
                if not (start and text[start - 1] == 35):  # a hashtag's word leaves the edge a hashtag
                    edge = 3 if kind in (LOWER, CASELESS) else 4 if kind == UPPER else 5
                shape = 0
            else:
                sign = _EMOJI if kind == EMOJI else column[code] if code < 0x10000 else _OTHER
                if kind == SIGN and code in (0xFE0F, 0x200D):  # the joints inside an emoji
                    continue
                tally[sign] += 1
                tally[_RUNS] += start > 0 and text[start - 1] == code
                edge, shape = 6 if kind == EMOJI else _BY_SIGN[sign], sign + 1
                punctuation = _fold(punctuation, sign)
            if shape != previous:
                layout = _fold(layout, shape)
            previous = shape
            whole = _fold(whole, piece)
            if pieces == 0:
                edges[post, 0] = edge
            pieces += 1
        tally[_CHARACTERS] = len(text)
        for which in range(_WIDTH):
            counts[post, which] = min(tally[which], 0xFFFF)
        edges[post, 1] = max(edge, 0)
        for which, value in enumerate(
            (whole, first_word, first_three, last_word, layout, punctuation, tally[_WORDS])
        ):
            fingerprints[post, which] = value
        votes[0] = 0
        script_of[post] = votes.argmax()
