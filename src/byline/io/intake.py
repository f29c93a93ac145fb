"""Lets the Python calls take whatever `read` takes, as well as a stream of authors."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

from byline.authors import Author
from byline.errors import BylineError
from byline.io import Corpus, read
from byline.io.cells import as_texts
from byline.io.formats.frames import is_frame
from byline.io.language import detect_language
from byline.io.times import as_times

Authors = Iterable[Author] | Mapping[Any, Any] | str | PathLike[str] | Any
"""Authors, or a path, a data frame or a mapping to read them from."""


def authors_of(given: Authors, **reading: Any) -> Iterable[Author]:
    if isinstance(given, Corpus):
        return given
    if isinstance(given, Iterable) and not isinstance(given, str | Mapping) and not is_frame(given):
        return map(_completed, given)
    return read(given, **{"links": False, **reading})


def _completed(author: object) -> Author:
    if not isinstance(author, Author):
        raise BylineError(
            f"Expected authors, not {type(author).__name__}. Pass the input through byline.read."
        )
    if len(author.times):  # a program may give them in any form, and scoring reads one
        author = replace(author, times=as_times(as_texts(author.times)))
    return author if author.lang else replace(author, lang=detect_language(author.texts))
