"""`evaluate`: how a model does on labelled authors."""

from collections.abc import Iterable, Sequence

import numpy as np

from byline.authors import UNKNOWN_LANGUAGE
from byline.decision.calibration import between
from byline.decision.metrics import accuracy_interval, summarise
from byline.errors import BylineError, warn
from byline.io.intake import Authors, authors_of
from byline.model import Model
from byline.results import Evaluation, Interval, Metrics
from byline.runtime import progress
from byline.runtime.arrays import Floats, Ints
from byline.scoring.assessment import Assessment
from byline.scoring.head import Head
from byline.training.linking import link_accounts
from byline.traits import BOT, GENDER, TYPE, UNSURE


def evaluate(
    model: Model,
    authors: Authors,
    *,
    traits: Sequence[str] | None = None,
    workers: int | None = None,
) -> Evaluation:
    """By language and trait, how often the likeliest label is right. Gender is judged on the true humans.

    Parameters
    ----------
    model
        From `byline.load` or `byline.train`.
    authors
        Authors with labels, as `byline.read` gives them.
    traits
        Those to judge; by default, all that the model has.
    workers
        Threads; by default, one for each core.

    Examples
    --------
    >>> authors = byline.read({"ana": ["We walked home along the river"]}, truth={"ana": "human"})
    >>> byline.evaluate(byline.load(), authors)["en"]["type"]["authors"]
    1
    """
    labelled = (model.capped(author) for author in authors_of(authors) if author.labels)
    return evaluate_from(model, progress.track(model.assess(labelled, traits, workers=workers), "Scoring"))


def evaluate_from(model: Model, assessments: Iterable[Assessment]) -> Evaluation:
    by_language: dict[str | None, list[Assessment]] = {}
    for one in assessments:
        if any(trait in one.profile for trait in one.author.labels):
            by_language.setdefault(one.author.lang, []).append(one)
    fingerprints = [one.fingerprint for own in by_language.values() for one in own]
    if seen := int(np.isin([*filter(None, fingerprints)], model.trained_on).sum()):
        warn(
            f"The model was trained on {seen:,} of these {len(fingerprints):,} authors, so the results flatter it."
        )
    results: Evaluation = {}
    for lang, own in by_language.items():
        heads = {trait: head for trait in model.traits() if (head := model.head(lang, trait))}
        if not heads:
            warn(f"{len(own):,} labelled authors were left out: {own[0].profile['note']}.")
        elif judged := _judge_language(heads, own):
            results[lang or UNKNOWN_LANGUAGE] = judged
    if not results:
        raise BylineError(
            f"No author has a label for {' or '.join(model.traits())} in a language where the model covers it. "
            "Give the labels with `truth=`."
        )
    return results


def _judge_language(heads: dict[str, Head], assessments: list[Assessment]) -> dict[str, Metrics]:
    accounts = link_accounts([one.author for one in assessments])
    results = {}
    for trait, head in heads.items():
        rows = [
            at for at, one in enumerate(assessments) if trait in one.author.labels and trait in one.profile
        ]
        if rows:
            results[trait] = _judge([assessments[at] for at in rows], trait, head, accounts[rows])
    if {TYPE, GENDER} <= results.keys() and heads[TYPE].trait.is_detection:
        results[GENDER]["three_way"] = _three_way(assessments, heads, accounts)
    return results


def _judge(assessments: list[Assessment], trait: str, head: Head, accounts: Ints) -> Metrics:
    truths = [one.author.labels[trait] for one in assessments]
    strays = sorted(set(truths) - set(head.classes))
    if len(strays) == len(set(truths)):
        raise BylineError(
            f"The {trait} labels are {', '.join(strays[:5])}, but the model's are {', '.join(head.classes)}."
        )
    if strays:
        warn(f"The model never says {', '.join(strays[:5])} for {trait}, so those authors count as errors.")
    classes = (*head.classes, *strays)
    labels = np.array([classes.index(truth) for truth in truths])
    probabilities = np.pad(
        [_probabilities(one, trait, head) for one in assessments], ((0, 0), (0, len(strays)))
    )
    right = probabilities.argmax(axis=1) == labels
    answered = np.array([one.profile[trait] not in (None, UNSURE) for one in assessments])
    bands = between(
        head.calibration_lengths, np.array([one.lengths.get(trait, 1) for one in assessments])
    ).argmax(axis=1)
    return {
        **summarise(probabilities, labels, accounts, classes),
        "unscored": sum(trait in one.gaps for one in assessments),
        "answered": float(answered.mean()),
        "accuracy_where_answered": float(right[answered].mean()) if answered.any() else None,
        "by_length": [
            {
                "posts": int(head.calibration_lengths[band]),
                "accuracy": float(right[bands == band].mean()),
                "authors": int(authors),
            }
            for band, authors in zip(*np.unique(bands, return_counts=True), strict=True)
        ],
    }


def _probabilities(one: Assessment, trait: str, head: Head) -> Floats:
    """An author with nothing to score still counts, with the training shares for an answer."""
    return one.probabilities.get(trait, head.priors)


def _three_way(assessments: list[Assessment], heads: dict[str, Head], accounts: Ints) -> Interval:
    """PAN 2019's gender: bot, female or male, over all authors."""

    def likeliest(one: Assessment, trait: str) -> str:
        return heads[trait].classes[_probabilities(one, trait, heads[trait]).argmax()]

    truths = np.array(
        [
            BOT if one.author.labels.get(TYPE) == BOT else one.author.labels.get(GENDER, "")
            for one in assessments
        ]
    )
    answers = np.array(
        [BOT if likeliest(one, TYPE) == BOT else likeliest(one, GENDER) for one in assessments]
    )
    known = truths != ""
    return accuracy_interval((truths == answers)[known], accounts[known])
