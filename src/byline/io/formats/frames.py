"""pandas and Polars frames."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from byline.io.formats.records import Records

_ROWS = 8192


def is_frame(value: Any) -> bool:
    kinds = (kind for kind in type(value).__mro__ if kind.__name__.endswith(("Frame", "Series")))
    libraries = {kind.__module__.partition(".")[0] for kind in kinds}
    return not libraries.isdisjoint(("pandas", "polars"))


def read_frame(frame: Any) -> Iterator[Records]:
    if not hasattr(type(frame), "columns"):  # a series holds posts, and its index may hold their authors
        frame = frame.to_frame("text")
        if hasattr(frame, "iloc") and (frame.index.name or frame.index.dtype.kind == "O"):
            frame = frame.rename_axis(["author", *frame.index.names[1:]])
    if hasattr(frame, "collect_schema"):
        frame = frame.lazy().collect()
    elif any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()  # the author may be the index
    names = [*map(str, frame.columns)]
    for start in range(0, max(len(frame), 1), _ROWS):
        stop = min(start + _ROWS, len(frame))
        yield Records(names, range(start + 1, stop + 1), cache(partial(_column, frame, names, start, stop)))


def _column(frame: Any, names: list[str], start: int, stop: int, name: str) -> list[Any]:
    if not hasattr(frame, "iloc"):
        return frame.get_column(name)[start:stop].to_list()
    column = frame.iloc[start:stop, names.index(name)]
    return column.astype(object).where(column.notna(), None).tolist()
