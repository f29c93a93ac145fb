"""Whether a feed is like those that a model learned from. If not, its probabilities mean little."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from byline.arrays import Bools, Floats
from byline.features.feeds import Feeds
from byline.features.marks import marks_of
from byline.text.characters import SCRIPT_NAMES

_TWEET = 280


@dataclass(frozen=True)
class Familiar:
    scripts: list[str]
    long_post: int  # in characters
    empty_share: float

    @classmethod
    def learn(cls, feeds: Feeds) -> Self:
        scripts = np.bincount(feeds.posts.shared(marks_of).scripts[feeds.index], minlength=len(SCRIPT_NAMES))
        common = [
            name
            for name, posts in zip(SCRIPT_NAMES, scripts, strict=True)
            if posts >= 0.05 * len(feeds.index)
        ]
        longest = max(np.quantile(feeds.posts.sizes[feeds.index], 0.99), _TWEET)
        empty = np.quantile(_empty_share(feeds), 0.9)
        return cls(common, int(2 * longest), max(float(empty), 0.5))

    def doubts(self, feeds: Feeds) -> dict[str, Bools]:
        """Each way of being unfamiliar, and the feeds that are."""
        sizes, scripts = feeds.posts.sizes, feeds.posts.shared(marks_of).scripts
        strange = ~np.isin(SCRIPT_NAMES, self.scripts)[scripts] & (scripts > 0)
        written = _share(feeds, sizes > 0)
        return {
            "most posts are empty": _empty_share(feeds) > self.empty_share,
            "most posts are far longer": _share(feeds, sizes > self.long_post) > written / 2,
            "most posts are in another script": _share(feeds, strange) > _share(feeds, scripts > 0) / 2,
        }


def _empty_share(feeds: Feeds) -> Floats:
    blanks = np.array([author.blanks for author in feeds.authors])
    return 1 - _share(feeds, feeds.posts.sizes > 0) * feeds.lengths / np.maximum(feeds.lengths + blanks, 1)


def _share(feeds: Feeds, marked: Bools) -> Floats:
    return np.bincount(feeds.owners, marked[feeds.index], len(feeds)) / np.maximum(feeds.lengths, 1)
