"""Labels that stand in a table of posts, repeated on each of an author's rows."""

from collections.abc import Callable, Sequence

from byline.io.batches import PostBatch
from byline.io.cells import as_label, one_spelling
from byline.traits import KNOWN, applicable, deciding_traits

MOST_CLASSES = 20  # of a column that nobody named as a trait
_LONGEST_LABEL = 40  # characters; a longer one is somebody's comment


def looks_like_trait(labels: Sequence[str]) -> bool:
    """From each author's one label. A value shared by all, or by none, is a fact about the collection or a name."""
    classes = {label.lower() for label in labels}
    return 1 < len(classes) <= min(MOST_CLASSES, len(labels) - 1) and max(map(len, classes)) <= _LONGEST_LABEL


class TraitColumns:
    """A column is a trait if it is named, or `type` or `gender`, or has few values and one for each author."""

    def __init__(self, named: Sequence[str] | None) -> None:
        self.conflicts: list[str] = []
        self._named = named
        self._sure = {*KNOWN} if named is None else {*named}
        self._labels: dict[str, dict[int, str]] = {}
        self._classes: dict[str, set[str]] = {}
        self._clashes: dict[tuple[str, int], str] = {}
        self._dropped: set[str] = set()

    def add(self, numbers: Sequence[int], batch: PostBatch) -> None:
        for trait, cells in batch.labels.items():
            if trait not in self._dropped and not self._add(trait, numbers, cells, batch):
                self._dropped.add(trait)
                del self._labels[trait]

    def settle(self, id_of: Callable[[int], str]) -> None:
        """After the last row: an author whose rows disagree has no label."""
        for (trait, number), clash in self._clashes.items():
            del self._labels[trait][number]
            self.conflicts.append(f"author {id_of(number)!r} has {trait} {clash}")
        for trait, labels in [*self._labels.items()]:
            spelling = one_spelling(labels.values())
            self._labels[trait] = {number: spelling[label] for number, label in labels.items()}
            if trait not in {*self._sure, *deciding_traits()} and not looks_like_trait([*labels.values()]):
                del self._labels[trait]

    def of(self, number: int) -> dict[str, str]:
        found = {trait: labels[number] for trait, labels in self._labels.items() if number in labels}
        found = applicable(found)
        return (
            found if self._named is None else {trait: found[trait] for trait in self._named if trait in found}
        )

    def _add(self, trait: str, numbers: Sequence[int], cells: Sequence[str], batch: PostBatch) -> bool:
        """Whether the column can still be a trait."""
        labels, classes = self._labels.setdefault(trait, {}), self._classes.setdefault(trait, set())
        spelled = {cell: as_label(trait, cell) for cell in {*cells}}
        classes.update(label.lower() for label in spelled.values() if label)
        if len(classes) > MOST_CLASSES and trait not in self._sure:
            return False
        for (number, cell), line in dict(
            zip(zip(numbers, cells, strict=True), batch.lines, strict=True)
        ).items():
            label = spelled[cell]
            if label and labels.setdefault(number, label).lower() != label.lower():
                if trait not in self._sure:
                    return False
                clash = f"{labels[number]!r} and {label!r} ({batch.origin.at(line)})"
                self._clashes.setdefault((trait, number), clash)
        return True
