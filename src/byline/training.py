"""`train`: from labelled authors to a model, for every language and trait that they can support."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from threadpoolctl import threadpool_limits

from byline import progress, recipes
from byline.arrays import Ints
from byline.assessment import Language
from byline.authors import BOT, GENDER, HUMAN, TYPE, UNSURE, Author
from byline.errors import BylineError, warn
from byline.features.familiarity import Familiar
from byline.features.feeds import Feeds
from byline.features.linking import link_accounts
from byline.features.sampling import capped, feed_prints
from byline.fitting import Plan, fit_head
from byline.head import Head, Rates, usable
from byline.image_training import image_members
from byline.model import Model, load
from byline.parallel import limited_to
from byline.intake import authors_of
from byline.recipes.protocol import Recipe
from byline.validation.held_out import NEVER, accounts_needed

MIN_AUTHORS, MAX_CLASSES = 10, 100
_RESERVED = ("author", "handle", "lang", "posts", "note")


class _UnlearnableError(Exception):
    """One language's authors cannot teach one trait; the others may still."""


def train(
    authors: Iterable[Author],
    *,
    recipe: str | Recipe = "fast",
    traits: Sequence[str] | None = None,
    seed: int = 0,
    split: Literal["accounts", "random"] = "accounts",
    base: Model | str | Path | None = None,
    images: str | Path | None = None,
    false_flag_rate: float | None = None,
    error_rate: float | None = None,
    checkpoint: Path | None = None,
    workers: int | None = None,
    **options: Any,
) -> Model:
    """Learn `traits` (default: all that are labelled). `model.validation` has the held-out results.

    `base` is a model to adapt, and keeps whatever these authors do not teach. `options` go to the recipe.
    """
    recipe = recipes.named(recipe, **options) if isinstance(recipe, str) else recipe
    base = load(base) if isinstance(base, str | Path) else base
    rates = (base.rates if base else Rates()).changed(false_flag_rate, error_rate)
    if split not in ("accounts", "random") or not 0 <= seed < 2**31:
        raise BylineError("--split is accounts or random, and --seed a number from 0 to 2147483647.")
    image_member = image_members(images) if images else None
    by_language, traits = _labelled(authors, [traits] if isinstance(traits, str) else traits)
    recipe.check([lang for lang, speakers in by_language.items() if len(speakers) >= MIN_AUTHORS])
    languages = dict(base.languages) if base else {}
    prints, learned, failures = [base.trained_on] if base else [], set(), []
    # Folds already use every core. With one thread each, sums also come out the same on any number of them.
    with limited_to(workers), threadpool_limits(1, "blas"):
        for lang, speakers in by_language.items():
            accounts = link_accounts(speakers) if split == "accounts" else np.arange(len(speakers))
            feeds, heads = Feeds.of(speakers), {}
            for trait in traits:
                plan = Plan(recipe, lang, trait, seed, base.head(lang, trait) if base else None)
                plan = replace(plan, checkpoint=checkpoint and checkpoint / f"{len(prints)}-{len(heads)}")
                try:
                    if head := _learn(plan, feeds, accounts, image_member):
                        heads[trait] = head
                        _report(head, lang, trait, rates)
                except _UnlearnableError as cause:
                    failures.append(f"{trait} in {lang} cannot be learned: {cause}.")
            if heads:
                inherited = languages[lang].heads if lang in languages else {}
                languages[lang] = Language(inherited | heads, Familiar.learn(feeds))
                prints.append(feed_prints(feeds))
                learned |= heads.keys()
    if not learned:
        raise BylineError(" ".join(failures[:3]))
    for failure in failures:
        warn(failure)
    about = {"recipe": recipe.name, "seed": seed, "split": split, "adapted": bool(base)}
    model = Model(languages, rates, _inherited(base) | about, np.unique(np.concatenate(prints)))
    if images and not any(head.sees_images for trait in learned for head in model.heads(trait).values()):
        raise BylineError(
            f"The classes of {images} are those of no trait here. Name its folders as the labels are."
        )
    return model


def _inherited(base: Model | None) -> dict[str, Any]:
    if not base or "data" not in base.about:
        return {}
    return base.about | {
        "data": f"The labelled authors given to `byline train`, on top of:\n\n{base.about['data']}"
    }


def _labelled(
    authors: Iterable[Author], traits: Sequence[str] | None
) -> tuple[dict[str, list[Author]], list[str]]:
    """The authors to learn from, by language, and the traits to learn."""
    labelled = [capped(author) for author in progress.track(authors_of(authors), "Reading") if author.labels]
    found = list(dict.fromkeys(trait for author in labelled for trait in author.labels))
    if not found:
        raise BylineError(
            "No author has a label. Give --truth FILE, or name the label columns with --traits."
        )
    for trait in traits or found:
        if trait not in found:
            raise BylineError(f"No author has a label for {trait!r}. The labels are for {', '.join(found)}.")
        if trait in _RESERVED:
            raise BylineError(
                f"A trait cannot be called {trait!r}: profiles have that field. Rename the column."
            )
    by_language: dict[str, list[Author]] = {}
    for author in labelled:
        if author.lang and author.texts:
            by_language.setdefault(author.lang, []).append(author)
    if not by_language:
        raise BylineError("No labelled author has any text.")
    if silent := len(labelled) - sum(map(len, by_language.values())):
        warn(f"{silent:,} labelled authors have no text, and were left out.")
    return dict(sorted(by_language.items())), sorted(
        dict.fromkeys(traits or found), key=lambda trait: trait != TYPE
    )


def _labels(authors: Sequence[Author], trait: str) -> list[str]:
    """Each author's label, or "". Where there are bots, an author with a gender and no type is a human."""
    labels = [author.labels.get(trait, "") for author in authors]
    if trait == TYPE and BOT in labels:
        return [
            label or HUMAN * (GENDER in author.labels) for label, author in zip(labels, authors, strict=True)
        ]
    return labels


def _learn(plan: Plan, feeds: Feeds, accounts: Ints, image_member: Any) -> Head | None:
    names = np.array(_labels(feeds.authors, plan.trait))
    if (names == "").all():
        return None
    feeds = usable(feeds, plan.trait)
    kept = (names != "") & (feeds.lengths > 0)
    found, labels = np.unique(names[kept], return_inverse=True)
    classes = tuple(found.tolist())
    _check(classes, labels, accounts[kept], plan.base)
    if image_member:
        plan = replace(plan, image=partial(image_member, plan.trait, classes))
    return fit_head(plan, feeds.take(kept), labels, classes, accounts[kept])


def _check(classes: tuple[str, ...], labels: Ints, accounts: Ints, base: Head | None) -> None:
    holders = Counter(label for label, _ in set(zip(labels.tolist(), accounts.tolist(), strict=True)))
    if len(classes) == 1:
        raise _UnlearnableError(f"every label is {classes[0]!r}, and one class only is not enough")
    if len(labels) < MIN_AUTHORS:
        raise _UnlearnableError(f"it has {len(labels)} labelled authors with text, and needs {MIN_AUTHORS}")
    if len(classes) > MAX_CLASSES:
        raise _UnlearnableError(f"it has {len(classes)} classes, over the limit of {MAX_CLASSES}; merge some")
    if UNSURE in classes:
        raise _UnlearnableError(f"{UNSURE!r} is byline's own answer; leave those labels blank")
    if sum(count > 1 for count in holders.values()) < 2:
        raise _UnlearnableError(
            "two classes need two accounts each, so that one can be held out; "
            "if feeds were wrongly linked, give a group column"
        )
    if base and base.classes != classes:
        raise _UnlearnableError(
            f"the labels are {', '.join(classes)}, and those of --from {', '.join(base.classes)}"
        )


def _report(head: Head, lang: str, trait: str, rates: Rates) -> None:
    """Say where the held-out accounts cannot support the error rate, so that every answer will be unsure."""
    never = (head.thresholds(rates) >= NEVER).all(axis=0)
    needs = (
        [
            (BOT, "human accounts", rates.false_flag, "a higher --false-flag-rate"),
            (HUMAN, "bot accounts", rates.error, "a higher --error-rate"),
        ]
        if head.finds_bots
        else [
            (
                "any label",
                "accounts answered rightly",
                rates.error,
                "a higher --error-rate or --always-answer",
            )
        ]
    )
    for (label, evidence, rate, remedy), unsupported in zip(needs, never, strict=False):
        if unsupported:
            warn(
                f"{trait} in {lang}: too few authors to support an error rate of {rate:.1%}, so the model says "
                f"unsure in place of {label}. That takes at least {accounts_needed(rate)} held-out {evidence}. "
                f"Label more authors, or use {remedy}."
            )
