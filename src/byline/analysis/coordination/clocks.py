"""How finely the posts are timed. Two posts of one date are not two of one minute."""

from typing import NamedTuple

import numpy as np

from byline.errors import NoTimes, warn
from byline.io.times import NO_TIME
from byline.runtime.arrays import Bools, Ints

_DAY = 86_400
_TELLING = 12  # distinct times. Fewer may be round because they were scheduled


class Clocks(NamedTuple):
    accounts: int  # that have any time
    has_clock: Bools  # by account: whether half of its times are more than dates
    tick: int  # the smallest step that the times take, in seconds


def clocks_of(owners: Ints, seconds: Ints, window: int) -> Clocks:
    """Refuses posts that have only dates, and warns of those that have nothing."""
    timed, count = seconds != NO_TIME, owners.max(initial=0) + 1
    times = np.bincount(owners[timed], minlength=count)
    clocked = np.bincount(owners[timed & (seconds % _DAY != 0)], minlength=count)
    if not clocked.any():
        lack = "The posts have dates, but no time of day" if times.any() else "No post has a time"
        raise NoTimes(
            f"{lack}, and coordination is about who posts within seconds of whom. Give a column of times such as "
            "2024-03-15 14:30:00, and name it with `time_column=` if it is not found."
        )
    if not timed.all():
        warn(
            f"Coordination leaves out {len(timed) - timed.sum():,} of {len(timed):,} posts, which have no time."
        )
    tick = _tick(seconds[timed])
    if tick > max(window, 60):
        warn(
            f"The times go in steps of {tick:,} seconds, so a match only means the same step. Finer times say more."
        )
    return Clocks(int((times > 0).sum()), 2 * clocked >= times, tick)


def _tick(seconds: Ints) -> int:
    tick = int(np.gcd.reduce(seconds - seconds[0]))
    return tick if tick > 1 and len(np.unique(seconds)) >= _TELLING else 1
