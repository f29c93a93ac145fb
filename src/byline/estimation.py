"""`estimate`: the share of each class among some authors, with an interval."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import regex

from byline.arrays import Floats
from byline.assessment import Assessment
from byline.authors import BOT, GENDER, HUMAN, TYPE, Author
from byline.errors import BylineError, warn
from byline.intake import authors_of
from byline.io import Corpus, Labels, read_labels
from byline.io.grouping.parts import Name
from byline.model import Model
from byline.validation.metrics import RESAMPLES
from byline.validation.prevalence import Share, corrected_shares, labelled_shares

MAX_GROUPS = 200
_HASHTAG = regex.compile(r"(?<![\w&/#])#(?!(?:URL|USER|HASHTAG)#)\w*\p{L}\w*")


class _Counted(NamedTuple):
    """All that an estimate keeps of an author."""

    lang: str | None
    probabilities: dict[str, Floats]
    lengths: dict[str, int]
    gaps: dict[str, str]
    labels: dict[str, str]
    draw: bytes


def estimate(
    model: Model,
    authors: Iterable[Author],
    *,
    traits: Sequence[str] | None = None,
    by: str | None = None,
    labels: str | Path | None = None,
    workers: int | None = None,
) -> dict[str, Any]:
    """`{trait: {class: {share, low, high}}}`, with `authors`, `left_out` and, given `by`, `groups`.

    `by` is "month", "hashtag" or a column that the authors were read with. `labels` is the sheet from
    `sample_authors`, filled in.
    """
    chosen = model.traits(traits)
    assessments = model.assess(authors_of(authors, columns=columns_for(by)), chosen, workers=workers)
    encoding = authors.labels_encoding if isinstance(authors, Corpus) else "utf-8"
    sheet = read_labels(labels, [TYPE, *chosen], encoding) if labels else None
    return estimate_from(model, assessments, traits=chosen, by=by, sheet=sheet)


def columns_for(by: str | None) -> tuple[str, ...]:
    return () if by in (None, "month", "hashtag", "lang") else (str(by),)


def sample_authors(authors: Iterable[Author], size: int) -> list[Author]:
    """A random sample that is always the same, and that a larger one begins with."""
    return heapq.nsmallest(size, authors_of(authors), key=_draw)


def estimate_from(
    model: Model,
    assessments: Iterable[Assessment],
    *,
    traits: Sequence[str] | None = None,
    by: str | None = None,
    sheet: Labels | None = None,
) -> dict[str, Any]:
    traits = model.traits(traits)
    names: list[Name] = []
    everyone: list[_Counted] = []
    groups: dict[str, list[_Counted]] = {}
    for one in assessments:
        gaps = one.gaps | one.doubts
        names.append(Name(one.author.id, one.author.handle, one.author.lang))
        known = sheet.of(names[-1]) if sheet else {}
        everyone.append(
            _Counted(one.author.lang, one.probabilities, one.lengths, gaps, known, _draw(one.author))
        )
        for group in _groups(one.author, by) if by else ():
            groups.setdefault(group, []).append(everyone[-1])
    if sheet:
        sheet.select(names)  # refuses labels that fit nobody, or whose ids were rounded
        for notice in sheet.notices():
            warn(notice)
    estimator = _Estimator(model, traits, _labelled_traits(everyone, traits, sheet.name) if sheet else [])
    result = estimator.shares(everyone)
    if by:
        if not groups:
            raise BylineError(
                f"No author has a value for --by {by}. Give month, hashtag or a column of the input."
            )
        if len(groups) > MAX_GROUPS:
            warn(f"--by {by} has {len(groups):,} values; only the {MAX_GROUPS} with most authors are given.")
        largest = heapq.nlargest(MAX_GROUPS, groups, key=lambda group: len(groups[group]))
        result["groups"] = {group: estimator.shares(groups[group]) for group in sorted(largest)}
    return result


def _draw(author: Author) -> bytes:
    return hashlib.blake2b(author.id.encode(errors="replace"), digest_size=8).digest()


def _groups(author: Author, by: str) -> set[str]:
    """An author counts once in every group that one of their posts is in."""
    if by == "month":
        return {time[:7] for time in author.times if time}
    if by == "hashtag":
        return {tag.lower() for text in author.texts if "#" in text for tag in _HASHTAG.findall(text)}
    return {author.lang or "unknown"} if by == "lang" else set(author.columns.get(by, ()))


def _labelled_traits(everyone: list[_Counted], traits: list[str], path: str | Path) -> list[str]:
    found = [trait for trait in traits if any(trait in one.labels for one in everyone)]
    if not found:
        raise BylineError(
            f"{path} labels none of these authors for {' or '.join(traits)}. Fill in that column."
        )
    for trait in found:
        drawn = [one.draw for one in everyone if _is_labelled(one, trait)]
        last = max(drawn)
        if len(drawn) < 0.95 * sum(one.draw <= last for one in everyone):
            warn(
                f"The {trait} labels in {path} are not those of the sample that --sample writes, or skip some "
                "of it. The estimate holds only if these authors were chosen at random."
            )
    return found


def _is_labelled(one: _Counted, trait: str) -> bool:
    return trait in one.labels or (trait == GENDER and one.labels.get(TYPE) == BOT)


class _Estimator:
    def __init__(self, model: Model, traits: list[str], labelled: list[str]) -> None:
        self._model, self._traits, self._labelled = model, traits, labelled

    def shares(self, authors: list[_Counted]) -> dict[str, Any]:
        result: dict[str, Any] = {}
        left_out: dict[str, dict[str, int]] = {trait: {} for trait in self._traits}
        humanity = np.ones(len(authors))
        for trait in self._traits:
            classes = self._model.classes(trait)
            scored = np.array([trait not in one.gaps for one in authors], bool)
            weights = (humanity if trait == GENDER else np.ones(len(authors))) * scored
            stated, values, sums = self._corrected(authors, trait, weights)
            if trait == TYPE and classes == [BOT, HUMAN]:
                humanity[scored] = values[scored, 1]
            if trait in self._labelled:
                shares = _from_labels(authors, trait, classes, stated * np.clip(weights, 0, 1)[:, None])
            else:
                left_out[trait] = dict(Counter(one.gaps[trait] for one in authors if trait in one.gaps))
                shares = corrected_shares(values, sums, weights) if scored.any() else []
            result[trait] = {
                name: {end: round(value, 6) for end, value in share._asdict().items()}
                for name, share in zip(classes, shares, strict=False)
            }
        labelled = {trait: sum(_is_labelled(one, trait) for one in authors) for trait in self._labelled}
        return (
            result
            | {"authors": len(authors), "left_out": left_out}
            | ({"labelled": labelled} if labelled else {})
        )

    def _corrected(
        self, authors: list[_Counted], trait: str, weights: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """Over all languages' classes: the model's probabilities, their corrected values, and the drawn sums."""
        classes = self._model.classes(trait)
        stated, values = np.zeros((2, len(authors), len(classes)))
        sums = np.zeros((RESAMPLES, len(classes)))
        heads = [None if trait in one.gaps else self._model.head(one.lang, trait) for one in authors]
        for head in self._model.heads(trait).values():
            rows = [at for at, own in enumerate(heads) if own is head]
            if rows:
                columns = [classes.index(name) for name in head.classes]
                cells = np.ix_(rows, columns)
                stated[cells] = [authors[at].probabilities[trait] for at in rows]
                lengths = np.array([authors[at].lengths[trait] for at in rows])
                values[cells], drawn = head.corrector.correct(stated[cells], lengths, weights[rows])
                sums[:, columns] += drawn
        return stated, values, sums


def _from_labels(authors: list[_Counted], trait: str, classes: list[str], guesses: Floats) -> list[Share]:
    labelled = np.array([_is_labelled(one, trait) for one in authors], bool)
    names = [one.labels.get(trait) for one in authors if _is_labelled(one, trait)]
    if strays := set(names) - {*classes, None}:
        raise BylineError(
            f"--labels has the {trait} label {strays.pop()!r}. Use {' or '.join(classes)}, or a blank."
        )
    truths = np.array([[name == known for known in classes] for name in names], float)
    return labelled_shares(guesses, labelled, truths)
