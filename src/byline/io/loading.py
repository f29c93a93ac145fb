"""From sources to the parts of a corpus. An input with nothing to score is refused here."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from byline.errors import BylineError
from byline.io.batches import Origin
from byline.io.corpus import Corpus
from byline.io.grouping.given import Given
from byline.io.grouping.pan import PanFeeds
from byline.io.grouping.parts import Part
from byline.io.labels import Labels
from byline.io.options import IF_THERE, Options
from byline.io.skips import ANONYMISED, NO_POSTS, NoPosts, Skips
from byline.io.sources import Table, Walk
from byline.runtime import progress
from byline.runtime.garbage import collecting_seldom

if TYPE_CHECKING:
    from byline.io.grouping.grouped import Grouped


class Loader:
    def __init__(self, options: Options) -> None:
        self._options, self._skips = options, Skips(options.strict)
        self._parts: list[Part] = []
        self._origins: list[Origin] = []
        self._remarks: list[str] = []
        self._refusals: list[NoPosts] = []

    def corpus(self, inputs: Sequence[Any], truth: Labels | None) -> Corpus:
        if not inputs:
            raise BylineError("Nothing to read. Give a file or a folder of posts.")
        truth_paths = truth.paths if truth else ()
        walk = Walk(self._options, self._skips, truth_paths)
        for source in (source for given in inputs for source in walk.sources(given)):
            if isinstance(source, Table):
                self._add_table(source)
            elif isinstance(source, PanFeeds):
                self._add_feeds(source, truth)
            else:
                self._parts.append(source)
        grouped = self._grouped if "_grouped" in vars(self) else None
        if grouped is not None:
            grouped.finish(self._skips)
        if (walk.paths or self._refusals or self._skips) and (
            grouped is None or not grouped.surely_has_posts
        ):
            self._check_for_posts(walk.paths)
        self._check_columns(grouped.columns_found if grouped else ())
        return Corpus(
            self._parts,
            self._skips,
            paths=[*walk.paths, *truth_paths],
            origins=self._origins,
            conflicts=grouped.traits.conflicts if grouped else [],
            remarks=self._remarks,
            truth=truth,
            lang=self._options.lang,
            labels_encoding=self._options.labels_encoding,
        )

    @cached_property
    def _grouped(self) -> "Grouped":
        from byline.io.grouping.grouped import Grouped

        self._parts.append(grouped := Grouped(self._options))
        return grouped

    def _add_table(self, table: Table) -> None:
        count = 0
        try:
            with collecting_seldom(), progress.task(f"Reading {table.origin.name}") as advance:
                for batch in table.batches(self._options, self._skips):
                    if batch.lines:
                        self._grouped.add(batch)
                    if batch.bare_reposts:
                        self._grouped.bare_reposts.add(batch.bare_reposts)
                        count += len(batch.bare_reposts.lines)
                    count += len(batch.lines)
                    advance(len(batch.lines))
        except NoPosts as refusal:
            if not table.in_folder:
                raise
            self._refusals.append(refusal)
        if count:
            self._origins.append(table.origin)
        elif table.file:
            self._skips.expected(NO_POSTS, table.origin.name)

    def _add_feeds(self, feeds: PanFeeds, truth: Labels | None) -> None:
        if self._options.labels:
            feeds.read_truth(self._options.labels_encoding)
        # One id can occur in two languages, so a truth file among one language's feeds labels only those.
        if truth:
            truth.keep_to(feeds.lang, feeds.place)
        self._remarks += feeds.truth.notices() if feeds.truth else []
        self._parts.append(feeds)
        self._origins.append(Origin(feeds.label, "PAN XML"))

    def _check_for_posts(self, paths: Sequence[Path]) -> None:
        skips = self._skips.copy()
        for part in self._parts:
            if any(author.texts or author.images for author in part.authors(range(len(part)), skips)):
                return
        if self._refusals and not self._origins:
            raise self._refusals[0]
        names = ", ".join(path.name if path.name != "-" else "standard input" for path in paths[:3])
        skipped = "".join(f" {line}." for line in skips.lines() if NO_POSTS not in line)
        advice = "Give a table with author and text columns, a platform's export, or a PAN folder."
        if ANONYMISED in skips:
            advice = (
                "Authors cannot be told apart once they are redacted. Export them with pseudonyms instead."
            )
        raise BylineError(f"{names or 'The input'} holds no posts.{skipped} {advice}")

    def _check_columns(self, found: Iterable[str]) -> None:
        """A column that the user named must be in at least one input."""
        missing = [
            name for name in self._options.columns if name not in found and not name.endswith(IF_THERE)
        ]
        if any(isinstance(part, Given) for part in self._parts):
            missing = []
        if tables := [origin for origin in self._origins if origin.columns]:
            named = self._options.named.items()
            missing += [name for role, name in named if all(role not in at.named for at in tables)]
        if missing:
            raise BylineError(f"The input has no column {missing[0]!r}. `byline inspect` shows what it has.")
