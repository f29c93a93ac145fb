"""What `read` returns."""

import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path

from byline.authors import Author
from byline.errors import BylineError, NoSuchAuthor, warn
from byline.io.batches import Origin
from byline.io.cells import as_text, folded
from byline.io.grouping.parts import Part, PostColumns
from byline.io.labels import Labels
from byline.io.skips import Skips


class Corpus:
    """Authors in order of first appearance. Iterate as often as you like; memory holds only a few at a time.

    `skipped` counts what was left out, by reason, and is complete after one pass. `paths` are the files and
    folders that were read, `origins` what each was taken for, and `conflicts` the authors whose rows disagree
    on a label. `corpus[id]` is one author.

    Examples
    --------
    >>> authors = byline.read({"ana": ["We walked home along the river", " "], "bo": []})
    >>> [author.id for author in authors.quietly()], authors.skipped
    (['ana', 'bo'], {'no text': 1})
    >>> authors["@Ana"].lang
    'en'
    """

    def __init__(
        self,
        parts: Sequence[Part],
        skipped: Skips,
        *,
        paths: Sequence[Path],
        origins: Sequence[Origin],
        conflicts: Sequence[str],
        remarks: Sequence[str],
        truth: Labels | None,
        lang: str | None,
        labels_encoding: str = "utf-8",
    ) -> None:
        self.labels_encoding = labels_encoding  # for a sheet of labels that is joined later
        self.skipped, self.paths, self.origins, self.conflicts = skipped, paths, origins, conflicts
        self.has_handles = any(part.has_handles for part in parts)
        self._parts, self._truth, self._lang = parts, truth, lang
        self._skipped_at_first, self._remarks = skipped, [*remarks]
        self._warned = False
        self._wanted: list[set[int] | range] = [range(len(part)) for part in parts]
        self.unlabelled = 0  # authors that `truth` left out
        if truth:
            labelled = iter(truth.select(name for part in parts for name in part.names()))
            self._wanted = [
                {at for at, yes in enumerate(islice(labelled, len(part))) if yes} for part in parts
            ]
            self.unlabelled = sum(map(len, parts)) - len(self)
            if self.unlabelled:
                self._remarks.append(f"Left out {self.unlabelled:,} author(s) with no label in {truth.name}.")
            self._remarks += truth.notices()

    def __len__(self) -> int:
        return sum(map(len, self._wanted))

    def quietly(self) -> Iterator[Author]:
        """One pass that warns of nothing."""
        skips = self._skipped_at_first.copy()
        for part, wanted in zip(self._parts, self._wanted, strict=True):
            yield from self._completed(part, part.authors(wanted, skips))
        self.skipped = skips

    def sample_unlabelled(self, size: int) -> list[Author]:
        """A random sample of the authors that `truth` left out."""
        drawn = {*random.Random(0).sample(range(self.unlabelled), min(size, self.unlabelled))}
        numbers, sample = count(), list[Author]()
        for part, wanted in zip(self._parts, self._wanted, strict=True):
            if positions := {at for at in range(len(part)) if at not in wanted and next(numbers) in drawn}:
                sample += self._completed(part, part.authors(positions, Skips()))
        return sample

    def __iter__(self) -> Iterator[Author]:
        yield from self.quietly()
        self._warn_once()

    def posts(self) -> Iterator[PostColumns]:
        """Every post, without the work of making authors. Reposts that came with no text are among them."""
        skips = self._skipped_at_first.copy()
        for number, (part, wanted) in enumerate(zip(self._parts, self._wanted, strict=True)):
            for some in part.posts(wanted, skips):
                yield some._replace(owners=some.owners * len(self._parts) + number)
        if not self._warned:
            self.skipped = skips
        self._warn_once()

    def owners(self, numbers: Iterable[int]) -> Iterator[tuple[int, Author]]:
        """The authors whom `posts` gave these numbers, in the corpus's order."""
        count, by_part = len(self._parts), dict[int, list[int]]()
        for number in sorted(numbers):
            by_part.setdefault(number % count, []).append(number)
        for at, own in sorted(by_part.items()):
            authors = self._parts[at].owners([number // count for number in own])
            yield from zip(own, self._completed(self._parts[at], authors), strict=True)

    def __getitem__(self, name: str | int) -> Author:
        """The author with this id or, failing that, this handle."""
        id, near = as_text(name), list[Author]()
        for part, wanted in zip(self._parts, self._wanted, strict=True):
            names = (
                at
                for at, one in enumerate(part.names())
                if folded(id) in map(folded, (one.id, one.handle or ""))
            )
            if positions := {at for at in names if at in wanted}:
                near += islice(self._completed(part, part.authors(positions, Skips())), len(positions))
        found = [one for one in near if one.id == id] or near
        if not found:
            raise NoSuchAuthor(f"No author has the id or handle {id!r}. `byline predict` lists them.")
        if len(found) > 1:
            which = ", ".join(f"{one.id} ({one.platform or one.lang})" for one in found[:5])
            raise NoSuchAuthor(
                f"{id!r} is more than one author: {which}. Give the id, or only that one's input."
            )
        return found[0]

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} authors>"

    def notices(self) -> list[str]:
        """What the user should know about this input. The first full pass raises each as a warning."""
        conflicts = [f"{self._conflict()} Such authors have no label."] if self.conflicts else []
        return [*self.skipped.lines(), *self.skipped.remarks.values(), *self._remarks, *conflicts]

    def refuse_conflicts(self) -> None:
        if self.conflicts:
            raise BylineError(
                f"{self._conflict()} Give each author one, or name the real traits with `traits=`."
            )

    def _warn_once(self) -> None:
        if not self._warned:
            self._warned = True
            for notice in self.notices():
                warn(notice)

    def _conflict(self) -> str:
        more = f", and {len(self.conflicts) - 1:,} more" if len(self.conflicts) > 1 else ""
        return f"Labels conflict: {self.conflicts[0]}{more}."

    def _completed(self, part: Part, authors: Iterable[Author]) -> Iterator[Author]:
        for author in authors:
            if self._truth:
                author.labels = self._truth.of(author)
            if self._lang:
                author.lang = self._lang
            elif author.texts and (author.lang is None or part.has_tags):
                from byline.io.language import language_of

                author.lang = language_of(author.texts, author.lang)
            yield author
