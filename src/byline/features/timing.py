"""Timing measures of a feed: gaps, bursts and daily rhythm. None depends on the date or the time zone."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from byline.features.feeds import Feeds
from byline.features.phrases import AMOUNT, Phrase, duration
from byline.features.timelines import LEAST_TIMES
from byline.runtime.arrays import Bools, Floats, Ints, compiled, starts_of

_MINUTE, _HOUR, _DAY = 60, 3600, 86_400
_ZONE = 15 * _MINUTE  # every time zone is a whole number of these from UTC

PHRASES = (
    Phrase("{} posts have a time", "{:.0f}".format),
    Phrase("the usual gap between posts is {}", duration),
    Phrase("a tenth of the gaps between posts are under {}", duration),
    Phrase("gaps between posts differ from the usual one by a factor of {}", AMOUNT),
    Phrase("one gap between posts differs from the next by a factor of {}", AMOUNT),
    Phrase("{} of pairs of gaps between posts are nearly equal"),
    Phrase("{} of posts come within a minute of the one before"),
    Phrase("{} of posts come within ten minutes of the one before"),
    Phrase("{} of longer gaps between posts are whole half hours, give or take a minute"),
    Phrase("{} of longer gaps between posts are whole five minutes"),
    Phrase("{} of pairs of sittings start at the same minute of the hour"),
    Phrase("{} of pairs of sittings start in the same hour of the day"),
    Phrase("{} of posts fall in the quietest eight hours of the day"),
    Phrase("the longest daily pause is {}", duration),
    Phrase("{} of pairs of sittings start at the same second of the minute, give or take two"),
    Phrase("{} of posts come within two seconds of the one before"),
    Phrase("{} of posts come within fifteen seconds of the one before"),
)
_WIDTH, _IN_SECONDS = len(PHRASES), 3
UNKNOWN = -1.0  # a measure in seconds, of times that were saved to the minute


@dataclass(frozen=True)
class Timing:
    """Call it to measure feeds. A feed whose times show no rhythm gets a row of NaN."""

    phrases: ClassVar[tuple[Phrase, ...]] = PHRASES
    names: ClassVar[tuple[str, ...]] = tuple(phrase.sentence.format("N") for phrase in PHRASES)

    def __call__(self, feeds: Feeds) -> Floats:
        timelines = feeds.timelines
        if not any(map(len, timelines)):
            return np.full((len(feeds), _WIDTH), np.nan, np.float32)
        return _measure(np.concatenate(timelines), starts_of([*map(len, timelines)]))


def timed(feeds: Feeds) -> Bools:
    """Which feeds have times that show a rhythm."""
    return ~np.isnan(feeds.shared(Timing())[feeds.rows, 0])


@compiled
def _measure(times: Ints, starts: Ints) -> Floats:
    rows = np.full((len(starts) - 1, _WIDTH), np.nan, np.float32)
    for feed in range(len(rows)):
        timeline = times[starts[feed] : starts[feed + 1]]
        if _has_clock(timeline):
            _gaps(timeline, rows[feed])
            _rhythm(timeline, rows[feed])
            if _all_multiples(timeline, _MINUTE):
                rows[feed, -_IN_SECONDS:] = UNKNOWN
    return rows


@compiled
def _all_multiples(timeline: Ints, unit: int) -> bool:
    rest = 0
    for time in timeline:
        rest |= time % unit
    return rest == 0


@compiled
def _has_clock(timeline: Ints) -> bool:
    """Dates, times cut to the hour, and the moments at which a collector ran say nothing of the author."""
    distinct = 1
    for at in range(1, len(timeline)):
        distinct += timeline[at] != timeline[at - 1]
    return distinct >= LEAST_TIMES and not _all_multiples(timeline, _ZONE)


@compiled
def _gaps(timeline: Ints, row: Floats) -> None:
    count = len(timeline) - 1
    gaps, logs = np.empty(count, np.int64), np.empty(count)
    quick = np.zeros(4)
    longer = half_hours = five_minutes = 0
    change = 0.0
    for at in range(count):
        gap = timeline[at + 1] - timeline[at]
        # Under a minute all gaps count alike, so that times saved to the minute give about the same.
        logs[at] = np.log(max(gap, _MINUTE))
        change += abs(logs[at] - logs[at - 1]) if at else 0.0
        for which, limit in enumerate((_MINUTE, 10 * _MINUTE, 2, 15)):
            quick[which] += gap <= limit
        if gap > 4 * _MINUTE:
            longer += 1
            half_hours += (gap + _MINUTE) % (30 * _MINUTE) <= 2 * _MINUTE
            five_minutes += (gap + 30) % (5 * _MINUTE) <= _MINUTE
        place = at  # an insertion sort: NumPy's own takes seconds to compile
        while place and gaps[place - 1] > gap:
            gaps[place] = gaps[place - 1]
            place -= 1
        gaps[place] = gap
    usual = max(gaps[count // 2], _MINUTE)
    spread, equal, nearest = 0.0, 0, 0
    for at in range(count):
        spread += abs(logs[at] - np.log(usual))
        while gaps[nearest] < 0.97 * gaps[at]:
            nearest += 1
        equal += at - nearest if gaps[at] > 4 * _MINUTE else 0
    row[0], row[1], row[2] = len(timeline), usual, max(gaps[count // 10], _MINUTE)
    row[3], row[4] = np.exp(spread / count), np.exp(change / (count - 1))
    row[5] = equal / max(longer * (longer - 1) / 2, 1.0)
    row[6], row[7], row[15], row[16] = quick[0] / count, quick[1] / count, quick[2] / count, quick[3] / count
    row[8], row[9] = half_hours / max(longer, 1), five_minutes / max(longer, 1)


@compiled
def _rhythm(timeline: Ints, row: Floats) -> None:
    """A sitting is a run of posts that come within two minutes of each other, such as a thread."""
    seconds, minutes, quarters = np.zeros(60, np.int64), np.zeros(60, np.int64), np.zeros(96, np.int64)
    openings = np.zeros(96, np.int64)
    sittings = same_second = same_minute = same_hour = 0
    for at, time in enumerate(timeline):
        second, minute, quarter = time % 60, time // _MINUTE % 60, time // _ZONE % 96
        quarters[quarter] += 1
        if at and time - timeline[at - 1] <= 2 * _MINUTE:
            continue
        for near in range(-2, 3):
            same_second += seconds[(second + near) % 60]
            same_hour += openings[(quarter + near) % 96]
        same_minute += minutes[minute]
        seconds[second] += 1
        minutes[minute] += 1
        openings[quarter] += 1
        sittings += 1
    quietest, pause, longest = len(timeline), 0, 0
    for first in range(2 * 96):
        pause = 0 if quarters[first % 96] else pause + 1
        longest = max(longest, pause)
        if first < 96:
            posts = 0
            for quarter in range(first, first + 32):
                posts += quarters[quarter % 96]
            quietest = min(quietest, posts)
    pairs = max(sittings * (sittings - 1) / 2, 1.0)
    row[10], row[11], row[14] = same_minute / pairs, same_hour / pairs, same_second / pairs
    row[12], row[13] = quietest / len(timeline), longest * _ZONE
