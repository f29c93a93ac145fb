"""Fits one head: splits, slices, members, calibration and held-out results."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from byline import progress
from byline.arrays import Bools, Floats, Ints, softmax
from byline.authors import BOT, GENDER, HUMAN
from byline.blending import BASE, IMAGE, TEXT, TIMING, Calibrator, Role, combine
from byline.errors import BylineError
from byline.features.familiarity import Familiar
from byline.features.feeds import Feeds
from byline.features.sampling import mean_by_owner, windows
from byline.features.slices import knots_for, with_slices
from byline.features.timing import timed
from byline.head import ANY_LANGUAGE, UNKNOWN_LANGUAGE, Head, named
from byline.members.protocol import Examples, Member
from byline.members.stack import scores_of
from byline.parallel import ordered_map
from byline.recipes.protocol import HOLDOUT, PortableRecipe, Recipe
from byline.validation.calibration import between
from byline.validation.folds import assign_folds
from byline.validation.held_out import HeldOut
from byline.validation.metrics import accuracy_interval, summarise
from byline.validation.sources import balanced, blocks, class_shares, source_weights
from byline.validation.thresholds import mislabelled_share

MIN_AUTHORS = 10
_PARTS = 5  # a holdout is one of this many
_LEAST_SOURCE = 30
_LEAST_TIMED = 20  # accounts of each class with times


class Labelled(NamedTuple):
    """One feed an author, none of them empty."""

    feeds: Feeds
    labels: Ints
    classes: tuple[str, ...]
    accounts: Ints
    familiar: Familiar


@dataclass(frozen=True)
class Plan:
    """What to fit. `base` is the head to build on, and `image` makes an image member if there is to be one."""

    recipe: Recipe
    lang: str
    trait: str
    seed: int
    base: Head | None = None
    longest_post: int | None = None
    hidden_bots: float = 0
    image: Callable[[], Member | None] = lambda: None
    checkpoint: Path | None = None

    @property
    def portable(self) -> PortableRecipe | None:
        return self.recipe if isinstance(self.recipe, PortableRecipe) else None


def fit_head(plan: Plan, data: Labelled) -> Head:
    knots, sources = knots_for(data.feeds.lengths), _sources(data.feeds)
    examples, authors, natural = _examples(plan, data, sources, knots)
    roles = _roles(plan, examples)
    members, scores, held = _cross_validate(
        plan, roles, examples, _folds(plan, data, sources)[authors], natural
    )

    examples, authors = examples.take(held), authors[held]
    roles = [role._replace(rows=role.rows[held]) for role in roles]
    bands = between(knots, examples.feeds.lengths).argmax(axis=1)
    importance = _importance(examples, bands, class_shares(data.labels, sources)) if sources.any() else None
    calibrate = Calibrator(replace(examples, weights=importance), knots, adapting=bool(plan.base))
    member, views = combine(roles, members, scores, calibrate, plan.recipe.image_weight)
    views = np.nan_to_num(views)  # where no member has a vote, the odds are even

    probabilities = softmax(views).astype(np.float32)
    labels, accounts, origins, bands = map(
        _narrowed, (examples.labels, examples.accounts, sources[authors], bands)
    )
    untimed = probabilities[1] if TIMING in members else None
    held_out = HeldOut(probabilities[0], labels, accounts, origins, bands, untimed)
    before = scores[TEXT][examples.whole, 0] if plan.base else None
    return Head(
        member,
        plan.trait,
        data.classes,
        knots,
        held_out,
        _validation(plan, data, authors[examples.whole], views[0, examples.whole], before),
        data.familiar,
        plan.longest_post,
        uses_times=TIMING in members or bool(plan.base and plan.base.uses_times),
        hidden_bots=_hidden_bots(plan, data.classes, held_out.take(bands >= len(knots) // 2)),
    )


def _folds(plan: Plan, data: Labelled, sources: Ints) -> Ints:
    together = data.accounts
    if plan.portable and {BOT, HUMAN} <= {*data.classes}:
        together = blocks(data.labels != data.classes.index(HUMAN), sources, data.accounts)
    count = _PARTS if plan.recipe.folds == HOLDOUT else plan.recipe.folds
    return assign_folds(data.labels, together, count, plan.seed)


def _validation(
    plan: Plan, data: Labelled, owners: Ints, scores: Floats, before: Floats | None
) -> dict[str, Any]:
    """The results on whole feeds, from the scores of their windows; `before` are the base's."""
    judged = np.unique(owners)
    stated, labels, accounts = (
        softmax(mean_by_owner(scores, owners)),
        data.labels[judged],
        data.accounts[judged],
    )

    def results(wanted: Bools) -> dict[str, Any]:
        found = summarise(stated[wanted], labels[wanted], accounts[wanted], data.classes)
        found["largest_account"] = int(np.bincount(data.accounts)[accounts[wanted]].max())
        if before is not None:
            right = mean_by_owner(before, owners).argmax(axis=1) == labels
            interval = accuracy_interval(right[wanted], accounts[wanted])
            found["before"] = dict(zip(("accuracy", "low", "high"), interval, strict=True))
        return found

    validation = results(np.ones(len(judged), bool))
    if plan.lang == ANY_LANGUAGE:
        langs = np.array([data.feeds.authors[at].lang or UNKNOWN_LANGUAGE for at in judged])
        spoken = sorted(lang for lang, count in Counter(langs.tolist()).items() if count >= MIN_AUTHORS)
        validation["languages"] = {lang: results(langs == lang) for lang in spoken}
    return validation


def _hidden_bots(plan: Plan, classes: tuple[str, ...], longer_feeds: HeldOut) -> float:
    return (
        max(plan.hidden_bots, mislabelled_share(longer_feeds, classes.index(BOT))) if BOT in classes else 0.0
    )


def _examples(plan: Plan, data: Labelled, sources: Ints, knots: Ints) -> tuple[Examples, Ints, Bools]:
    """The whole feeds, then their slices; whose each is; and which are in no disguise."""
    feeds, labels, classes, accounts, _ = data
    # Within one source a platform's habits are no shortcut, except to calling people bots on another.
    disguised = plan.portable.disguised if plan.portable and (BOT in classes or sources.any()) else 0
    wholes, owners = windows(feeds, knots[-1])
    firsts = np.unique(owners, return_index=True)[1]
    both, origins, in_disguise, copies = with_slices(
        wholes, firsts, knots, plan.seed, disguised, plan.longest_post
    )
    authors, whole = owners[origins], np.arange(len(both)) < len(wholes)
    weights = None
    if plan.portable and sources.any():
        weights = source_weights(labels, sources, accounts, feeds.lengths)[authors]
    examples = Examples(both, labels[authors], accounts[authors], whole, classes, plan.lang, plan.seed)
    return replace(examples, weights=weights, copies=copies), authors, ~in_disguise


def _roles(plan: Plan, examples: Examples) -> list[Role]:
    """What there is to fit, and which examples each part learns from."""
    recipe, everything = plan.portable, np.ones(len(examples.labels), bool)
    base = {BASE: plan.base.member} if plan.base else {}
    if recipe and recipe.bot_kinds and examples.classes == (BOT, HUMAN) and not base:
        roles = _experts(recipe, examples)
    else:
        roles = [Role(TEXT, lambda: base | plan.recipe.members(plan.lang, plan.trait), everything)]
    if recipe and plan.trait != GENDER and _has_times(examples):
        roles.append(Role(TIMING, lambda: {TIMING: recipe.timing()}, timed(examples.feeds)))
    if plan.image():
        roles.append(Role(IMAGE, lambda: {IMAGE: cast(Member, plan.image())}, everything))
    return roles


def _experts(recipe: PortableRecipe, examples: Examples) -> list[Role]:
    """Each learns from all the humans, and from the bots of its kind."""
    origins = np.array([author.source or "" for author in examples.feeds.authors])
    bots = examples.labels == examples.classes.index(BOT)
    if strays := {*origins[bots].tolist()}.difference(*(kind.sources for kind in recipe.bot_kinds)):
        raise BylineError(
            f"The bots of {min(strays)!r} are in none of the bot_kinds. Add that source to one."
        )
    return [
        Role(kind.name, partial(recipe.expert, kind), ~bots | own, kind.prior)
        for kind in recipe.bot_kinds
        if (own := bots & np.isin(origins, [*kind.sources])).any()
    ]


def _has_times(examples: Examples) -> bool:
    rows = timed(examples.feeds)
    holders = {*zip(examples.labels[rows].tolist(), examples.accounts[rows].tolist(), strict=True)}
    by_class = Counter(label for label, _ in holders)
    return all(by_class[label] >= _LEAST_TIMED for label in range(len(examples.classes)))


def _cross_validate(
    plan: Plan, roles: list[Role], examples: Examples, folds: Ints, natural: Bools
) -> tuple[dict[str, dict[str, Member]], dict[str, Floats], Ints]:
    """By role, the members to keep and their scores of the examples that were held out; and which those are.

    A disguise is only for learning: probabilities and error rates should be those of feeds as they come.
    """
    everything = -1
    rounds = [0] if plan.recipe.folds == HOLDOUT else [everything, *np.unique(folds).tolist()]

    def run(task: tuple[int, Role]) -> tuple[dict[str, Member], Floats | None]:
        fold, role = task
        members, taught = role.members(), examples.take((folds != fold) & role.rows)
        if not role.rows.all():  # its score should say what it sees, not how many of each class it is shown
            taught = replace(taught, weights=balanced(taught.weighted, taught.labels))
        for name, member in members.items():
            member.fit(replace(taught, checkpoint=plan.checkpoint and plan.checkpoint / f"{name}{fold}"))
        scores = (
            None if fold == everything else scores_of(members, examples.feeds.take((folds == fold) & natural))
        )
        return members if fold == rounds[0] else {}, scores

    tasks = [(fold, role) for fold in rounds for role in roles]
    title = f"Learning {named(plan.trait, plan.lang)}"
    results = list(progress.track(ordered_map(run, tasks), title, len(tasks)))
    held = np.concatenate([np.flatnonzero((folds == fold) & natural) for fold in rounds])
    members, scores = {}, {}
    for at, role in enumerate(roles):
        own = results[at :: len(roles)]
        members[role.name] = own[0][0]
        scores[role.name] = np.concatenate([found for _, found in own if found is not None])[np.argsort(held)]
    return members, scores, np.sort(held)


def _sources(feeds: Feeds) -> Ints:
    """A number for each author's source. Those too small to tell anything of, such as one file an author, are one."""
    sizes = Counter(author.source for author in feeds.authors)
    names = [author.source or "" if sizes[author.source] >= _LEAST_SOURCE else "" for author in feeds.authors]
    return np.unique(names, return_inverse=True)[1]


def _importance(examples: Examples, bands: Ints, shares: Floats) -> Floats:
    """Weights for calibration, with the classes in the same shares at every length, though sources differ in it."""
    importance = np.empty(len(bands))
    for band in (bands == band for band in np.unique(bands)):
        importance[band] = balanced(examples.weighted[band], examples.labels[band], shares)
    return importance


def _narrowed(numbers: Ints) -> Ints:
    return numbers.astype(np.min_scalar_type(numbers.max()))
