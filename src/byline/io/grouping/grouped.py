"""The one place where posts become authors."""

from collections import Counter
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from itertools import chain, compress, filterfalse
from typing import Any

import numpy as np

from byline.authors import Author, Image
from byline.io.batches import PostBatch
from byline.io.cells import as_language, is_integer
from byline.io.grouping.duplicates import is_doubled
from byline.io.grouping.history import History
from byline.io.grouping.identity import Identities
from byline.io.grouping.parts import REFERENCES, Name, PostColumns
from byline.io.grouping.reposts import BareReposts
from byline.io.grouping.spool import Cells, Spool
from byline.io.grouping.traits import TraitColumns
from byline.io.options import Options
from byline.io.skips import ACCOUNT_DELETED, Skips

_SPOOLED = ("text", "id", "time", "lang", "version", "gone", *REFERENCES)
_DOUBLED_TEXTS = 5  # fewer than this, all repeated, may be a bot's habit


class Grouped:
    """The authors of every table and export in a corpus."""

    has_tags = True

    def __init__(self, options: Options) -> None:
        self.traits = TraitColumns(options.traits)
        self.columns_found: set[str] = set()
        self.bare_reposts = BareReposts()
        self._options = options
        self._spool, self._identities, self._history = Spool(), Identities(), History()
        self._facts: dict[str, dict[int, str]] = {"handle": {}, "group": {}}
        self._images: dict[int, dict[Image, None]] = {}
        self._deleted: set[int] = set()
        self._silent: set[int] = set()  # known only from news of deletions, or from bare reposts
        self.has_handles = self._has_words = False

    @property
    def surely_has_posts(self) -> bool:
        return (self._has_words and not self._history.has_deletions) or bool(self.bare_reposts)

    def __len__(self) -> int:
        return len(self._identities.keys) - len(self._silent | self._deleted)

    def add(self, batch: PostBatch) -> None:
        known = len(self._identities.keys)
        numbers = self._identities.numbers(batch)
        for role, facts in self._facts.items():
            if role in batch.cells:
                for number, value in dict.fromkeys(zip(numbers, batch.cells[role], strict=True)):
                    if number not in facts and value.strip():
                        facts[number] = value.strip()
        for row, images in batch.images.items():
            self._images.setdefault(numbers[row], {}).update(dict.fromkeys(images))
        self.traits.add(numbers, batch)
        self.columns_found.update(batch.others)
        if "gone" in batch.cells or self._silent:
            self._note_deletions(batch, numbers, known)

        places = self._history.add(batch)
        cells: Cells = {role: batch.cells[role] for role in _SPOOLED if role in batch.cells}
        if len(cells.keys() - {"lang"}) > 1:
            cells["place"] = [*places]
        cells |= {f"={name}": column for name, column in batch.others.items()}
        characters = sum(map(len, cells["text"]))
        self._has_words |= characters > 0 or "original_id" in cells
        self._spool.add(numbers, cells, characters)

    def finish(self, skips: Skips) -> None:
        self._spool.flush()
        self.has_handles = bool(self._facts["handle"])
        known = len(self._identities.keys)
        self.bare_reposts.join(self._identities)
        self._silent.update(range(known, len(self._identities.keys)))
        self._identities.finish()
        keys = self._identities.keys
        self.traits.settle(lambda number: keys[number].id)
        for number in sorted(self._deleted - self._silent):
            skips.expected(ACCOUNT_DELETED, keys[number].origin.name)

    def names(self) -> Iterator[Name]:
        hidden, handles = self._silent | self._deleted, self._facts["handle"]
        keys = enumerate(self._identities.keys)
        return (
            Name(key.id, handles.get(number), platform=key.platform)
            for number, key in keys
            if number not in hidden
        )

    def authors(self, wanted: Container[int], skips: Skips) -> Iterator[Author]:
        balance: Counter[str] = Counter()  # by file: authors whose every post is repeated, less the others
        doubled: Counter[str] = Counter()
        for number, cells in self._feeds(self._numbers(wanted)):
            author = self._author(number, cells, skips)
            source = author.source or ""
            if not author.times and is_doubled(author.texts):
                balance[source] += 2
                doubled[source] += len({*author.texts})
            balance[source] -= 1
            yield author
        for source, texts in doubled.items():
            if texts >= _DOUBLED_TEXTS and balance[source] > 0:
                skips.remarks[f"{source} doubled"] = (
                    f"{source}: most authors have every post twice or more. Without ids or times, copies cannot be "
                    "told from a bot's repeats, so they stay and make bots of people. Remove them if they are copies."
                )

    def posts(self, wanted: Collection[int], skips: Skips) -> Iterator[PostColumns]:
        """Copies of a post may stay. Only edits and deletions make it worth bringing an author's posts together."""
        numbers = self._numbers(wanted)
        is_wanted = np.full(len(self._identities.keys), len(wanted) == len(self))
        is_wanted[numbers], is_wanted[[*self._deleted]] = True, False
        stretches: Iterable[tuple[Any, Cells]] = self._spool.as_stored()
        if self._history.has_deletions or self._history.has_edits:
            feeds = (
                (number, self._history.current(cells, skips, True)) for number, cells in self._feeds(numbers)
            )
            stretches = ((np.full(len(cells.get("text", ())), number), cells) for number, cells in feeds)
        for owners, cells in chain(stretches, self.bare_reposts.as_stored()):
            if not (kept := is_wanted[owners]).all():
                owners, cells = (
                    owners[kept],
                    {name: [*compress(column, kept)] for name, column in cells.items()},
                )
            references = (cells.get(role, ()) for role in REFERENCES)
            yield PostColumns(
                owners.astype(np.int64),
                cells.get("text", ()),
                self._history.seconds(cells, skips),
                *references,
            )

    def owners(self, numbers: Sequence[int]) -> Iterator[Author]:
        return (self._author(number, cells, Skips()) for number, cells in self._feeds(numbers))

    def _numbers(self, wanted: Container[int]) -> list[int]:
        """Of the authors at these positions."""
        shown = filterfalse((self._silent | self._deleted).__contains__, range(len(self._identities.keys)))
        return [number for position, number in enumerate(shown) if position in wanted]

    def _feeds(self, numbers: Sequence[int]) -> Iterator[tuple[int, Cells]]:
        return zip(numbers, self._spool.by_author(np.array(numbers, np.int64)), strict=True)

    def _note_deletions(self, batch: PostBatch, numbers: list[int], known: int) -> None:
        """News of a deletion that names no post is of the whole account."""
        gone, ids = (batch.cells.get(role, [""] * len(numbers)) for role in ("gone", "id"))
        self._silent.update(range(known, len(self._identities.keys)))
        self._silent.difference_update(number for number, news in zip(numbers, gone, strict=True) if not news)
        self._deleted.update(
            number for number, news, id in zip(numbers, gone, ids, strict=True) if news and not id
        )

    def _author(self, number: int, cells: Cells, skips: Skips) -> Author:
        platform, id, origin, id_kind = self._identities.keys[number]
        cells = self._history.current(cells, skips, self._options.times)
        texts, times = cells.get("text", ()), cells.get("parsed", ()) if self._options.times else ()
        blanks, other_times = texts.count(""), []
        if blanks:
            other_times = sorted(
                {time for text, time in zip(texts, times, strict=False) if time and not text}
            )
            cells = {name: [*compress(column, texts)] for name, column in cells.items()}
            times = [*compress(times, texts)]
        asked = {
            name: [*map(str.strip, cells.get(f"={name}", [""] * (len(texts) - blanks)))]
            for name in self._options.columns
        }
        return Author(
            id,
            [*cells.get("text", ())],
            lang=_majority(cells.get("lang", ())),
            handle=self._facts["handle"].get(number),
            platform=platform or None,
            times=times if any(times) else (),
            other_times=other_times or (),
            images=[*self._images.get(number, ())] or (),
            labels=self.traits.of(number),
            columns={name: [*dict.fromkeys(filter(None, column))] for name, column in asked.items()},
            cells={role: cells[role] for role in REFERENCES if role in cells} | asked,
            group=self._facts["group"].get(number),
            source=origin.name,
            blanks=blanks,
            id_type=int if origin.id_type is int and is_integer(id) else str,
            id_kind=id_kind,
            exported=bool(origin.layout),
        )


def _majority(tags: Sequence[str]) -> str | None:
    votes: dict[str, int] = {}
    for tag, count in Counter(tags).items():
        if lang := as_language(tag):
            votes[lang] = votes.get(lang, 0) + count
    return max(sorted(votes), key=votes.__getitem__, default=None)  # a tie must not hang on the posts' order
