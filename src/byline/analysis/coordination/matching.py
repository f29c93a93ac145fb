"""Pairs of accounts that do the same thing at the same time, more often than chance would have them.

A match is two accounts' actions on one item within the window. How likely that is by chance follows from when
everybody else acted on the item. The matches and misses of a pair then give a Bayes factor for "they act together",
which must be larger than the number of pairs that had the same opportunities (Bonferroni's rule, for e-values).

That says nothing where the ring is an item's whole audience. So it is also enough to be in step: to match on most
of what either does with rare items, or with those whose whole audience acts at once.
"""

import math
from typing import NamedTuple

import numpy as np

from byline.analysis.coordination.moments import Moments
from byline.runtime.arrays import Bools, Floats, Ints, compiled, starts_of

CROWD = (
    50  # accounts. Up to here an item is rare; and a match among n more at once counts as CROWD / n of one
)
MOST_AT_ONCE = 1000  # an action with more in its window is matched with none, so the work is linear
_TOGETHER = (1.0, 0.5, 0.1, 0.02)  # how often a pair that acts together may do so, where it could
_IN_STEP = 3  # matches for each action that has none
_FULL_STAKE = 20  # accounts. On an item of fewer, such an action counts in proportion
# Kinds of moment. The rarest are also tried alone, so that what else its members do cannot hide a ring.
_RARITIES = (5, 15, CROWD)
_HABIT, _SPIKE, _POPULAR = range(len(_RARITIES), len(_RARITIES) + 3)
_SPIKE_SHARE = 0.9  # of an audience, within one window
_ROUNDING = 1e-3


class Rules(NamedTuple):
    window: int
    least: int
    keep_chance: bool
    accounts: int  # in all
    most_pairs: int  # past which the search stops


class Pairs(NamedTuple):
    rows: Ints  # two accounts, the lower first, and their count of matches
    matched: Bools  # by moment: whether it is part of one of those matches


class _Worth(NamedTuple):
    weights: Floats  # by moment: what a match on it counts as
    kinds: Ints  # by moment
    stakes: Floats  # by moment: what it counts as, if it has no match
    staked: Floats  # by account and kind, the sum of those


def pairs_of(moments: Moments, has_clock: Bools, rules: Rules) -> Pairs:
    """`has_clock` is by account. Two whose times are only dates never match."""
    worth = _worth(moments, len(has_clock), MOST_AT_ONCE if rules.keep_chance else CROWD)
    active = np.bincount(moments.accounts, worth.weights, len(has_clock)) >= rules.least - _ROUNDING
    if not active.any():
        return Pairs(np.empty((0, 3), np.int64), np.zeros(len(moments.posts), bool))
    starts = starts_of(np.bincount(moments.accounts, minlength=len(active)))
    order = np.argsort(moments.accounts, kind="stable").astype(np.int32)
    used = np.zeros(moments.posts.max() + 1, bool)
    return Pairs(*_pairs(moments, worth, order, starts, active, has_clock, used, int(active.sum()), rules))


def _worth(moments: Moments, accounts: int, crowd: int) -> _Worth:
    weights = np.minimum(1, crowd / moments.crowds.astype(np.float32))
    weights[(moments.crowds > MOST_AT_ONCE) | (moments.crowds == 1)] = 0
    audiences = moments.audiences[moments.items]
    kinds = np.searchsorted(_RARITIES, audiences).astype(np.int8)
    kinds[moments.repeats > 1] = _HABIT
    kinds[audiences > CROWD] = _POPULAR
    kinds[(audiences > CROWD) & (moments.crowds >= _SPIKE_SHARE * audiences)] = _SPIKE
    stakes = np.where(kinds < _HABIT, np.minimum(audiences.astype(np.float32) / _FULL_STAKE, 1), 1)
    staked = np.bincount(
        moments.accounts.astype(np.int64) * (_POPULAR + 1) + kinds, stakes, accounts * (_POPULAR + 1)
    )
    return _Worth(weights, kinds, stakes, staked.reshape(accounts, -1).astype(float, copy=False))


@compiled
def _pairs(
    moments: Moments,
    worth: _Worth,
    order: Ints,
    starts: Ints,
    active: Bools,
    has_clock: Bools,
    used: Bools,
    rivals: int,
    rules: Rules,
) -> tuple[Ints, Bools]:
    """One account at a time, so that memory holds only its neighbours. Room that is not used costs nothing."""
    found, size = np.empty((rules.most_pairs + len(active), 3), np.int64), 0
    matches, matched = np.empty((len(order), 2), np.int64), np.zeros(len(order), np.bool_)
    met, near = np.zeros(len(active)), np.empty(len(active), np.int64)
    for one in range(len(active)):
        own, neighbours = order[starts[one] : starts[one + 1]], 0
        for at in own[: len(own) * active[one]]:
            for other in moments.accounts[moments.firsts[at] :][
                : moments.crowds[at] * (worth.weights[at] > 0)
            ]:
                if other > one and active[other] and (has_clock[one] or has_clock[other]):
                    near[neighbours] = other
                    neighbours += met[other] == 0
                    met[other] += worth.weights[at]
        for other in near[:neighbours]:
            is_close, met[other] = met[other] >= rules.least - _ROUNDING, 0
            if not is_close:
                continue
            theirs = order[starts[other] : starts[other + 1]]
            fewer, more = (own, theirs) if len(own) <= len(theirs) else (theirs, own)
            count, misses = _compare(moments, worth.weights, fewer, more, used, matches)
            if count >= rules.least and (
                rules.keep_chance or _beats_chance(moments, worth, matches[:count], misses, rivals, rules)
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
    moments: Moments, weights: Floats, fewer: Ints, more: Ints, used: Bools, matches: Ints
) -> tuple[int, int]:
    """Counts two accounts' matches, which go into `matches`, and their misses, where both acted but at other times.

    A post with several links matches once. `used` is room to mark the posts.
    """
    count = misses = other = 0
    item = -1
    for first in fewer:
        if moments.items[first] != item:
            item = moments.items[first]
            other = int(np.searchsorted(more, moments.starts[item]))
            if other < len(more) and moments.items[more[other]] == item:
                misses += min(moments.repeats[first], moments.repeats[more[other]])
        other += int(np.searchsorted(more[other:], moments.firsts[first]))
        if other < len(more) and more[other] < moments.firsts[first] + moments.crowds[first]:
            second, other, misses = more[other], other + 1, misses - 1
            if (
                weights[first]
                and weights[second]
                and not (used[moments.posts[first]] or used[moments.posts[second]])
            ):
                used[moments.posts[first]] = used[moments.posts[second]] = True
                matches[count, 0], matches[count, 1] = first, second
                count += 1
    for at in range(count):
        used[moments.posts[matches[at, 0]]] = used[moments.posts[matches[at, 1]]] = False
    return count, misses


@compiled
def _beats_chance(
    moments: Moments, worth: _Worth, matches: Ints, misses: int, rivals: int, rules: Rules
) -> bool:
    for kind in range(_POPULAR):
        if _is_in_step(moments, worth, matches, _SPIKE if kind == _SPIKE else 0, kind, rules.least):
            return True
    weight, audience = 0.0, 0
    for at in range(len(matches)):
        weight += min(worth.weights[matches[at, 0]], worth.weights[matches[at, 1]])
        audience += moments.audiences[moments.items[matches[at, 0]]]
    factor, audience = 0.0, min(audience, rivals)
    for together in _TOGETHER:
        log = misses * math.log(1 - together + 1e-300)
        for at in range(len(matches)):
            log += math.log(
                together / _chance(moments, matches[at, 0], matches[at, 1], rules.accounts) + 1 - together
            )
        factor += math.exp(min(log, 100)) / len(_TOGETHER)
    return weight >= rules.least - _ROUNDING and factor >= audience * (audience - 1) / 2


@compiled
def _is_in_step(
    moments: Moments, worth: _Worth, matches: Ints, lowest: int, highest: int, least: int
) -> bool:
    """On the moments of these kinds."""
    count = weight = unmatched = 0.0
    for side in range(2):
        for kind in range(lowest, highest + 1):
            unmatched += worth.staked[moments.accounts[matches[0, side]], kind]
    for at in range(len(matches)):
        first, second = matches[at, 0], matches[at, 1]
        if lowest <= worth.kinds[first] <= highest and lowest <= worth.kinds[second] <= highest:
            count, weight = count + 1, weight + min(worth.weights[first], worth.weights[second])
            unmatched -= worth.stakes[first] + worth.stakes[second]
    return weight >= least - _ROUNDING and count >= _IN_STEP * unmatched / 2 - _ROUNDING


@compiled
def _chance(moments: Moments, first: int, second: int, accounts: int) -> float:
    tries = max(moments.repeats[first], moments.repeats[second])
    chance = max(moments.chances[first], moments.chances[second]) * tries
    crowd = max(moments.crowds[first], moments.crowds[second])
    if crowd > CROWD:  # much of the input at once is no spike of a few
        chance = max(chance, min(crowd / accounts, 0.5))
    return min(chance, 1.0)
