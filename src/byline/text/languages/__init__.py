"""Language differences, as data of one shape."""

from byline.text.languages.ar import ARABIC
from byline.text.languages.en import ENGLISH
from byline.text.languages.es import SPANISH
from byline.text.languages.language import Language

_KNOWN = {"ar": ARABIC, "en": ENGLISH, "es": SPANISH}
_NEUTRAL = Language()


def language(lang: str) -> Language:
    return _KNOWN.get(lang, _NEUTRAL)
