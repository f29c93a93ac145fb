"""An explanation in plain sentences, from the signs that a person can check by reading the posts."""

import math
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice

import regex

from byline.results import DescribedMeasure, TraitExplanation, WeightedPost
from byline.text.plurals import counted

# By topic, the measures that can be seen with the naked eye. Many say nearly the same, so a topic is named once.
CHECKABLE = {
    "copies": r"another's text|its word (pairs|triples) are repeats",
    "formula": r"another's (first word|first three words|last word|layout|punctuation)$",
    "pace": r"come within|usual gap between posts is \d+ (second|minute)",
    "rhythm": r"are nearly equal|are whole|start at the same",
    "no sleep": r"quietest eight hours",
    "reposts": r"are reposts",
    "numbers": r"(posts have|post has \S+) digits|(open with|end in) a number",
    "dashes": r"(posts have|post has \S+) (long )?dashes",
    "capitals": r"(posts have|post has \S+) words in capitals",
    "dots": r"posts have (ellipses|runs of dots)",
    **{
        thing: rf"(posts have|post has \S+|open with an?|end in an?) {thing}"
        for thing in (
            *("link", "mention", "hashtag", "emoji", "exclamation mark", "question mark"),
            *("colon", "semicolon", "bracket", "asterisk", "bars or slashes", "quotation mark"),
        )
    },
}
# For a reader who has not seen the manual.
REWORDED = {
    r"repeat another's text": "are copies of an earlier one",
    r"repeat another's punctuation": "have just the same punctuation marks as an earlier one",
    r"repeat another's (.+)": r"have the same \1 as an earlier one",
    r"word pairs are repeats": "two-word phrases are repeats",
    r"word triples are repeats": "three-word phrases are repeats",
    r"(\S+) of posts fall in the (quietest eight hours).*": r"it posts round the clock, with \1 of posts in its \2",
    r"pairs of sittings": "its bouts of posting, taken in pairs,",
}
_TOPICS = {name: regex.compile(pattern) for name, pattern in CHECKABLE.items()}
_AMOUNT = r"\d+(?:\.\d+)?(?:e[+-]\d+)?"
_FIGURE = regex.compile(rf"({_AMOUNT})(%| (?:second|minute|hour|day))?")
_WORD = regex.compile(r"#?\w+(?:['’-]\w+)*")
_SIGNS, _WORDS = 3, 3
# How far from the typical figure a sign must be for a reader to see it: in points, or as a factor.
_POINTS, _FACTOR = 15, 2
_FAINT = 0.1  # of the weightiest measure, under which a sign is no real reason
_SHORTEST_WORD = 5  # letters; shorter words are mostly `the` and `with`
_HABIT = 0.2  # the share of posts that a word must be in, and two at least, to be more than chance
_FEW_POSTS = 5  # under this, `100% of posts` sounds like more than it is
_NO_SIGN = "no plain sign stands out: the score comes from many faint ones"
_REMEMBERED = 4096  # sentences; a population's authors share most of theirs


def reasons_in(explained: TraitExplanation, texts: Sequence[str], is_likeliest: bool) -> str:
    """Why the author of these posts may be of the class that is explained, which need not be the likeliest."""
    signs = "; ".join(_clauses(explained, texts, again=""))
    if not is_likeliest:
        rest = f"though {signs}" if signs else "and no plain sign speaks against that"
        sentence = f"the model leans to {explained['against']}, {rest}"
    else:
        sentence = signs or _NO_SIGN
    return _sentence(f"{few}: {sentence}" if (few := _from_few(texts)) else sentence)


def listed_reasons(explained: TraitExplanation, texts: Sequence[str]) -> list[str]:
    """The same for the likeliest class, with a sentence for each sign."""
    clauses = _clauses(explained, texts, again="typical: ") or [_NO_SIGN]
    return [*map(_sentence, [f"this is {few}", *clauses] if (few := _from_few(texts)) else clauses)]


def _clauses(explained: TraitExplanation, texts: Sequence[str], again: str) -> list[str]:
    """The first typical figure says whose it is, and the others open with `again`."""
    whose = f"a typical {explained['typical_of']}: "
    clauses = [
        f"{sentence} ({again if at else whose}{typical})"
        for at, (sentence, typical) in enumerate(islice(_signs(explained["measures"]), _SIGNS))
    ]
    if explained["totals"]["posts"] > 0 and (words := _habits(explained["posts"]["toward"], texts)):
        clauses.append(f"it keeps writing {_listed([f'“{word}”' for word in words])}")
    return clauses


def _from_few(texts: Sequence[str]) -> str | None:
    return f"from only {counted(len(texts), 'post')}" if 0 < len(texts) < _FEW_POSTS else None


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def _signs(measures: Sequence[DescribedMeasure]) -> Iterator[tuple[str, str]]:
    """Each with its typical figure. `measures` come weightiest first."""
    least = _FAINT * max([0, *(measure["weight"] for measure in measures)])
    named = set()
    for measure in measures:
        sentence, typical = measure["sentence"], measure["typical"]
        if not (typical and measure["weight"] > least and _stands_out(sentence, typical)):
            continue
        if topic := next((name for name in _topics(sentence) if name not in named), None):
            named.add(topic)
            yield _plainly(sentence), _plainly(typical)


@lru_cache(_REMEMBERED)
def _topics(sentence: str) -> list[str]:
    return [name for name, pattern in _TOPICS.items() if pattern.search(sentence)]


@lru_cache(_REMEMBERED)
def _stands_out(sentence: str, typical: str) -> bool:
    """Trees give weight even to a figure that is much like everybody's, which would persuade nobody."""
    own, usual = _FIGURE.search(sentence), _FIGURE.search(typical)
    if not (own and usual):
        return False
    if own[2] == "%":
        return float(own[1]) - float(usual[1]) >= _POINTS
    if own[2]:  # a gap in time, whose unit says enough
        return own[2] != usual[2]
    return float(own[1]) >= _FACTOR * max(float(usual[1]), 1)


@lru_cache(_REMEMBERED)
def _plainly(sentence: str) -> str:
    for pattern, wording in REWORDED.items():
        sentence = regex.sub(pattern, wording, sentence)
    return regex.sub(_AMOUNT, lambda figure: f"{round(float(figure[0]), 1):g}", sentence)


def _habits(posts: Sequence[WeightedPost], texts: Sequence[str]) -> list[str]:
    """The weightiest of the words that recur. A word's weight in one post says little."""
    least, everything = math.ceil(max(_HABIT * len(texts), 2)), "\n".join(texts)
    words_in = cache(_WORD.findall)

    def recurs(word: str) -> bool:
        """Counting its letters first spares splitting the posts for most words."""
        holding = (text for text in texts if word in text and word in words_in(text))
        return everything.count(word) >= least and len([*islice(holding, least)]) == least

    weights: dict[str, float] = {}
    for found in (found for post in posts for found in post["words"]):
        word = max(_WORD.findall(found["word"]), key=len, default="")
        if sum(map(str.isalpha, word)) >= _SHORTEST_WORD:
            weights[word] = weights.get(word, 0) + found["weight"]
    weightiest = sorted(weights, key=lambda word: (-round(weights[word], 9), word))
    return [*islice(filter(recurs, weightiest), _WORDS)]


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
