"""When authors posted, as numbers."""

from collections.abc import Sequence

import numpy as np

from byline.authors import Author
from byline.io.times import as_seconds
from byline.runtime.arrays import Ints

NO_TIMES: Ints = np.empty(0, np.int64)
LEAST_TIMES = 5  # fewer have no rhythm
MOST_TIMES = 100  # the latest: several measures depend on the count, and training feeds have no more


def own_times(author: Author) -> list[str]:
    """A repost takes one tap, so a person's run of them would look like a program's burst."""
    posts = zip(author.texts, author.times, strict=False)
    return [*(time for text, time in posts if time and not text.startswith("RT @")), *author.other_times]


def timelines_of(authors: Sequence[Author]) -> list[Ints]:
    """The latest times of each author's own posts, in seconds, oldest first."""
    return [
        np.sort(as_seconds(own_times(author)))[-MOST_TIMES:]
        if len(author.times) + len(author.other_times) >= LEAST_TIMES
        else NO_TIMES
        for author in authors
    ]
