"""What must not reach a page: the user's folders on any page, and the input's own words on a shareable one."""

import re
from collections.abc import Container, Iterable
from dataclasses import replace
from os.path import expanduser, isdir

from byline.analysis.evaluation import UNREADABLE
from byline.scoring.assessment import Assessment

OTHER_LANGUAGE = "other"
_FOLDERS = re.compile(r".*(?<!<)[/\\]", re.DOTALL)  # an XML error may quote `</`


def without_folders(places: Iterable[str]) -> list[str]:
    """A place opens with its file's path, or is a whole folder."""
    files = (place for place in places if not isdir(expanduser(place)))  # noqa: PTH111, PTH112 (these never raise)
    return [*dict.fromkeys(_FOLDERS.sub("", place, count=1) for place in files)]


def without_file(one: Assessment) -> Assessment:
    """The reason why a feed could not be read names its file."""
    if not (problem := one.author.problem):
        return one
    return replace(
        one,
        gaps={trait: UNREADABLE if gap == problem else gap for trait, gap in one.gaps.items()},
        notes=[UNREADABLE if note == problem else note for note in one.notes],
    )


def without_odd_language(one: Assessment, known: Container[str]) -> Assessment:
    """A tag is whatever stood in its column, and one of over two letters may be a name."""
    lang = one.author.lang
    if not lang or len(lang) <= 2 or lang in known:
        return one
    gaps = {
        trait: "the model lacks the language" if gap.endswith(f" {lang}") else gap
        for trait, gap in one.gaps.items()
    }
    return replace(one, author=replace(one.author, lang=OTHER_LANGUAGE), gaps=gaps)
