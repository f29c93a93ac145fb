"""Style measures of a feed. None depends on the order of its posts.

They describe the author's own posts, so that they hold whether or not a collection kept the reposts.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from byline.features import prose, word_frequency
from byline.features.feeds import Feeds
from byline.features.marks import COUNTED, EDGES, FINGERPRINTS, marks_of
from byline.features.ngrams import MAX_COUNT, Ngrams
from byline.features.phrases import AMOUNT, Phrase
from byline.features.word_frequency import WordFrequency
from byline.runtime.arrays import Bools, Floats, Ints, compiled
from byline.runtime.parallel import ordered_map

_CHUNK = 4096
_WORDS = COUNTED.index("words")
_EDGE_KINDS = len(EDGES)

_PHRASES = (
    Phrase("{} posts are its own", "{:.0f}".format),
    Phrase("{} of posts are reposts"),
    *(
        phrase
        for name in COUNTED
        for phrase in (
            Phrase(f"a post has {{}} {name} on average", AMOUNT),
            Phrase(f"the number of {name} varies by {{}} from post to post", AMOUNT),
            Phrase(f"{{}} of posts have {name}"),
            Phrase(f"there are {{}} {name} for every word", AMOUNT),
        )
    ),
    *(Phrase(f"{{}} of posts {verb} {edge}") for verb in ("open with", "end in") for edge in EDGES),
    *(
        phrase
        for name in FINGERPRINTS
        for phrase in (
            Phrase(f"{{}} of posts repeat another's {name}"),
            Phrase(f"{{}} of pairs of posts have the same {name}"),
        )
    ),
)
_WIDTH = len(_PHRASES)


@dataclass(frozen=True)
class Style:
    """Call it to measure feeds; an empty one gets NaN. `repeats` names the n-grams whose repetition it measures too."""

    repeats: tuple[tuple[str, Ngrams], ...]
    prose: bool = False  # whether the measures of `features.prose` follow
    frequency: WordFrequency | None = None  # and then those of `features.word_frequency`

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(phrase.sentence.format("N") for phrase in self.phrases)

    @cached_property
    def phrases(self) -> list[Phrase]:
        repeats = (
            phrase
            for name, _ in self.repeats
            for phrase in (
                Phrase(f"{{}} of its {name} are repeats"),
                Phrase(f"{{}} of its {name} occur only once"),
                Phrase(f"{{}} of its {name} occur about once in four posts, or more"),
                Phrase(f"the commonest of its {name} occurs {{}} times a post", AMOUNT),
            )
        )
        more = (*(prose.PHRASES if self.prose else ()), *(word_frequency.PHRASES if self.frequency else ()))
        return [*_PHRASES, *repeats, *more]

    def __call__(self, feeds: Feeds) -> Floats:
        marks = feeds.posts.shared(marks_of)
        counted = [feeds.shared(ngrams) for _, ngrams in self.repeats]

        def measure(first: int) -> Floats:
            edges = slice(first, first + _CHUNK + 1)
            summary = _summarise(*marks[:3], feeds.posts.reposts, feeds.index, feeds.starts[edges])
            repeats = [
                _repeats(counts.entries, counts.starts[edges], feeds.lengths[edges]) for counts in counted
            ]
            parts = [summary, *repeats]
            if self.prose:
                parts.append(prose.measure(feeds, edges))
            if self.frequency:
                parts.append(self.frequency.measure(feeds, edges))
            return np.hstack(parts)

        matrix = np.vstack(list(ordered_map(measure, range(0, max(len(feeds), 1), _CHUNK))))
        matrix[feeds.lengths == 0] = np.nan
        return matrix


@compiled
def _summarise(
    counts: Ints, edges: Ints, fingerprints: Ints, reposts: Bools, index: Ints, starts: Ints
) -> Floats:
    """A row a feed, in the order of `_PHRASES`."""
    rows = np.zeros((len(starts) - 1, _WIDTH), np.float32)
    sums = np.zeros((3, counts.shape[1]), np.int64)
    for feed in range(len(rows)):
        posts, row = index[starts[feed] : starts[feed + 1]], rows[feed]
        own = np.empty(len(posts), np.int64)
        size = 0
        for post in posts:
            own[size] = post
            size += not reposts[post]
        row[0], row[1] = size, 1 - size / max(len(posts), 1)
        if size == 0:
            continue
        sums[:] = 0
        at = 2 + 4 * counts.shape[1]
        for post in own[:size]:
            for column in range(counts.shape[1]):
                count = np.int64(counts[post, column])
                sums[0, column] += count
                sums[1, column] += count * count
                sums[2, column] += count > 0
            row[at + edges[post, 0]] += 1
            row[at + _EDGE_KINDS + edges[post, 1]] += 1
        for column in range(counts.shape[1]):
            mean = sums[0, column] / size
            row[2 + 4 * column] = mean
            row[3 + 4 * column] = np.sqrt(max(sums[1, column] / size - mean * mean, 0.0))
            row[4 + 4 * column] = sums[2, column] / size
            row[5 + 4 * column] = sums[0, column] / max(sums[0, _WORDS], 1)
        for _ in range(2 * _EDGE_KINDS):
            row[at] /= size
            at += 1
        for column in range(fingerprints.shape[1]):
            repeated = pairs = 0
            for one in range(size):  # feeds are short enough for this to beat sorting
                earlier = 0
                for other in range(one):
                    earlier += fingerprints[own[one], column] == fingerprints[own[other], column]
                repeated += earlier > 0
                pairs += earlier
            row[at], row[at + 1] = repeated / size, pairs / max(size * (size - 1) / 2, 1.0)
            at += 2
    return rows


@compiled
def _repeats(entries: Ints, starts: Ints, lengths: Ints) -> Floats:
    rows = np.zeros((len(starts) - 1, 4), np.float32)
    for feed in range(len(rows)):
        total = once = habitual = most = 0
        often = max(2, lengths[feed] // 4)
        for entry in entries[starts[feed] : starts[feed + 1]]:
            count = entry & MAX_COUNT
            total += count
            once += count == 1
            habitual += count if count >= often else 0
            most = max(most, count)
        if total:
            rows[feed, 0] = 1 - (starts[feed + 1] - starts[feed]) / total
            rows[feed, 1], rows[feed, 2], rows[feed, 3] = once / total, habitual / total, most / lengths[feed]
    return rows
