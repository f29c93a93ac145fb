"""What a post points to outside its text: where its links lead, and which post it reposts."""

from collections.abc import Sequence

from byline.io.formats.records import Records
from byline.io.platforms import PLATFORMS
from byline.io.platforms.layout import Cells

_LINKS, _ORIGINAL = "urls links expanded_url expanded_urls", "repost_id retweet_id retweeted_id"
_BY_NAME = {platform.name: platform for platform in PLATFORMS}


def references_of(records: Records, platform: str) -> Cells:
    """`links` is a text with addresses in it, and `original_id` names a post. A column that is empty is left out."""
    known = _BY_NAME[platform]
    cells = {
        "links": _links(records, f"{known.links} {_LINKS}".split()),
        "original_id": known.original_id(records)
        if known.original_id
        else records.fields(*_ORIGINAL.split()),
    }
    return {role: column for role, column in cells.items() if any(column)}


def _links(records: Records, paths: Sequence[str]) -> Sequence[str]:
    """An API lists objects, which also hold a short form and previews. A table has the addresses alone."""
    if not (paths := [*filter(records.has, paths)]):
        return ()
    cells = records.fields(*paths)
    if records.objects is None and not any(mark in "".join(cells) for mark in "{("):
        return cells
    listed, items = [""] * len(records), records.items(*paths)
    for row, address in zip(items.lines, items.fields("expanded_url", "url"), strict=True):
        listed[row] += f"{address} "
    return [found or cell for found, cell in zip(listed, cells, strict=True)]
