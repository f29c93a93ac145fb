"""JSON of any size, with each record's line: JSON Lines, an array, or one large object.

ijson is a little faster on short lines (`benchmarks.libraries`), but cannot go on after a broken line or say where one is.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import IO, Any

import orjson

from byline.errors import BylineError
from byline.io import limits
from byline.io.batches import BATCH, BATCH_CHARACTERS, Origin
from byline.io.files.trees import File
from byline.io.formats.records import Records
from byline.io.skips import Skips

PIECE = 1 << 16
WHOLE = 4_000_000  # a larger value is taken apart
_DEEPEST = 6  # a Telegram account's messages lie five levels down

Values = tuple[Sequence[int], Sequence[Any]]

_decode = json.JSONDecoder().raw_decode
_DIGITS, _LONG_NUMBER = bytes.maketrans(b"123456789", b"0" * 9), b"0" * 20
_blanks = re.compile(r"[ \t\n\ufeff\x1e]*")
_assignment = re.compile(r"\s*(?:window\.YTD|Grailbird)\.[\w.]+\s*=")  # the X archive is JavaScript


class _Broken(Exception):
    def __init__(self, reason: str, line: int) -> None:
        self.reason, self.line = reason, line


class _TooLarge(Exception):
    pass


def read_json(file: File, origin: Origin, skips: Skips) -> Iterator[Records]:
    origin.format = "JSON"
    with file.open_text() as stream:
        for lines, values in read_values(stream, origin, skips):
            yield objects_among(lines, values, origin, skips)


def objects_beside(file: File, name: str) -> Iterator[dict[str, Any]]:
    """Those of a JSON file in the same folder, if there is one."""
    if other := file.beside(name):
        for records in read_json(other, Origin(other.label), Skips(strict=True)):
            yield from records.as_objects()


def objects_among(lines: Sequence[int], values: Sequence[Any], origin: Origin, skips: Skips) -> Records:
    """A list gives its items."""
    if {*map(type, values)} == {dict}:
        return Records.of(lines, values)
    places, objects = [], []
    for line, value in zip(lines, values, strict=True):
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                places.append(line)
                objects.append(item)
            else:
                skips.bad("not a JSON object", origin.at(line))
    return Records.of(places, objects)


def read_values(stream: IO[str], origin: Origin, skips: Skips) -> Iterator[Values]:
    """A broken line of JSON Lines is skipped. A broken document has no next record to go on from."""
    cursor = _Cursor(stream)
    try:
        yield from _batched(_top_level(cursor, origin, skips), cursor)
    except _Broken as broken:
        raise BylineError(f"{origin.at(broken.line)}: {broken.reason}. Mend it or export it again.") from None
    except _TooLarge:
        raise BylineError(
            f"{origin.at(cursor.line)}: a record is over the limit of {limits.RECORD_CHARACTERS:,} characters. "
            "Save the posts as JSON Lines, one post a line."
        ) from None


def _batched(runs: Iterable[Values], cursor: "_Cursor") -> Iterator[Values]:
    lines: list[int] = []
    values: list[Any] = []
    start = cursor.position
    for run in runs:
        lines += run[0]
        values += run[1]
        if len(values) >= BATCH // 2 or cursor.position - start > BATCH_CHARACTERS:
            yield lines, values
            lines, values, start = [], [], cursor.position
    if values:
        yield lines, values


def _top_level(cursor: "_Cursor", origin: Origin, skips: Skips) -> Iterator[Values]:
    cursor.peek()
    if prefix := _assignment.match(cursor.text, cursor.at):
        cursor.advance(prefix.end())
    in_lines = False
    while first := cursor.peek():
        line, start = cursor.line, cursor.position
        if first == "{" and (records := cursor.lines()):
            in_lines = True
            yield range(line, line + len(records)), records
        elif first == "[" and not in_lines:
            yield from (([at], [item]) for at, item in _items(cursor, 0))
        elif first in ",;":
            cursor.advance(cursor.at + 1)
        else:
            try:
                yield from (([at], [part]) for at, part in _parts(cursor, 0))
                in_lines = True
            except _Broken as broken:
                if cursor.position > start or (cursor.text.startswith("{\n", cursor.at) and not in_lines):
                    raise
                skips.bad(broken.reason, origin.at(line))
                cursor.skip_line()


def _parts(cursor: "_Cursor", depth: int) -> Iterator[tuple[int, Any]]:
    """The next value and its line. One that is too large comes as several of its own shape, each with a part."""
    line, opening = cursor.line, cursor.peek()
    divisible = opening in ("[", "{") and depth < _DEEPEST
    try:
        yield line, cursor.value(WHOLE if divisible else limits.RECORD_CHARACTERS)
    except _TooLarge:
        if not divisible:
            raise
        if opening == "{":
            yield from _object_parts(cursor, depth)
        else:
            runs = (([at], [item]) for at, item in _items(cursor, depth))
            yield from ((lines[0], items) for lines, items in _batched(runs, cursor))


def _items(cursor: "_Cursor", depth: int) -> Iterator[tuple[int, Any]]:
    for _ in cursor.items("]"):
        yield from _parts(cursor, depth + 1)


def _object_parts(cursor: "_Cursor", depth: int) -> Iterator[tuple[int, dict[str, Any]]]:
    """Every part repeats the simple fields that came before it, such as a chat's type or a feed's author."""
    simple: dict[str, Any] = {}
    nested: dict[str, Any] = {}
    line, simple_size, nested_size, divided = cursor.line, 0, 0, False
    for _ in cursor.items("}"):
        start, key = cursor.position, cursor.value(WHOLE)
        if not isinstance(key, str) or cursor.peek() != ":":
            raise _Broken("not JSON", cursor.line)
        cursor.advance(cursor.at + 1)
        cursor.peek()
        parts = _parts(cursor, depth + 1)
        at, value = next(parts, (line, None))
        for later in parts:
            yield at, simple | {key: value}
            (at, value), divided = later, True
        if _holds_lists(value):
            nested[key], nested_size = value, nested_size + cursor.position - start
        else:
            simple[key], simple_size = value, simple_size + cursor.position - start
        if simple_size > limits.RECORD_CHARACTERS:
            raise _TooLarge
        if nested_size > WHOLE:
            yield at, simple | nested
            nested, nested_size, divided = {}, 0, True
    if nested or not divided:
        yield line, simple | nested


def _holds_lists(value: Any) -> bool:
    inner = value.values() if isinstance(value, dict) else ()
    return isinstance(value, list) or any(isinstance(field, list | dict) for field in inner)


def _loads(content: bytes) -> Any:
    """orjson is quicker, but rounds a number past 64 bits, and refuses NaN and half an emoji."""
    if _LONG_NUMBER not in content.translate(_DIGITS):
        with suppress(ValueError):
            return orjson.loads(content)
    return json.loads(content)


class _Cursor:
    """A place in a stream of text, of which only a window is held."""

    def __init__(self, stream: IO[str]) -> None:
        self.text, self.at, self.line, self.position = "", 0, 1, 0
        self._stream = stream
        self._slow_until = 0

    def advance(self, to: int) -> None:
        self.line += self.text.count("\n", self.at, to)
        self.position += to - self.at
        self.at = to

    def peek(self) -> str:
        """The next character that is not blank; empty at the end."""
        while True:
            if blanks := _blanks.match(self.text, self.at):
                self.advance(blanks.end())
            if self.at < len(self.text) or not self._read_more():
                return self.text[self.at : self.at + 1]

    def lines(self) -> list[Any]:
        """All the whole lines in the window at one go, if each is one object."""
        if self.position < self._slow_until:
            return []
        if len(self.text) - self.at < PIECE // 2:
            self._read_more()
        end = max(self.text.rfind("\n", self.at), self.at)
        self._slow_until = self.position + max(end - self.at, 1)
        try:
            content = self.text[self.at : end].encode()
            items = content.replace(b"\n", b",\n")
            records = _loads(b"[%b]" % items)
        except (ValueError, RecursionError):
            return []
        breaks = len(items) - len(content)
        if len(records) != breaks + 1:
            return []
        self.line, self.position, self.at = self.line + breaks, self.position + end - self.at, end
        return records

    def value(self, limit: int) -> Any:
        while True:
            try:
                value, end = _decode(self.text, self.at)
            except RecursionError:
                raise _Broken("nested too deeply", self.line) from None
            except ValueError as error:
                place = getattr(error, "pos", self.at)
                line = self.line + self.text.count("\n", self.at, place)
                # No token spans lines, so only a fault on the window's last line can be the window's doing.
                if self.text.find("\n", place) >= 0 or not self._grow(limit):
                    raise _Broken("not JSON", line) from None
            else:
                is_number = isinstance(value, int | float)
                if not (is_number and len(self.text) - end < 3 and self._grow(limit)):
                    self.advance(end)
                    return value

    def items(self, closing: str) -> Iterator[None]:
        """Stop at each item of the array or object that opens here."""
        self.advance(self.at + 1)
        while self.peek() != closing:
            yield
            if (after := self.peek()) == ",":
                self.advance(self.at + 1)
            elif after != closing:
                raise _Broken("not JSON" if after else "the JSON is cut short", self.line)
        self.advance(self.at + 1)

    def skip_line(self) -> None:
        while (end := self.text.find("\n", self.at)) < 0:
            self.advance(len(self.text))
            if not self._read_more():
                return
        self.advance(end)

    def _grow(self, limit: int) -> bool:
        if len(self.text) - self.at > limit:
            raise _TooLarge
        return self._read_more()

    def _read_more(self) -> bool:
        more = self._stream.read(max(PIECE, len(self.text) - self.at))
        if more:
            self.text, self.at = self.text[self.at :] + more, 0
        return bool(more)
