"""How a feed's sentences are built: the slips of people, and the habits of text generators."""

import numpy as np

from byline.features.feeds import Feeds
from byline.features.phrases import AMOUNT, Phrase
from byline.runtime.arrays import Bools, Floats, Ints, compiled
from byline.runtime.parallel import ordered_map
from byline.text.characters import DIGIT, FOLDED, KINDS, LOWER, SPACE, UPPER, in_word
from byline.text.posts import Posts

_COUNTED = (
    *("sentences", "sentences that open in lower case", "names inside a sentence", "long words"),
    *("words of one letter", "words with a capital inside", "words that mix letters and digits"),
    *("short words used twice", "longer words used twice", "word pairs used twice", "words doubled"),
    *("unmatched brackets or quotes", "long dashes", "semicolons", "asterisks", "runs of dots"),
    *("marks with a space before them", "marks with no space after them"),
)
(
    _SENTENCES, _LOWER_OPENINGS, _NAMES, _LONG, _SINGLE, _CAMEL, _MIXED, _SHORT_AGAIN, _AGAIN, _PAIR_AGAIN, _DOUBLED,
    _UNMATCHED, _DASHES, _SEMICOLONS, _ASTERISKS, _DOTS, _SPACED, _UNSPACED, _WORDS, _LETTERS,
) = range(len(_COUNTED) + 2)  # fmt: skip
_KINDS_COUNTED = len(_COUNTED)
PHRASES = (
    *(
        phrase
        for name in _COUNTED
        for phrase in (
            Phrase(f"{{}} of posts have {name}"),
            Phrase(f"there are {{}} {name} for every word", AMOUNT),
        )
    ),
    Phrase("a word has {} letters on average", AMOUNT),
    Phrase("a sentence has {} words on average", AMOUNT),
    Phrase("the number of words varies from post to post by a factor of {}", AMOUNT),
    Phrase("the length of words varies from post to post by {} letters", AMOUNT),
    Phrase("the shortest post has {} of the average number of words"),
    Phrase("the longest post has {} times the average number of words", AMOUNT),
    Phrase("{} of posts have three words or fewer"),
)
_WIDTH = len(PHRASES)
_SLOTS = 4096  # of the table of a post's words so far; a longer post forgets a few
_CHUNK = 65_536
_DOT, _COMMA, _BANG, _QUERY, _QUOTE, _OPEN, _CLOSE, _SEMICOLON, _ASTERISK, _HASH = map(ord, '.,!?"();*#')
_LONG_DASH, _APOSTROPHE = ord("—"), ord("'")


def measure(feeds: Feeds, edges: slice) -> Floats:
    """A row for each of the feeds that start at `feeds.starts[edges]`, in the order of `PHRASES`."""
    return _summarise(feeds.posts.shared(_counts), feeds.posts.reposts, feeds.index, feeds.starts[edges])


def _counts(posts: Posts) -> Ints:
    counts = np.zeros((len(posts), _KINDS_COUNTED + 2), np.int32)

    def fill(first: int) -> None:
        _count(
            posts.codes,
            posts.starts[first:],
            posts.reposts[first:],
            KINDS,
            FOLDED,
            counts[first : first + _CHUNK],
        )

    list(ordered_map(fill, range(0, len(posts), _CHUNK)))
    return counts


@compiled
def _seen(table: Ints, key: int, post: int) -> bool:
    """Whether this post has had the key before. It has now."""
    slot, entry = (key >> 12) % _SLOTS, (post << 32) | key
    seen = table[slot] == entry
    table[slot] = entry
    return seen


@compiled
def _count(codes: Ints, starts: Ints, reposts: Bools, kinds: Ints, folded: Ints, counts: Ints) -> None:
    table = np.full(_SLOTS, -1, np.int64)
    for post in range(len(counts)):
        if reposts[post]:
            continue
        text, tally = codes[starts[post] : starts[post + 1]], counts[post]
        at = brackets = quotes = last_word = 0
        opening = True
        while at < len(text):
            start, code = at, text[at]
            kind = kinds[code]
            at += 1
            if kind == SPACE:
                continue
            before = text[start - 1] if start else 32
            if not in_word(kind):
                after = kinds[text[at]] if at < len(text) else SPACE
                ends = code in (_DOT, _BANG, _QUERY)
                opening |= ends and not in_word(after)
                if ends or code == _COMMA:
                    tally[_SPACED] += before == 32
                    tally[_UNSPACED] += LOWER <= after <= UPPER
                    tally[_DOTS] += code == _DOT and before == _DOT and (start < 2 or text[start - 2] != _DOT)
                brackets += int(code == _OPEN) - int(code == _CLOSE)
                quotes += code == _QUOTE
                tally[_DASHES] += code == _LONG_DASH
                tally[_SEMICOLONS] += code == _SEMICOLON
                tally[_ASTERISKS] += code == _ASTERISK
                continue
            word, capitals, digits = int(folded[code]), 0, int(kind == DIGIT)
            while at < len(text) and in_word(kinds[text[at]]):
                inner = kinds[text[at]]
                word = (word * 16_777_619 + folded[text[at]]) & 0xFFFFFFFF
                capitals += inner == UPPER
                digits += inner == DIGIT
                at += 1
            size, word = at - start, (word * 0x1E3779B1) & 0xFFFFFFFF
            tally[_CAMEL] += 0 < capitals < size - 1 - digits
            if before in (_HASH, _APOSTROPHE):  # a hashtag, or the end of "don't"
                continue
            pair = ((last_word >> 3) * 31 + word + 1) & 0xFFFFFFFF
            tally[_WORDS] += 1
            tally[_LETTERS] += size
            tally[_SENTENCES] += opening
            tally[_LOWER_OPENINGS] += opening and kind == LOWER
            tally[_NAMES] += not opening and kind == UPPER and size > 1 and capitals == 0
            tally[_LONG] += size >= 9
            tally[_SINGLE] += size == 1
            tally[_MIXED] += 0 < digits < size
            tally[_AGAIN if size > 3 else _SHORT_AGAIN] += _seen(table, word, post)
            tally[_PAIR_AGAIN] += _seen(table, pair, post)
            tally[_DOUBLED] += word == last_word
            last_word, opening = word, False
        tally[_UNMATCHED] = int(brackets != 0) + quotes % 2


@compiled
def _summarise(counts: Ints, reposts: Bools, index: Ints, starts: Ints) -> Floats:
    """Sums are of whole numbers, so that the order of the posts cannot show in the last digit."""
    rows = np.zeros((len(starts) - 1, _WIDTH), np.float32)
    sums = np.zeros((2, counts.shape[1]), np.int64)
    for feed in range(len(rows)):
        sums[:] = 0
        size = most = brief = logs = log_squares = widths = width_squares = 0
        least = 1 << 30
        for post in index[starts[feed] : starts[feed + 1]]:
            if reposts[post]:
                continue
            for column in range(counts.shape[1]):
                sums[0, column] += counts[post, column] > 0
                sums[1, column] += counts[post, column]
            words = counts[post, _WORDS]
            log, width = int(1000 * np.log(words + 1.0)), 1000 * counts[post, _LETTERS] // max(words, 1)
            size, least, most, brief = size + 1, min(least, words), max(most, words), brief + (words <= 3)
            logs, log_squares = logs + log, log_squares + log * log
            widths, width_squares = widths + width, width_squares + width * width
        if size == 0:
            continue
        row, words = rows[feed], max(sums[1, _WORDS], 1)
        for column in range(_KINDS_COUNTED):
            row[2 * column], row[2 * column + 1] = sums[0, column] / size, sums[1, column] / words
        last = row[2 * _KINDS_COUNTED :]
        last[0], last[1] = sums[1, _LETTERS] / words, words / max(sums[1, _SENTENCES], 1)
        last[2] = np.exp(_spread(logs, log_squares, size) / 1000)
        last[3] = _spread(widths, width_squares, size) / 1000
        last[4], last[5], last[6] = least * size / words, most * size / words, brief / size
    return rows


@compiled
def _spread(total: int, squares: int, size: int) -> float:
    return np.sqrt(max(squares / size - (total / size) ** 2, 0.0))
