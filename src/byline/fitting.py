"""Fits one trait in one language: splits, slices, members, calibration and held-out results."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from byline import progress
from byline.arrays import Floats, Ints, softmax
from byline.features.feeds import Feeds
from byline.features.sampling import mean_by_owner, windows
from byline.features.slices import cut_slices, knots_for
from byline.head import Head
from byline.members.joint import Joint, joint_inputs, text_or
from byline.members.protocol import Examples, Member
from byline.members.stack import Stack, scores_of
from byline.parallel import ordered_map
from byline.recipes.protocol import HOLDOUT, Recipe
from byline.validation.calibration import Blend, between
from byline.validation.folds import assign_folds
from byline.validation.held_out import HeldOut
from byline.validation.metrics import accuracy_interval, summarise

_PARTS = 5  # a holdout is one of this many, and calibration is checked on this many
_TRUST_IN_BASE = 20  # how much more evidence it takes to move away from an earlier model than from a guess
_LEAST_SOURCE = 30
_BASE, _IMAGE = "base", "image"


@dataclass(frozen=True)
class Plan:
    """What to fit. `base` is the head to build on, and `image` makes an image member if there is to be one."""

    recipe: Recipe
    lang: str
    trait: str
    seed: int
    base: Head | None = None
    image: Callable[[], Member | None] = lambda: None
    checkpoint: Path | None = None

    def members(self) -> dict[str, Member]:
        base, image = self.base.member if self.base else None, self.image()
        members = {_BASE: base, **self.recipe.members(self.lang, self.trait), _IMAGE: image}
        return {name: member for name, member in members.items() if member is not None}


def fit_head(plan: Plan, feeds: Feeds, labels: Ints, classes: tuple[str, ...], accounts: Ints) -> Head:
    """`feeds` has one feed an author, none of them empty."""
    knots = knots_for(feeds.lengths)
    examples, authors = _examples(plan, feeds, labels, classes, accounts, knots)
    folds = assign_folds(
        labels, accounts, _PARTS if plan.recipe.folds == HOLDOUT else plan.recipe.folds, plan.seed
    )
    members, scores, held = _cross_validate(plan, examples, folds[authors])
    examples, authors, whole = examples.take(held), authors[held], examples.whole[held]
    sources = _sources(feeds)
    importance = _importance(labels, sources)[examples.labels]
    calibrate = _Calibrator(examples, knots, importance, _TRUST_IN_BASE if plan.base else 1)
    member, calibrated = _combine(members, scores, calibrate, plan)
    calibrated = np.nan_to_num(calibrated)  # where no member has a vote, the odds are even

    def by_author(values: Floats) -> Floats:
        return softmax(mean_by_owner(values[whole], authors[whole]))

    judged = np.unique(authors)
    validation = summarise(by_author(calibrated), labels[judged], accounts[judged], classes)
    validation["largest_account"] = int(np.bincount(accounts).max())
    if plan.base:
        before = accuracy_interval(by_author(scores[:, 0]).argmax(axis=1) == labels[judged], accounts[judged])
        validation["before"] = dict(zip(("accuracy", "low", "high"), before, strict=True))
    bands = between(knots, examples.feeds.lengths).argmax(axis=1)
    numbers = (examples.labels, examples.accounts, sources[authors], bands)
    held_out = HeldOut(softmax(calibrated).astype(np.float32), *map(_narrowed, numbers))
    return Head(member, classes, knots, held_out, validation)


def _examples(
    plan: Plan, feeds: Feeds, labels: Ints, classes: tuple[str, ...], accounts: Ints, knots: Ints
) -> tuple[Examples, Ints]:
    """The whole feeds, then their slices; and whose each is. A slice goes wherever its account goes."""
    wholes, owners = windows(feeds, knots[-1])
    slices, origins = cut_slices(wholes, np.unique(owners, return_index=True)[1], knots, plan.seed)
    authors = np.append(owners, owners[origins])
    whole = np.arange(len(authors)) < len(wholes)
    both = wholes + slices
    return Examples(both, labels[authors], accounts[authors], whole, classes, plan.lang, plan.seed), authors


def _cross_validate(plan: Plan, examples: Examples, folds: Ints) -> tuple[dict[str, Member], Floats, Ints]:
    """The members to keep, the scores of the examples that were held out, and which those are."""
    everything = -1
    rounds = [0] if plan.recipe.folds == HOLDOUT else [everything, *np.unique(folds).tolist()]

    def run(fold: int) -> tuple[dict[str, Member] | None, Floats | None]:
        members = plan.members()
        for name, member in members.items():
            checkpoint = plan.checkpoint and plan.checkpoint / f"{name}{fold}"
            member.fit(replace(examples.take(folds != fold), checkpoint=checkpoint))
        scores = None if fold == everything else scores_of(members, examples.feeds.take(folds == fold))
        return members if fold == rounds[0] else None, scores

    results = list(
        progress.track(ordered_map(run, rounds), f"Learning {plan.trait} in {plan.lang}", len(rounds))
    )
    held = np.concatenate([np.flatnonzero(folds == fold) for fold in rounds])
    scores = np.concatenate([scores for _, scores in results if scores is not None])
    return results[0][0] or {}, scores[np.argsort(held)], np.sort(held)


def _sources(feeds: Feeds) -> Ints:
    """A number for each author's source. Those too small to tell anything of, such as one file an author, are one."""
    sizes = Counter(author.source for author in feeds.authors)
    names = [author.source or "" if sizes[author.source] >= _LEAST_SOURCE else "" for author in feeds.authors]
    return np.unique(names, return_inverse=True)[1]


def _importance(labels: Ints, sources: Ints) -> Floats:
    """A weight for each class. A source with one class only adds examples; it says nothing of how common it is."""
    mixed = np.isin(sources, [source for source in np.unique(sources) if np.ptp(labels[sources == source])])
    everywhere = np.bincount(labels)
    natural = np.bincount(labels[mixed], minlength=len(everywhere))
    return (
        natural / natural.sum() / (everywhere / everywhere.sum())
        if natural.all()
        else np.ones(len(everywhere))
    )


@dataclass(frozen=True)
class _Calibrator:
    examples: Examples
    knots: Ints
    importance: Floats
    firmness: float

    def __call__(self, scores: Floats, start: list[float]) -> tuple[Blend, Floats]:
        """The blend of these scores; and each feed's score under a blend that never saw its account."""
        lengths, labels, accounts = self.examples.feeds.lengths, self.examples.labels, self.examples.accounts
        # Many slices of one author at one length are still one author's worth of evidence.
        copies = max(1.0, len(labels) / self.examples.whole.sum() / len(self.knots))
        blend = Blend.starting(self.knots, start, scores.shape[2])
        parts = assign_folds(labels, accounts, _PARTS, self.examples.seed)

        def without(part: int) -> Blend:
            rest = parts != part
            return blend.fitted(
                scores[rest], lengths[rest], labels[rest], self.importance[rest] / copies, self.firmness
            )

        *partial, final = ordered_map(without, range(_PARTS + 1))
        calibrated = np.empty_like(scores[:, 0])
        for part, fitted in enumerate(partial):
            calibrated[parts == part] = fitted(scores[parts == part], lengths[parts == part])
        return final, calibrated


def _combine(
    members: dict[str, Member], scores: Floats, calibrate: _Calibrator, plan: Plan
) -> tuple[Member, Floats]:
    texts = {name: member for name, member in members.items() if name != _IMAGE}
    start = [float(name == _BASE) if plan.base else 1 / len(texts) for name in texts]
    blend, text = calibrate(scores[:, : len(texts)], start)
    if _IMAGE not in members:
        return Stack(texts, blend), text
    image_blend, image = calibrate(scores[:, len(texts) :], [1.0])
    weight = plan.recipe.image_weight
    last, joint = calibrate(joint_inputs(text, image, weight), [1.0, 0.25] if weight is None else [1.0])
    member = Joint(Stack(texts, blend), Stack({_IMAGE: members[_IMAGE]}, image_blend), weight, last)
    return member, text_or(joint, text)


def _narrowed(numbers: Ints) -> Ints:
    return numbers.astype(np.min_scalar_type(numbers.max()))
