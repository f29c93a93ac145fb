"""Values as people and programs write them, brought to one spelling."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from byline.traits import GENDER, SPELLINGS

_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[eE]\+(?:1\d|[2-9]\d)")
_REMOVED = re.compile(r"\[ ?(?:deleted|removed)(?: by [^]]{1,200})? ?\]\s*", re.IGNORECASE)
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")
_NO_LABEL = {"", "n/a", "#n/a", "nan", "null", "?", "-", "xx-xx"}
# Where a spreadsheet would see a formula begin. Some split cells at semicolons or tabs, whatever the quotes.
_FORMULA = r"""(?='*[\s"]*[=+\-@＝＋－＠])"""
_UNGUARDED = re.compile(rf"(?:^|(?<=[;\t\r\n])){_FORMULA}|^(?='*[\t\r])")
_GUARDED = re.compile(rf"(?:^|(?<=[;\t\r\n]))'{_FORMULA}|^'(?='*[\t\r])")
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
    """A cell of any type as text; a missing one is empty, and so is an object, which is no one value."""
    if isinstance(value, str):
        return (
            value if value.isascii() else value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        )
    if value is None or isinstance(value, dict) or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, float):
        if value != value:
            return ""
        if abs(value) >= 1e15:  # its last digits are lost, and `is_rounded` should see that
            return f"{value:.14e}"
        return str(int(value)) if value.is_integer() else str(value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return str(value)


def as_texts(values: Sequence[Any]) -> Sequence[str]:
    try:
        whole = "".join(values)  # the quickest proof that all are strings already
    except TypeError:
        values = [
            value if type(value) is str else "" if value is None else as_text(value) for value in values
        ]
        whole = "".join(values)
    try:
        whole.encode()
    except UnicodeEncodeError:  # half of an emoji
        return [*map(as_text, values)]
    return values


def is_integer(cell: str) -> bool:
    """Whether this is how a 64-bit integer is written."""
    return _INTEGER.fullmatch(cell) is not None and abs(int(cell)) < 2**63


def is_true(cell: str) -> bool:
    """Whether a flag is set, or a field that serves as one is filled."""
    return cell.lower() not in ("", "false", "no", "0", "0.0", "[]", "{}")


def is_removed(text: str) -> bool:
    """Whether this is what Reddit leaves in a post's place."""
    return _REMOVED.fullmatch(text) is not None


def folded(handle: str) -> str:
    """`Ana`, `ana` and `@ana` are one. A spreadsheet's guard against formulas is no part of a handle."""
    return handle.strip().lstrip("'").lstrip("@").casefold() or handle


def is_rounded(id: str) -> bool:
    """Whether a spreadsheet has turned this id into something like 1.23457E+18."""
    return "+" in id and _ROUNDED.fullmatch(id) is not None


def as_label(trait: str, cell: str) -> str:
    """Empty where the cell gives no label."""
    label = " ".join(unicodedata.normalize("NFKC", cell).split())
    lower = label.casefold()
    if lower in _NO_LABEL:
        return ""
    return SPELLINGS.get(trait, {}).get(lower.rstrip("."), lower if trait == GENDER else label)


def one_spelling(labels: Iterable[str]) -> dict[str, str]:
    """Labels that differ only in case become one, in lower case."""
    variants: dict[str, set[str]] = {}
    for label in labels:
        variants.setdefault(label.lower(), set()).add(label)
    return {label: lower if len(found) > 1 else label for lower, found in variants.items() for label in found}


def guarded(cell: str) -> str:
    """With an apostrophe before whatever a spreadsheet would run as a formula."""
    return _UNGUARDED.sub("'", cell)


def unguarded(cell: str) -> str:
    """Undoes `guarded`."""
    return _GUARDED.sub("", cell) if "'" in cell else cell


@lru_cache(1024)
def as_language(tag: str) -> str | None:
    """`en-US` is `en`; `und` is no tag. Of a list of tags, the first counts."""
    words = re.findall(r"[^\W\d_]+", tag.lower())
    code = _LANGUAGES.get(words[0], words[0]) if words else ""
    return code if len(code) in (2, 3) and code.isascii() and code not in _NO_LANGUAGE else None
