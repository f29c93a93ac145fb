"""What the user said about how to read."""

import codecs
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from byline.errors import BylineError
from byline.io.cells import as_language

IF_THERE = "?"  # after a column's name: an input that lacks it is no error


@dataclass(frozen=True)
class Options:
    named: dict[str, str] = field(default_factory=dict)  # column names by role: author, text, id...
    traits: tuple[str, ...] | None = None
    columns: tuple[str, ...] = ()
    lang: str | None = None
    encoding: str = "utf-8"
    labels_encoding: str = "utf-8"
    strict: bool = False
    labels: bool = True
    times: bool = True
    links: bool = False
    fields: bool = False

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> "Options":
        """From the keywords of `byline.read`."""
        if not isinstance(given.get("labels", True), int):
            raise BylineError(
                "`labels=` turns the reading of labels on or off. Give the labels themselves as `truth=`."
            )
        lang, encoding = given.get("lang"), given.get("encoding", "utf-8")
        if lang is not None and as_language(lang) is None:
            raise BylineError(f"{lang!r} is not a language code. Give `lang=` one such as en or es.")
        named = {key.removesuffix("_column"): name for key, name in given.items() if key.endswith("_column")}
        return cls(
            named={role: name for role, name in named.items() if name is not None},
            traits=_names(given.get("traits")) or None,
            columns=_names(given.get("columns")),
            lang=lang and as_language(lang),
            encoding=known_encoding(encoding),
            labels_encoding=known_encoding(given.get("labels_encoding") or encoding),
            strict=given.get("strict", False),
            labels=given.get("labels", True) and given.get("truth") is None,
            times=given.get("times", True),
            links=given.get("links", False),
            fields=given.get("fields", False),
        )


def known_encoding(name: str) -> str:
    try:
        "a".encode(name)
        return codecs.lookup(name).name
    except (LookupError, UnicodeError):
        raise BylineError(f"The encoding {name!r} is unknown. Usual ones are utf-8 and cp1252.") from None


def _names(names: Sequence[str] | None) -> tuple[str, ...]:
    return tuple(name.strip() for name in (names.split(",") if isinstance(names, str) else names or ()))
