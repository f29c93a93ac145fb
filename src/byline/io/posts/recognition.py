"""Which known layouts some records may be in."""

from collections.abc import Iterator
from functools import lru_cache

from byline.io.formats.records import Names, Records, starts_of
from byline.io.platforms import PLATFORMS
from byline.io.platforms.layout import Layout, Platform


def layouts_of(records: Records) -> Iterator[tuple[Platform, Layout]]:
    for platform, layout in _possible(records.names):
        view = records.under(layout.roots.split())
        if all(view.has(*field.split("|")) for field in layout.required.split()):
            yield platform, layout


def may_be_known(names: Names, *, nested: bool = True) -> bool:
    """Whether a row could be the header of a known layout. With `nested`, all of it may lie under one field."""
    return len(names) > 1 and any(nested or _fits(names, layout, "") for _, layout in _possible(names))


def columns_used(names: Names, layout: Layout) -> set[str]:
    paths = [*layout.required.replace("|", " ").split(), *layout.roots.split()]
    paths += [path for role in layout.fields for path in layout.paths(role)]
    return {name for path in paths for name, _ in starts_of(names, path)}


@lru_cache(256)
def _possible(names: Names) -> list[tuple[Platform, Layout]]:
    """By the columns' names alone, which spares most files any look into their cells."""
    layouts = ((platform, layout) for platform in PLATFORMS for layout in platform.layouts)
    return [(platform, layout) for platform, layout in layouts if _fits(names, layout, layout.roots)]


def _fits(names: Names, layout: Layout, roots: str) -> bool:
    prefixes = ["", *(f"{root}." for root in roots.split())]
    return all(
        any(any(starts_of(names, prefix + path)) for path in field.split("|") for prefix in prefixes)
        for field in layout.required.split()
    )
