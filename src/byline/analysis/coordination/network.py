"""`coordination`: the pairs, the groups that they form, and the crowds that were too large to pair."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from byline.analysis.coordination.actions import SIGNALS, Timeline, timeline_of
from byline.analysis.coordination.examples import Shared, crowds_in, fetched, shared_by_groups, strongest
from byline.analysis.coordination.matching import Moments, Pairs, Rules, moments_of, pairs_of
from byline.authors import Author
from byline.errors import BylineError, NoTimes, warn
from byline.io import Corpus, read
from byline.io.intake import Authors
from byline.io.times import NO_TIME
from byline.model import Model
from byline.results import Coordination, Group, Profile
from byline.runtime import progress
from byline.runtime.arrays import Bools, Ints
from byline.runtime.parallel import ordered_map
from byline.traits import TYPE

NOTE = (
    "Acting together is not being a bot: colleagues, activists, fans with alerts on and one person's "
    "several accounts do it too. Read the posts before you conclude anything."
)
MOST_PAIRS = 3_000_000  # about 1 GB
_LONGEST_WINDOW = _DAY = 86_400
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
    has_times, has_clock = _with_times(timeline)
    rules = Rules(int(window), int(least), bool(keep_chance), int(has_times.sum()), MOST_PAIRS)

    def search(signal: str) -> _Found:
        moments = moments_of(timeline.actions.pop(signal), timeline.owners, timeline.seconds, rules.window)
        return _Found(signal, moments, pairs_of(moments, has_clock, rules))

    with progress.task("Matching"):
        found = [*ordered_map(search, SIGNALS, workers)]
    rows = np.concatenate([np.insert(one.pairs.rows, 2, at, axis=1) for at, one in enumerate(found)])
    if len(rows) > MOST_PAIRS:
        raise BylineError(
            f"The pairs are over the limit of {MOST_PAIRS:,}. Raise `least=`, or shorten `window=`."
        )
    groups = _components(rows[:, :2], len(has_times))
    rows = rows[np.lexsort((rows[:, 2], rows[:, 1], rows[:, 0], -rows[:, 3], groups[rows[:, 0]]))]
    members = dict(corpus.owners(np.flatnonzero(groups).tolist()))
    examples: dict[int, list[Shared]] = {}
    for signal, moments, pairs in found:
        for item in shared_by_groups(signal, moments, pairs.matched, groups, _EXAMPLES):
            examples.setdefault(item.group, []).append(item)
    examples[0] = [item for one in found for item in crowds_in(one.signal, one.moments, has_clock, _CROWDS)]
    examples = {group: strongest(items, _EXAMPLES if group else _CROWDS) for group, items in examples.items()}
    posts = fetched(corpus, (item for items in examples.values() for item in items))
    described = _groups(rows, groups, _profiles(model, members, false_flag_rate, workers))
    for group in described:
        group["examples"] = [posts[item] for item in examples[group["group"]]]
    return {
        "accounts": rules.accounts,
        "posts": int((timeline.seconds != NO_TIME).sum()),
        "window": rules.window,
        "least": rules.least,
        "note": NOTE,
        "groups": described,
        "crowds": [posts[item] for item in examples[0]],
        "pairs": _records(rows, groups, members),
    }


def check_settings(window: int, least: int) -> None:
    if not 0 <= window <= _LONGEST_WINDOW:
        raise BylineError(f"`window=` is from 0 to {_LONGEST_WINDOW:,} seconds, not {window}.")
    if not 1 <= least < 2**31:
        raise BylineError(f"`least=` is a count of posts, 1 or more, not {least}.")


def _with_times(timeline: Timeline) -> tuple[Bools, Bools]:
    """By account, whether it has any time, and any that is more than a date."""
    has_times, has_clock = np.zeros((2, timeline.owners.max(initial=0) + 1), bool)
    timed = timeline.seconds != NO_TIME
    has_times[timeline.owners[timed]] = True
    has_clock[timeline.owners[timed & (timeline.seconds % _DAY != 0)]] = True
    if not has_clock.any():
        lack = "The posts have dates, but no time of day" if has_times.any() else "No post has a time"
        raise NoTimes(
            f"{lack}, and coordination is about who posts within seconds of whom. Give a column of times such as "
            "2024-03-15 14:30:00, and name it with `time_column=` if it is not found."
        )
    if untimed := int((~timed).sum()):
        warn(f"Coordination leaves out {untimed:,} of {len(timed):,} posts, which have no time.")
    return has_times, has_clock


def _components(ends: Ints, count: int) -> Ints:
    """Each account's group, the largest being 1; 0 for one in no pair."""
    groups = np.zeros(count, np.int64)
    if len(ends):
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        _, labels = connected_components(
            coo_array((np.ones(len(ends), bool), (*ends.T,)), (count, count)), False
        )
        sizes = np.bincount(labels)
        ranks = np.argsort(np.argsort(-sizes, kind="stable")) + 1
        groups = np.where(sizes > 1, ranks, 0)[labels]
    return groups


def _profiles(
    model: Model, members: dict[int, Author], false_flag_rate: float | None, workers: int | None
) -> dict[int, Profile]:
    if TYPE not in model.traits():
        return {number: _names(author) | {"posts": len(author.texts)} for number, author in members.items()}
    assessments = model.assess([*members.values()], [TYPE], false_flag_rate=false_flag_rate, workers=workers)
    tracked = progress.track(assessments, "Scoring", len(members))
    return {number: _names(one.author) | one.profile for number, one in zip(members, tracked, strict=True)}


def _names(author: Author) -> Profile:
    names = {"author": author.id, "handle": author.handle, "platform": author.platform}
    return {key: name for key, name in names.items() if name}


def _groups(rows: Ints, groups: Ints, profiles: dict[int, Profile]) -> list[Group]:
    """Members come in the order of their matches, so that the first are the ones to look at."""
    described = [Group(group=at + 1, pairs={}, members=[], examples=[]) for at in range(groups.max())]
    for (group, signal), count in sorted(
        Counter(zip(groups[rows[:, 0]].tolist(), rows[:, 2].tolist(), strict=True)).items()
    ):
        described[group - 1]["pairs"][SIGNALS[signal]] = count
    matches = np.bincount(rows[:, :2].ravel(), rows[:, 3].repeat(2), len(groups))
    for number in sorted(profiles, key=lambda number: -matches[number]):
        described[groups[number] - 1]["members"].append(profiles[number] | {"matches": int(matches[number])})
    return described


def _records(rows: Ints, groups: Ints, members: dict[int, Author]) -> list[Profile]:
    """With handles where there are any, and with platforms where an id alone might not say who is meant."""
    more = ["handle"] * any(author.handle not in (None, author.id) for author in members.values())
    more += ["platform"] * (len({author.platform for author in members.values()}) > 1)
    ends = [(f"{name}_{side}", name, at) for name in more for at, side in enumerate("ab")]
    records = []
    for (one, other, signal, count), group in zip(rows.tolist(), groups[rows[:, 0]].tolist(), strict=True):
        both = members[one], members[other]
        pair = {
            "author_a": both[0].id,
            "author_b": both[1].id,
            "signal": SIGNALS[signal],
            "count": count,
            "group": group,
        }
        records.append(pair | {column: getattr(both[at], name) for column, name, at in ends})
    return records
