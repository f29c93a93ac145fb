"""`evaluate`: how a model does on labelled authors."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from byline.authors import UNKNOWN_LANGUAGE
from byline.decision.calibration import between
from byline.decision.metrics import accuracy_interval, binomial_share, summarise
from byline.errors import BylineError, warn
from byline.io.intake import Authors, authors_of
from byline.model import Model
from byline.results import FullEvaluation, Interval, LengthMetrics, Metrics, NoMetrics
from byline.runtime import progress
from byline.runtime.arrays import Bools, Ints
from byline.scoring.assessment import Assessment
from byline.scoring.head import Head
from byline.training.linking import link_accounts
from byline.traits import BOT, GENDER, TYPE, UNSURE

UNREADABLE = "the feed could not be read"  # its own reason names its file
NOT_ASKED, OTHER_LABEL = "not asked", "another label"


def evaluate(
    model: Model,
    authors: Authors,
    *,
    traits: Sequence[str] | None = None,
    workers: int | None = None,
) -> FullEvaluation:
    """By language and trait, how often the likeliest label is right. Gender is judged on the true humans.

    Authors who cannot be scored count apart, as `unscored`. Where that is all of a language's, `accuracy` is None.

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
    assessments = progress.track(model.assess(labelled, traits, workers=workers), "Scoring")
    results = evaluate_from(model, assessments)
    every = [found for by_trait in results.values() for found in by_trait.values()]
    if not every:
        raise BylineError(
            f"No author has a label for {' or '.join(model.traits(traits))}. Give the labels with `truth=`."
        )
    if not any(found["authors"] for found in every):
        left_out = sum((Counter(found["left_out"]) for found in every), Counter[str]())
        reasons = "; ".join(reason for reason, _ in left_out.most_common(3))
        raise BylineError(f"No labelled author could be scored: {reasons}. Give other authors or `model=`.")
    return results


def evaluate_from(
    model: Model, assessments: Iterable[Assessment], named_strays: int | None = None
) -> FullEvaluation:
    """Of the labels that the model lacks, the commonest `named_strays` keep their names; by default, all."""
    labelled = [one for one in assessments if any(trait in one.profile for trait in one.author.labels)]
    fingerprints = [one.fingerprint for one in labelled if one.fingerprint]
    if seen := int(np.isin(fingerprints, model.trained_on).sum()):
        warn(
            f"The model was trained on {seen:,} of these {len(labelled):,} authors, so the results flatter it."
        )
    names = {trait: _label_names(model, trait, labelled, named_strays) for trait in model.traits()}
    by_language: dict[str | None, list[Assessment]] = {}
    for one in labelled:
        by_language.setdefault(one.author.lang, []).append(one)
    return {
        lang or UNKNOWN_LANGUAGE: _judge_language(model, lang, own, names)
        for lang, own in by_language.items()
    }


def _is_labelled(one: Assessment, trait: str) -> bool:
    return trait in one.author.labels and trait in one.profile


def _label_names(model: Model, trait: str, labelled: list[Assessment], named: int | None) -> dict[str, str]:
    """What the results call each label."""
    classes = model.classes(trait)
    labels = Counter(one.author.labels[trait] for one in labelled if _is_labelled(one, trait))
    strays = [label for label, _ in labels.most_common() if label not in classes]
    listed = ", ".join(sorted(strays[:5]))
    if strays and len(strays) == len(labels):
        raise BylineError(f"The {trait} labels are {listed}, but the model's are {', '.join(classes)}.")
    if strays:
        warn(f"The model never says {listed} for {trait}, so those authors count as errors.")
    unnamed = [] if named is None else strays[named:]
    return {label: label for label in labels} | dict.fromkeys(unnamed, OTHER_LABEL)


def _judge_language(
    model: Model, lang: str | None, assessments: list[Assessment], names: dict[str, dict[str, str]]
) -> dict[str, Metrics | NoMetrics]:
    accounts = link_accounts([one.author for one in assessments])
    heads = {trait: head for trait in names if (head := model.head(lang, trait))}
    results: dict[str, Metrics | NoMetrics] = {}
    for trait in names:
        rows = [at for at, one in enumerate(assessments) if _is_labelled(one, trait)]
        own = [assessments[at] for at in rows]
        if any(trait in one.probabilities for one in own):
            truths = [names[trait][one.author.labels[trait]] for one in own]
            found = results[trait] = _judge(own, truths, heads[trait], accounts[rows])
            if trait == GENDER and TYPE in results and TYPE in heads and heads[TYPE].trait.is_detection:
                found["three_way"] = _three_way(assessments, heads, accounts)
        elif own:
            results[trait] = _nobody_scored(own, trait)
    return results


def _left_out(assessments: list[Assessment], trait: str) -> dict[str, int]:
    unscored = (one for one in assessments if trait not in one.probabilities)
    return dict(Counter(UNREADABLE if one.author.problem else one.gaps[trait] for one in unscored))


def _nobody_scored(assessments: list[Assessment], trait: str) -> NoMetrics:
    return {
        "accuracy": None,
        "low": 0.0,
        "high": 1.0,
        "authors": 0,
        "macro_f1": None,
        "calibration_error": None,
        "classes": {},
        "confusion": {},
        "unscored": len(assessments),
        "left_out": _left_out(assessments, trait),
    }


def _judge(everyone: list[Assessment], truths: list[str], head: Head, all_accounts: Ints) -> Metrics:
    trait = head.trait.name
    is_scored = np.array([trait in one.probabilities for one in everyone])
    as_pan = np.array([_likeliest(one, head) == truth for one, truth in zip(everyone, truths, strict=True)])
    rows = np.flatnonzero(is_scored)
    scored, accounts, right = [everyone[at] for at in rows], all_accounts[rows], as_pan[rows]
    classes = (*head.classes, *sorted({truths[at] for at in rows} - {*head.classes}))
    labels = np.array([classes.index(truths[at]) for at in rows])
    probabilities = np.pad(
        [one.probabilities[trait] for one in scored], ((0, 0), (0, len(classes) - len(head.classes)))
    )
    answers = np.array([one.profile[trait] or NOT_ASKED for one in scored])
    answered = np.isin(answers, head.classes)
    choices = [*head.classes, UNSURE, *[NOT_ASKED] * (NOT_ASKED in answers)]
    found = summarise(probabilities, labels, accounts, classes)
    found["unscored"], found["left_out"] = len(everyone) - len(scored), _left_out(everyone, trait)
    found["with_unscored"] = (
        accuracy_interval(as_pan, all_accounts)
        if found["unscored"]
        else {"accuracy": found["accuracy"], "low": found["low"], "high": found["high"]}
    )
    found["answered"] = float(answered.mean())
    found["accuracy_where_answered"] = float(right[answered].mean()) if answered.any() else None
    found["answers"] = {
        name: {choice: int((answers[labels == at] == choice).sum()) for choice in choices}
        for at, name in enumerate(classes)
    }
    if head.trait.accusation_index is not None:
        found["flagged"] = {
            classes[at]: binomial_share(
                answers[labels == at] == head.trait.accusation, accounts[labels == at]
            )
            for at in np.unique(labels)
        }
    found["by_length"] = _by_length(np.array([one.lengths[trait] for one in scored]), right, accounts, head)
    return found


def _by_length(lengths: Ints, right: Bools, accounts: Ints, head: Head) -> list[LengthMetrics]:
    bands = between(head.calibration_lengths, lengths).argmax(axis=1)

    def judged(inside: Bools, posts: int) -> LengthMetrics:
        found = binomial_share(right[inside], accounts[inside])
        return {
            "posts": posts,
            "fewest": int(lengths[inside].min()),
            "most": int(lengths[inside].max()),
            "accuracy": float(right[inside].mean()),
            "low": found["low"],
            "high": found["high"],
            "authors": found["authors"],
        }

    return [judged(bands == band, int(head.calibration_lengths[band])) for band in np.unique(bands)]


def _likeliest(one: Assessment, head: Head) -> str:
    """As in PAN's formats, an author with nothing to score gets the commonest label."""
    return head.classes[one.probabilities.get(head.trait.name, head.priors).argmax()]


def _three_way(assessments: list[Assessment], heads: dict[str, Head], accounts: Ints) -> Interval:
    """PAN 2019's gender: bot, female or male, over all authors."""
    truths = np.array(
        [
            BOT if one.author.labels.get(TYPE) == BOT else one.author.labels.get(GENDER, "")
            for one in assessments
        ]
    )
    answers = np.array(
        [
            BOT if _likeliest(one, heads[TYPE]) == BOT else _likeliest(one, heads[GENDER])
            for one in assessments
        ]
    )
    known = truths != ""
    return accuracy_interval((truths == answers)[known], accounts[known])
