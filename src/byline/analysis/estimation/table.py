"""An estimate as a tidy table: a row for each group, trait and class."""

from collections.abc import Iterator, Sequence

from byline.analysis.estimation.pooling import unused_name
from byline.results import Column, Estimate, Profile

COLUMNS = [
    *map(Column, ("group", "kind")),
    *(Column(name, int) for name in ("authors", "posts")),
    *map(Column, ("trait", "class", "of")),
    *(Column(name, float) for name in ("share", "low", "high")),
    Column("rests_on", int),
    *map(Column, ("reason", "against")),
    *(Column(name, float) for name in ("difference", "difference_low", "difference_high")),
    Column("difference_reason"),
]


def parts_of(result: Estimate) -> Iterator[tuple[str, str, Estimate]]:
    """Each estimate in a result, with its name and its kind."""
    taken = {*result.groups, *result.compared}
    yield unused_name("all", taken), "all", result
    for name, group in result.groups.items():
        yield name, "pooled" if group.pooled else "group", group
    if result.ungrouped:
        yield unused_name("none", taken), "ungrouped", result.ungrouped
    for name, side in result.compared.items():
        yield name, "compared", side


def rows_of(result: Estimate, traits: Sequence[str]) -> Iterator[Profile]:
    for name, kind, found in parts_of(result):
        for trait in traits:
            for label, share in found[trait].items():
                gap = found["difference"][trait][label] if found.against else {}
                cells = (
                    *(name, kind, found.authors, found.posts, trait, label, found.of),
                    *map(share.get, ("share", "low", "high", "authors", "reason")),
                    found.against,
                    *map(gap.get, ("difference", "low", "high", "reason")),
                )
                yield {column.name: cell for column, cell in zip(COLUMNS, cells, strict=True)}
