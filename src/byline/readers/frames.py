"""pandas and Polars frames."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from byline.readers.grids import Block

_ROWS = 8192


def is_frame(value: Any) -> bool:
    libraries = {
        kind.__module__.partition(".")[0] for kind in type(value).__mro__ if kind.__name__.endswith("Frame")
    }
    return not libraries.isdisjoint(("pandas", "polars"))


def read_frame(frame: Any) -> Iterator[Block]:
    if hasattr(frame, "collect_schema"):
        frame = frame.lazy().collect()
    elif any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()  # the author may be the index
    names = [*map(str, frame.columns)]
    for start in range(0, max(len(frame), 1), _ROWS):
        stop = min(start + _ROWS, len(frame))
        yield Block(names, range(start + 1, stop + 1), partial(_column, frame, names, start, stop))


def _column(frame: Any, names: list[str], start: int, stop: int, name: str) -> list[Any]:
    if not hasattr(frame, "iloc"):
        return frame.get_column(name)[start:stop].to_list()
    column = frame.iloc[start:stop, names.index(name)]
    return column.astype(object).where(column.notna(), None).tolist()
