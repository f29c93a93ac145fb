"""The records of a JSON file of any size, with their lines: JSON Lines, an array, or arrays inside an object."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import IO, Any

from byline.errors import BylineError
from byline.readers import limits
from byline.readers.rows import BATCH, Origin
from byline.readers.skips import Skips

WRAPPERS = (
    "orderedItems",
    "feed",
    "posts",
    "statuses",
    "tweets",
    "data",
    "records",
    "items",
    "results",
    "rows",
)
PIECE = 1 << 16
WHOLE = 4_000_000  # a larger object is taken apart, so that its arrays can stream

Records = tuple[Sequence[int], Sequence[Any]]

_decode = json.JSONDecoder().raw_decode
_blanks = re.compile(r"[ \t\n\ufeff\x1e]*")
_assignment = re.compile(r"\s*(?:window\.YTD|Grailbird)\.[\w.]+\s*=")  # the X archive is JavaScript


class _Broken(Exception):
    def __init__(self, reason: str, line: int) -> None:
        self.reason, self.line = reason, line


class _TooLarge(Exception):
    pass


def read_records(stream: IO[str], origin: Origin, skips: Skips) -> Iterator[Records]:
    """A broken line of JSON Lines is skipped. A broken document has no next record to go on from."""
    cursor = _Cursor(stream)
    try:
        yield from _top_level(cursor, origin, skips)
    except _Broken as broken:
        raise BylineError(f"{origin.at(broken.line)}: {broken.reason}. Mend it or export it again.") from None
    except _TooLarge:
        raise BylineError(
            f"{origin.at(cursor.line)}: a record is over the limit of {limits.RECORD_CHARACTERS:,} characters. "
            "Save the posts as JSON Lines, one post a line."
        ) from None


def _top_level(cursor: "_Cursor", origin: Origin, skips: Skips) -> Iterator[Records]:
    cursor.peek()
    if prefix := _assignment.match(cursor.text, cursor.at):
        cursor.advance(prefix.end())
    in_lines = False
    while first := cursor.peek():
        line = cursor.line
        if first == "{" and (records := cursor.lines()):
            in_lines = True
            yield range(line, line + len(records)), records
        elif first == "[" and not in_lines:
            yield from _array(cursor)
        elif first in ",;":
            cursor.advance(cursor.at + 1)
        else:
            try:
                yield [line], [cursor.value(WHOLE if first == "{" else limits.RECORD_CHARACTERS)]
                in_lines = True
            except _TooLarge:
                if first != "{":
                    raise
                yield from _large_object(cursor)
            except _Broken as broken:
                if cursor.text.startswith("{\n", cursor.at) and not in_lines:
                    raise
                skips.bad(broken.reason, origin.at(line))
                cursor.skip_line()


def _array(cursor: "_Cursor") -> Iterator[Records]:
    lines, records, start = [], [], cursor.position
    for _ in cursor.items("]"):
        lines.append(cursor.line)
        records.append(cursor.value(limits.RECORD_CHARACTERS))
        if len(records) == BATCH or cursor.position - start > WHOLE:
            yield lines, records
            lines, records, start = [], [], cursor.position
    if records:
        yield lines, records


def _large_object(cursor: "_Cursor") -> Iterator[Records]:
    line, size, wrapper = cursor.line, 0, False
    rest: dict[str, Any] = {}
    for _ in cursor.items("}"):
        start = cursor.position
        key = cursor.value(WHOLE)
        if not isinstance(key, str) or cursor.peek() != ":":
            raise _Broken("not JSON", cursor.line)
        cursor.advance(cursor.at + 1)
        if cursor.peek() == "[" and key in WRAPPERS and not rest.keys() & {"author", "user"}:
            wrapper = True
            yield from _array(cursor)
            continue
        rest[key] = cursor.value(limits.RECORD_CHARACTERS)
        if (size := size + cursor.position - start) > limits.RECORD_CHARACTERS:
            raise _TooLarge
    if not wrapper:
        yield [line], [rest]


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
        text = self.text[self.at : end]
        count = text.count("\n") + 1
        try:
            records = json.loads("[" + text.replace("\n", ",\n") + "]")
        except (ValueError, RecursionError):
            return []
        if len(records) != count:
            return []
        self.advance(end)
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
