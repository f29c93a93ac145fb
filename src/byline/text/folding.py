"""The normaliser's second pass: one spelling for what keyboards and platforms write in several ways."""

import numpy as np

from byline.runtime.arrays import Ints, compiled
from byline.text import characters
from byline.text.characters import in_word

_LINK, _MENTION = ord(characters.LINK), ord(characters.MENTION)
_BLANK, _DOT, _DASH, _SLASH, _OPEN, _CLOSE, _ROUND, _U = map(ord, " .-/[](u")
_STRAIGHT = np.arange(0x2100, dtype=np.uint32)
_STRAIGHT[[*map(ord, "‘’‚‛‹›ʼ´′")]] = ord("'")
_STRAIGHT[[*map(ord, "“”„‟«»″")]] = ord('"')


@compiled
def _straight(code: int) -> int:
    """The straight form of a quotation mark or apostrophe; any other character itself."""
    return _STRAIGHT[code] if 127 < code < len(_STRAIGHT) else code


@compiled
def fold_post(out: Ints, first: int, size: int, kinds: Ints, keep_handles: bool) -> int:
    """Rewrite, in place, the post `out[first:size]`. Return where it now ends.

    Quotes are straight; `example.org/a` is a link, as Bluesky shows one; Markdown's `[words](link)` is the
    words and a link; and Reddit's `u/ana` is a mention.
    """
    end = at = first
    while at < size:
        code = _straight(out[at])
        at += 1
        if code == _SLASH:
            host, user = _host_start(out, first, end), _user_start(out, first, end, kinds)
            if host >= 0:
                end, code = host, _LINK
                while at < size and out[at] != _BLANK:
                    at += 1
            elif user >= 0 and not keep_handles and at < size and in_word(kinds[out[at]]):
                end, code = user, _MENTION
                while at < size and (in_word(kinds[out[at]]) or out[at] == _DASH):
                    at += 1
        elif code == _LINK and end > first + 1 and out[end - 1] == _ROUND and out[end - 2] == _CLOSE:
            end = _unbracket(out, first, end - 2)
        out[end] = code
        end += 1
    return end


@compiled
def _host_start(out: Ints, first: int, end: int) -> int:
    """Where a host's name that ends here starts; -1 if there is none."""
    at = end
    while at > first and 97 <= out[at - 1] <= 122:
        at -= 1
    dot = at - 1
    if not 2 <= end - at <= 6 or dot <= first or out[dot] != _DOT or out[dot - 1] == _DOT:
        return -1
    while at > first and (_in_label(out[at - 1]) or out[at - 1] == _DOT):
        at -= 1
    return at if at < dot else -1


@compiled
def _in_label(code: int) -> bool:
    return 97 <= (code | 32) <= 122 or 48 <= code <= 57 or code == _DASH


@compiled
def _user_start(out: Ints, first: int, end: int, kinds: Ints) -> int:
    """Where `u` or `/u` starts, if that is the whole word that ends here; else -1."""
    if end == first or out[end - 1] != _U:
        return -1
    at = end - 2 if end - 1 > first and out[end - 2] == _SLASH else end - 1
    return at if at == first or not in_word(kinds[out[at - 1]]) else -1


@compiled
def _unbracket(out: Ints, first: int, end: int) -> int:
    """Take the opening bracket off a Markdown link's words, which end here. Return where they now end."""
    for at in range(end - 1, max(first, end - 300) - 1, -1):
        if out[at] == _OPEN:
            for later in range(at + 1, end):
                out[later - 1] = out[later]
            end -= 1
            break
    if end > first and out[end - 1] != _BLANK:
        out[end] = _BLANK
        end += 1
    return end
