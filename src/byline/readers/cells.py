"""Values as people and programs write them, brought to one spelling."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

from byline.authors import BOT, GENDER, HUMAN, TYPE

_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[eE]\+(?:1\d|[2-9]\d)")
_EPOCH = re.compile(r"\d{9,19}(?:\.\d*)?", re.ASCII)
_COMPACT = re.compile(r"20\d\d[01]\d[0-3]\d[0-2]\d[0-5]\d[0-5]\d", re.ASCII)  # 20240305100000
_AM_PM = re.compile(
    r"(?<![\d:])(?P<hour>\d\d?)(?P<rest>(?::\d\d){1,2})\s?(?P<half>[ap])\.?m\b\.?", re.IGNORECASE
)
_SERIAL = re.compile(r"[34]\d{4}(?:\.\d+)?")  # a spreadsheet's count of days
_DOTTED = re.compile(r"(\d\d?)\.(\d\d?)\.(\d{4})(.*)")  # always day first
_NO_LABEL = {"", "n/a", "#n/a", "nan", "null", "?", "-", "xx-xx"}
_SPELLINGS = {
    TYPE: {"bot": BOT, "bots": BOT, "human": HUMAN, "humans": HUMAN, "humano": HUMAN, "na": ""},
    GENDER: {
        **dict.fromkeys(("f", "female", "fem", "w", "woman", "women", "mujer", "femenino"), "female"),
        **dict.fromkeys(("m", "male", "masc", "man", "men", "hombre", "masculino"), "male"),
        **dict.fromkeys((BOT, "unknown", "unsure", "none", "na"), ""),
    },
}
# Twitter's q codes mark posts of only links, mentions or hashtags; `in` and `iw` are its old codes.
_NO_LANGUAGE = {"und", "zxx", "mul", "mis", "art", "qam", "qct", "qht", "qme", "qst", "na", "nan"}
_LANGUAGES = {
    **dict.fromkeys(("eng", "english"), "en"),
    **dict.fromkeys(("spa", "spanish", "español"), "es"),
    **dict.fromkeys(("ara", "arb", "ary", "arz", "arabic"), "ar"),
    "in": "id",
    "iw": "he",
}


def as_text(value: Any) -> str:
    """A cell of any type as text; a missing one is empty."""
    if isinstance(value, str):
        return (
            value if value.isascii() else value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        )
    if isinstance(value, float):
        if value != value:
            return ""
        if abs(value) >= 1e15:  # its last digits are lost, and `is_rounded` should see that
            return f"{value:.14e}"
        return str(int(value)) if value.is_integer() else str(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)


def as_texts(values: Sequence[Any]) -> Sequence[str]:
    try:
        "".join(values).encode()  # the quickest proof that all are sound strings already
    except (TypeError, UnicodeEncodeError):
        return [*map(as_text, values)]
    return values


def is_rounded(id: str) -> bool:
    """Whether a spreadsheet has turned this id into something like 1.23457E+18."""
    return "+" in id and _ROUNDED.fullmatch(id) is not None


def as_label(trait: str, cell: str) -> str:
    """Empty where the cell gives no label."""
    label = " ".join(unicodedata.normalize("NFKC", cell).split())
    folded = label.casefold()
    if folded in _NO_LABEL:
        return ""
    return _SPELLINGS.get(trait, {}).get(folded.rstrip("."), folded if trait == GENDER else label)


def one_spelling(labels: Iterable[str]) -> dict[str, str]:
    """Labels that differ only in case become one, in lower case."""
    variants: dict[str, set[str]] = {}
    for label in labels:
        variants.setdefault(label.lower(), set()).add(label)
    return {label: lower if len(found) > 1 else label for lower, found in variants.items() for label in found}


def without_bot_gender(labels: dict[str, str]) -> dict[str, str]:
    if labels.get(TYPE) == BOT:
        labels.pop(GENDER, None)
    return labels


@lru_cache(1024)
def as_language(tag: str) -> str | None:
    """`en-US` is `en`; `und` is no tag. Of a list of tags, the first counts."""
    words = re.findall(r"[^\W\d_]+", tag.lower())
    code = _LANGUAGES.get(words[0], words[0]) if words else ""
    return code if len(code) in (2, 3) and code.isascii() and code not in _NO_LANGUAGE else None


def as_time(cell: str) -> str | None:
    """ISO 8601 in UTC. None where the cell is no time, or could be two: 01/02/2024."""
    if not (cell := cell.strip()):
        return None
    try:
        if len(cell) == 20 and cell[4::3] == "--T::Z":  # written so already, as most are
            datetime.fromisoformat(cell)
            return cell
        if ("M" in cell or "m" in cell) and (twelve_hours := _AM_PM.search(cell)):
            hour = int(twelve_hours["hour"]) % 12 + 12 * (twelve_hours["half"] in "pP")
            cell = (
                f"{cell[: twelve_hours.start()]}{hour:02}{twelve_hours['rest']}{cell[twelve_hours.end() :]}"
            )
        if _COMPACT.fullmatch(cell):
            time = datetime.fromisoformat(f"{cell[:8]}T{cell[8:]}")
        elif _EPOCH.fullmatch(cell) or is_rounded(cell):
            seconds = float(cell)
            while seconds > 1e11:  # milli-, micro- or nanoseconds
                seconds /= 1000
            time = datetime.fromtimestamp(seconds, UTC)
        elif cell[4:5] in "-/" and cell[:4].isdigit():
            time = datetime.fromisoformat(cell.replace("/", "-").removesuffix(" UTC"))
        elif _SERIAL.fullmatch(cell):
            time = datetime(1899, 12, 30) + timedelta(seconds=round(float(cell) * 86400))
        elif dotted := _DOTTED.fullmatch(cell):
            day, month, year, clock = dotted.groups()
            time = datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}{clock}")
        else:  # with the month's name, as in Twitter's Wed Sep 04 13:51:55 +0000 2019
            from email.utils import parsedate_to_datetime

            time = parsedate_to_datetime(cell if ":" in cell else f"{cell} 00:00")
        if time.tzinfo:
            time = time.astimezone(UTC)
    except (ValueError, OverflowError):
        return None
    return time.isoformat()[:19] + "Z"
