"""`train`: from labelled authors to a model, for every language and trait that they can support."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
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
from byline.intake import authors_of
from byline.members.protocol import Member
from byline.model import Model, load
from byline.parallel import limited_to
from byline.recipes.protocol import Recipe
from byline.validation.held_out import NEVER, accounts_needed

MIN_AUTHORS, MAX_CLASSES = 10, 100
_RESERVED = ("author", "handle", "lang", "posts", "note", "authors", "groups", "labelled", "left_out")


_Labelled = tuple[Feeds, Ints, tuple[str, ...], Ints]  # feeds, labels, classes and accounts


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
    makes_images = image_members(images) if images else None
    by_language, traits = _labelled(authors, [traits] if isinstance(traits, str) else traits)
    recipe.check([lang for lang, speakers in by_language.items() if len(speakers) >= MIN_AUTHORS])
    trainer = _Trainer(recipe, traits, seed, split == "accounts", base, makes_images, rates, checkpoint)
    # Folds already use every core. With one thread each, sums also come out the same on any number of them.
    with limited_to(workers), threadpool_limits(1, "blas"):
        for lang, speakers in by_language.items():
            trainer.learn_language(lang, speakers)
    if not trainer.languages:
        raise BylineError(" ".join(trainer.failures[:3]))
    for failure in trainer.failures:
        warn(failure)
    languages = (base.languages if base else {}) | trainer.languages
    prints = np.unique(np.concatenate([*trainer.prints, *([base.trained_on] if base else [])]))
    about = _inherited(base) | {"recipe": recipe.name, "seed": seed, "split": split, "adapted": bool(base)}
    return Model(languages, rates, about, prints)


@dataclass
class _Trainer:
    recipe: Recipe
    traits: list[str]
    seed: int
    link: bool
    base: Model | None
    makes_images: Callable[[str, Sequence[str]], Member | None] | None
    rates: Rates
    checkpoint: Path | None
    languages: dict[str, Language] = field(default_factory=dict)
    prints: list[Ints] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def learn_language(self, lang: str, authors: list[Author]) -> None:
        accounts = link_accounts(authors) if self.link else np.arange(len(authors))
        feeds = Feeds.of(authors)
        tasks = [task for trait in self.traits if (task := self._task(lang, trait, feeds, accounts))]
        if not tasks:
            return
        if self.makes_images and not any(plan.image() for plan, _ in tasks):
            raise BylineError(
                "The classes of --images are those of no trait here. Name its folders as the labels are."
            )
        heads = dict(self.base.languages[lang].heads) if self.base and lang in self.base.languages else {}
        for plan, labelled in tasks:
            heads[plan.trait] = fit_head(plan, *labelled)
            _report(heads[plan.trait], lang, plan.trait, self.rates)
        self.languages[lang] = Language(heads, Familiar.learn(feeds))
        self.prints.append(feed_prints(feeds))

    def _task(self, lang: str, trait: str, feeds: Feeds, accounts: Ints) -> tuple[Plan, _Labelled] | None:
        """What to fit for a trait, if these authors can teach it."""
        names = np.array(_labels(feeds.authors, trait))
        if (names == "").all():
            return None
        feeds, base = usable(feeds, trait), self.base.head(lang, trait) if self.base else None
        kept = (names != "") & (feeds.lengths > 0)
        found, labels = np.unique(names[kept], return_inverse=True)
        classes = tuple(found.tolist())
        if obstacle := _obstacle(classes, labels, accounts[kept], base):
            self.failures.append(f"{trait} in {lang} cannot be learned: {obstacle}.")
            return None
        checkpoint = self.checkpoint and self.checkpoint / f"{len(self.languages)}-{self.traits.index(trait)}"
        plan = Plan(self.recipe, lang, trait, self.seed, base, checkpoint=checkpoint)
        if self.makes_images:
            plan = replace(plan, image=partial(self.makes_images, trait, classes))
        return plan, (feeds.take(kept), labels, classes, accounts[kept])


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
                f"A trait cannot be called {trait!r}: results have that field. Rename the column."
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


def _obstacle(classes: tuple[str, ...], labels: Ints, accounts: Ints, base: Head | None) -> str | None:
    holders = Counter(label for label, _ in set(zip(labels.tolist(), accounts.tolist(), strict=True)))
    if len(classes) == 1:
        return f"every label is {classes[0]!r}, and one class only is not enough"
    if len(labels) < MIN_AUTHORS:
        return f"it has {len(labels)} labelled authors with text, and needs {MIN_AUTHORS}"
    if len(classes) > MAX_CLASSES:
        return f"it has {len(classes)} classes, over the limit of {MAX_CLASSES}; merge some"
    if UNSURE in classes:
        return f"{UNSURE!r} is byline's own answer; leave those labels blank"
    if sum(count > 1 for count in holders.values()) < 2:
        return (
            "two classes need two accounts each, so that one can be held out; "
            "if feeds were wrongly linked, give a group column or --split random"
        )
    if base and base.classes != classes:
        return f"the labels are {', '.join(classes)}, and those of --from {', '.join(base.classes)}"
    return None


def _report(head: Head, lang: str, trait: str, rates: Rates) -> None:
    """Say where the held-out accounts cannot support an error rate, so that the answer will be unsure."""
    lowest = dict(zip(head.classes, head.thresholds(rates).min(axis=0), strict=True))
    never = [name for name in head.classes if lowest[name] >= NEVER]
    others = "bot accounts" if head.finds_bots else "accounts answered rightly"
    for labels, evidence, rate, option in [
        ([name for name in never if name == BOT], "human accounts", rates.false_flag, "--false-flag-rate"),
        ([name for name in never if name != BOT], others, rates.error, "--error-rate"),
    ]:
        if labels:
            warn(
                f"{trait} in {lang}: too few authors to support an error rate of {rate:.1%}, so the model says "
                f"unsure in place of {' or '.join(labels)}. That takes at least {accounts_needed(rate)} held-out "
                f"{evidence}. Label more authors, or use a higher {option} or --always-answer."
            )
