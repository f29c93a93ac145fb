"""What a post points to outside its text: where its links lead, and which post it reposts."""

from byline.io.cells import is_rounded, is_true
from byline.io.formats.records import Records
from byline.io.platforms import PLATFORMS
from byline.io.platforms.layout import Cells, listed_links

_LINKS = ("urls", "links", "expanded_url", "expanded_urls")
_ORIGINAL = ("repost_id", "retweet_id", "retweeted_id")
_BY_PLATFORM = {platform.name: platform.references for platform in PLATFORMS if platform.references}


def references_of(records: Records, platform: str) -> Cells:
    """`links` is a text with addresses in it, and `original_id` names a post. A column that is empty is left out."""
    known = _BY_PLATFORM[platform](records) if platform in _BY_PLATFORM else {}
    cells = {role: column for role, column in known.items() if any(column)}
    if "links" not in cells:
        cells["links"] = listed_links(records, *_LINKS)
    originals = cells.get("original_id") or records.fields(*_ORIGINAL)
    if stand_ins := {
        id for id in {*originals} if id and (id in ("-1", "-1.0") or not is_true(id) or is_rounded(id))
    }:
        originals = ["" if id in stand_ins else id for id in originals]
    return {role: column for role, column in (cells | {"original_id": originals}).items() if any(column)}
