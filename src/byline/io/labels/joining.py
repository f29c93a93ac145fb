"""Labels, joined to authors by id or by handle."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from byline.authors import Author
from byline.errors import BylineError
from byline.io.cells import folded, is_rounded, one_spelling
from byline.io.grouping.parts import Name
from byline.traits import applicable


@dataclass
class LabelRow:
    id: str
    handle: str
    labels: dict[str, str]
    place: str
    matched: bool = False


class Labels:
    """Ask `of` for each author; `unmatched` then tells which labelled rows met nobody."""

    def __init__(self, name: str, rows: Iterable[LabelRow]) -> None:
        self.name = name
        self.path: Path | None = None
        self.lang: str | None = None  # set for a truth file that lies in one language's folder
        self._rows = [row for row in rows if row.labels]
        self.traits = [*dict.fromkeys(trait for row in self._rows for trait in row.labels)]
        for trait in self.traits:
            labelled = [row.labels for row in self._rows if trait in row.labels]
            spelling = one_spelling(labels[trait] for labels in labelled)
            for labels in labelled:
                labels[trait] = spelling[labels[trait]]
        self._by_id: dict[str, list[LabelRow]] = {}
        self._by_handle: dict[str, list[LabelRow]] = {}
        for row in self._rows:
            if is_rounded(row.id):
                raise _rounded(row)
            if row.id:
                self._by_id.setdefault(row.id, []).append(row)
            self._by_handle.setdefault(folded(row.handle or row.id), []).append(row)
        for same in self._by_id.values():
            _merged(same)

    def of(self, author: Author | Name) -> dict[str, str]:
        """The author's labels; empty if it has none."""
        if self.lang and author.lang and author.lang != self.lang:
            return {}
        rows = [*self._by_id.get(author.id, ())]
        for name in filter(None, (author.id, author.handle)):
            # A row with both is somebody else's if the author has both and the ids differ: handles change hands.
            rows += [
                row for row in self._by_handle.get(folded(name), ()) if not (author.handle and row.handle)
            ]
        for row in rows:
            row.matched = True
        return applicable(_merged(rows))

    def select(self, authors: Iterable[Author | Name]) -> list[bool]:
        """Which of all the authors have labels. Refuses labels that fit nobody, or whose ids were rounded."""
        authors = [*authors]
        labelled = [bool(self.of(author)) for author in authors]
        long = {int(author.id) for author in authors if 15 < len(author.id) < 30 and author.id.isdecimal()}
        lost = {str(near) for id in long for near in _fifteen_digits(id)}
        for row in self._rows:
            if not row.matched and row.id in lost:
                raise _rounded(row)
        if self._rows and authors and not any(labelled):
            raise BylineError(
                f"{self.name} matches no author: it names {self._rows[0].id or self._rows[0].handle!r}, and the "
                f"posts are by authors such as {authors[0].id!r}. Check that it belongs to these posts."
            )
        return labelled

    def unmatched(self) -> list[str]:
        return [f"{row.id or row.handle} ({row.place})" for row in self._rows if not row.matched]

    def notices(self) -> list[str]:
        if not (unmatched := self.unmatched()):
            return []
        more = "; and more" if len(unmatched) > 3 else ""
        return [f"{len(unmatched):,} labelled row(s) match no author: {'; '.join(unmatched[:3])}{more}"]


def _merged(rows: Sequence[LabelRow]) -> dict[str, str]:
    first: dict[str, LabelRow] = {}
    for row in rows:
        for trait, label in row.labels.items():
            if (other := first.setdefault(trait, row)).labels[trait] != label:
                raise BylineError(
                    f"Labels conflict: {row.id!r} has {trait} {other.labels[trait]!r} ({other.place}) and "
                    f"{label!r} ({row.place}). Keep one."
                )
    return {trait: row.labels[trait] for trait, row in first.items()}


def _fifteen_digits(id: int) -> tuple[int, int]:
    unit = 10 ** max(len(str(id)) - 15, 0)
    return id - id % unit, (id + unit // 2) // unit * unit


def _rounded(row: LabelRow) -> BylineError:
    return BylineError(
        f"{row.place}: the id {row.id} has been rounded, as spreadsheets do past 15 digits. "
        "Paste the ids again into a column formatted as text, or label by handle."
    )
