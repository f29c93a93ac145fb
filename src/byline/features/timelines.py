"""When authors posted, as numbers."""

from collections.abc import Sequence

import numpy as np

from byline.arrays import Ints
from byline.authors import Author

NO_TIMES: Ints = np.empty(0, np.int64)
LEAST_TIMES = 5  # fewer have no rhythm
MOST_TIMES = 100  # the latest: several measures depend on the count, and training feeds have no more


def timelines_of(authors: Sequence[Author]) -> list[Ints]:
    """Each author's latest times in seconds, earliest first."""
    return [
        _seconds([*author.times, *author.other_times])
        if len(author.times) + len(author.other_times) >= LEAST_TIMES
        else NO_TIMES
        for author in authors
    ]


def _seconds(times: list[str | None]) -> Ints:
    """Times are as the readers write them: 2024-03-05T10:00:00Z. NumPy wants them without the Z."""
    return np.sort(np.array([*filter(None, times)], "S19").astype("datetime64[s]").astype(np.int64))[
        -MOST_TIMES:
    ]
