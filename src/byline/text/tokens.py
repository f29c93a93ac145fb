"""The one tokeniser, with switches. It reads what the normaliser wrote."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import chain

import regex

from byline.text import characters
from byline.text.languages import Language, language

URL, USER, HASHTAG, REPOST = "<url>", "<user>", "<hashtag>", "<repost>"
NUMBER, EMOJI, SMILEY = "<number>", "<emoji>", "<smiley>"
MONEY, DATE, TIME, PHONE = "<money>", "<date>", "<time>", "<phone>"

_SYMBOLS = {
    characters.LINK: URL,
    characters.MENTION: USER,
    characters.HASHTAG: HASHTAG,
    characters.REPOST: REPOST,
}
_PICTURE = r"[\p{Extended_Pictographic}--[©®™]][\ufe0f\p{Emoji_Modifier}\U000e0020-\U000e007f]*"
_TOKEN = regex.compile(
    rf"""
      (?P<symbol> [{"".join(_SYMBOLS)}] )
    | (?P<emoji> \p{{Regional_Indicator}}{{2}} | [\d\#*]\ufe0f?\u20e3 | {_PICTURE}(?:\u200d{_PICTURE})* )
    | (?P<smiley> (?: [:;=]['\-^]?(?:\)+|\(+|D+|[Pp]+|[Oo]+|[\]\[/\\|*])
                  | (?<!\w)[xX]D+ | (?<!\d)</?3+ | \^_*\^ | -_+- )(?!\w) )
    | (?P<hashtag> \#(?=[\d_]*\p{{L}})[\p{{L}}\p{{M}}\p{{N}}_--\ufe0f]+ )
    | (?P<number> \d++(?:[.,]\d+){{0,8}}+(?![\p{{L}}_]) )
    | (?P<word> [\p{{L}}\p{{N}}](?:[\p{{L}}\p{{M}}\p{{N}}_--\ufe0f]|'(?=\p{{L}}))* )
    | (?P<mark> [^\s\p{{M}}\p{{C}}] )
    """,
    regex.VERBOSE | regex.V1,
)
_MOST_CLITICS = 3
_DIGIT = regex.compile(r"\d")


@dataclass(frozen=True)
class Tokeniser:
    """Call it on a normalised post. Links, mentions, masked hashtags and the repost mark are always tags."""

    lang: str
    lower: bool = True
    tag_numbers: bool = False
    tag_quantities: bool = False  # sums of money, dates, times and telephone numbers
    tag_hashtags: bool = False
    tag_emoji: bool = False  # and smileys
    drop_punctuation: bool = False
    unfold_contractions: bool = False
    unify_letters: bool = False
    max_words: int | None = None

    def __call__(self, text: str) -> list[str]:
        split = _splitter(self)
        tokens: list[str] = []
        at = 0
        if self.tag_quantities and _DIGIT.search(text):
            for quantity in _quantities(self.lang).finditer(text):
                tokens += chain.from_iterable(map(split, text[at : quantity.start()].split()))
                tokens.append(f"<{quantity.lastgroup}>")
                at = quantity.end()
        tokens += chain.from_iterable(map(split, text[at:].split()))
        return tokens[: self.max_words]


def kind_of(token: str) -> str:
    """Which of tag, emoji, smiley, hashtag, number, word and mark a token is."""
    if token[0] == "<" and token[-1] == ">":
        return "tag"
    found = _TOKEN.match(token)
    return str(found.lastgroup) if found else "mark"


@cache
def _splitter(tokeniser: Tokeniser) -> Callable[[str], tuple[str, ...]]:
    """Splits what stands between two spaces, and remembers the answer: most words have been seen before."""
    letters = language(tokeniser.lang).letters if tokeniser.unify_letters else {}
    return lru_cache(1 << 18)(partial(_split, tokeniser, str.maketrans({"’": "'", **letters})))


def _split(tokeniser: Tokeniser, letters: dict[int, str], chunk: str) -> tuple[str, ...]:
    tokens: list[str] = []
    for found in _TOKEN.finditer(chunk.translate(letters)):
        token = found[0]
        match found.lastgroup:
            case "symbol":
                tokens.append(_SYMBOLS[token])
            case "emoji":
                tokens.append(EMOJI if tokeniser.tag_emoji else token.replace("\ufe0f", ""))
            case "smiley":
                tokens.append(SMILEY if tokeniser.tag_emoji else token)
            case "number" if tokeniser.tag_numbers:
                tokens.append(NUMBER)
            case "hashtag" if tokeniser.tag_hashtags:
                tokens.append(HASHTAG)
            case "mark" if tokeniser.drop_punctuation:
                pass
            case _:
                token = token.lower() if tokeniser.lower else token
                tokens += (
                    _unfolded(token, language(tokeniser.lang)) if tokeniser.unfold_contractions else [token]
                )
    return tuple(tokens)


def _unfolded(word: str, known: Language) -> list[str]:
    endings: list[str] = []
    while word.lower() not in known.contractions:
        clitic = next((clitic for clitic in known.clitics if word[1:].lower().endswith(clitic)), None)
        if clitic is None or len(endings) == _MOST_CLITICS:
            return [word, *reversed(endings)]
        word = word[: -len(clitic)]
        endings.append(known.clitics[clitic])
    return [*known.contractions[word.lower()].split(), *reversed(endings)]


@cache
def _quantities(lang: str) -> regex.Pattern[str]:
    known = language(lang)
    amount = r"\d{1,12}(?:[.,]\d{1,3}){0,4}(?:k|m|bn)?"
    day, joint = r"[0-3]?\d(?:st|nd|rd|th)?", f"(?:{known.date_joint}[ ])?"
    year = rf"(?:,?[ ]{joint}(?:19|20)\d\d)"
    return regex.compile(
        rf"""(?<![\w\#])(?:
          (?P<money> \p{{Sc}}[ ]?{amount} | {amount}[ ]?(?:\p{{Sc}}|\L<currencies>) )
        | (?P<date> \d{{4}}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.](?:\d\d){{1,2}}
            | {day}[ ]{joint}\L<months>{year}? | \L<months>\.?[ ]{day}{year}? )
        | (?P<time> [0-2]?\d(?::[0-5]\d){{1,2}}(?:[ ]?(?:[ap]\.?m|hr?s?))?
            | [01]?\d(?:\.[0-5]\d)?[ ]?[ap]\.?m )
        | (?P<phone> \+\d(?:[ .-]?\d){{7,13}}
            | (?:\d[ .-])?(?:\(\d{{2,4}}\)[ ]?|\d{{3,4}}[ .-])\d{{3,4}}[ .-]\d{{3,4}} )
        )(?!\w)""",
        regex.VERBOSE | regex.IGNORECASE,
        months=known.months or ["\0"],  # an empty list would match everywhere
        currencies=known.currencies or ["\0"],
    )
