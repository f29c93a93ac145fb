"""Posts as actions: who wrote which text, shared which link or reposted which post, and when."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from byline.io.grouping.parts import PostColumns
from byline.io.times import NO_TIME
from byline.runtime.arrays import Bools, Ints, compiled
from byline.runtime.parallel import ordered_map
from byline.text import characters
from byline.text.characters import FOLDED, KINDS, SPACE, in_word
from byline.text.links import WRAPPER, addresses
from byline.text.normaliser import normalise

SIGNALS = ("text", "link", "repost")

# A text with fewer words and fewer letters than these is a greeting or an exclamation, which anybody may write.
_LEAST_WORDS, _LEAST_LETTERS = 5, 20
_IDEOGRAPHS = 0x2E80  # from here on a character is a syllable or a word, and counts as three letters
_LINK, _MENTION, _REPOST = map(ord, (characters.LINK, characters.MENTION, characters.REPOST))
_CHUNK = 4096


class Actions(NamedTuple):
    """Those of one signal."""

    posts: Ints  # numbered in the order of `Corpus.posts`
    items: Ints  # a hash of the text, the link or the post reposted


class Timeline(NamedTuple):
    """All posts, by number, and their actions by signal."""

    owners: Ints
    seconds: Ints  # or NO_TIME
    actions: dict[str, Actions]


def timeline_of(posts: Iterable[PostColumns], with_greetings: bool, workers: int | None) -> Timeline:
    parts = [*ordered_map(partial(_timeline, with_greetings=with_greetings), _chunks(posts), workers)]
    firsts = np.cumsum([0, *(len(part.owners) for part in parts[:-1])], dtype=np.int32)
    actions = {}
    for signal in SIGNALS:
        own = [part.actions.pop(signal) for part in parts]
        numbers = [one.posts + first for one, first in zip(own, firsts, strict=True)]
        actions[signal] = Actions(np.concatenate(numbers), np.concatenate([one.items for one in own]))
    owners, seconds = (np.concatenate([part[column] for part in parts]) for column in range(2))
    return Timeline(owners, seconds, actions)


def links_of(text: str, listed: str) -> list[str]:
    """`listed` is where the export says that they lead, which takes the place of the text's wrapped ones."""
    found = addresses(text)
    if listed not in text and (leads := addresses(listed)):
        found = [*leads, *(address for address in found if not address.startswith(WRAPPER))]
    return [*dict.fromkeys(found)]


def _chunks(posts: Iterable[PostColumns]) -> Iterator[list[PostColumns]]:
    chunk, size = [PostColumns(np.empty(0, np.int64), (), np.empty(0, np.int64))], 0
    for some in posts:
        if size >= _CHUNK:
            yield chunk
            chunk, size = [], 0
        chunk.append(some)
        size += len(some.texts)
    yield chunk


def _joined(chunk: list[PostColumns], name: str) -> list[str]:
    cells: list[str] = []
    for some in chunk:
        cells += getattr(some, name) or [""] * len(some.texts)
    return cells


def _timeline(chunk: list[PostColumns], with_greetings: bool) -> Timeline:
    texts, listed, originals = (_joined(chunk, name) for name in ("texts", "links", "original_ids"))
    seconds = np.concatenate([some.seconds for some in chunk])
    # Most reposts are known as such without the work of normalising them.
    words = [
        "" if original or text[:4] == "RT @" else text
        for text, original in zip(texts, originals, strict=True)
    ]
    wordings, is_long, has_link, is_repost = _read(*normalise(words), KINDS, FOLDED)
    is_repost |= ~_filled(words) & (_filled(texts) | _filled(originals))
    reposts, is_own = np.flatnonzero((seconds != NO_TIME) & is_repost), (seconds != NO_TIME) & ~is_repost
    reposted = np.array([hash(originals[post] or texts[post]) for post in reposts.tolist()], np.int64)
    linking, links, in_text = _links(np.flatnonzero(is_own & (has_link | _filled(listed))), texts, listed)
    writing = np.flatnonzero(is_own & (wordings != 0 if with_greetings else is_long))
    np.add.at(wordings, linking[in_text], links[in_text])
    found = Actions(writing, wordings[writing]), Actions(linking, links), Actions(reposts, reposted)
    actions = {
        name: one._replace(posts=one.posts.astype(np.int32)) for name, one in zip(SIGNALS, found, strict=True)
    }
    return Timeline(np.concatenate([some.owners for some in chunk], dtype=np.int32), seconds, actions)


def _filled(cells: list[str]) -> Bools:
    return np.frombuffer(bytes(map(bool, cells)), bool)


def _links(posts: Ints, texts: Sequence[str], listed: Sequence[str]) -> tuple[Ints, Ints, Bools]:
    """For each link, its post, its hash, and whether it sets that post's text apart, as a wrapped one does not."""
    found = [links_of(texts[post], listed[post]) for post in posts.tolist()]
    links = [link for own in found for link in own]
    in_text = np.array([not link.startswith(WRAPPER) for link in links], bool)
    return (
        np.repeat(posts, np.array([*map(len, found)], int)),
        np.array([*map(hash, links)], np.int64),
        in_text,
    )


@compiled
def _read(codes: Ints, starts: Ints, kinds: Ints, folded: Ints) -> tuple[Ints, Bools, Bools, Bools]:
    """By post: a hash that ignores case, spaces and mentions; and whether it is no greeting, has a link, is a repost."""
    wordings = np.zeros(len(starts) - 1, np.int64)
    is_long, has_link, is_repost = np.zeros((3, len(wordings)), np.bool_)
    for post in range(len(wordings)):
        wording = words = letters = 0
        was_in_word = False
        for code in codes[starts[post] : starts[post + 1]]:
            is_in_word = in_word(kinds[code])
            words += is_in_word and not was_in_word
            letters += is_in_word * (3 if code >= _IDEOGRAPHS else 1)
            was_in_word = is_in_word
            has_link[post] |= code == _LINK
            is_repost[post] |= code == _REPOST
            if kinds[code] != SPACE and code != _MENTION:
                wording = (wording ^ int(np.int64(folded[code]))) * 0x2545F4914F6CDD1D
                wording ^= wording >> 32
        wordings[post], is_long[post] = wording, words >= _LEAST_WORDS or letters >= _LEAST_LETTERS
    return wordings, is_long, has_link, is_repost
