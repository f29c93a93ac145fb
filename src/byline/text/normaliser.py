"""The one normaliser. It removes the traces of how posts were collected, so that no model can learn them.

Entities are decoded and whitespace is collapsed. A link or a mention becomes one symbol, whether it came
whole or masked. A repost becomes a symbol and its opening words, whether it came whole or cut off.
"""

import html
import unicodedata
from collections.abc import Sequence

import numpy as np

from byline.runtime.arrays import Ints, compiled, starts_of
from byline.text import characters
from byline.text.characters import KINDS, SPACE, in_word
from byline.text.folding import fold_post

_LINK, _MENTION, _HASHTAG, _REPOST = map(
    ord, (characters.LINK, characters.MENTION, characters.HASHTAG, characters.REPOST)
)
_BLANK, _AT, _DOT, _COLON, _DASH, _R, _T = map(ord, " @.:-RT")
_QUOTES = ord('"'), ord("“")

# Lower-case openings, the symbol for each, and whether it runs on to the next space.
_OPENINGS = [
    *((opening, _LINK, True) for opening in ("https://", "http://", "www.", "pic.twitter.com/")),
    *((mask, _LINK, False) for mask in ("#url#", "<url>", "[url]", "httpurl")),
    *((mask, _MENTION, False) for mask in ("#user#", "<user>", "[user]")),
    ("#hashtag#", _HASHTAG, False),
]
_LETTERS = np.array([[*map(ord, opening.ljust(17, "\0"))] for opening, _, _ in _OPENINGS], np.uint32)
_SYMBOLS = np.array([symbol for _, symbol, _ in _OPENINGS], np.uint32)
_RUNS_ON = np.array([runs_on for _, _, runs_on in _OPENINGS])
_FIRST_TWO = np.zeros((128, 128), np.bool_)
_FIRST_TWO[_LETTERS[:, 0] | 32, _LETTERS[:, 1]] = True

# Twitter cuts a retweet at 140 characters, so the first 100 after its prefix are there in every form.
# Links and mentions count at their longest, whatever was written in their place.
_REPOST_WIDTH, _LINK_WIDTH, _MENTION_WIDTH = 100, 23, 16


def normalise(
    texts: Sequence[str], *, keep_handles: bool = False, fold_text: bool = False
) -> tuple[Ints, Ints]:
    """The code points of all the normalised texts, and where each text starts. `fold_text` adds `text.folding`."""
    texts = [text if text.isascii() and "&" not in text else decoded(text) for text in texts]
    # Two blanks let the loop look ahead without checking for the end.
    codes = np.frombuffer("".join([*texts, "  "]).encode("utf-32-le", "surrogatepass"), np.uint32)
    characters.learn(codes)
    return _normalise(codes, starts_of([*map(len, texts)]), KINDS, keep_handles, fold_text)


def decoded(text: str) -> str:
    """With `&amp;` and the like as the characters that they stand for."""
    for _ in range(3):  # exports escape what the platform had escaped already
        if "&" not in text:
            break
        try:
            text = html.unescape(text)
        except ValueError:  # a number of thousands of digits is no entity
            break
    return unicodedata.normalize("NFC", text)


@compiled
def _normalise(
    codes: Ints, starts: Ints, kinds: Ints, keep_handles: bool, fold_text: bool
) -> tuple[Ints, Ints]:
    out = np.empty(len(codes), np.uint32)
    out_starts = np.zeros(len(starts), np.int64)
    size = 0
    for post in range(len(starts) - 1):
        first = size
        at, end = starts[post], starts[post + 1]
        while at < end:
            code = codes[at]
            after = at + 1
            if kinds[code] == SPACE:
                at = after
                if size > first and out[size - 1] != _BLANK:
                    out[size] = _BLANK
                    size += 1
                continue
            if code == _AT:
                if not keep_handles and after < end and _in_handle(codes[after]):
                    code, after = _MENTION, _handle_end(codes, after, end)
            elif (code | codes[after]) < 128 and _FIRST_TWO[code | 32, codes[after] | 32]:
                in_a_word = size > first and in_word(kinds[out[size - 1]])
                code, after = _opening(codes, at, end, kinds, in_a_word)
            out[size] = code
            size += 1
            at = after
        if fold_text:
            size = fold_post(out, first, size, kinds, keep_handles)
        size = _shorten_repost(out, first, size)
        if size > first and out[size - 1] == _BLANK:
            size -= 1
        out_starts[post + 1] = size
    return out[:size], out_starts


@compiled
def _opening(codes: Ints, at: int, end: int, kinds: Ints, in_a_word: bool) -> tuple[int, int]:
    """The symbol for a link or mask that starts here and where it ends; else the character itself."""
    for which in range(len(_LETTERS)):
        length = 0
        while _LETTERS[which, length] and at + length < end:
            code = codes[at + length]
            if (code + 32 if 65 <= code <= 90 else code) != _LETTERS[which, length]:
                break
            length += 1
        if _LETTERS[which, length] or (in_a_word and length == 4):  # "awww." is no link
            continue
        after = at + length
        while _RUNS_ON[which] and after < end and kinds[codes[after]] != SPACE:
            after += 1
        return _SYMBOLS[which], after
    return codes[at], at + 1


@compiled
def _in_handle(code: int) -> bool:
    return 97 <= (code | 32) <= 122 or 48 <= code <= 57 or code == 95


@compiled
def _handle_end(codes: Ints, at: int, end: int) -> int:
    """Where a handle ends. It may name a server: @ana@example.social, @ana.bsky.social."""
    while at < end and _in_handle(codes[at]):
        at += 1
    after, dots = at, 0
    while after + 1 < end and _in_handle(codes[after + 1]):
        joint = codes[after]
        if joint != _DOT and joint != _DASH and not (joint == _AT and after == at):
            break
        dots += joint == _DOT
        after += 1
        while after < end and _in_handle(codes[after]):
            after += 1
    return after if dots >= 2 or (dots == 1 and codes[at] == _AT) else at


@compiled
def _shorten_repost(out: Ints, first: int, size: int) -> int:
    """Rewrite `RT @handle: words`, or the older `"@handle: words`, in place. Return where the post now ends."""
    post = out[first:size]
    if len(post) > 3 and post[0] == _R and post[1] == _T and post[2] == _BLANK and post[3] == _MENTION:
        body = first + 4
    elif len(post) > 2 and post[0] in _QUOTES and post[1] == _MENTION and post[2] == _COLON:
        body = first + 3
    else:
        return size
    while body < size and (out[body] == _COLON or out[body] == _BLANK):
        body += 1
    out[first], out[first + 1] = _REPOST, _BLANK
    end, width = first + 2, 0
    for at in range(body, size):
        code = out[at]
        width += _LINK_WIDTH if code == _LINK else _MENTION_WIDTH if code == _MENTION else 1
        if width > _REPOST_WIDTH:
            break
        out[end] = code
        end += 1
    return end
