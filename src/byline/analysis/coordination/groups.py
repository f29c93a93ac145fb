"""From pairs of numbered accounts to groups of named ones, with their scores.

A row is two accounts, the signal's number and the count of matches.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import tee

import numpy as np

from byline.analysis.coordination.actions import SIGNALS
from byline.authors import Author
from byline.io.cells import folded
from byline.io.platforms import usual_name
from byline.model import Model
from byline.results import Group, Profile
from byline.runtime.arrays import Ints
from byline.traits import TYPE

Members = Mapping[int, Profile]


def profiles_of(
    model: Model, authors: Iterable[tuple[int, Author]], false_flag_rate: float | None, workers: int | None
) -> Iterable[tuple[int, Profile]]:
    """As a stream, since a large network holds much of the input's posts."""
    if TYPE not in model.traits():
        return ((number, _names(author) | {"posts": len(author.texts)}) for number, author in authors)
    numbered, scored = tee(authors)
    assessments = model.assess(
        (author for _, author in scored), [TYPE], false_flag_rate=false_flag_rate, workers=workers
    )
    return (
        (number, _names(author) | one.profile)
        for (number, author), one in zip(numbered, assessments, strict=True)
    )


def without_selves(rows: Ints, members: Members) -> Ints:
    """Two files may name one account in two ways, and it would then match itself on every post."""
    names = {
        number: {folded(str(one[key])) for key in ("author", "handle") if key in one}
        for number, one in members.items()
    }
    counts = Counter(name for own in names.values() for name in own)
    namesakes = [number for number, own in names.items() if any(counts[name] > 1 for name in own)]
    selves = []
    for at in np.flatnonzero(np.isin(rows[:, :2], namesakes).all(axis=1)).tolist():
        ends = rows[at, :2].tolist()
        platforms = {usual_name(members[end].get("platform")) for end in ends} - {""}
        selves += [at] * (len(platforms) < 2 and not names[ends[0]].isdisjoint(names[ends[1]]))
    return np.delete(rows, selves, axis=0)


def components(rows: Ints, count: int) -> Ints:
    """Each account's group, the largest being 1; 0 for one in no pair."""
    if not len(rows):
        return np.zeros(count, np.int64)
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(len(rows), bool), (rows[:, 0], rows[:, 1])), (count, count))
    _, labels = connected_components(graph, directed=False)
    sizes = np.bincount(labels)
    ranks = np.argsort(np.argsort(-sizes, kind="stable")) + 1
    return np.where(sizes > 1, ranks, 0)[labels]


def described(rows: Ints, groups: Ints, members: Members) -> list[Group]:
    """Members come in the order of their matches, so that the first are the ones to look at."""
    found = [Group(group=at + 1, pairs={}, members=[], examples=[]) for at in range(groups.max())]
    pairs = Counter(zip(groups[rows[:, 0]].tolist(), rows[:, 2].tolist(), strict=True))
    for (group, signal), count in sorted(pairs.items()):
        found[group - 1]["pairs"][SIGNALS[signal]] = count
    matches = np.bincount(rows[:, :2].ravel(), rows[:, 3].repeat(2), len(groups))
    for number in sorted(members, key=lambda number: -matches[number]):
        found[groups[number] - 1]["members"].append(members[number] | {"matches": int(matches[number])})
    return found


def pair_records(rows: Ints, groups: Ints, members: Members) -> list[Profile]:
    """By group and count. With handles where there are any, and platforms where an id alone might not say who is meant."""
    rows = rows[np.lexsort((rows[:, 2], rows[:, 1], rows[:, 0], -rows[:, 3], groups[rows[:, 0]]))]
    more = ["handle"] * any(one.get("handle") not in (None, one["author"]) for one in members.values())
    more += ["platform"] * (len({one.get("platform") for one in members.values()}) > 1)
    ends = [(f"{name}_{side}", name, at) for name in more for at, side in enumerate("ab")]
    records = []
    for (one, other, signal, count), group in zip(rows.tolist(), groups[rows[:, 0]].tolist(), strict=True):
        both = members[one], members[other]
        pair = {"author_a": both[0]["author"], "author_b": both[1]["author"], "signal": SIGNALS[signal]}
        records.append(
            pair | {"count": count, "group": group} | {key: both[at].get(name) for key, name, at in ends}
        )
    return records


def _names(author: Author) -> Profile:
    names = {"author": author.id, "handle": author.handle, "platform": author.platform}
    return {key: name for key, name in names.items() if name is not None}
