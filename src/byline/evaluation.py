"""`evaluate`: how a model does on labelled authors."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from byline import progress
from byline.arrays import Floats, Ints
from byline.assessment import Assessment
from byline.authors import BOT, GENDER, TYPE, UNSURE, Author
from byline.errors import BylineError, warn
from byline.features.linking import link_accounts
from byline.head import UNKNOWN_LANGUAGE, Head
from byline.intake import authors_of
from byline.model import Model
from byline.validation.calibration import between
from byline.validation.metrics import accuracy_interval, summarise

Results = dict[str, dict[str, dict[str, Any]]]


def evaluate(
    model: Model,
    authors: Iterable[Author],
    *,
    traits: Sequence[str] | None = None,
    workers: int | None = None,
) -> Results:
    """By language and trait, how often the likeliest label is right. Gender is judged on the true humans."""
    labelled = (model.capped(author) for author in authors_of(authors) if author.labels)
    return evaluate_from(model, progress.track(model.assess(labelled, traits, workers=workers), "Scoring"))


def evaluate_from(model: Model, assessments: Iterable[Assessment]) -> Results:
    by_language: dict[str | None, list[Assessment]] = {}
    for one in assessments:
        if any(trait in one.profile for trait in one.author.labels):
            by_language.setdefault(one.author.lang, []).append(one)
    prints = [one.fingerprint for speakers in by_language.values() for one in speakers]
    if seen := int(np.isin([*filter(None, prints)], model.trained_on).sum()):
        warn(
            f"The model was trained on {seen:,} of these {len(prints):,} authors, so the results flatter it."
        )
    results: Results = {}
    for lang, speakers in by_language.items():
        heads = {trait: head for trait in model.traits() if (head := model.head(lang, trait))}
        if not heads:
            warn(f"{len(speakers):,} labelled authors were left out: {speakers[0].profile['note']}.")
        elif judged := _judge_language(heads, speakers):
            results[lang or UNKNOWN_LANGUAGE] = judged
    if not results:
        raise BylineError(
            f"No author has a label for {' or '.join(model.traits())} in a language where the model covers it. "
            "Give the labels with --truth."
        )
    return results


def _judge_language(heads: dict[str, Head], speakers: list[Assessment]) -> dict[str, dict[str, Any]]:
    accounts = link_accounts([one.author for one in speakers])
    results = {}
    for trait, head in heads.items():
        rows = [at for at, one in enumerate(speakers) if trait in one.author.labels and trait in one.profile]
        if rows:
            results[trait] = _judge([speakers[at] for at in rows], trait, head, accounts[rows])
    if {TYPE, GENDER} <= results.keys() and heads[TYPE].finds_bots:
        results[GENDER]["three_way"] = _three_way(speakers, heads, accounts)
    return results


def _judge(speakers: list[Assessment], trait: str, head: Head, accounts: Ints) -> dict[str, Any]:
    truths = [one.author.labels[trait] for one in speakers]
    strays = sorted(set(truths) - set(head.classes))
    if len(strays) == len(set(truths)):
        raise BylineError(
            f"The {trait} labels are {', '.join(strays[:5])}, but the model's are {', '.join(head.classes)}."
        )
    if strays:
        warn(f"The model never says {', '.join(strays[:5])} for {trait}, so those authors count as errors.")
    classes = (*head.classes, *strays)
    labels = np.array([classes.index(truth) for truth in truths])
    probabilities = np.pad([_probabilities(one, trait, head) for one in speakers], ((0, 0), (0, len(strays))))
    right = probabilities.argmax(axis=1) == labels
    answered = np.array([one.profile[trait] not in (None, UNSURE) for one in speakers])
    bands = between(head.knots, np.array([one.lengths.get(trait, 1) for one in speakers])).argmax(axis=1)
    return summarise(probabilities, labels, accounts, classes) | {
        "unscored": sum(trait in one.gaps for one in speakers),
        "answered": float(answered.mean()),
        "accuracy_where_answered": float(right[answered].mean()) if answered.any() else None,
        "by_length": [
            {
                "posts": int(head.knots[band]),
                "accuracy": float(right[bands == band].mean()),
                "authors": int(authors),
            }
            for band, authors in zip(*np.unique(bands, return_counts=True), strict=True)
        ],
    }


def _probabilities(one: Assessment, trait: str, head: Head) -> Floats:
    """An author with nothing to score still counts, with the training shares for an answer."""
    return one.probabilities.get(trait, head.priors)


def _three_way(speakers: list[Assessment], heads: dict[str, Head], accounts: Ints) -> dict[str, float]:
    """PAN 2019's gender: bot, female or male, over all authors."""

    def likeliest(one: Assessment, trait: str) -> str:
        return heads[trait].classes[_probabilities(one, trait, heads[trait]).argmax()]

    truths = np.array(
        [BOT if one.author.labels.get(TYPE) == BOT else one.author.labels.get(GENDER, "") for one in speakers]
    )
    answers = np.array([BOT if likeliest(one, TYPE) == BOT else likeliest(one, GENDER) for one in speakers])
    known = truths != ""
    return dict(
        zip(
            ("accuracy", "low", "high"),
            accuracy_interval((truths == answers)[known], accounts[known]),
            strict=True,
        )
    )
