"""`read`: from whatever was given to a corpus."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from byline.errors import BylineError
from byline.readers.cells import as_language
from byline.readers.corpus import Corpus
from byline.readers.formats import check_encoding
from byline.readers.labels import read_labels
from byline.readers.options import Options
from byline.readers.skips import Skips


def read(
    *inputs: str | os.PathLike[str] | Mapping[Any, Any] | Iterable[Any] | Any,
    truth: str | os.PathLike[str] | None = None,
    traits: Sequence[str] | None = None,
    columns: Sequence[str] = (),
    author_column: str | None = None,
    text_column: str | None = None,
    handle_column: str | None = None,
    id_column: str | None = None,
    time_column: str | None = None,
    lang_column: str | None = None,
    image_column: str | None = None,
    group_column: str | None = None,
    lang: str | None = None,
    encoding: str = "utf-8",
    strict: bool = False,
    labels: bool = True,
    times: bool = True,
) -> Corpus:
    """Read posts and group them by author.

    Parameters
    ----------
    inputs
        Files, folders, `-` for standard input, pandas or Polars frames, `{"ana": ["post", ...]}`, or authors.
    truth
        A spreadsheet or PAN truth file. Only the authors that it labels are read.
    traits
        The columns that hold labels; by default `type`, `gender` and others with one of a few values an author.
    columns
        Other columns to keep, in `Author.columns`.
    author_column, text_column, handle_column, id_column, time_column, lang_column, image_column, group_column
        Columns whose names are not the usual ones.
    lang
        The language of every author, in place of tags and detection.
    strict
        Stop at a bad record instead of skipping it.
    labels, times
        Turn off to save the work of reading labels or times.
    """
    from byline.readers.gathering import Gathering

    if lang is not None and as_language(lang) is None:
        raise BylineError(f"--lang {lang} is not a language code. Give one such as en or es.")
    named = {"author": author_column, "text": text_column, "handle": handle_column, "id": id_column}
    named |= {"time": time_column, "lang": lang_column, "image": image_column, "group": group_column}
    options = Options(
        named={role: name for role, name in named.items() if name is not None},
        traits=_names(traits) or None,
        columns=_names(columns),
        labels=labels and truth is None,
        times=times,
        encoding=check_encoding(encoding),
    )
    sheet = None if truth is None else read_labels(truth, options.traits, encoding)
    if sheet and not sheet.traits:
        raise BylineError(f"{sheet.name} holds no labels. Fill in a column, or name it with --traits.")
    truth_path = None if truth is None else Path(truth).expanduser().resolve()
    gathered = Gathering(options, Skips(strict), truth_path)
    gathered.gather(inputs)
    if sheet and truth_path:
        sheet.lang = gathered.language_of(truth_path)
    corpus = Corpus(
        gathered.parts,
        gathered.skips,
        paths=[*gathered.paths, *([truth_path] if truth_path else [])],
        origins=gathered.origins,
        conflicts=gathered.conflicts,
        remarks=gathered.remarks,
        truth=sheet,
        lang=lang and as_language(lang),
    )
    if strict:
        corpus.refuse_conflicts()
    return corpus


def _names(names: Sequence[str] | None) -> tuple[str, ...]:
    return tuple(name.strip() for name in (names.split(",") if isinstance(names, str) else names or ()))
