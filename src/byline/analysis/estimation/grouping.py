"""What `by` and `compare` mean for an input."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from byline.analysis.estimation import values
from byline.analysis.estimation.periods import PERIODS, days_of, period_for, period_of
from byline.analysis.estimation.pooling import pooled_periods, pooled_values
from byline.analysis.estimation.tally import Group, Tally
from byline.analysis.estimation.values import FROM_TIMES, HASHTAG, LANG, Values, period_in
from byline.authors import Author
from byline.errors import BylineError, warn
from byline.runtime.arrays import Bools

_NO_TIMES = "No post has a time, and {} needs them. If a column has them, name it with `time_column=`."
_STRAYS = 0.01  # of the posts, at each end of the time that they span


class Grouping(NamedTuple):
    tally: Tally
    periods: dict[str, list[str]]  # in order, each with its values in the tally; none unless it is by time

    def groups(self, counted: Bools, most: int | None) -> dict[str, Group]:
        """`counted` marks the authors that a share would rest on."""
        if self.periods:
            return pooled_periods(self.tally, self.periods, counted, most)
        return pooled_values(self.tally, len(counted), most)


class Groupings:
    """Tallies each author's posts in the ways named, and with `dates` by day in any case."""

    def __init__(self, names: Sequence[str], dates: bool) -> None:
        self._feeds: list[tuple[Tally, Callable[[Author], Values]]] = []
        self._days = self._tallied(values.days, dates or any(map(period_in, names)))
        self._hashtags = self._tallied(values.hashtags, HASHTAG in names)
        self._columns = {
            name: self._tallied(values.language if name == LANG else partial(values.column, name), True)
            for name in names
        }

    def add(self, number: int, author: Author) -> None:
        for tally, values_of in self._feeds:
            tally.add(number, values_of(author))

    def period(self, most: int) -> str | None:
        if not (sizes := sorted(self._days.sizes().items())):
            return None
        running = np.cumsum([posts for _, (_, posts) in sizes])
        first, last = np.searchsorted(running, running[-1] * np.array([_STRAYS, 1 - _STRAYS]))
        return period_for(sizes[first][0], sizes[last][0], most)

    def has(self, name: str) -> bool:
        derived = self._days if period_in(name) else self._hashtags if name == HASHTAG else None
        return bool(derived or self._columns.get(name))

    def by(self, name: str) -> Grouping:
        """A column called day or week is meant, if there is one. One called month or hashtag is the second choice."""
        column, period = self._columns.get(name, Tally()), period_in(name)
        if column and name in ("day", "week"):
            if self._days:
                warn(
                    f"`by=` {name} is the input's column. To go by the posts' times, give {FROM_TIMES}{name}."
                )
        elif period and self._days:
            periods: dict[str, list[str]] = {}
            for day in sorted(self._days.sizes()):
                periods.setdefault(period_of(day, period), []).append(day)
            return Grouping(self._days, periods)
        elif name == HASHTAG and self._hashtags:
            return Grouping(self._hashtags, {})
        if column:
            return Grouping(column, {value: [value] for value in _in_time_order(name, [*column.sizes()])})
        if period:
            raise BylineError(_NO_TIMES.format(f"`by=` {name}"))
        advice = "Give day, week, month, hashtag, lang or a field that `byline inspect` shows."
        raise BylineError(f"No post has a value for `by=` {name}. {advice}")

    def named(self, name: str, grouping: Grouping | None, groups: dict[str, Group]) -> Group:
        """One of the groups, a value that was pooled, or a span of dates."""
        if name in groups:
            return groups[name]
        if grouping:
            spellings = [name, f"#{name.lower().lstrip('#')}"] if grouping.tally is self._hashtags else [name]
            if value := next(filter(grouping.tally.__contains__, spellings), None):
                return grouping.tally.group([value])
        if not (span := days_of(name)):
            known = f"no group of `by=` (such as {next(iter(groups))!r}) and " if groups else ""
            raise BylineError(
                f"`compare=` has {name!r}, which is {known}no span of dates, such as 2024-03, ..2024-03-09 or "
                f"2024-03-10..2024-W20.{'' if groups else ' To compare groups, give `by=` too.'}"
            )
        tally = grouping.tally if grouping and grouping.periods and not self._days else self._days
        if not (dated := {value: days for value in tally.sizes() if (days := days_of(value))}):
            raise BylineError(_NO_TIMES.format(f"`compare=` {name}"))
        if not (
            within := [value for value, days in dated.items() if span[0] <= days[0] <= days[1] <= span[1]]
        ):
            raise BylineError(
                f"`compare=` has {name!r}, but the posts are from {min(dated)} to {max(dated)}, and none is in it."
            )
        return tally.group(within)

    def _tallied(self, values_of: Callable[[Author], Values], is_wanted: bool) -> Tally:
        tally = Tally()
        self._feeds += [(tally, values_of)] * is_wanted
        return tally


def _in_time_order(column: str, found: list[str]) -> list[str]:
    """A column's values if they are dates, or the numbers of its days, weeks or months; else none."""
    if column.lower() in (*PERIODS, "year") and all(value.isdecimal() and len(value) < 9 for value in found):
        return sorted(found, key=lambda value: (int(value), value))
    return sorted(found) if all("-" in value and days_of(value) for value in found) else []
