"""Short runs of posts cut from training feeds, so that models meet the feeds that the world has."""

import numpy as np

from byline.arrays import Ints
from byline.features.feeds import Feeds

_LENGTHS = (1, 2, 5, 10, 20, 50, 100)
_LONGEST = 200
_ENOUGH, _MOST_COPIES = 1000, 5


def knots_for(lengths: Ints) -> Ints:
    """The lengths to learn and calibrate at. The last is the longest that these feeds show well."""
    longest = min(int(np.quantile(lengths, 0.9)), _LONGEST)
    return np.array([*(length for length in _LENGTHS if length * 1.4 < longest), longest])


def cut_slices(feeds: Feeds, which: Ints, knots: Ints, seed: int) -> tuple[Feeds, Ints]:
    """Slices of the feeds `which` at every knot, and the feed that each came from.

    Half are cut with the reposts left out, as some collections leave them out.
    """
    rng = np.random.default_rng(seed)
    both = feeds + feeds.only(~feeds.posts.reposts)
    origins = np.tile(which, np.clip(_ENOUGH // len(which), 1, _MOST_COPIES) * len(knots))
    wanted = np.repeat(knots, len(origins) // len(knots))
    own = both.lengths[origins + len(feeds)]
    versions = origins + len(feeds) * ((rng.random(len(origins)) < 0.5) & (own > 0))
    lengths = np.minimum(wanted, both.lengths[versions])
    # A feed too short for a knot gives it nothing; at the last one, it gives itself less its reposts.
    new = (lengths < feeds.lengths[origins]) & ((lengths == wanted) | (wanted == knots[-1]))
    firsts = rng.integers(both.lengths[versions] - lengths + 1)
    return both.cut(versions[new], firsts[new], lengths[new]), origins[new]
