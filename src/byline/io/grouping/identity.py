"""Who is who. An author is (platform, id) across files, numbered in order of first appearance."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from byline.authors import IdKind
from byline.errors import BylineError
from byline.io.batches import Origin, PostBatch
from byline.io.cells import folded, is_rounded

# Zeros past the fifteenth digit, over all of a file's long ids, that are no coincidence. One real id in some
# hundreds ends in four, and no spreadsheet writes JSON.
_TELLING_ZEROS, _TELLING_ZEROS_IN_JSON = 4, 7


class Key(NamedTuple):
    platform: str
    id: str  # as it was first spelled
    origin: Origin
    id_kind: IdKind


class Identities:
    def __init__(self) -> None:
        self.keys: list[Key] = []
        self._numbers: dict[str, dict[str, int]] = {}  # by platform, then by each spelling
        self._handles: dict[int, str] = {}  # of the ids that may have been rounded

    def numbers(self, batch: PostBatch) -> list[int]:
        """The author of each row."""
        ids = batch.cells["author"]
        if "platform" in batch.cells:
            platforms = (platform.strip().lower() or batch.platform for platform in batch.cells["platform"])
            numbers: list[Any] = [self._admit(name, ids[row], batch) for row, name in enumerate(platforms)]
        else:
            known = self._numbers.setdefault(batch.platform, {})
            numbers = [*map(known.get, ids)]
            if None in numbers:
                for id in dict.fromkeys(ids):
                    if id not in known:
                        self._admit(batch.platform, id, batch)
                numbers = [*map(known.get, ids)]
        if self._handles and "handle" in batch.cells:
            self._check_handles(numbers, batch.cells["handle"])
        return numbers

    def adopt(self, key: Key) -> int:
        """The number of an author whom another set of identities has met."""
        number = self._numbers.setdefault(key.platform, {}).setdefault(key.id, len(self.keys))
        if number == len(self.keys):
            self.keys.append(key)
        return number

    def finish(self) -> None:
        """Refuses a file whose long ids all end in zeros."""
        self._numbers.clear()
        long: dict[int, list[Key]] = {}
        for key in self.keys:
            if _is_long(key.id):
                long.setdefault(id(key.origin), []).append(key)
        for keys in long.values():
            telling = _TELLING_ZEROS_IN_JSON if keys[0].origin.format == "JSON" else _TELLING_ZEROS
            if (
                all(_ends_in_zeros(key.id) for key in keys)
                and sum(len(key.id) - 15 for key in keys) >= telling
            ):
                raise _rounded(keys[0].id, keys[0].origin.name)

    def _admit(self, platform: str, spelled: str, batch: PostBatch) -> int:
        known = self._numbers.setdefault(platform, {})
        if spelled in known:
            return known[spelled]
        id = spelled.strip()
        name = folded(id) if batch.by_handle else id
        number = known.get(id, known.get(name))
        if number is None:
            if is_rounded(id):
                raise _rounded(id, batch.origin.at(batch.lines[batch.cells["author"].index(spelled)]))
            number = known[id] = known[name] = len(self.keys)
            self.keys.append(Key(platform, id, batch.origin, batch.id_kind))
            if _is_long(id) and _ends_in_zeros(id) and len(id) > 17:
                self._handles[number] = ""
        known[spelled] = number
        return number

    def _check_handles(self, numbers: Sequence[int], handles: Sequence[str]) -> None:
        for number, handle in dict.fromkeys(zip(numbers, handles, strict=True)):
            if number in self._handles and handle.strip():
                if self._handles[number] not in ("", folded(handle)):
                    raise _rounded(self.keys[number].id, self.keys[number].origin.name)
                self._handles[number] = folded(handle)


def _is_long(id: str) -> bool:
    return len(id) > 15 and id.isdecimal()


def _ends_in_zeros(id: str) -> bool:
    """Past the fifteenth digit, and not as a made-up 10000000000000000 does."""
    return not id[15:].strip("0") and bool(id[9:15].strip("0"))


def _rounded(id: str, place: str) -> BylineError:
    return BylineError(
        f"{place}: the author id {id} has been rounded, as spreadsheets do past 15 digits, so different authors "
        "may share it. Export the ids again as text, or name a column of handles with `author_column=`."
    )
