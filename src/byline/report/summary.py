"""All that a report says, from one pass over the authors, as values ready for JSON."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence, Sized
from dataclasses import replace
from typing import Any, TypedDict

from byline.analysis.estimation import estimate_from, traits_for
from byline.analysis.evaluation import evaluate_from
from byline.errors import BylineError, warn
from byline.io import Corpus
from byline.io.intake import Authors, authors_of
from byline.io.skips import Skips
from byline.model import Model
from byline.report.roster import EVIDENCE, Flag, Roster, score_of
from byline.results import FullEvaluation, Share
from byline.runtime import progress
from byline.scoring.assessment import Assessment
from byline.scoring.head import ANY_LANGUAGE
from byline.scoring.population import unlike_notice
from byline.traits import UNSURE

_SCORE_BINS = 20
_LENGTHS = {0: "0", 1: "1", 2: "2–4", 5: "5–9", 10: "10–19", 20: "20–49", 50: "50–99", 100: "100+"}
_LENGTH_STARTS = [*_LENGTHS]


class TraitSummary(TypedDict):
    shares: dict[str, Share]
    left_out: dict[str, int]
    answers: dict[str, int]
    scores_of: str
    scores: list[int]  # a histogram of that class's probability


class Summary(TypedDict):
    authors: int
    posts: int
    flag: dict[str, str | int] | None  # the trait, the class, and how many authors have it
    traits: dict[str, TraitSummary]
    lengths: dict[str, int]
    languages: dict[str, int]
    skipped: dict[str, dict[str, int | list[str]]]
    evaluation: FullEvaluation
    trained_on: int
    unlike: list[str]  # the traits in which the authors are unlike the training data
    model: dict[str, str | float | list[str]]
    roster: dict[str, Any] | None  # for the page's script


def summarise(
    model: Model,
    authors: Authors,
    *,
    traits: Sequence[str] | None = None,
    flag: Flag | None = None,
    gender_per_author: bool = False,
    shareable: bool = False,
    evidence: int = EVIDENCE,
    false_flag_rate: float | None = None,
    workers: int | None = None,
) -> Summary:
    """Shares, distributions, limits and, where the authors have labels, how right the model is.

    Parameters
    ----------
    model
        From `byline.load` or `byline.train`.
    authors
        What `byline.read` returned, or a path, a data frame or a mapping for it to read.
    traits
        Those to report; by default, all that the model has.
    flag
        The (trait, class) whose authors come with evidence; by default, bots.
    gender_per_author
        List each author's gender, and not only its shares.
    shareable
        Hold nothing about any one author: no id, handle, post or file name.
    evidence
        The most flagged authors to gather evidence for.
    false_flag_rate, workers
        As for `Model.predict`.

    Examples
    --------
    >>> summarise(byline.load(), {"ana": ["We walked home along the river"]}, shareable=True)["authors"]
    1
    """
    traits, authors = model.traits(traits), authors_of(authors)
    listed = [trait for trait in traits if gender_per_author or not model.trait(trait).sensitive]
    flag = _checked(flag, model, traits, listed)
    plotted = {trait: _plotted(model, trait, flag) for trait in traits}
    roster = None if shareable else Roster(model, {trait: plotted[trait] for trait in listed}, flag, evidence)
    tally = _Tally(model, plotted)

    def noted(one: Assessment) -> Assessment:
        tally.add(one)
        if roster:
            roster.add(one)
        return one

    def covered(lang: str) -> bool:
        return any(model.head(lang, trait) for trait in traits)

    assessments = model.assess(
        authors, traits_for(model, traits), false_flag_rate=false_flag_rate, workers=workers
    )
    tracked = progress.track(assessments, "Scoring", len(authors) if isinstance(authors, Sized) else None)
    estimates = estimate_from(model, map(noted, tracked), traits=traits)
    if estimates.unlike:
        warn(unlike_notice(estimates.unlike))
    skipped = authors.skipped if isinstance(authors, Corpus) else Skips()
    return {
        "authors": estimates["authors"],
        "posts": tally.posts,
        "flag": {"trait": flag[0], "class": flag[1], "authors": tally.answers[flag[0]][flag[1]]}
        if flag
        else None,
        "traits": {
            trait: {
                "shares": estimates[trait],
                "left_out": _reasons(estimates["left_out"][trait], tally.problems),
                "answers": {name: tally.answers[trait][name] for name in (*model.classes(trait), UNSURE)},
                "scores_of": plotted[trait][0] if len(plotted[trait]) == 1 else "the likeliest class",
                "scores": tally.scores[trait],
            }
            for trait in traits
        },
        "lengths": dict(zip(_LENGTHS.values(), tally.lengths, strict=True)),
        "languages": dict(tally.languages.most_common()),
        "skipped": {
            reason: {"count": count, "places": [] if shareable else skipped.examples[reason]}
            for reason, count in skipped.items()
        },
        "unlike": estimates.unlike,
        "evaluation": _evaluation(model, tally.labelled),
        "trained_on": len({*model.trained_on.tolist()} & {one.fingerprint for one in tally.labelled} - {0}),
        "model": {
            "recipe": model.about["recipe"],
            "languages": sorted({*model.languages} - {ANY_LANGUAGE} | {*filter(covered, tally.languages)}),
            "false_flag_rate": _false_flag_rate(model, traits, false_flag_rate),
            "limits": model.limits(),
        },
        "roster": roster.summary(workers) if roster else None,
    }


class _Tally:
    def __init__(self, model: Model, plotted: dict[str, list[str]]) -> None:
        self._model, self._plotted = model, plotted
        self.posts = 0
        self.lengths = [0] * len(_LENGTHS)
        self.languages: Counter[str] = Counter()
        self.problems: set[str] = set()
        self.labelled: list[Assessment] = []
        self.answers: dict[str, Counter[Any]] = {trait: Counter() for trait in plotted}
        self.scores = {trait: [0] * _SCORE_BINS for trait in plotted}

    def add(self, one: Assessment) -> None:
        author = one.author
        self.posts += len(author.texts)
        self.lengths[bisect_right(_LENGTH_STARTS, len(author.texts)) - 1] += 1
        self.languages[author.lang or "unknown"] += 1
        if author.problem:
            self.problems.add(author.problem)
        if not self.answers.keys().isdisjoint(author.labels):
            self.labelled.append(replace(one, author=self._model.capped(author)))
        for trait, answers in self.answers.items():
            answers[one.profile[trait]] += 1
            if (score := score_of(one, trait, self._plotted[trait])) is not None:
                self.scores[trait][min(int(score * _SCORE_BINS), _SCORE_BINS - 1)] += 1


def _false_flag_rate(model: Model, traits: Sequence[str], asked: float | None) -> float:
    """A small model may show a looser one than its default."""
    rates = model.rates.changed(asked, None)
    return max(head.cuts(rates).false_flag for trait in traits for head in model.heads(trait).values())


def _checked(flag: Flag | None, model: Model, traits: Sequence[str], listed: Sequence[str]) -> Flag | None:
    if flag is None:
        accusing = (trait for trait in map(model.trait, listed) if trait.accusation_index is not None)
        return next(((trait.name, trait.accusation) for trait in accusing), None)
    if flag[0] in traits and flag[0] not in listed:
        raise BylineError(
            f"Flagging {flag[0]} shows each author's {flag[0]}. Ask for that with `gender_per_author=`."
        )
    choices = [(trait, name) for trait in listed for name in model.classes(trait)]
    if flag not in choices:
        raise BylineError(f"`flag=` is one of {', '.join(map('='.join, choices))}, not {'='.join(flag)}.")
    return flag


def _plotted(model: Model, trait: str, flag: Flag | None) -> list[str]:
    """Whose probability to show: the flagged class's, the first of two, or the likeliest of many."""
    classes = model.classes(trait)
    if flag and flag[0] == trait:
        return [flag[1]]
    return classes[:1] if len(classes) == 2 else classes


def _reasons(left_out: dict[str, int], problems: set[str]) -> dict[str, int]:
    """An unreadable feed's own reason may name its file, and so its author."""
    reasons: Counter[str] = Counter()
    for reason, count in left_out.items():
        reasons["the feed could not be read" if reason in problems else reason] += count
    return dict(reasons.most_common())


def _evaluation(model: Model, labelled: list[Assessment]) -> FullEvaluation:
    try:
        return evaluate_from(model, labelled) if labelled else {}
    except BylineError as error:  # a column called `type` need not hold labels
        warn(f"The report leaves the labels out. {error}")
        return {}
