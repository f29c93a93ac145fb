"""The PAN shared tasks' answers: one file an author, `<lang>/<id>.xml`, and nothing else."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

from byline.authors import UNKNOWN_LANGUAGE
from byline.errors import BylineError, warn
from byline.results import Column, Profile, probability_columns
from byline.traits import BOT, GENDER, TYPE

TRAITS = {
    "pan2017": ("variety", GENDER),
    "pan2018": (GENDER,),
    "pan2019": (TYPE, GENDER),
    "pan2020": (TYPE,),
}
# The folder may hold no marker file, so each answer says who wrote it.
_SIGNATURE = " /><!-- byline -->\n"
_NOT_IN_NAMES = re.compile(r"^\.|[%/\\:\x00-\x1f]")
_NOT_IN_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")
_LONGEST_NAME = 250


def traits_for(format: str, offered: Sequence[str]) -> list[str]:
    """Those of a format's traits that are on offer. PAN accepts answers to part of a task."""
    traits = [trait for trait in TRAITS[format] if trait in offered]
    if not traits:
        raise BylineError(
            f"`format=` {format} answers {' and '.join(TRAITS[format])}, but the traits here are "
            f"{', '.join(offered)}. Choose another format, other `traits=`, or a model trained on that task."
        )
    if missing := [trait for trait in TRAITS[format] if trait not in traits]:
        warn(f"The {format} answers leave out {missing[0]}: it is not among the traits here.")
    return traits


def holds_answers(folder: Path) -> bool:
    """Whether all that is in the folder was written by `PanWriter`."""
    return all(lang.is_dir() and {*map(_is_answer, lang.iterdir())} == {True} for lang in folder.iterdir())


def _is_answer(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(4096).endswith(_SIGNATURE.encode())


@dataclass
class PanWriter:
    """PAN wants an answer for every author, so the model's commonest label stands in for a null."""

    format: str
    traits: Sequence[str]
    commonest: Callable[[str, str], str]  # by language and trait
    guessed: Counter[str] = field(default_factory=Counter)

    def write(self, profiles: Iterable[Profile], columns: Sequence[Column], folder: Path) -> None:
        for profile in profiles:
            author, lang = str(profile["author"]), str(profile["lang"] or UNKNOWN_LANGUAGE)
            answers = {"id": author, "lang": lang} | self._answers(profile, columns, lang)
            attributes = " ".join(f'{name}="{_attribute(value)}"' for name, value in answers.items())
            path = folder / _file_name(lang) / f"{_file_name(author)}.xml"
            path.parent.mkdir(exist_ok=True)
            try:
                with path.open("xb") as stream:
                    stream.write(f"<author {attributes}{_SIGNATURE}".encode())
            except FileExistsError:
                raise BylineError(
                    f"Two authors in {lang!r} have the id {author!r}, and PAN's folder has one file for an "
                    "id. Predict their inputs one at a time, or write CSV, JSONL or Parquet."
                ) from None
        for trait, count in self.guessed.items():
            warn(
                f"PAN wants an answer for every author, so {count:,} whose {trait} could not be told got "
                "the commonest label of the training data. The note in any other format says why."
            )

    def _answers(self, profile: Profile, columns: Sequence[Column], lang: str) -> dict[str, str]:
        answers: dict[str, str] = {}
        for trait in self.traits:
            if trait == GENDER and answers.get(TYPE) == BOT:
                answers[trait] = BOT
            elif profile[trait] is None:
                self.guessed[trait] += 1
                answers[trait] = self.commonest(lang, trait)
            else:
                answers[trait] = str(profile[trait])
        if self.format != "pan2018":
            return answers
        text = _likeliest(profile, probability_columns(columns, GENDER, "text")) or answers[GENDER]
        image = _likeliest(profile, probability_columns(columns, GENDER, "image")) or text
        return {"gender_txt": text, "gender_img": image, "gender_comb": answers[GENDER]}


def _likeliest(profile: dict[str, Any], columns: dict[str, str]) -> str | None:
    voted = {label: profile[column] for label, column in columns.items() if profile[column] is not None}
    return max(voted, key=voted.__getitem__, default=None)


def _attribute(value: str) -> str:
    return escape(_NOT_IN_XML.sub("\ufffd", value))


def _file_name(name: str) -> str:
    """The name with whatever could lead out of the folder percent-encoded."""
    encoded = _NOT_IN_NAMES.sub(lambda match: f"%{ord(match[0]):02X}", name)
    if len(encoded.encode()) > _LONGEST_NAME:
        raise BylineError(
            f"The id {name[:40]!r}… is too long to be a file's name. Write CSV, JSONL or Parquet instead."
        )
    return encoded
