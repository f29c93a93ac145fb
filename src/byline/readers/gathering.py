"""Walks the inputs, and sends each file to its reader."""

import os
import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from byline import progress
from byline.authors import Author
from byline.errors import BylineError
from byline.readers.exports import Export, read_json
from byline.readers.files import IMAGE_SUFFIXES, File, Folder, Zip, locate, untar
from byline.readers.formats import JSON_SUFFIXES, SHEET_SUFFIXES, TEXT_SUFFIXES, kind_of, table_blocks
from byline.readers.frames import is_frame, read_frame
from byline.readers.given import Given, from_mapping
from byline.readers.options import Options
from byline.readers.pan import Feeds
from byline.readers.parts import TOO_LONG, Part
from byline.readers.rows import Origin, Rows
from byline.readers.skips import NoPosts, Skips
from byline.readers.tables import Table, is_posts_header

if TYPE_CHECKING:
    from byline.readers.grouping import Grouped

_DATA_SUFFIXES = (*JSON_SUFFIXES, *SHEET_SUFFIXES, *TEXT_SUFFIXES, ".parquet", ".zip", ".tar", ".tgz")
# A platform's own archive: the file that marks it, and the only ones read. The rest holds likes and messages.
_ARCHIVES = {
    "account.js": re.compile(r"tweets?(-part\d+)?\.js"),
    "actor.json": re.compile(r"outbox\.json"),
}
_DEEPEST_ARCHIVE = 2


class Gathering:
    def __init__(self, options: Options, skips: Skips, truth: Path | None) -> None:
        self.options, self.skips, self._truth = options, skips, truth
        self.parts: list[Part] = []
        self.paths: list[Path] = []
        self.origins: list[Origin] = []
        self.remarks: list[str] = []
        self.conflicts: list[str] = []
        self._refusals: list[NoPosts] = []

    def gather(self, inputs: Sequence[Any]) -> None:
        if not inputs:
            raise BylineError("Nothing to read. Give a file or a folder of posts.")
        for given in inputs:
            self._add(given)
        found: set[str] = set()
        if "_grouped" in vars(self):
            self._grouped.finish()
            self.conflicts, found = self._grouped.traits.conflicts, self._grouped.columns_found
            if TOO_LONG in self.skips and not self._grouped.posts:
                self.parts.remove(self._grouped)
        if (self.paths or self._refusals or self.skips) and not any(map(len, self.parts)):
            self._refuse_empty()
        for name in self.options.columns:
            if name not in found and not any(isinstance(part, Given) for part in self.parts):
                raise BylineError(f"The input has no column {name!r}. `byline inspect` shows what it has.")

    def language_of(self, truth: Path) -> str | None:
        """One id can occur in two languages, so a truth file among one language's feeds labels only those."""
        homes = (part for part in self.parts if isinstance(part, Feeds))
        return next((feeds.lang for feeds in homes if feeds.place == truth.parent), None)

    @cached_property
    def _grouped(self) -> "Grouped":
        from byline.readers.grouping import Grouped

        self.parts.append(grouped := Grouped(self.options, self.skips))
        return grouped

    def _add(self, given: Any) -> None:
        if isinstance(given, str | os.PathLike):
            self._add_path(given)
        elif is_frame(given):
            origin = Origin("the data frame", "data frame", unit="row")
            table = Table(origin, Folder(Path.cwd()), self.options, self.skips)
            self._add_rows(origin, map(table.rows, read_frame(given)))
        elif isinstance(given, Mapping):
            self.parts.append(from_mapping(given))
        elif isinstance(given, Author):
            self.parts.append(Given([given]))
        elif isinstance(given, Iterable) and not isinstance(given, bytes) and not hasattr(given, "read"):
            items = [*given]
            if all(isinstance(item, Author) for item in items):
                self.parts.append(Given(items))
            elif all(isinstance(item, dict) for item in items):
                self._add_records(items)
            else:
                for item in items:
                    self._add(item)
        else:
            raise BylineError(
                f"Cannot read {type(given).__name__}. Give a path, a data frame, or {{'ana': ['post', ...]}}."
            )

    def _add_records(self, records: list[dict[str, Any]]) -> None:
        origin = Origin("the list of records", unit="item")
        export = Export(File(Folder(Path.cwd()), ""), origin, self.options, self.skips)
        self._add_rows(origin, export.rows([(range(1, len(records) + 1), records)]))

    def _add_path(self, given: str | os.PathLike[str]) -> None:
        found = locate(given)
        path = Path(given).expanduser().resolve()
        if path in self.paths:
            self.skips.expected("input given twice", found.label)
            return
        self.paths.append(path)
        if isinstance(found, File):
            self._add_file(found, 0)
        else:
            self._add_tree(found, 0)

    def _add_file(self, file: File, depth: int) -> None:
        kind = kind_of(file, self.options.encoding)
        origin = Origin(file.label)
        if kind in ("zip", "tar"):
            if depth == _DEEPEST_ARCHIVE:
                raise BylineError(f"{file.label}: archives nest past the limit of {depth}. Unpack it first.")
            self._add_tree(Zip(file) if kind == "zip" else untar(file), depth + 1)
        elif kind == "xml":
            self._add_feeds(Feeds(file.tree, [file.path], file), file.label)
        elif kind == "json":
            self._add_rows(origin, read_json(file, origin, self.options, self.skips))
        else:
            is_header = partial(is_posts_header, self.options)
            blocks = table_blocks(file, self.options.encoding, is_header, origin, self.skips)
            self._add_rows(origin, map(Table(origin, file, self.options, self.skips).rows, blocks))

    def _add_tree(self, tree: Folder, depth: int) -> None:
        feeds: dict[str, list[str]] = {}
        others = []
        for path in _without_archives_rest(tree.paths):
            lower = path.lower()
            if lower.endswith((".xml", ".xml.gz")):
                feeds.setdefault(posixpath.dirname(path), []).append(path)
            elif not lower.endswith(IMAGE_SUFFIXES) and (tree.root / path).resolve() != self._truth:
                others.append(File(tree, path))
        for folder, paths in feeds.items():
            self._add_feeds(Feeds(tree, paths), tree.describe(folder).rstrip("/"))
        for file in others:
            compressed = file.name.lower().endswith((".zst", ".gz", ".bz2", ".xz"))
            if file.suffix in _DATA_SUFFIXES or compressed:
                try:
                    self._add_file(file, depth)
                except NoPosts as refusal:
                    self._pass_over(file.label, refusal)
            elif not (feeds and file.suffix == ".txt"):
                self.skips.expected("file of another kind", file.label)

    def _add_feeds(self, feeds: Feeds, label: str) -> None:
        if self.options.labels:
            feeds.read_truth(self.options.encoding)
        self.remarks += feeds.truth.notices() if feeds.truth else []
        self.parts.append(feeds)
        self.origins.append(Origin(label, "PAN XML"))

    def _add_rows(self, origin: Origin, batches: Iterable[Rows]) -> None:
        count = 0
        with progress.task(f"Reading {origin.name}") as advance:
            for rows in batches:
                self._grouped.add(rows)
                count += len(rows.lines)
                advance(len(rows.lines))
        if count:
            self.origins.append(origin)
        elif origin.format != "data frame":
            self._pass_over(origin.name, None)

    def _pass_over(self, name: str, refusal: NoPosts | None) -> None:
        self._refusals += [refusal] if refusal else []
        self.skips.expected("file with no posts", name)

    def _refuse_empty(self) -> None:
        if self._refusals:
            raise self._refusals[0]
        names = ", ".join(path.name if path.name != "-" else "standard input" for path in self.paths[:3])
        skipped = "".join(f" {line}." for line in self.skips.lines() if "file with no posts" not in line)
        raise BylineError(
            f"{names or 'The input'} holds no posts.{skipped} Give a table with author and text columns, "
            "a platform's export, or a PAN folder."
        )


def _without_archives_rest(paths: Sequence[str]) -> Sequence[str]:
    for mark in [path for path in paths if path.endswith(tuple(_ARCHIVES))]:
        folder, name = posixpath.split(mark)
        if name not in _ARCHIVES:
            continue
        root = posixpath.join(
            posixpath.dirname(folder) if posixpath.basename(folder) == "data" else folder, ""
        )
        start = len(posixpath.join(folder, ""))
        paths = [
            path
            for path in paths
            if not path.startswith(root)
            or (path.startswith(folder) and _ARCHIVES[name].fullmatch(path, start))
        ]
    return paths
