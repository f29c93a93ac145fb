"""The fields of some records that hold plain values, by the paths that a user would name them with."""

from collections.abc import Container, Iterator

from byline.io.formats.literals import structured
from byline.io.formats.records import Records

_DEPTH = 4
_WIDEST = 200  # an object with more keys is a mapping from ids, not a record


def filled_paths(records: Records, known: Container[str], above: str = "") -> Iterator[str]:
    """Those that are not `known` yet."""
    for name in records.names:
        if (path := f"{above}{name}") in known:
            continue
        first = records.first_filled(name)
        inner = structured(first)
        if first is not None and inner is None:
            yield path
        elif isinstance(inner, dict) and len(inner) <= _WIDEST and above.count(".") + 1 < _DEPTH:
            yield from filled_paths(records.inside(name), known, f"{path}.")
