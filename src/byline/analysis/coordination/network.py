"""`coordination`: the pairs, the groups that they form, and the crowds that were too large to pair."""

from typing import NamedTuple

import numpy as np

from byline.analysis.coordination.actions import SIGNALS, timeline_of
from byline.analysis.coordination.clocks import clocks_of
from byline.analysis.coordination.examples import Shared, crowds_in, fetched, shared_by_groups, strongest
from byline.analysis.coordination.groups import (
    components,
    described,
    pair_records,
    profiles_of,
    without_selves,
)
from byline.analysis.coordination.matching import Pairs, Rules, pairs_of
from byline.analysis.coordination.moments import Moments, moments_of
from byline.errors import BylineError
from byline.io import Corpus, read
from byline.io.intake import Authors
from byline.model import Model
from byline.results import Coordination, SharedPost
from byline.runtime import progress
from byline.runtime.arrays import Bools, Ints
from byline.runtime.parallel import ordered_map

NOTE = (
    "Acting together is not being a bot: colleagues, activists, fans with alerts on and one person's "
    "several accounts do it too. Read the posts before you conclude anything."
)
MOST_PAIRS = 3_000_000  # about 1 GB
_LONGEST_WINDOW = 86_400
_EXAMPLES, _CROWDS = 3, 10


class _Found(NamedTuple):
    signal: str
    moments: Moments
    pairs: Pairs


def coordination(
    model: Model,
    authors: Authors,
    *,
    window: int = 60,
    least: int = 3,
    keep_chance: bool = False,
    false_flag_rate: float | None = None,
    workers: int | None = None,
) -> Coordination:
    """Accounts that repeatedly post the same text, share the same link or repost the same post at the same time.

    Acting together is not being a bot, and changes nobody's profile.

    Parameters
    ----------
    model
        From `byline.load` or `byline.train`. It only scores the members of the groups.
    authors
        What `byline.read` returned, or a path, a data frame or a mapping for it to read. Posts need times.
    window
        The most seconds between two accounts' posts.
    least
        How often a pair must match, on one signal.
    keep_chance
        Also give the pairs that greetings, crowds and chance explain.
    false_flag_rate, workers
        As for `Model.predict`.

    Examples
    --------
    >>> posts = [byline.Post(f"Look: https://example.org/{day}", time=f"2024-03-0{day} 10:00") for day in (1, 2, 3)]
    >>> byline.coordination(byline.load(), {"ana": posts, "bo": posts, "cy": posts[:2]})["pairs"]
    [{'author_a': 'ana', 'author_b': 'bo', 'signal': 'link', 'count': 3, 'group': 1}]
    """
    check_settings(window, least)
    corpus = authors if isinstance(authors, Corpus) else read(authors, labels=False)
    timeline = timeline_of(corpus.posts(), keep_chance, workers)
    accounts, has_clock, tick = clocks_of(timeline.owners, timeline.seconds, window)
    rules = Rules(int(window), int(least), bool(keep_chance), accounts, MOST_PAIRS)

    def search(signal: str) -> _Found:
        moments = moments_of(
            timeline.actions.pop(signal), timeline.owners, timeline.seconds, rules.window, tick
        )
        return _Found(signal, moments, pairs_of(moments, has_clock, rules))

    with progress.task("Matching"):
        found = [*ordered_map(search, SIGNALS, workers)]
    rows = np.concatenate([np.insert(one.pairs.rows, 2, at, axis=1) for at, one in enumerate(found)])
    if len(rows) > MOST_PAIRS:
        raise BylineError(
            f"The pairs are over the limit of {MOST_PAIRS:,}. Raise `least=`, or shorten `window=`."
        )
    paired = np.unique(rows[:, :2]).tolist()
    profiles = profiles_of(model, corpus.owners(paired), false_flag_rate, workers)
    members = dict(progress.track(profiles, "Scoring", len(paired)))
    rows = without_selves(rows, members)
    numbers = components(rows, len(has_clock))
    members = {account: profile for account, profile in members.items() if numbers[account]}
    groups, examples = described(rows, numbers, members), _examples(corpus, found, numbers, has_clock)
    for group in groups:
        group["examples"] = examples[group["group"]]
    return {
        "accounts": rules.accounts,
        "window": rules.window,
        "least": rules.least,
        "note": NOTE,
        "groups": groups,
        "crowds": examples[0],
        "pairs": pair_records(rows, numbers, members),
    }


def check_settings(window: int, least: int) -> None:
    if not 0 <= window <= _LONGEST_WINDOW:
        raise BylineError(f"`window=` is from 0 to {_LONGEST_WINDOW:,} seconds, not {window}.")
    if not 1 <= least < 2**31:
        raise BylineError(f"`least=` is a count of posts, 1 or more, not {least}.")


def _examples(
    corpus: Corpus, found: list[_Found], groups: Ints, has_clock: Bools
) -> dict[int, list[SharedPost]]:
    """By group, and the crowds under 0."""
    shared: dict[int, list[Shared]] = {}
    for signal, moments, pairs in found:
        for item in shared_by_groups(signal, moments, pairs.matched, groups, _EXAMPLES):
            shared.setdefault(item.group, []).append(item)
    shared[0] = [item for one in found for item in crowds_in(one.signal, one.moments, has_clock, _CROWDS)]
    shared = {group: strongest(items, _EXAMPLES if group else _CROWDS) for group, items in shared.items()}
    posts = fetched(corpus, (item for items in shared.values() for item in items))
    return {group: [posts[item] for item in items] for group, items in shared.items()}
