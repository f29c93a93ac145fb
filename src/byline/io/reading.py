"""`read`: from whatever was given to a corpus."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from byline.errors import BylineError
from byline.io.corpus import Corpus
from byline.io.labels import LabelSource, read_labels
from byline.io.options import Options


def read(
    *inputs: str | os.PathLike[str] | Mapping[Any, Any] | Iterable[Any] | Any,
    truth: LabelSource | None = None,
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
    labels_encoding: str | None = None,
    strict: bool = False,
    labels: bool = True,
    times: bool = True,
    links: bool = True,
    fields: bool = False,
) -> Corpus:
    """Read posts and group them by author.

    Parameters
    ----------
    inputs
        Files, folders, `-` for standard input, pandas or Polars frames, `{"ana": ["post", ...]}`, or authors.
    truth
        A spreadsheet, a PAN truth file, a data frame or `{"ana": "bot"}`, or a list of such. Only the authors that it
        labels are read.
    traits
        The columns that hold labels; by default `type`, `gender` and others with one of a few values an author.
    columns
        Other columns to keep: each post's in `Author.cells`, and the distinct values in `Author.columns`. A name
        that ends in `?` may be missing.
    author_column, text_column, handle_column, id_column, time_column, lang_column, image_column, group_column
        Columns whose names are not the usual ones.
    lang
        The language of every author, in place of tags and detection.
    encoding, labels_encoding
        Of text files that have no byte-order mark. Labels are as the posts, unless they are given their own.
    strict
        Stop at a bad record instead of skipping it.
    labels, times, links
        Turn off to save the work of reading labels, times, or what `coordination` needs of links and reposts.
    fields
        Also list the fields that each input fills, in `origins`.

    Examples
    --------
    >>> authors = byline.read({"ana": ["We walked home"], "bo": ["Jobs!"]}, truth={"ana": "human"})
    >>> len(authors), authors["ana"].labels
    (1, {'type': 'human'})
    """
    options = Options.checked(locals())
    from byline.io.loading import Loader

    sheet = None if truth is None else read_labels(truth, options.traits, options.labels_encoding)
    if sheet and not sheet.traits:
        raise BylineError(f"{sheet.name} holds no labels. Fill in a column, or name it with `traits=`.")
    corpus = Loader(options).corpus(inputs, sheet)
    if strict:
        corpus.refuse_conflicts()
    return corpus
