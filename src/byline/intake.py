"""Lets the Python calls take whatever `read` takes, as well as authors."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from byline.authors import Author


def authors_of(given: Any, **reading: Any) -> Iterable[Author]:
    if isinstance(given, str | Path | Mapping) or hasattr(given, "dtypes"):
        from byline.readers import read

        return read(given, **reading)
    return [given] if isinstance(given, Author) else given
