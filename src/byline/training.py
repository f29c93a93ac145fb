"""`train`: from labelled authors to a model, for every language and trait that they can support."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from byline import progress, recipes
from byline.arrays import Ints
from byline.authors import BOT, GENDER, HUMAN, TYPE, UNSURE, Author
from byline.errors import BylineError, warn
from byline.features.familiarity import Familiar
from byline.features.feeds import Feeds
from byline.features.linking import link_accounts
from byline.features.sampling import capped, feed_prints
from byline.fitting import MIN_AUTHORS, Labelled, Plan, fit_head
from byline.head import ANY_LANGUAGE, Head, Heads, Rates, named, usable
from byline.image_training import image_members
from byline.intake import authors_of
from byline.members.protocol import Member
from byline.model import Model, load
from byline.parallel import limited_to
from byline.recipes.protocol import PortableRecipe, Recipe
from byline.validation.thresholds import MOST_MISLABELLED, NEVER, accounts_needed

MAX_CLASSES = 100
_RESERVED = ("author", "handle", "lang", "posts", "note", "authors", "groups", "labelled", "left_out")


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
    hidden_bots: float = 0,
    checkpoint: Path | None = None,
    workers: int | None = None,
    **options: Any,
) -> Model:
    """Learn `traits` (default: all that are labelled). `model.validation` has the held-out results.

    `base` is a model to adapt, and keeps whatever these authors do not teach. `hidden_bots` is the share of
    authors labelled human that you know to be bots, such as from reading a sample. `options` go to the recipe.
    """
    recipe = recipes.named(recipe, **options) if isinstance(recipe, str) else recipe
    base = load(base) if isinstance(base, str | Path) else base
    rates = (base.rates if base else Rates()).changed(false_flag_rate, error_rate)
    if split not in ("accounts", "random") or not 0 <= seed < 2**31:
        raise BylineError("--split is accounts or random, and --seed a number from 0 to 2147483647.")
    if not 0 <= hidden_bots <= MOST_MISLABELLED:
        raise BylineError(f"--hidden-bots is a share from 0 to {MOST_MISLABELLED}, not {hidden_bots}.")
    makes_images = image_members(images) if images else None
    # Every head of a model reads the same text, so an adapted model reads it as its base does.
    fold = base.fold if base else isinstance(recipe, PortableRecipe)
    labelled, traits = _labelled(authors, [traits] if isinstance(traits, str) else traits, fold)
    speakers = Counter(author.lang for author in labelled)
    recipe.check(sorted(lang for lang, count in speakers.items() if lang and count >= MIN_AUTHORS))
    trainer = _Trainer(
        recipe, traits, seed, split == "accounts", fold, base, makes_images, rates, hidden_bots, checkpoint
    )
    # Folds already use every core. With one thread each, sums also come out the same on any number of them.
    with limited_to(workers), threadpool_limits(1, "blas"):
        feeds = Feeds.of(labelled, fold=fold)
        trainer.learn(feeds)
    if not trainer.languages:
        raise BylineError(" ".join(trainer.failures[:3]))
    for failure in trainer.failures:
        warn(failure)
    languages = {lang: dict(heads) for lang, heads in base.languages.items()} if base else {}
    for lang, heads in trainer.languages.items():
        languages.setdefault(lang, {}).update(heads)
    prints = np.unique(np.concatenate([feed_prints(feeds), *([base.trained_on] if base else [])]))
    about = _inherited(base) | {"recipe": recipe.name, "seed": seed, "split": split, "adapted": bool(base)}
    return Model(languages, rates, about, prints, fold)


@dataclass
class _Trainer:
    recipe: Recipe
    traits: list[str]
    seed: int
    link: bool
    fold: bool
    base: Model | None
    makes_images: Callable[[str, Sequence[str]], Member | None] | None
    rates: Rates
    hidden_bots: float
    checkpoint: Path | None
    languages: Heads = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)

    def learn(self, feeds: Feeds) -> None:
        authors = feeds.authors
        langs = np.array([author.lang or "" for author in authors])
        speakers = {lang: np.flatnonzero(langs == lang) for lang in np.unique(langs).tolist()}
        accounts = self._accounts(authors, speakers.values())
        tasks = []
        for trait in self.traits:
            names = np.array(_labels(authors, trait))
            groups = {ANY_LANGUAGE: np.arange(len(authors))} if self._is_shared(trait, names) else speakers
            if "" in groups and (mute := int((names[groups[""]] != "").sum())):
                self.failures.append(
                    f"{trait} leaves out {mute:,} authors whose language cannot be told. See --lang."
                )
            for lang, rows in groups.items():
                if lang and (
                    task := self._task(lang, trait, feeds.subset(rows), names[rows], accounts[rows])
                ):
                    tasks.append(task)
        if tasks and self.makes_images and not any(plan.image() for plan, _ in tasks):
            raise BylineError(
                "The classes of --images are those of no trait here. Name its folders as the labels are."
            )
        for plan, labelled in tasks:
            head = self.languages.setdefault(plan.lang, {})[plan.trait] = fit_head(plan, labelled)
            _report(head, plan.lang, self.rates)

    def _accounts(self, authors: Sequence[Author], speakers: Iterable[Ints]) -> Ints:
        """Feeds are linked within each language; a `group` holds across them."""
        accounts = np.arange(len(authors))
        if not self.link:
            return accounts
        grouped = np.array([author.group is not None for author in authors])
        for rows in (np.flatnonzero(grouped), *(rows[~grouped[rows]] for rows in speakers)):
            linked = link_accounts([authors[at] for at in rows.tolist()])
            accounts[rows] = rows[np.unique(linked, return_index=True)[1]][linked]
        return np.unique(accounts, return_inverse=True)[1]

    def _is_shared(self, trait: str, names: NDArray[np.str_]) -> bool:
        """Bots are alike in every language. But a base keeps the languages that the new labels do not cover."""
        adapting = bool(self.base and self.base.heads(trait))
        return trait == TYPE and BOT in names and isinstance(self.recipe, PortableRecipe) and not adapting

    def _task(
        self, lang: str, trait: str, feeds: Feeds, names: NDArray[np.str_], accounts: Ints
    ) -> tuple[Plan, Labelled] | None:
        """What to fit for a trait, if these authors can teach it."""
        if (names == "").all():
            return None
        base = self.base.head(lang, trait) if self.base else None
        checkpoint = (
            self.checkpoint and self.checkpoint / f"{quote(lang, safe='')}-{self.traits.index(trait)}"
        )
        longest_post = base.longest_post if base else None
        if lang == ANY_LANGUAGE and isinstance(self.recipe, PortableRecipe):
            longest_post = self.recipe.longest_post
        plan = Plan(
            self.recipe, lang, trait, self.seed, base, longest_post, self.hidden_bots, checkpoint=checkpoint
        )
        everything = feeds.clipped(plan.longest_post)
        feeds = usable(everything, trait)
        kept = (names != "") & (feeds.lengths > 0)
        found, labels = np.unique(names[kept], return_inverse=True)
        classes = tuple(found.tolist())
        if obstacle := _obstacle(classes, labels, accounts[kept], base):
            self.failures.append(f"{named(trait, lang)} cannot be learned: {obstacle}.")
            return None
        if self.makes_images:
            plan = replace(plan, image=partial(self.makes_images, trait, classes))
        familiar = Familiar.learn(
            everything.take(names != ""), by_habits=trait == GENDER and bool(plan.portable)
        )
        return plan, Labelled(feeds.take(kept), labels, classes, accounts[kept], familiar)


def _inherited(base: Model | None) -> dict[str, Any]:
    if not base or "data" not in base.about:
        return {}
    return base.about | {
        "data": f"The labelled authors given to `byline train`, on top of:\n\n{base.about['data']}"
    }


def _labelled(
    authors: Iterable[Author], traits: Sequence[str] | None, fold: bool
) -> tuple[list[Author], list[str]]:
    """The authors to learn from, and the traits to learn."""
    labelled = [
        capped(author, fold) for author in progress.track(authors_of(authors), "Reading") if author.labels
    ]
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
    written = [author for author in labelled if author.texts]
    if not written:
        raise BylineError("No labelled author has any text.")
    if silent := len(labelled) - len(written):
        warn(f"{silent:,} labelled authors have no text, and were left out.")
    return written, sorted(dict.fromkeys(traits or found), key=lambda trait: trait != TYPE)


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


def _report(head: Head, lang: str, rates: Rates) -> None:
    """Say where the held-out accounts cannot support an error rate, so that the answer will be unsure."""
    lowest = dict(zip(head.classes, head.thresholds(rates).min(axis=0), strict=True))
    never = [name for name in head.classes if lowest[name] >= NEVER]
    each = " of each class" if head.trait == GENDER else ""
    others = "bot accounts" if head.finds_bots else f"accounts{each} answered rightly"
    for labels, evidence, rate, option in [
        ([name for name in never if name == BOT], "human accounts", rates.false_flag, "--false-flag-rate"),
        ([name for name in never if name != BOT], others, rates.error, "--error-rate"),
    ]:
        if labels:
            warn(
                f"{named(head.trait, lang)}: too few authors to support an error rate of {rate:.1%}, so the model says "
                f"unsure in place of {' or '.join(labels)}. That takes at least {accounts_needed(rate)} held-out "
                f"{evidence}. Label more authors, or use a higher {option} or --always-answer."
            )
