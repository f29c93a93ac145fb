"""Which column is which, from their names alone."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from byline.errors import BylineError
from byline.readers.skips import NoPosts

# Names as `plain` spells them, the likeliest first.
_STABLE_IDS = "authorid userid useridstr userdid authordid accountid did"
_HANDLES = "handle screenname userscreenname userhandle authorhandle authorusername username acct"
_AUTHORS = "author user account authorname"
_TEXTS = "text body tweet content message post comment tweettext posttext rawcontent posts tweets texts"
_WHOLE_TEXTS = "originaltext fulltext"  # where an export has one, its `text` is cut short or rewritten
_OTHERS = {
    "id": "idstr postid tweetid statusid uri id",
    "time": "timestamputc createdutc unixtimestamp time createdat timestamp datetime date created published",
    "lang": "lang language langs userlangs languageguess",
    "image": "image images imagepath photo mediafiles",
    "group": "group",
    "platform": "platform",
}


@dataclass(frozen=True)
class Columns:
    """The column for each role, as the table spells it."""

    author: str
    text: str
    handle: str | None = None
    id: str | None = None
    time: str | None = None
    lang: str | None = None
    image: str | None = None
    group: str | None = None
    platform: str | None = None

    def roles(self) -> dict[str, str]:
        return {role: name for role, name in vars(self).items() if name is not None}


@lru_cache(4096)
def plain(name: str) -> str:
    """`Screen Name`, `screen_name` and `screenName` are one name."""
    return re.sub(r"[\W_]+", "", name.casefold())


def find_column(names: Sequence[str], wanted: str) -> str | None:
    if wanted in names:
        return wanted
    return next((name for name in names if plain(name) == plain(wanted) != ""), None)


def choose_columns(
    names: Sequence[str], named: Mapping[str, str | None] | None = None, place: str = "The table"
) -> Columns:
    """Give each role its column. `named` settles roles, as in `{"author": "who"}`."""
    chosen = _named(names, named or {}, place)
    free = [name for name in names if name not in chosen.values()]
    if "text" not in chosen:
        whole, texts = _among(free, _WHOLE_TEXTS), _among(free, _TEXTS)
        singular = [name for name in texts if not plain(name).endswith("s")]  # `posts` may be a count
        chosen["text"] = _only(whole or singular or texts or _among(free, "selftext"), "text", names, place)
    chosen |= choose_author(names, chosen, place)
    for role, usual in _OTHERS.items():
        if role not in chosen and (found := _among(free, usual)):
            chosen[role] = found[0]
    return Columns(**chosen)


def choose_author(names: Sequence[str], chosen: Mapping[str, str], place: str) -> dict[str, str]:
    """The author's column and, where a stable id and a name stand side by side, the handle's."""
    free = [name for name in names if name not in chosen.values()]
    ids, authors, handles = (_among(free, usual) for usual in (_STABLE_IDS, _AUTHORS, _HANDLES))
    if "author" in chosen:
        author = chosen["author"]
    elif ids:
        exact = _among(ids, "useridstr") if len(ids) == 2 and _among(ids, "userid") else []
        author = _only(exact or ids, "author", names, place)
    else:
        author = _only(authors if _among(authors, "author") else authors + handles, "author", names, place)
    if plain(author) in _STABLE_IDS.split():
        handles += authors
    elif plain(author) in _HANDLES.split():
        handles = []
    handle = chosen.get("handle") or next(iter(handles), None)
    return {"author": author, "handle": handle} if handle else {"author": author}


def is_author_column(name: str) -> bool:
    return plain(name) in f"{_STABLE_IDS} {_AUTHORS} {_HANDLES}".split()


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:40]) for name in names[:20])
    return shown + (f" and {len(names) - 20} more" if len(names) > 20 else "")


def _named(names: Sequence[str], named: Mapping[str, str | None], place: str) -> dict[str, str]:
    chosen = {}
    for role, wanted in named.items():
        if wanted is None:
            continue
        if (name := find_column(names, wanted)) is None:
            raise NoPosts(f"{place} has no column {wanted!r} (--{role}-column). It has {listed(names)}.")
        chosen[role] = name
    return chosen


def _among(names: Sequence[str], usual: str) -> list[str]:
    order = usual.split()
    return sorted((name for name in names if plain(name) in order), key=lambda name: order.index(plain(name)))


def _only(candidates: list[str], role: str, names: Sequence[str], place: str) -> str:
    if not candidates:
        raise NoPosts(
            f"{place} holds no posts that can be found: none of its columns ({listed(names)}) is the {role}. "
            f"Name the column with --{role}-column."
        )
    if len(candidates) > 1:
        raise BylineError(
            f"{place}: the {role} could be column {' or '.join(map(repr, candidates))}. "
            f"Choose with --{role}-column."
        )
    return candidates[0]
