"""The options of every command that reads posts."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

from cyclopts import Group, Parameter

if TYPE_CHECKING:
    from byline.io import Corpus


@Parameter(name="*", group=Group("Reading"), negative=())
@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read the input.

    Parameters
    ----------
    author_column
        The column that says whose post it is.
    text_column
        The column of the posts' text.
    handle_column
        The column of the authors' handles.
    id_column
        The column of the posts' ids.
    time_column
        The column of the posts' times.
    lang_column
        The column of the posts' language tags.
    image_column
        The column of paths to the posts' images.
    group_column
        The column shared by feeds of one account.
    lang
        The language of every author, in place of tags and detection.
    encoding
        The encoding of text files that have no byte-order mark.
    labels_encoding
        The encoding of a file of labels, if it differs.
    strict
        Stop at a bad record instead of skipping it.
    """

    author_column: str | None = None
    text_column: str | None = None
    handle_column: str | None = None
    id_column: str | None = None
    time_column: str | None = None
    lang_column: str | None = None
    image_column: str | None = None
    group_column: str | None = None
    lang: str | None = None
    encoding: str = "utf-8"
    labels_encoding: str | None = None
    strict: bool = False

    def read(self, inputs: Sequence[str | PathLike[str]], **more: Any) -> "Corpus":
        """`byline.read` with these options. Conflicting labels are refused; pass `labels=False` to ignore them."""
        from byline.io import read

        corpus = read(*inputs, **asdict(self), **{"links": False, **more})
        corpus.refuse_conflicts()
        return corpus
