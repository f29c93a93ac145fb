"""Pairs of accounts that do the same thing at the same time, more often than chance would have them.

A match is two accounts' actions on one item within the window. How likely that is by chance follows from when
everybody else acted on the item. The matches and misses of a pair then give a Bayes factor for "they act together",
which must be larger than the number of pairs that had the same opportunities (Bonferroni's rule, for e-values).
"""

import math
from typing import NamedTuple

import numpy as np

from byline.analysis.coordination.actions import Actions
from byline.runtime.arrays import Bools, Floats, Ints, compiled, starts_of

CROWD = (
    50  # accounts. Up to here an item is rare; and a match among n more at once counts as CROWD / n of one
)
MOST_AT_ONCE = 1000  # an action with more in its window is matched with none, so the work is linear
_TOGETHER = (1.0, 0.5, 0.1, 0.02)  # how often a pair that acts together may do so, where it could
# On rare items a pair needs no other evidence than this many matches for each miss. A miss counts in proportion
# to the item's audience, since the fewer acted on it, the more it says that both did; but in full on a daily habit.
_IN_STEP = 3
_RARITIES = (5, 15, CROWD)  # the rarest are also tried alone, so that misses on the others cannot hide a ring
_HABIT, _POPULAR = len(_RARITIES), len(_RARITIES) + 1
_FLANKS = (2, 8, 64)  # windows from an action, out to which the rate round it is measured
_STEEPEST = 4  # how much busier a window is than its flanks, at most, when a post spreads by itself
_ROUNDING = 1e-3


class Rules(NamedTuple):
    window: int
    least: int
    keep_chance: bool
    accounts: int  # in all
    most_pairs: int  # past which the search stops


class Moments(NamedTuple):
    """Actions on items that several accounts acted on, by item and then time."""

    posts: Ints
    accounts: Ints
    items: Ints  # numbered from 0
    seconds: Ints
    firsts: Ints  # of the actions within the window of each
    crowds: Ints  # how many those are
    chances: Floats  # that any other action on the item falls among them
    audiences: Ints  # by item: how many accounts acted on it


class Pairs(NamedTuple):
    rows: Ints  # two accounts, the lower first, and their count of matches
    matched: Bools  # by moment: whether it is part of one of those matches


def moments_of(actions: Actions, accounts: Ints, seconds: Ints, window: int) -> Moments:
    """`accounts` and `seconds` are by post."""
    posts, items = _shared(actions)
    order = np.lexsort((accounts[posts], seconds[posts], items))
    posts, items = posts[order], items[order]
    kept, items, audiences = _once_a_window(
        items, accounts[posts], seconds[posts], window, accounts.max() + 1
    )
    posts, items = posts[kept], items[kept]
    return Moments(
        posts, accounts[posts], items, seconds[posts], *_windows(items, seconds[posts], window), audiences
    )


def _shared(actions: Actions) -> Actions:
    """Those on items that occur again. Each is named by its first action, so that no hash decides an order."""
    order = np.argsort(actions.items, kind="stable").astype(np.int32)
    opens = np.diff(actions.items[order], prepend=actions.items[order[:1]] + 1) != 0
    shared = ~(opens & np.roll(opens, -1))
    order, opens = order[shared], opens[shared]
    return Actions(actions.posts[order], order[opens][np.cumsum(opens) - 1])


def pairs_of(moments: Moments, has_clock: Bools, rules: Rules) -> Pairs:
    """`has_clock` is by account. Two whose times are only dates never match."""
    weights = np.minimum(1, (MOST_AT_ONCE if rules.keep_chance else CROWD) / moments.crowds).astype(
        np.float32
    )
    weights[(moments.crowds > MOST_AT_ONCE) | (moments.crowds == 1)] = 0
    active = np.bincount(moments.accounts, weights, len(has_clock)) >= rules.least - _ROUNDING
    if not active.any():
        return Pairs(np.empty((0, 3), np.int64), np.zeros(len(weights), bool))
    starts = starts_of(np.bincount(moments.accounts, minlength=len(active)))
    order = np.argsort(moments.accounts, kind="stable").astype(np.int32)
    return Pairs(*_pairs(moments, weights, order, starts, active, has_clock, rules))


@compiled
def _once_a_window(
    items: Ints, accounts: Ints, seconds: Ints, window: int, count: int
) -> tuple[Bools, Ints, Ints]:
    """An account's repeats within a window are one action. Returns those kept, new item numbers, and audiences."""
    kept, numbers = np.ones(len(items), np.bool_), np.empty(len(items), np.int32)
    audiences, last = np.zeros(len(items), np.int32), np.full(count, -1)
    number = first = -1
    for at in range(len(items)):
        if at == 0 or items[at] != items[at - 1]:
            number, first = number + 1, at
        before, numbers[at] = last[accounts[at]], number
        audiences[number] += before < first
        kept[at] = before < first or seconds[at] - seconds[before] > window
        if kept[at]:
            last[accounts[at]] = at
    return kept, numbers, audiences[: number + 1].copy()


@compiled
def _windows(items: Ints, seconds: Ints, window: int) -> tuple[Ints, Ints, Floats]:
    """The chance is the window's share of the item's actions, unless the flanks show that it is a spike.

    A ring makes such a spike, and would otherwise be its own excuse.
    """
    firsts, crowds = np.empty((2, len(items)), np.int32)
    chances, start = np.empty(len(items), np.float32), 0
    while start < len(items):
        times = seconds[start : np.searchsorted(items, items[start], "right")]
        for at, time in enumerate(times):
            first, crowd = _within(times, time, window)
            rate = 0.0
            for flank in _FLANKS:
                beside = _within(times, time, flank * max(window, 1))[1] - crowd + (flank == _FLANKS[-1])
                rate = max(rate, beside / (flank - 1))
            firsts[start + at], crowds[start + at] = start + first, crowd
            chances[start + at] = min(crowd - 1, _STEEPEST * rate) / max(len(times) - 1, 1)
        start += len(times)
    return firsts, crowds, chances


@compiled
def _within(times: Ints, time: int, reach: int) -> tuple[int, int]:
    first = int(np.searchsorted(times, time - reach))
    return first, int(np.searchsorted(times, time + reach, "right")) - first


@compiled
def _pairs(
    moments: Moments,
    weights: Floats,
    order: Ints,
    starts: Ints,
    active: Bools,
    has_clock: Bools,
    rules: Rules,
) -> tuple[Ints, Bools]:
    """One account at a time, so that memory holds only its neighbours."""
    found, size = (
        np.empty((rules.most_pairs + len(active), 3), np.int64),
        0,
    )  # pages cost nothing until they are used
    matched, used = np.zeros(len(weights), np.bool_), np.zeros(moments.posts.max() + 1, np.bool_)
    met, near = np.zeros(len(active)), np.empty(len(active), np.int64)
    matches, rivals = np.empty((len(weights), 3), np.int64), len(np.flatnonzero(active))
    misses = np.zeros((2, _POPULAR + 1))
    for one in np.flatnonzero(active):
        own, neighbours = order[starts[one] : starts[one + 1]], 0
        for at in own:
            for other in moments.accounts[moments.firsts[at] :][: moments.crowds[at] if weights[at] else 0]:
                if other > one and active[other] and (has_clock[one] or has_clock[other]):
                    near[neighbours] = other
                    neighbours += met[other] == 0
                    met[other] += weights[at]
        for other in near[:neighbours]:
            is_close, met[other] = met[other] >= rules.least - _ROUNDING, 0
            if not is_close:
                continue
            theirs = order[starts[other] : starts[other + 1]]
            count = _compare(moments, weights, own, theirs, rules.window, used, matches, misses)
            if count >= rules.least and (
                rules.keep_chance or _beats_chance(moments, weights, matches[:count], misses, rivals, rules)
            ):
                found[size, 0], found[size, 1], found[size, 2] = one, other, count
                size += 1
                for at in range(count):
                    matched[matches[at, 0]] = matched[matches[at, 1]] = True
        if size > rules.most_pairs:
            break
    return found[:size], matched


@compiled
def _compare(
    moments: Moments,
    weights: Floats,
    own: Ints,
    theirs: Ints,
    window: int,
    used: Bools,
    matches: Ints,
    misses: Floats,
) -> int:
    """Counts the matches of two accounts. A post with several links matches once.

    `matches` gets two moments and the tries that they had. `misses`, where both acted but at other times, gets
    their count and their weight by rarity.
    """
    count = at = other = misses[:] = 0
    while at < len(own) and other < len(theirs):
        item = max(moments.items[own[at]], moments.items[theirs[other]])
        at, end = _stretch(moments.items, own, at, item)
        other, other_end = _stretch(moments.items, theirs, other, item)
        missed, tries = min(end - at, other_end - other), max(end - at, other_end - other)
        while at < end and other < other_end:
            first, second = own[at], theirs[other]
            lead = moments.seconds[second] - moments.seconds[first]
            at, other = at + (lead >= -window), other + (lead <= window)
            if abs(lead) <= window:
                missed -= 1
                if (
                    weights[first]
                    and weights[second]
                    and not (used[moments.posts[first]] or used[moments.posts[second]])
                ):
                    used[moments.posts[first]] = used[moments.posts[second]] = True
                    matches[count, 0], matches[count, 1], matches[count, 2] = first, second, tries
                    count += 1
        at, other = end, other_end
        rarity = _rarity(moments.audiences[item], tries)
        misses[0, rarity] += missed
        misses[1, rarity] += missed * (moments.audiences[item] / CROWD if rarity < _HABIT else 1)
    for at in range(count):
        used[moments.posts[matches[at, 0]]] = used[moments.posts[matches[at, 1]]] = False
    return count


@compiled
def _rarity(audience: int, tries: int) -> int:
    for rarity in range(_HABIT):
        if audience <= _RARITIES[rarity]:
            return rarity if tries == 1 else _HABIT
    return _POPULAR


@compiled
def _stretch(items: Ints, moments: Ints, start: int, item: int) -> tuple[int, int]:
    """Where an account's moments on this item start and end, from `start` on."""
    while start < len(moments) and items[moments[start]] < item:
        start += 1
    end = start
    while end < len(moments) and items[moments[end]] == item:
        end += 1
    return start, end


@compiled
def _beats_chance(
    moments: Moments, weights: Floats, matches: Ints, misses: Floats, rivals: int, rules: Rules
) -> bool:
    weight, audience = 0.0, 0
    for at in range(len(matches)):
        weight += min(weights[matches[at, 0]], weights[matches[at, 1]])
        audience += moments.audiences[moments.items[matches[at, 0]]]
    if weight < rules.least - _ROUNDING:
        return False
    rare = 0
    for rarity in range(_POPULAR):
        for at in range(len(matches)):
            rare += _rarity(moments.audiences[moments.items[matches[at, 0]]], matches[at, 2]) == rarity
        if rare >= max(rules.least, _IN_STEP * misses[1, : rarity + 1].sum()):
            return True
    factor, audience = 0.0, min(audience, rivals)
    for together in _TOGETHER:
        log = misses[0].sum() * math.log(1 - together + 1e-300)
        for at in range(len(matches)):
            log += math.log(together / _chance(moments, matches[at], rules.accounts) + 1 - together)
        factor += math.exp(min(log, 100)) / len(_TOGETHER)
    return factor >= audience * (audience - 1) / 2


@compiled
def _chance(moments: Moments, match: Ints, accounts: int) -> float:
    first, second, tries = match[0], match[1], match[2]
    chance = max(moments.chances[first], moments.chances[second]) * tries
    crowd = max(moments.crowds[first], moments.crowds[second])
    if crowd > CROWD:  # much of the input at once is no spike of a few
        chance = max(chance, min(crowd / accounts, 0.5))
    return min(chance, 1.0)
