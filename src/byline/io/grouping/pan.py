"""PAN corpora of every year: one XML file an author, with the truth and 2018's photos nearby."""

import posixpath
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from byline.authors import Author
from byline.errors import BylineError
from byline.io import limits
from byline.io.cells import as_language, as_text
from byline.io.files.trees import IMAGE_SUFFIXES, File, Folder
from byline.io.grouping.parts import Name, Part, drop_faulty
from byline.io.labels import Labels, read_truth
from byline.io.skips import Skips


class PanFeeds(Part):
    """The feeds of one folder, read as they are asked for."""

    has_handles = has_tags = False

    def __init__(self, tree: Folder, paths: Sequence[str], alone: File | None = None) -> None:
        self._tree, self._paths, self._alone = tree, paths, alone
        folder = posixpath.dirname(paths[0])
        self.label = alone.label if alone else tree.describe(folder).rstrip("/")
        self._home = posixpath.dirname(folder) if posixpath.basename(folder) == "text" else folder
        whole = Path(tree.root, folder).resolve()
        self.place = whole.parent if whole.name == "text" else whole
        name = self.place.name
        self.lang = name if len(name) == 2 and name.isalpha() and name.islower() else None
        self._source = str(self.place.parent if self.lang else self.place)
        self.truth: Labels | None = None

    def __len__(self) -> int:
        return len(self._paths)

    def truth_files(self) -> list[File]:
        """`truth.txt` or `en.txt`, among the feeds or one folder up; else the pieces of a split."""
        here = File(self._tree, posixpath.join(self._home, ""))
        for names in (
            ["truth.txt"],
            [f"{self.lang}.txt"],
            [f"../{self.lang}.txt"],
            ["truth-train.txt", "truth-dev.txt"],
        ):
            paths = [posixpath.normpath(here.path + name) for name in names]
            if found := [File(self._tree, path) for path in paths if path in self._listed]:
                return found
        return []

    def read_truth(self, encoding: str) -> None:
        if files := self.truth_files():
            self.truth = read_truth(files, encoding)
            self.truth.select(self.names())

    def names(self) -> Iterator[Name]:
        return (Name(self._id(path), lang=self.lang) for path in self._paths)

    def authors(self, wanted: Container[int], skips: Skips) -> Iterator[Author]:
        from lxml import etree

        parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True, collect_ids=False)
        for number, path in enumerate(self._paths):
            if number not in wanted:
                continue
            file = self._alone or File(self._tree, path)
            author = Author(self._id(path), [], self.lang, source=self._source)
            try:
                _fill(author, file, parser, skips)
            except _BadFeed as error:
                author.problem = str(error)
                skips.bad("unreadable feed", author.problem)
            author.images = [self._tree.image(photo) for photo in self._photos.get(author.id, ())] or ()
            if self.truth:
                author.labels = self.truth.of(author)
            yield author

    def _id(self, path: str) -> str:
        name = posixpath.basename(path)
        return as_text(name[: name.lower().rfind(".xml")] if ".xml" in name.lower() else name)

    @cached_property
    def _listed(self) -> set[str]:
        return set() if self._alone else {*self._tree.paths}

    @cached_property
    def _photos(self) -> dict[str, list[str]]:
        photos: dict[str, list[str]] = {}
        folder = posixpath.join(self._home, "photo/")
        for path in sorted(path for path in self._listed if path.startswith(folder)):
            if path.lower().endswith(IMAGE_SUFFIXES):
                photos.setdefault(path[len(folder) :].partition("/")[0], []).append(path)
        return photos


class _BadFeed(Exception):
    """One feed's fault, which need not end the batch."""


def _fill(author: Author, file: File, parser: Any, skips: Skips) -> None:
    root = _parse(file, parser)
    author.lang = as_language(root.get("lang", "")) or author.lang
    documents = [*root.iter("{*}document")]
    nested = any(map(len, documents))
    author.texts = (
        ["".join(post.itertext()) for post in documents]
        if nested
        else [post.text or "" for post in documents]
    )
    for at, reason in drop_faulty(author).items():
        skips.bad(reason, f"{file.label}, line {documents[at].sourceline}")


def _parse(file: File, parser: Any) -> Any:
    from lxml import etree

    try:
        if not (content := file.read_bytes(limits.FEED_BYTES).lstrip()):
            raise _BadFeed(f"{file.label} is empty")
        root = etree.fromstring(content, parser)
    except BylineError as error:
        raise _BadFeed(str(error).rstrip(".")) from None
    except etree.XMLSyntaxError as error:
        cause = "it has a DOCTYPE" if b"<!DOCTYPE" in content[:4096] else error.msg
        raise _BadFeed(f"{file.label}, line {error.lineno}: malformed XML ({cause})") from None
    if root.getroottree().docinfo.internalDTD is not None:
        raise _BadFeed(f"{file.label} has a DOCTYPE, which no PAN feed has and byline does not read")
    if root.tag.rpartition("}")[2] != "author":
        raise _BadFeed(f"{file.label} is not a PAN feed: its root is <{root.tag[:40]}>, not <author>")
    return root
