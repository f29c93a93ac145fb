"""Days, ISO weeks and months, under names that sort; and spans of them."""

import re
from calendar import monthrange
from datetime import date

PERIODS = ("day", "week", "month")
_DAYS = {"day": 1, "week": 7, "month": 30.5}
_TO = ".."
_NAME = re.compile(r"(\d{4})(?:-W(\d\d)|-(\d\d)(?:-(\d\d))?)?")


def period_of(day: str, period: str) -> str:
    if period == "week":
        year, week, _ = date.fromisoformat(day).isocalendar()
        return f"{year:04}-W{week:02}"
    return day[:7] if period == "month" else day


def period_for(first: str, last: str, most: int) -> str:
    """The shortest of which about `most` at most reach from one day to the other."""
    days = (date.fromisoformat(last) - date.fromisoformat(first)).days + 1
    return next((period for period in PERIODS if days <= most * _DAYS[period]), PERIODS[-1])


def span_name(first: str, last: str) -> str:
    return first if first == last else f"{first}{_TO}{last}"


def days_of(name: str) -> tuple[str, str] | None:
    """The first and last day of a day, week, month or year, or of a span such as `2024-03..2024-W20` or `..2024`."""
    first, to, last = (part.strip() for part in name.partition(_TO))
    try:
        return (
            str(_bounds(first)[0] if first or not to else date.min),
            str(_bounds(last or first)[1] if last or not to else date.max),
        )
    except ValueError:
        return None


def _bounds(name: str) -> tuple[date, date]:
    if not (found := _NAME.fullmatch(name)):
        raise ValueError(name)
    year, (week, month, day) = int(found[1]), found.groups()[1:]
    if week:
        return date.fromisocalendar(year, int(week), 1), date.fromisocalendar(year, int(week), 7)
    if day:
        return (date.fromisoformat(name),) * 2
    last = int(month or 12)
    return date(year, int(month or 1), 1), date(year, last, monthrange(year, last)[1])
