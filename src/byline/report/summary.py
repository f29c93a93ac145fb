"""All that a report says, as values ready for JSON."""

from collections.abc import Sequence
from typing import Any, TypedDict

from byline.analysis.estimation import estimate_from, traits_for
from byline.analysis.evaluation import evaluate_from
from byline.errors import BylineError, warn
from byline.io import Corpus
from byline.io.intake import Authors, authors_of
from byline.io.skips import Skips
from byline.model import Model
from byline.report import privacy
from byline.report.flags import Flag, Flags, chosen_flag
from byline.report.groups import coordinated
from byline.report.roster import EVIDENCE, Roster
from byline.report.tally import Tally
from byline.report.trends import Trends
from byline.results import FullEvaluation, Share
from byline.runtime import progress
from byline.scoring.assessment import Assessment
from byline.scoring.head import ANY_LANGUAGE
from byline.scoring.population import unlike_notice
from byline.traits import UNSURE

_NAMED_STRAYS = 5  # labels that the model lacks; each is a row of a table


class TraitSummary(TypedDict):
    shares: dict[str, Share]
    left_out: dict[str, int]
    answers: dict[str, int]
    own_words_only: bool  # whether reposts do not count
    scores_of: str
    scores: list[int]  # a histogram of that class's probability


class Summary(TypedDict):
    authors: int
    unlabelled: int  # other authors of the input, whom `truth=` left out
    posts: int
    flag: (
        dict[str, Any] | None
    )  # the trait and class, how many have it, of how many checked, and the thresholds
    traits: dict[str, TraitSummary]
    timeline: dict[str, Any] | None  # posts and one class's share of them, by period
    hashtags: dict[str, Any] | None
    coordination: dict[str, Any] | None  # the largest groups, where posts have times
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
    traits, authors = model.traits(traits), authors_of(authors, links=True)
    if not isinstance(authors, Corpus):
        authors = [*authors]  # coordination goes over them again
    listed = [trait for trait in traits if gender_per_author or not model.trait(trait).sensitive]
    flag, rates = chosen_flag(flag, model, traits, listed), model.rates.changed(false_flag_rate, None)
    plotted = {trait: _plotted(model, trait, flag) for trait in traits}
    tally, flags = Tally(model, plotted), Flags(model, flag, rates) if flag else None
    roster = (
        None if shareable else Roster(model, {trait: plotted[trait] for trait in listed}, flags, evidence)
    )
    trends = Trends(model, traits[0], flag, with_hashtags=not shareable)
    counters = [counter for counter in (tally, flags, roster, trends) if counter]

    def noted(one: Assessment) -> Assessment:
        one = privacy.without_file(one)
        if shareable:
            one = privacy.without_odd_language(one, model.languages)
        for counter in counters:
            counter.add(one)
        return one

    def covered(lang: str) -> bool:
        return any(model.head(lang, trait) for trait in traits)

    assessments = model.assess(
        authors, traits_for(model, traits), false_flag_rate=false_flag_rate, workers=workers
    )
    tracked = progress.track(assessments, "Scoring", len(authors))
    estimates = estimate_from(model, map(noted, tracked), traits=traits)
    if estimates.unlike:
        warn(unlike_notice(estimates.unlike))
    skipped, unlabelled = (
        (authors.skipped, authors.unlabelled) if isinstance(authors, Corpus) else (Skips(), 0)
    )
    heads = [head for trait in traits for head in model.heads(trait).values()]
    return {
        "authors": estimates["authors"],
        "unlabelled": unlabelled,
        "posts": tally.posts,
        "flag": flags.summary() if flags else None,
        "traits": {
            trait: {
                "shares": estimates[trait],
                "left_out": estimates["left_out"][trait],
                "answers": {name: tally.answers[trait][name] for name in (*model.classes(trait), UNSURE)},
                "own_words_only": model.trait(trait).own_words_only,
                "scores_of": plotted[trait][0] if len(plotted[trait]) == 1 else "the likeliest class",
                "scores": tally.scores[trait],
            }
            for trait in traits
        },
        "timeline": trends.timeline(),
        "hashtags": trends.hashtags(),
        "coordination": coordinated(model, authors, shareable, false_flag_rate, workers)
        if trends.has_times
        else None,
        "lengths": tally.lengths,
        "languages": dict(tally.languages.most_common()),
        "skipped": {
            reason: {
                "count": count,
                "places": [] if shareable else privacy.without_folders(skipped.examples[reason]),
            }
            for reason, count in skipped.items()
        },
        "unlike": estimates.unlike,
        "evaluation": _evaluation(model, tally.labelled, 0 if shareable else _NAMED_STRAYS),
        "trained_on": len({*model.trained_on.tolist()} & {one.fingerprint for one in tally.labelled} - {0}),
        "model": {
            "recipe": model.about["recipe"],
            "languages": sorted({*model.languages} - {ANY_LANGUAGE} | {*filter(covered, tally.languages)}),
            # A small model may show a looser rate than its default.
            "false_flag_rate": max(head.cuts(rates).false_flag for head in heads),
            "limits": model.limits(),
        },
        "roster": roster.summary(workers) if roster else None,
    }


def _plotted(model: Model, trait: str, flag: Flag | None) -> list[str]:
    """Whose probability to show: the flagged class's, the first of two, or the likeliest of many."""
    classes = model.classes(trait)
    if flag and flag[0] == trait:
        return [flag[1]]
    return classes[:1] if len(classes) == 2 else classes


def _evaluation(model: Model, labelled: list[Assessment], named_strays: int) -> FullEvaluation:
    try:
        return evaluate_from(model, labelled, named_strays)
    except BylineError as error:  # a column called `type` need not hold labels
        warn(f"The report leaves the labels out. {error}")
        return {}
