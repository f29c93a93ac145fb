"""Labels in a file of their own: a spreadsheet or PAN's truth, joined to authors by id or by handle."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from byline.authors import BOT, GENDER, HUMAN, TYPE, Author
from byline.errors import BylineError
from byline.io.batches import Origin
from byline.io.cells import as_label, folded, is_rounded, one_spelling, without_bot_gender
from byline.io.files.trees import File, locate
from byline.io.formats import read_records
from byline.io.formats.records import plain
from byline.io.grouping.parts import Name
from byline.io.grouping.traits import MOST_CLASSES
from byline.io.options import known_encoding
from byline.io.posts.columns import (
    author_columns,
    check_agreement,
    field_names,
    find_column,
    is_author_column,
    listed,
)
from byline.io.skips import Skips

_NO_TRAITS = {"id", "lang", "platform", "posts", "text", "note", "notes", "comment", "comments", "group"}


@dataclass
class _Row:
    id: str
    handle: str
    labels: dict[str, str]
    place: str
    matched: bool = False


class Labels:
    """Ask `of` for each author; `unmatched` then tells which labelled rows met nobody."""

    def __init__(self, name: str, rows: Iterable[_Row]) -> None:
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
        self._by_id: dict[str, list[_Row]] = {}
        self._by_handle: dict[str, list[_Row]] = {}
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
        return without_bot_gender(_merged(rows))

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


def read_labels(
    path: str | os.PathLike[str], traits: Sequence[str] | None = None, encoding: str = "utf-8"
) -> Labels:
    """A table with a column of ids or handles and one for each trait, or a PAN truth file.

    Without `traits`, these are `type`, `gender` and any other column with a few recurring values.
    """
    file = locate(path)
    if not isinstance(file, File):
        raise BylineError(f"{file.label} is a folder. Labels are one file: CSV, xlsx or PAN's truth.txt.")
    file = _encoded(file, known_encoding(encoding))
    if ":::" in file.opening.partition("\n")[0]:
        labels = read_truth([file], file.encoding)
    else:
        labels = Labels(file.label, _sheet_rows(file, traits))
    labels.path = Path(path).expanduser().resolve()
    return labels


def read_truth(files: Sequence[File], encoding: str) -> Labels:
    rows = []
    for file in files:
        with _encoded(file, encoding).open_text() as lines:
            for number, line in enumerate(lines, 1):
                id, *fields = (field.strip() for field in line.split(":::"))
                place = f"{file.label}, line {number}"
                if fields:
                    rows.append(
                        _Row(id, "", _filled(zip(_truth_traits(fields), fields, strict=False)), place)
                    )
                elif id:
                    raise BylineError(f"{place} is not a line of PAN truth, such as id:::human:::female.")
    return Labels(files[0].label, rows)


def _truth_traits(fields: list[str]) -> tuple[str, ...]:
    """Each year has its own fields, and no file names them."""
    if as_label(TYPE, fields[0]) in (BOT, HUMAN) or as_label(GENDER, fields[0]) not in ("female", "male", ""):
        return TYPE, GENDER
    is_age = len(fields) > 2 or fields[-1][:1].isdigit()
    return GENDER, "age" if is_age else "variety"


def _encoded(file: File, encoding: str) -> File:
    return replace(file, encoding=encoding, encoding_option="labels_encoding")


def _sheet_rows(file: File, traits: Sequence[str] | None) -> Iterator[_Row]:
    origin = Origin(file.label)
    pieces = [*read_records(file, _is_header, origin, Skips(strict=True))]
    names = [*dict.fromkeys(name for piece in pieces if len(piece) for name in field_names(piece))]
    if not _is_header(names):
        raise BylineError(
            f"{file.label} holds no labels: it needs rows under a column called author, id or handle, and a "
            f"column for each trait. It has {listed(names) or 'no rows'}."
        )
    id = find_column(names, "id")
    own_id = (
        id and not find_column(names, "author") and not any(plain(n).endswith("id") for n in names if n != id)
    )
    keys = author_columns(names, {"author": (id,)} if id and own_id else {}, file.label)
    records: list[tuple[int, dict[str, str]]] = []
    for piece in pieces:
        check_agreement(piece, "author", keys["author"], file.label, "Keep one.")
        for line, *row in zip(piece.lines, *map(piece.texts, names), strict=True):
            records.append((line, dict(zip(names, map(str.strip, row), strict=True))))
    chosen = _sheet_traits(names, [cells for _, cells in records], traits)
    for line, cells in records:
        id, handle = (
            next(filter(None, map(cells.get, keys.get(role, ()))), "") for role in ("author", "handle")
        )
        labels = _filled((trait, cells.get(name, "")) for trait, name in chosen.items())
        yield _Row(id or handle, handle if id else "", labels, origin.at(line))


def _is_header(names: Sequence[str]) -> bool:
    return len(names) > 1 and any(is_author_column(name) or plain(name) == "id" for name in names)


def _sheet_traits(
    names: list[str], records: list[dict[str, str]], traits: Sequence[str] | None
) -> dict[str, str]:
    chosen = {trait: name for trait in traits or (TYPE, GENDER) if (name := find_column(names, trait))}
    others = [name for name in names if name and not is_author_column(name) and plain(name) not in _NO_TRAITS]
    for name in others if traits is None else ():
        cells = [cell.lower() for record in records if (cell := record.get(name))]
        recurring = 1 < len({*cells}) <= min(MOST_CLASSES, len(cells) // 2) and max(map(len, cells)) <= 40
        if name not in chosen.values() and (recurring or len(others) == 1):
            chosen[name.lower()] = name
    return chosen


def _filled(cells: Iterable[tuple[str, str]]) -> dict[str, str]:
    return {trait: label for trait, cell in cells if (label := as_label(trait, cell))}


def _merged(rows: Sequence[_Row]) -> dict[str, str]:
    first: dict[str, _Row] = {}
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


def _rounded(row: _Row) -> BylineError:
    return BylineError(
        f"{row.place}: the id {row.id} has been rounded, as spreadsheets do past 15 digits. "
        "Paste the ids again into a column formatted as text, or label by handle."
    )
