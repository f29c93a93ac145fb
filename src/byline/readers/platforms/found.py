"""A post as a platform's record gives it."""

from typing import Any, NamedTuple


class Found(NamedTuple):
    """Values are as the record had them; they become text later."""

    author: Any
    text: Any
    handle: Any = None
    id: Any = None
    time: Any = None
    lang: Any = None
    images: tuple[str, ...] = ()  # paths from the file that holds the record


Finds = list[Found | str]
"""A record's posts; a string is the reason why something in it is none."""


def dig(record: Any, *keys: str) -> Any:
    """The value under these keys, or None: any field of an export can be missing or null."""
    for key in keys:
        record = record.get(key) if isinstance(record, dict) else None
    return record


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def string(value: Any) -> str:
    return value if isinstance(value, str) else ""


def repost(handle: Any, text: Any) -> str:
    return f"RT @{string(handle) or 'user'}: {text}" if string(text).strip() else ""
