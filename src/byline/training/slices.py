"""Short runs of posts cut from training feeds, so that models meet the feeds that the world has."""

from functools import partial
from typing import NamedTuple

import numpy as np

from byline.features.feeds import Feeds
from byline.features.timelines import LEAST_TIMES, NO_TIMES
from byline.runtime.arrays import Bools, Ints
from byline.training.disguises import disguised

_LENGTHS = (1, 2, 5, 10, 20, 50, 100)  # even on a log scale, as evidence grows
_LONGEST = 200  # PAN's longest feeds; longer ones are scored in windows
_ENOUGH, _MOST_COPIES = 1000, 5  # slices of each length; few authors give several each
_JOINED = (1, 1, 1, 1, 1, 1, 1, 2, 4, 8)  # posts that a disguise may make one of, drawn evenly
# Shares of timelines: as a search finds them, and as spreadsheets save them.
_THINNED, _TO_THE_MINUTE = 0.3, 0.2


def calibration_lengths_for(lengths: Ints) -> Ints:
    """The lengths to learn and calibrate at. The last is the longest that these feeds show well."""
    longest = min(int(np.quantile(lengths, 0.9)), _LONGEST)
    return np.array([*(length for length in _LENGTHS if length * 1.4 < longest), longest])


class Sliced(NamedTuple):
    feeds: Feeds  # those given, then their slices
    origins: Ints  # the given feed that each came from
    disguised: Bools
    copies: Bools  # whether it is all of that feed, disguised


def with_slices(
    feeds: Feeds,
    which: Ints,
    calibration_lengths: Ints,
    seed: int,
    disguise: float = 0,
    longest_post: int | None = None,
) -> Sliced:
    """The feeds, and slices of the feeds `which` at every calibration length.

    Half are cut with the reposts left out, as some collections leave them out. Given `disguise`, that share of
    slices, and each whole feed, come once more in other platforms' habits.
    """
    rng = np.random.default_rng(seed)
    both = feeds + feeds.only(~feeds.posts.reposts)
    origins = np.tile(which, np.clip(_ENOUGH // len(which), 1, _MOST_COPIES) * len(calibration_lengths))
    wanted = np.repeat(calibration_lengths, len(origins) // len(calibration_lengths))
    own = both.lengths[origins + len(feeds)]
    versions = origins + len(feeds) * ((rng.random(len(origins)) < 0.5) & (own > 0))
    lengths = np.minimum(wanted, both.lengths[versions])
    # A feed too short for a calibration length gives it nothing; at the last one, it gives itself less its reposts.
    last = wanted == calibration_lengths[-1]
    new = (lengths < feeds.lengths[origins]) & ((lengths == wanted) | last)
    firsts = rng.integers(both.lengths[versions] - lengths + 1)
    parts = [both.cut(versions[new], firsts[new], lengths[new])]
    again = (last | (new & (rng.random(len(origins)) < disguise))) & (disguise > 0)
    if again.any():
        parts.append(_disguised_slices(both, versions[again], lengths[again], rng).clipped(longest_post))
    for part in parts:
        part.timelines = [*map(partial(_sliced_timeline, rng=rng), part.timelines, part.lengths.tolist())]
    owners, plain = (
        np.concatenate([np.arange(len(feeds)), origins[new], origins[again]]),
        len(feeds) + new.sum(),
    )
    copies = np.append(np.zeros(plain, bool), last[again])
    return Sliced(sum(parts, feeds), owners, np.arange(len(owners)) >= plain, copies)


def _disguised_slices(feeds: Feeds, which: Ints, lengths: Ints, rng: np.random.Generator) -> Feeds:
    room = feeds.lengths[which]
    joined = np.minimum(rng.choice(_JOINED, len(which)), room)
    taken = np.minimum(lengths, room // joined) * joined
    return disguised(feeds.cut(which, rng.integers(room - taken + 1), taken), joined, rng)


def _sliced_timeline(times: Ints, length: int, rng: np.random.Generator) -> Ints:
    if min(length, len(times)) < LEAST_TIMES:
        return NO_TIMES
    length = min(length, len(times))
    if rng.random() < _THINNED:
        times = np.sort(rng.choice(times, length, replace=False))
    else:
        times = times[rng.integers(len(times) - length + 1) :][:length]
    return times - times % 60 if rng.random() < _TO_THE_MINUTE else times
