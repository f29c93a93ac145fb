"""Arabic."""

from byline.text.languages.language import Language

_HARAKAT = [*map(chr, range(0x064B, 0x0653)), "\u0670"]
_TATWEEL = "\u0640"

ARABIC = Language(
    letters={
        **dict.fromkeys("أإآٱ", "ا"),
        **dict.fromkeys("ؤئ", "ء"),
        "ى": "ي",
        **dict.fromkeys([*_HARAKAT, _TATWEEL], ""),
    },
)
