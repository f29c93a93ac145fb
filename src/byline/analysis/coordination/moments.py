"""The actions on items that several accounts acted on, each with how many others were about at that time."""

from typing import NamedTuple

import numpy as np

from byline.analysis.coordination.actions import Actions
from byline.runtime.arrays import Bools, Floats, Ints, compiled

_FLANKS = (2, 8, 64)  # windows from an action, out to which the rate round it is measured
_STEEPEST = 4  # how much busier a window is than its flanks, at most, when a post spreads by itself


class Moments(NamedTuple):
    """By item and then time. An account's repeats within a window are one moment."""

    posts: Ints
    accounts: Ints
    items: Ints  # numbered from 0
    repeats: Ints  # the account's moments on this item
    firsts: Ints  # of the moments within the window of each
    crowds: Ints  # how many those are
    chances: Floats  # that any other moment of the item falls among them
    starts: Ints  # by item
    audiences: Ints  # by item: how many accounts acted on it


def moments_of(actions: Actions, accounts: Ints, seconds: Ints, window: int, tick: int) -> Moments:
    """`accounts` and `seconds` are by post. `tick` is the smallest step that the times take."""
    posts, items = _shared(actions)
    posts, opens = (
        posts[np.lexsort((accounts[posts], seconds[posts], items))],
        np.diff(np.sort(items), prepend=-1) > 0,
    )
    kept = _once_a_window(opens, accounts[posts], seconds[posts], window, np.full(accounts.max() + 1, -1))
    posts, opens = posts[kept], opens[kept]
    starts, items = np.append(np.flatnonzero(opens), len(opens)), np.cumsum(opens, dtype=np.int32) - 1
    repeats, audiences = _tallies(starts, accounts[posts], np.zeros(accounts.max() + 1, np.int32))
    windows = _windows(starts, seconds[posts], window, max(window, tick // 2, 1))
    return Moments(posts, accounts[posts], items, repeats, *windows, starts, audiences)


def _shared(actions: Actions) -> Actions:
    """Those on items that occur again. Each is named by its first action, so that no hash decides an order."""
    order = np.argsort(actions.items, kind="stable").astype(np.int32)
    opens = np.diff(actions.items[order], prepend=actions.items[order[:1]] + 1) != 0
    shared = ~(opens & np.roll(opens, -1))
    order, opens = order[shared], opens[shared]
    return Actions(actions.posts[order], order[opens][np.cumsum(opens) - 1])


@compiled
def _once_a_window(opens: Bools, accounts: Ints, seconds: Ints, window: int, last: Ints) -> Bools:
    """`opens` marks each item's first action, and `last` is room for each account's latest."""
    kept, first = np.empty(len(opens), np.bool_), 0
    for at in range(len(opens)):
        first, before = at if opens[at] else first, last[accounts[at]]
        kept[at] = before < first or seconds[at] - seconds[before] > window
        if kept[at]:
            last[accounts[at]] = at
    return kept


@compiled
def _tallies(starts: Ints, accounts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    repeats, audiences = np.empty(len(accounts), np.int32), np.zeros(len(starts) - 1, np.int32)
    for item in range(len(audiences)):
        own = range(starts[item], starts[item + 1])
        for at in own:
            audiences[item] += counts[accounts[at]] == 0
            counts[accounts[at]] += 1
        for at in own:
            repeats[at] = counts[accounts[at]]
        for at in own:
            counts[accounts[at]] = 0
    return repeats, audiences


@compiled
def _windows(starts: Ints, seconds: Ints, window: int, width: int) -> tuple[Ints, Ints, Floats]:
    """The chance is the window's share of the item's moments, unless the flanks show that it is a spike.

    A ring makes such a spike, and would otherwise be its own excuse. `width` is the window as the clock shows it.
    """
    firsts, crowds = np.empty(len(seconds), np.int32), np.empty(len(seconds), np.int32)
    chances = np.empty(len(seconds), np.float32)
    for item in range(len(starts) - 1):
        start, times = starts[item], seconds[starts[item] : starts[item + 1]]
        for at in range(len(times)):
            first, crowd = _within(times, times[at], window)
            rate = 0.0
            for flank in _FLANKS:
                beside = _within(times, times[at], flank * width)[1] - crowd + (flank == _FLANKS[-1])
                rate = max(rate, beside / (flank - 1))
            firsts[start + at], crowds[start + at] = start + first, crowd
            chances[start + at] = min(crowd - 1, _STEEPEST * rate) / max(len(times) - 1, 1)
    return firsts, crowds, chances


@compiled
def _within(times: Ints, time: int, reach: int) -> tuple[int, int]:
    first = int(np.searchsorted(times, time - reach))
    return first, int(np.searchsorted(times, time + reach + 1)) - first
