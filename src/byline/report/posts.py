"""A post as its readers saw it."""

from typing import NamedTuple

import regex

from byline.text.normaliser import decoded

_EXCERPT = 500
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
# Links, mentions, their masks, and a repost's opening.
_NOT_WORDS = regex.compile(
    r"^RT\b(?:\s+@[\w.@-]+:?)?|(?:https?://|www\.|pic\.twitter\.com/)\S+|@\w+(?:[.@-]\w+)*"
    r"|#(?:url|user|hashtag)#|[<\[](?:url|user)[>\]]",
    regex.IGNORECASE,
)
_WORD = regex.compile(r"#?\p{L}[\w']*")
_LEFT_TO_RIGHT_ISOLATE = "\u2066\\g<0>\u2069"


class Shown(NamedTuple):
    text: str
    direction: str  # as HTML's dir attribute has it


def shown(text: str) -> Shown:
    """Its entities decoded, cut to an excerpt, and in the direction of most of its own words."""
    text = decoded(text)
    if len(text) > _EXCERPT:
        text = text[:_EXCERPT] + "…"
    if text.isascii() or not _reads_right_to_left(text):
        return Shown(text, "ltr")
    # Not isolated, `@ana` would show as `ana@`.
    return Shown(_NOT_WORDS.sub(_LEFT_TO_RIGHT_ISOLATE, text), "rtl")


def _reads_right_to_left(text: str) -> bool:
    if not _RIGHT_TO_LEFT.search(text):
        return False
    words = _WORD.findall(_NOT_WORDS.sub(" ", text))
    words = [word for word in words if word[0] != "#"] or words
    return 2 * sum(bool(_RIGHT_TO_LEFT.search(word)) for word in words) >= max(len(words), 1)
