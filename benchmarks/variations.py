"""An author's feed as other collections would have it. Each gives None where it does not apply."""

import random
import re
from dataclasses import replace
from functools import partial

LENGTHS = (1, 5, 10, 20, 100)
# Ethiopic is in no source and in no disguise.
_ETHIOPIC = {
    ord(case): 0x1200 + at
    for at, letter in enumerate("abcdefghijklmnopqrstuvwxyz")
    for case in (letter, letter.upper())
}


def first(author, posts, *, times=True):
    """At 100, a source's whole feeds count if they have 50 posts."""
    if len(author.texts) >= min(posts, 50):
        return replace(author, texts=author.texts[:posts], times=author.times[:posts] if times else ())
    return None


def whole(author, *, times=True):
    return first(author, min(len(author.texts), 100), times=times)


def thinned(author, *, times=True):
    """Ten posts from anywhere in a longer timeline, as a search finds them."""
    if len(author.times) < 30:
        return None
    chosen = sorted(random.Random(author.id).sample(range(len(author.texts)), 10))
    kept = [author.times[at] for at in chosen] if times else ()
    return replace(author, texts=[author.texts[at] for at in chosen], times=kept)


def rewritten(author, change):
    author = whole(author)
    return replace(author, texts=[change(text).strip() or text for text in author.texts])


def in_ethiopic(text):
    return re.sub(
        r"https?://\S+|^RT |[@&]\w+|(\w+)",
        lambda found: found[0].translate(_ETHIOPIC if found[1] else {}),
        text,
    )


def as_articles(author):
    """Every eight posts as one, as on a blog."""
    if len(author.texts) < 40:
        return None
    own = [text for text in author.texts[:100] if not text.startswith("RT @")] or author.texts
    return replace(author, texts=[" ".join(own[at : at + 8]) for at in range(0, len(own), 8)], times=())


ALL = {
    **{f"{posts}": partial(first, posts=posts) for posts in LENGTHS},
    **{f"{posts}, no times": partial(first, posts=posts, times=False) for posts in LENGTHS},
    "whole": whole,
    "no times": partial(whole, times=False),
    "thinned": thinned,
    "thinned, no times": partial(thinned, times=False),
    "no mentions": partial(rewritten, change=partial(re.sub, r"(?<!^RT )@\w+", "")),
    "no links": partial(rewritten, change=partial(re.sub, r"https?://\S+", "")),
    "new script": partial(rewritten, change=in_ethiopic),
    "long posts": as_articles,
}
