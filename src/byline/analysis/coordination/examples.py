"""The texts, links and posts that accounts shared, to show a reader."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from byline.analysis.coordination.actions import links_of
from byline.analysis.coordination.matching import CROWD, Moments
from byline.io import Corpus
from byline.io.times import from_seconds
from byline.results import SharedPost
from byline.runtime.arrays import Bools, Ints


class Shared(NamedTuple):
    """An item, by one of its posts."""

    accounts: int
    signal: str
    post: int
    group: int = 0


def shared_by_groups(signal: str, moments: Moments, matched: Bools, groups: Ints, most: int) -> list[Shared]:
    """For each group, the items on which most of its members matched. `groups` are by account."""
    items, accounts, posts = moments.items[matched], moments.accounts[matched], moments.posts[matched]
    _, distinct = np.unique(items.astype(np.int64) * len(groups) + accounts, return_index=True)
    distinct.sort()  # so that an item is shown by its earliest post
    keys = groups[accounts[distinct]].astype(np.int64) * len(moments.audiences) + items[distinct]
    keys, firsts, sizes = np.unique(keys, return_index=True, return_counts=True)
    owners = keys // len(moments.audiences)
    order = np.lexsort((-sizes, owners))
    best = order[np.arange(len(order)) - np.searchsorted(owners, owners) < most]
    found = np.c_[sizes[best], posts[distinct[firsts[best]]], owners[best]]
    return [Shared(size, signal, post, group) for size, post, group in found.tolist()]


def crowds_in(signal: str, moments: Moments, counted: Bools, most: int) -> list[Shared]:
    """The items that most accounts acted on at once, each at its height. `counted` is by account."""
    crowded = np.flatnonzero((moments.crowds > CROWD) & counted[moments.accounts])
    crowded = crowded[np.argsort(-moments.crowds[crowded], kind="stable")]
    _, firsts = np.unique(moments.items[crowded], return_index=True)
    return [
        Shared(
            len({*moments.accounts[moments.firsts[at] :][: moments.crowds[at]].tolist()}),
            signal,
            moments.posts[at],
        )
        for at in crowded[np.sort(firsts)[:most]]
    ]


def strongest(items: Iterable[Shared], most: int) -> list[Shared]:
    """A post that is one text and one link stands once."""
    by_post: dict[int, Shared] = {}
    for item in sorted(items, key=lambda item: -item.accounts):
        by_post.setdefault(item.post, item)
    return [*by_post.values()][:most]


def fetched(corpus: Corpus, items: Iterable[Shared]) -> dict[Shared, SharedPost]:
    waiting, found, first = sorted(items, key=lambda item: -item.post), {}, 0
    for some in corpus.posts() if waiting else ():
        while waiting and (row := waiting[-1].post - first) < len(some.texts):
            item, text = waiting.pop(), some.texts[row]
            found[item] = SharedPost(
                signal=item.signal,
                accounts=item.accounts,
                time=from_seconds(some.seconds[row : row + 1])[0],
                text=text or (some.original_ids[row] if some.original_ids else ""),
                links=links_of(text, some.links[row] if some.links else "") if item.signal == "link" else [],
            )
        first += len(some.texts)
        if not waiting:
            break
    return found
