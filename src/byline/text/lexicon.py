"""Word categories: from a user's LIWC dictionary, or from the open substitute in `lexicons/`."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import regex

from byline.errors import BylineError, warn

_FORM = "A .dic has a line with %, a number and a name on each line, another %, then words and their numbers."
_CATEGORY = regex.compile(r"(?P<number>[0-9]{1,9})\s+(?P<name>\S.*)")
_ENTRY = regex.compile(r"(?P<entry>[^\t]+?)(?:\s+(?P<number>[0-9]{1,9}))+")
# LIWC's rules on a word's neighbours: `like (02 134)125/464` and `kind <of>131/125`, or `(to) like 125`.
_CONDITIONAL_NUMBER = regex.compile(r"(?<=\s)(?:\([0-9 ]+\)|<[^>]+>)[0-9]+/?")
_CONDITIONAL_ENTRY = regex.compile(r"\(\w+\*?\)")


@dataclass(frozen=True)
class Lexicon:
    """An entry is a word or phrase and the places of its categories. A final * matches any ending."""

    categories: tuple[str, ...]
    entries: tuple[tuple[str, tuple[int, ...]], ...]


def substitute(lang: str) -> Lexicon:
    text = files(__package__).joinpath("lexicons", f"{lang}.txt").read_text(encoding="utf-8")
    lists = dict(line.split(": ") for line in text.splitlines() if not line.startswith("#"))
    entries = (
        (entry.replace("_", " "), (place,))
        for place, listed in enumerate(lists.values())
        for entry in listed.split()
    )
    return Lexicon(tuple(lists), tuple(entries))


def read_dic(path: Path) -> Lexicon:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BylineError(f"{path}: {error.strerror}. Give `liwc=` the path of a LIWC .dic file.") from error
    except UnicodeDecodeError as error:
        raise BylineError(f"{path}, byte {error.start}: not UTF-8. Save the file as UTF-8.") from error
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    fences = [at for at, (_, line) in enumerate(lines) if line == "%"]
    if len(fences) < 2 or fences[0] != 0:
        raise BylineError(f"{path}: it does not open with categories between two % lines. {_FORM}")
    names = _categories(path, lines[1 : fences[1]])
    entries = _entries(path, lines[fences[1] + 1 :], {number: place for place, number in enumerate(names)})
    if not entries:
        raise BylineError(f"{path}: it has no words. {_FORM}")
    return Lexicon(tuple(names.values()), entries)


def _categories(path: Path, lines: list[tuple[int, str]]) -> dict[int, str]:
    names: dict[int, str] = {}
    for at, line in lines:
        found = _CATEGORY.fullmatch(line)
        if not found:
            raise BylineError(f"{path}, line {at}: expected a category's number and name. {_FORM}")
        if int(found["number"]) in names:
            raise BylineError(f"{path}, line {at}: category {found['number']} comes twice. Renumber one.")
        names[int(found["number"])] = found["name"]
    return names


def _entries(
    path: Path, lines: list[tuple[int, str]], places: dict[int, int]
) -> tuple[tuple[str, tuple[int, ...]], ...]:
    entries, conditional = [], 0
    for at, line in lines:
        line, rules = _CONDITIONAL_NUMBER.subn("", line)
        found = _ENTRY.fullmatch(line.strip())
        if not found and not rules:
            raise BylineError(f"{path}, line {at}: expected a word and its categories' numbers. {_FORM}")
        if not found or _CONDITIONAL_ENTRY.search(found["entry"]):
            conditional += 1
            continue
        conditional += bool(rules)
        numbers = [*map(int, found.captures("number"))]
        if unknown := [number for number in numbers if number not in places]:
            raise BylineError(
                f"{path}, line {at}: there is no category {unknown[0]}. List it between the % lines."
            )
        entries.append((found["entry"], tuple(places[number] for number in numbers)))
    if conditional:
        warn(f"{path}: rules on a word's neighbours are not applied. Entries that have one: {conditional}.")
    return tuple(entries)
