"""Times as people and programs write them, brought to ISO 8601 in UTC."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

NO_TIME = np.iinfo(np.int64).min

_NUMBER = re.compile(r"\d+(?:\.\d*)?(?:[eE]\+?\d+)?", re.ASCII)
_COMPACT = re.compile(r"((?:19|20)\d\d[01]\d[0-3]\d)([0-2]\d[0-5]\d(?:[0-5]\d)?)?", re.ASCII)
_YEAR_LAST = re.compile(r"\s*(\d\d?)([-/.])\s?(\d\d?)\2\s?(\d{4}|\d\d)(?!\d),?", re.ASCII)
_TWITTER = re.compile(r"\w{3} (\w{3}) (\d\d) (\d\d:\d\d:\d\d) ([-+]\d{4}) (\d{4})", re.ASCII)
_CLOCK = re.compile(r"\s*\d\d?:\d\d")
_FIRST_SECOND, _LAST_SECOND = 1e8, 4e9  # 1973 and 2096
_MANY = 8  # cells, from which NumPy is quicker
_MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
# Hours from UTC. Any other name could be several zones, and makes the time unclear.
_ZONES = {"UTC": 0, "GMT": 0, "Z": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9, "KST": 9}
_ZONES |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}


def as_time(cell: str, day_first: bool | None = None) -> str | None:
    """None where the cell is no time, or could be two: 01/02/2024, unless `day_first` says which."""
    if not (cell := cell.strip()):
        return None
    try:
        time = _from_number(cell) if _NUMBER.fullmatch(cell) else _from_text(_year_first(cell, day_first))
        return (time.astimezone(UTC) if time.tzinfo else time).isoformat()[:19] + "Z"
    except (ValueError, ArithmeticError, OSError):
        return None


def as_times(cells: Sequence[str]) -> list[str | None]:
    """Most columns are written our way already, or count seconds, which is quicker to check for all their cells at once."""
    whole = "".join(cells)
    marks = zip(range(4, 20, 3), "--T::Z", strict=True)
    if len(whole) == 20 * len(cells) and all(whole[at::20] == mark * len(cells) for at, mark in marks):
        with suppress(ValueError):
            if all(map(datetime.fromisoformat, cells)):
                return [*cells]
    if (seconds := counted_seconds(cells)) is not None:
        return from_seconds(seconds)
    return [*map(as_time, cells)]


def counted_seconds(cells: Sequence[str]) -> NDArray[np.int64] | None:
    """The cells as numbers, if they are many and all Unix times in whole seconds."""
    if len(cells) < _MANY or {*map(len, cells)} != {10} or not (whole := "".join(cells).encode()).isdigit():
        return None
    seconds = (np.frombuffer(whole, np.uint8).reshape(-1, 10) - ord("0")) @ 10 ** np.arange(9, -1, -1)
    return seconds if seconds.min() >= _FIRST_SECOND and seconds.max() < _LAST_SECOND else None


def as_seconds(times: Sequence[str | None]) -> NDArray[np.int64]:
    """From times as `as_time` writes them, which NumPy wants without the Z. A missing one is NO_TIME."""
    filled: Sequence[str | None] = times if all(times) else [time or "" for time in times]
    return np.array(filled, "S19").astype("datetime64[s]").astype(np.int64)


def from_seconds(seconds: NDArray[np.int64]) -> list[Any]:
    return np.datetime_as_string(seconds.astype("datetime64[s]"), timezone="UTC").tolist()


def day_orders(cells: Sequence[str]) -> set[bool]:
    """For each date that can be read only one way, whether its day comes first."""
    if not _YEAR_LAST.match(next(filter(None, cells), "")):
        return set()
    numbers = {(int(date[1]), int(date[3])) for date in map(_YEAR_LAST.match, cells) if date}
    return {first > 12 for first, second in numbers if max(first, second) > 12}


def is_clock(cell: str) -> bool:
    """Whether this is a time of day with no date."""
    return _CLOCK.match(cell) is not None and as_time(cell) is None


def _from_number(cell: str) -> datetime:
    if compact := _COMPACT.fullmatch(cell):  # 20240305100000
        return datetime.fromisoformat(f"{compact[1]}T{compact[2] or '00'}")
    number = float(cell)
    if 30_000 <= number < 60_000:  # a spreadsheet's count of days
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86400))
    # Seconds, or thousandths of them. 1.70963E+12 has lost its hours to a spreadsheet.
    for unit in (1, 1e3, 1e6, 1e9):
        if _FIRST_SECOND <= number / unit < _LAST_SECOND and len(cell.upper().partition("E")[0]) >= 9:
            return datetime.fromtimestamp(number / unit, UTC)
    raise ValueError(cell)


def _year_first(cell: str, day_first: bool | None) -> str:
    if cell[4:5] == "-" and cell[:4].isdigit():
        return cell.removesuffix(" UTC")
    if tweeted := _TWITTER.fullmatch(cell):
        month, day, clock, zone, year = tweeted.groups()
        return f"{year}-{_MONTHS.index(month) // 3 + 1:02}-{day}T{clock}{zone}"
    if not (date := _YEAR_LAST.match(cell)):
        return cell
    first, second = int(date[1]), int(date[3])
    if max(first, second) > 12 or first == second:
        day_first = first > 12
    elif date[2] == ".":  # nobody writes the month first with dots
        day_first = True
    if day_first is None:
        raise ValueError(cell)
    day, month = (first, second) if day_first else (second, first)
    return f"{date[4] if len(date[4]) == 4 else '20' + date[4]}-{month:02}-{day:02}{cell[date.end() :]}"


def _from_text(cell: str) -> datetime:
    try:
        return datetime.fromisoformat(cell)
    except ValueError:
        from dateutil.parser import parse

    # JavaScript's GMT+0100 is an hour ahead, where dateutil, like POSIX, would take it for an hour behind.
    cell = re.sub(r"(?:GMT|UTC) ?(?=[-+]\d)| \([\w ]+\)$", "", cell[:100])
    # dateutil takes what a cell lacks from `default`, and guesses the order of day and month.
    one, other = (
        parse(
            cell,
            default=datetime(year, day, day),
            dayfirst=dayfirst and not cell[:4].isdigit(),
            tzinfos=_offset,
        )
        for year, day, dayfirst in ((2000, 1, False), (2004, 3, True))
    )
    if one != other:
        raise ValueError(cell)
    return one


def _offset(name: str | None, seconds: int | None) -> int | None:
    if seconds is not None or name is None:
        return seconds
    if name not in _ZONES:
        raise ValueError(name)
    return _ZONES[name] * 3600
