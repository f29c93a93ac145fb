"""Posts as actions: who wrote which text, shared which link or reposted which post, and when."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from byline.io.grouping.parts import PostColumns
from byline.io.times import NO_TIME
from byline.runtime.arrays import Bools, Ints
from byline.runtime.parallel import ordered_map
from byline.text.links import addresses, is_personal
from byline.text.wording import wordings_of

SIGNALS = ("text", "link", "repost")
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
    """`listed` is where the export says that they lead, which takes the place of the text's short ones."""
    found = addresses(text)
    if listed not in text and (leads := addresses(listed)):
        found = [*leads, *(address for address in found if not is_personal(address))]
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
    wordings, is_distinctive, has_link, is_repost = wordings_of(words)
    is_repost = is_repost | ~_filled(words) & (_filled(texts) | _filled(originals))
    reposts, is_own = np.flatnonzero((seconds != NO_TIME) & is_repost), (seconds != NO_TIME) & ~is_repost
    reposted = np.array([hash(originals[post] or texts[post]) for post in reposts.tolist()], np.int64)
    linking, links, in_text = _links(np.flatnonzero(is_own & (has_link | _filled(listed))), texts, listed)
    np.add.at(wordings, linking[in_text], links[in_text])
    writing = np.flatnonzero(is_own & (wordings != 0 if with_greetings else is_distinctive))
    found = Actions(writing, wordings[writing]), Actions(linking, links), Actions(reposts, reposted)
    actions = {
        name: one._replace(posts=one.posts.astype(np.int32)) for name, one in zip(SIGNALS, found, strict=True)
    }
    return Timeline(np.concatenate([some.owners for some in chunk], dtype=np.int32), seconds, actions)


def _filled(cells: list[str]) -> Bools:
    return np.fromiter(cells, bool, len(cells))


def _links(posts: Ints, texts: Sequence[str], listed: Sequence[str]) -> tuple[Ints, Ints, Bools]:
    """For each link, its post, its hash, and whether it sets that post's text apart, as a personal one does not."""
    found = [links_of(texts[post], listed[post]) for post in posts.tolist()]
    links = [link for own in found for link in own]
    in_text = np.array([not is_personal(link) for link in links], bool)
    return (
        np.repeat(posts, np.array([*map(len, found)], int)),
        np.array([*map(hash, links)], np.int64),
        in_text,
    )
