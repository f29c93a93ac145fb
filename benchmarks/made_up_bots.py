"""Bots of kinds that the corpora have too few of. `made_up/` was written by a language model for this project."""

import html
import random
import re
import tomllib
from collections import Counter, defaultdict
from datetime import UTC, datetime
from pathlib import Path

from byline import Author

FOLDER = Path(__file__).with_name("made_up")
_RULE = re.compile(r"\{([^{}]+)\}")
_MINUTES_APART = (10, 15, 30, 60, 60, 60, 120, 180, 240, 360, 360, 480, 720, 1440)


def bot(source, name, account, texts, lang, times=()):
    return Author(
        f"{source}-{name}",
        texts,
        lang,
        None,
        "made up",
        times,
        labels={"type": "bot"},
        group=account,
        source=source,
    )


def personas():
    for path in sorted(FOLDER.glob("personas-*.txt")):
        for number, feed in enumerate(re.split(r"^== ", path.read_text(encoding="utf-8"), flags=re.M)[1:]):
            lang, *texts = filter(None, map(str.strip, feed.splitlines()))
            yield bot("personas", f"{path.stem}-{number}", f"{path.stem}-{number}", texts, lang)


def hobby_bots(found):
    """Feeds from generative grammars, on the schedules that such bots keep. `found` holds feeds to quote from."""
    rng = random.Random(0)
    sentences = [text for feed in found for text in feed if re.fullmatch(r"[A-Za-z ,']{20,90}[.!?]?", text)]
    uses = Counter(
        word for feed in found for word in {*re.findall(r"(?<= )[A-Za-z][a-z]{3,}\b", " ".join(feed))}
    )
    words = sorted(word for word, count in uses.items() if word.islower() and count > 1)
    names = sorted(word for word, count in uses.items() if word.lower() not in uses and count > 1)
    built_in = {
        "word": lambda: rng.choice(words),
        "Word": lambda: rng.choice(words).title(),
        "WORD": lambda: rng.choice(words).upper(),
        "Name": lambda: rng.choice(names),
        "phrase": lambda: " ".join(rng.choice(sentences).rstrip(".!?").split()[-rng.randint(2, 6) :]),
        "sentence": lambda: rng.choice(sentences),
        "emoji": lambda: chr(rng.randrange(0x1F330, 0x1F480)),
        "link": lambda: "https://example.org/a",
        "user": lambda: "@user",
    }

    def expand(grammar, rule):
        if rule in grammar:
            return _RULE.sub(lambda inner: expand(grammar, inner[1]), rng.choice(grammar[rule].split("|")))
        return built_in[rule]() if rule in built_in else str(rng.randint(*map(int, rule.split("-"))))

    for path in sorted(FOLDER.glob("*.toml")):
        for name, grammar in tomllib.loads(path.read_text(encoding="utf-8")).items():
            for size in (8, 25, 100):
                texts = [expand(grammar, "post") for _ in range(size)]
                yield bot("grammars", f"{name}-{size}", name, texts, grammar["lang"], _schedule(size, rng))


def _schedule(size, rng):
    """A timer that is punctual, late or drifting, and that may skip turns; or posts at random round the clock."""
    step = 60 * rng.choice(_MINUTES_APART)
    lateness, drift = rng.choice([2, 2, 5, 15, 40, 120, 600]), rng.choice([0, 0, 0, 3, 20])
    skips, at_random = rng.choice([0, 0, 0.05, 0.3, 0.7]), rng.random() < 0.12
    due, times = (
        1_700_000_000 // 3600 * 3600 + rng.choice([0, 0, 60 * rng.randrange(60), rng.randrange(3600)]),
        [],
    )
    while len(times) < size:
        due += rng.expovariate(1 / step) if at_random else step + drift * rng.random()
        if rng.random() >= skips:
            times.append(f"{datetime.fromtimestamp(due + lateness * rng.random(), UTC):%Y-%m-%dT%H:%M:%SZ}")
    return times


def markov_chains(people, lang):
    """Chains over one person's words or letters, as "ebooks" accounts are. Each shares that person's account."""
    rng = random.Random(0)
    for account, texts in people.items():
        # Most such bots leave out links and mentions, so as not to pester anyone.
        left_out = ("@", "http") if rng.random() < 0.7 else ()
        posts = [
            [word for word in html.unescape(text).split() if not word.startswith(left_out)] for text in texts
        ]
        by_word = _chain(posts, " ", rng.choice([1, 2, 2]), rng)
        by_letter = _chain([*map(" ".join, posts)], "", rng.choice([5, 6, 8]), rng)
        yield bot("word-chains", account, account, by_word, lang)
        yield bot("letter-chains", account, account, by_letter, lang)


def _chain(posts, joint, order, rng):
    following = defaultdict(list)
    for pieces in filter(None, posts):
        padded = (*[""] * order, *pieces, "")
        for at in range(len(pieces) + 1):
            following[padded[at : at + order]].append(padded[at + order])
    originals, texts, size = {*map(joint.join, posts)}, [], rng.choice([15, 30, 60])
    for _ in range(20 * size):
        pieces = [""] * order
        while piece := rng.choice(following[(*pieces[-order:],)]):
            pieces.append(piece)
        text = joint.join(pieces[order:])
        if len(text) <= 240 and text not in originals:
            texts.append(text)
        if len(texts) == size:
            break
    return texts
