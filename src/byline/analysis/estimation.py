"""`estimate`: the share of each class among some authors, with an interval."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import regex

from byline.authors import Author
from byline.decision.metrics import RESAMPLES
from byline.decision.prevalence import corrected_shares, labelled_shares
from byline.errors import BylineError, warn
from byline.io import Corpus, Labels, read_labels
from byline.io.grouping.parts import Name
from byline.io.intake import Authors, authors_of
from byline.io.labels import LabelSource
from byline.model import Model
from byline.results import Estimate, Share
from byline.runtime.arrays import Floats
from byline.scoring.assessment import Assessment
from byline.traits import Trait, deciding_traits, in_asking_order

MAX_GROUPS = 200  # each costs a thousand resamples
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
    authors: Authors,
    *,
    traits: Sequence[str] | None = None,
    by: str | None = None,
    labels: LabelSource | None = None,
    workers: int | None = None,
) -> Estimate:
    """The share of each class among these authors, corrected for the model's errors, with a 95% interval.

    Parameters
    ----------
    model
        From `byline.load` or `byline.train`.
    authors
        What `byline.read` returned, or a path, a data frame or a mapping for it to read.
    traits
        Those to estimate; by default, all that the model has.
    by
        "month", "hashtag", "lang" or a column that the authors were read with, for an estimate of each group.
    labels
        True labels for a random sample of the authors: a file, a data frame or a mapping.
    workers
        Threads; by default, one for each core.

    Examples
    --------
    >>> bots = byline.estimate(byline.load(), "examples/posts.csv")["type"]["bot"]
    >>> 0 <= bots["low"] <= bots["share"] <= bots["high"] <= 1
    True
    """
    chosen = model.traits(traits)
    assessments = model.assess(authors_of(authors, columns=columns_for(by)), chosen, workers=workers)
    encoding = authors.labels_encoding if isinstance(authors, Corpus) else "utf-8"
    sheet = (
        None
        if labels is None
        else read_labels(labels, in_asking_order([*deciding_traits(), *chosen]), encoding)
    )
    return estimate_from(model, assessments, traits=chosen, by=by, sheet=sheet)


def columns_for(by: str | None) -> tuple[str, ...]:
    return () if by in (None, "month", "hashtag", "lang") else (str(by),)


def sample_authors(authors: Authors, size: int) -> list[Author]:
    """A random sample that is always the same, and that a larger one begins with."""
    return heapq.nsmallest(size, authors_of(authors), key=_draw)


def estimate_from(
    model: Model,
    assessments: Iterable[Assessment],
    *,
    traits: Sequence[str] | None = None,
    by: str | None = None,
    sheet: Labels | None = None,
) -> Estimate:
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
    rules = [*map(model.trait, traits)]
    estimator = _Estimator(model, rules, _labelled_traits(everyone, rules, sheet.name) if sheet else [])
    result = estimator.shares(everyone)
    if by:
        if not groups:
            raise BylineError(
                f"No author has a value for `by=` {by}. Give month, hashtag or a column of the input."
            )
        if len(groups) > MAX_GROUPS:
            warn(f"`by=` {by} has {len(groups):,} values; only the {MAX_GROUPS} with most authors are given.")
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


def _labelled_traits(everyone: list[_Counted], traits: list[Trait], path: str) -> list[Trait]:
    found = [trait for trait in traits if any(trait.name in one.labels for one in everyone)]
    if not found:
        names = " or ".join(trait.name for trait in traits)
        raise BylineError(f"{path} labels none of these authors for {names}. Fill in that column.")
    for trait in found:
        drawn = [one.draw for one in everyone if _is_labelled(one, trait)]
        last = max(drawn)
        if len(drawn) < 0.95 * sum(one.draw <= last for one in everyone):
            warn(
                f"The {trait.name} labels in {path} are not those of the sample that `byline estimate` draws, or skip some "
                "of it. The estimate holds only if these authors were chosen at random."
            )
    return found


def _is_labelled(one: _Counted, trait: Trait) -> bool:
    """A bot's label also says that it has no gender."""
    return trait.name in one.labels or trait.ruled_out_by(one.labels) is not None


class _Estimator:
    def __init__(self, model: Model, traits: list[Trait], labelled: list[Trait]) -> None:
        self._model, self._traits, self._labelled = model, traits, labelled

    def shares(self, authors: list[_Counted]) -> Estimate:
        result = Estimate()
        left_out: dict[str, dict[str, int]] = {trait.name: {} for trait in self._traits}
        # By trait, how far each author counts: for gender, the corrected chance of being a person.
        counts = {trait.name: np.ones(len(authors)) for trait in self._traits}
        for trait in self._traits:
            name = trait.name
            scored = np.array([name not in one.gaps for one in authors], bool)
            weights = counts[name] * scored
            stated, values, sums = self._corrected(authors, name, weights)
            for other in self._traits:
                asked = [not other.ruled_out_by({name: label}) for label in trait.classes]
                if not all(asked):
                    counts[other.name][scored] *= values[scored][:, asked].sum(axis=1)
            if trait in self._labelled:
                shares = _from_labels(authors, trait, stated * np.clip(weights, 0, 1)[:, None])
            else:
                left_out[name] = dict(Counter(one.gaps[name] for one in authors if name in one.gaps))
                shares = corrected_shares(values, sums, weights) if scored.any() else []
            result[name] = dict(zip(trait.classes, shares, strict=False))
        result.update(authors=len(authors), left_out=left_out)
        if self._labelled:
            result["labelled"] = {
                trait.name: sum(_is_labelled(one, trait) for one in authors) for trait in self._labelled
            }
        return result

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


def _from_labels(authors: list[_Counted], trait: Trait, guesses: Floats) -> list[Share]:
    classes = trait.classes
    labelled = np.array([_is_labelled(one, trait) for one in authors], bool)
    names = [one.labels.get(trait.name) for one in authors if _is_labelled(one, trait)]
    if strays := set(names) - {*classes, None}:
        raise BylineError(
            f"`labels=` has the {trait.name} label {strays.pop()!r}. Use {' or '.join(classes)}, or a blank."
        )
    truths = np.array([[name == known for known in classes] for name in names], float)
    return labelled_shares(guesses, labelled, truths)
