"""The columns among the posts that are traits, or may turn out to be."""

from collections.abc import Sequence

from byline.io.cells import as_texts
from byline.io.formats.records import Records
from byline.io.platforms.layout import Cells, Layout
from byline.io.posts.columns import find_column, is_author_column
from byline.io.posts.recognition import columns_used
from byline.traits import KNOWN, TYPE, deciding_traits

# An export of more columns than this has a collector's facts in them, which are not taken for traits.
_NARROW = 12
# What exports themselves put in a field called `type`.
_RECORD_KINDS = {
    *(
        "tweet",
        "retweeted",
        "quoted",
        "replied_to",
        "message",
        "record",
        "mention",
        "status",
        "reblog",
        "favourite",
    ),
    *("Create", "Update", "Note", "Question", "OrderedCollection"),
}


def label_cells(
    records: Records, layout: Layout, names: Sequence[str], traits: Sequence[str] | None
) -> Cells:
    """By trait. `traits` are those that the user named."""
    labels: Cells = {}
    for trait, name in _columns(layout, names, traits).items():
        cells = as_texts(records.column(name)) if name in records.names else records.texts(name)
        if layout.required and trait == TYPE:
            cells = ["" if cell in _RECORD_KINDS else cell for cell in cells]
        first = next(filter(None, cells), None)
        if first and not first.startswith(("[", "{")):
            labels[trait] = cells
    return labels


def _columns(layout: Layout, names: Sequence[str], traits: Sequence[str] | None) -> dict[str, str]:
    is_wide = len(names) > _NARROW
    names = [name for name in names if name[:1].isalnum()]  # `$type` and `_type` are the record's
    used = columns_used((*names,), layout)
    names = [name for name in names if name not in used or name in (TYPE, *(traits or ()))]
    if traits is None and not (layout.required and is_wide):
        taken = ("title", "text")
        return {name.lower(): name for name in names if name not in taken and not is_author_column(name)}
    columns = {trait: trait for trait in traits or () if "." in trait}
    return columns | {
        trait: name
        for trait in (*deciding_traits(), *(traits or KNOWN))
        if (name := find_column(names, trait))
    }
