"""Somebody's own table: which column is which, from their names."""

from collections.abc import Mapping, Sequence
from functools import partial

from byline.errors import BylineError
from byline.io.cells import folded, is_removed
from byline.io.formats.literals import structured
from byline.io.formats.records import Records, plain
from byline.io.labelling import is_labelling_sheet
from byline.io.platforms.layout import Cells, Layout
from byline.io.skips import NoPosts
from byline.io.times import is_clock

Columns = dict[str, tuple[str, ...]]
"""Each role's columns, as the table spells them. Where it has several, they must agree."""

# Names as `plain` spells them, the likeliest first.
_STABLE_IDS = "authorid useridstr userid userdid authordid accountid did"
_HANDLES = (
    "handle screenname userscreenname userhandle authorhandle authorusername userusername username acct"
)
_AUTHORS = "author user account authorname"
_TEXTS = "text body tweet content message post comment tweettext posttext rawcontent posts tweets texts"
_WHOLE_TEXTS = "originaltext fulltext"  # where an export has one, its `text` is cut short or rewritten
USUAL = {
    "id": "idstr postid tweetid statusid uri id",
    "time": "timestamputc createdutc unixtimestamp time createdat tweettime timestamp datetime date created published",
    "lang": "lang language langs userlangs languageguess tweetlanguage",
    "image": "image images imagepath photo mediafiles",
    "version": "editedat",
    "group": "group",
    "platform": "platform",
}


def own_layout(names: Sequence[str], named: Mapping[str, str], place: str) -> Layout:
    """`named` settles roles, as in `{"author": "who"}`."""
    if is_labelling_sheet(names):
        raise NoPosts(f"{place} is a sheet to label, not posts. Give each such file its own `truth=`.")
    columns: Columns = {role: (_named(names, role, name, place),) for role, name in named.items()}
    free = _free(names, columns)
    if "text" not in columns:
        texts = among(free, _TEXTS)
        singular = [name for name in texts if not plain(name).endswith("s")]  # `posts` may be a count
        candidates = among(free, _WHOLE_TEXTS) or singular or texts or among(free, "selftext")
        columns["text"] = _some(candidates, "text", names, place)
    columns |= author_columns(names, columns, place)
    columns = usual_columns(_free(names, columns)) | columns
    by_handle = not is_id_column(columns["author"][0])
    return Layout("", "", columns, partial(_amend, columns, place), by_handle=by_handle)


def usual_columns(names: Sequence[str]) -> Columns:
    return {role: (found[0],) for role, usual in USUAL.items() if (found := among(names, usual))}


def author_columns(names: Sequence[str], columns: Columns, place: str) -> Columns:
    """The author's column and, where a stable id and a name stand side by side, the handle's."""
    free = _free(names, columns)
    ids, authors, handles = among(free, _STABLE_IDS), among(free, _AUTHORS), among(free, _HANDLES)
    if among(ids, "useridstr"):  # its twin is a number, which may have been rounded
        ids = [name for name in ids if plain(name) != "userid"]
    candidates = ids or (authors if among(authors, "author") else authors + handles)
    author = columns.get("author") or _some(candidates, "author", names, place)
    if is_id_column(author[0]):
        handles += authors
    elif plain(author[0]) in _HANDLES.split():
        handles = []
    handle = columns.get("handle") or [name for name in handles if name not in author][:1]
    return {"author": author, "handle": (*handle,)} if handle else {"author": author}


def check_agreement(records: Records, role: str, names: Sequence[str], place: str, advice: str) -> None:
    if len(names) > 1:
        spell = folded if role == "author" else str.strip
        rows = zip(*map(records.fields, names), strict=True)
        if any(len({spell(cell) for cell in cells if cell}) > 1 for cells in rows):
            raise BylineError(
                f"{place}: the {role} could be column {' or '.join(map(repr, names))}. {advice}"
            )


def field_names(records: Records) -> list[str]:
    """The columns, with an object's fields in its place: `{"user": {"id": 7}}` has a column `user.id`."""
    names = []
    for name in records.names:
        first = records.first_filled(name)
        if isinstance(first, dict) or (not is_text_column(name) and isinstance(structured(first), dict)):
            names += [f"{name}.{inner}" for inner in records.inside(name).names]
        else:
            names.append(name)
    return names


def find_column(names: Sequence[str], wanted: str) -> str | None:
    if wanted in names:
        return wanted
    return next((name for name in names if plain(name) == plain(wanted)), None)


def among(names: Sequence[str], usual: str) -> list[str]:
    order = usual.split()
    return sorted((name for name in names if plain(name) in order), key=lambda name: order.index(plain(name)))


def is_author_column(name: str) -> bool:
    return plain(name) in f"{_STABLE_IDS} {_AUTHORS} {_HANDLES}".split()


def is_text_column(name: str) -> bool:
    return plain(name) in f"{_TEXTS} {_WHOLE_TEXTS}".split()


def is_id_column(name: str) -> bool:
    return (
        plain(name) in _STABLE_IDS.split()
        or name.lower() == "id"
        or name.endswith(("_id", ".id", "Id", "ID"))
    )


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:40]) for name in names[:20])
    return shown + (f" and {len(names) - 20} more" if len(names) > 20 else "")


def _amend(columns: Columns, place: str, records: Records, cells: Cells) -> None:
    for role in ("author", "text"):
        check_agreement(records, role, columns[role], place, f"Choose with `{role}_column=`.")
    chosen = plain(columns["text"][0])
    if chosen in _WHOLE_TEXTS.split() and not all(cells["text"]):
        cells["text"] = records.texts(*columns["text"], "text")
    elif chosen == "selftext":
        bodies = ("" if is_removed(text) else text for text in cells["text"])
        cells["text"] = [
            f"{title}\n\n{body}".strip() for title, body in zip(records.texts("title"), bodies, strict=True)
        ]
    if is_clock(next(filter(None, cells.get("time", ())), "")):
        days = records.fields("date", "day", "created_at", "datetime", "timestamp")
        cells["time"] = [*map(_on_day, days, cells["time"])]


def _on_day(day: str, clock: str) -> str:
    """The date and the time of day are in two columns, unless the other has both."""
    if len(day) > 9 and day.isdecimal():
        return day
    day = day.removesuffix("00:00:00").rstrip(" T")  # a spreadsheet's date
    return day if ":" in day else f"{day} {clock}".strip()


def _free(names: Sequence[str], columns: Columns) -> list[str]:
    taken = {name for chosen in columns.values() for name in chosen}
    return [name for name in names if name not in taken]


def _named(names: Sequence[str], role: str, wanted: str, place: str) -> str:
    if name := find_column(names, wanted):
        return name
    if any(wanted.startswith(f"{name}.") for name in names):
        return wanted  # deeper in an object
    if inner := [name for name in names if name.startswith(f"{wanted}.")]:
        raise BylineError(
            f"{place}: {wanted!r} holds objects. Give `{role}_column=` one of their fields: {listed(inner)}."
        )
    raise NoPosts(f"{place} has no column {wanted!r} (`{role}_column=`). It has {listed(names)}.")


def _some(candidates: list[str], role: str, names: Sequence[str], place: str) -> tuple[str, ...]:
    if not candidates:
        raise NoPosts(
            f"{place} holds no posts that can be found: none of its columns ({listed(names)}) is the {role}. "
            f"Name the column with `{role}_column=`."
        )
    return (*candidates,)
