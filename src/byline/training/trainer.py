"""`train`: from labelled authors to a model, for every language and trait that they can support."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from byline import recipes
from byline.authors import Author
from byline.decision.familiarity import Familiar
from byline.decision.thresholds import MOST_MISLABELLED, NEVER, accounts_needed
from byline.errors import BylineError, warn
from byline.features.feeds import Feeds
from byline.features.sampling import capped, fingerprints_of
from byline.io.intake import Authors, authors_of
from byline.model import Model, load
from byline.recipes.protocol import PortableRecipe, Recipe
from byline.runtime import progress
from byline.runtime.arrays import Ints
from byline.runtime.parallel import limited_to
from byline.scoring.head import ANY_LANGUAGE, Head, Heads, Rates, named, usable
from byline.training.fitting import MIN_AUTHORS, Labelled, Plan, fit_head
from byline.training.images import ImageSource
from byline.training.linking import link_accounts
from byline.traits import UNSURE, applicable, describe, implied_label, in_asking_order

MAX_CLASSES = 100  # each class costs a model of its own; more is likely a column of names
_RESERVED = ("author", "handle", "lang", "posts", "note", "authors", "groups", "labelled", "left_out")


def train(
    authors: Authors,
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
    """Learn traits from labelled authors. `model.validation` has the results on held-out accounts.

    Parameters
    ----------
    authors
        Authors with labels, as `byline.read` gives them, or a path or a data frame for it to read.
    recipe
        "fast", "joo2019" or "stout2018".
    traits
        Those to learn; by default, all that are labelled.
    seed
        The same seed gives the same model.
    split
        Keep each account's feeds in one fold, or split at random, which flatters.
    base
        A model to adapt. It keeps whatever these authors do not teach.
    images
        A folder from `train_images`, or "backbone" to learn from these authors' own images.
    false_flag_rate
        The share of humans that the model may call bots; by default 0.01.
    error_rate
        The share of other answers that may be wrong; by default 0.1.
    hidden_bots
        The share of authors labelled human that you know to be bots, such as from reading a sample.
    checkpoint
        A folder in which a long neural fit keeps its progress.
    workers
        Threads; by default, one for each core.
    **options
        The recipe's own.

    Examples
    --------
    >>> hobbies = {number: ["cyclist", "gardener"][number % 2] for number in range(100)}
    >>> words = {"cyclist": "The new saddle", "gardener": "My tomatoes"}
    >>> posts = {id: [f"{words[hobby]}, at last"] for id, hobby in hobbies.items()}
    >>> model = byline.train(byline.read(posts, truth=hobbies, traits=["hobby"], lang="en"), split="random")
    >>> model.classes("hobby")
    ['cyclist', 'gardener']
    """
    if options and not isinstance(recipe, str):
        raise BylineError(
            f"A recipe that is made already takes no options. Give it {min(options)} when you make it."
        )
    recipe = recipes.named(recipe, **options) if isinstance(recipe, str) else recipe
    base = load(base) if isinstance(base, str | Path) else base
    rates = (base.rates if base else Rates()).changed(false_flag_rate, error_rate)
    if split not in ("accounts", "random") or not 0 <= seed < 2**31:
        raise BylineError("`split=` is accounts or random, and `seed=` a number from 0 to 2147483647.")
    if not 0 <= hidden_bots <= MOST_MISLABELLED:
        raise BylineError(f"`hidden_bots=` is a share from 0 to {MOST_MISLABELLED}, not {hidden_bots}.")
    image_source = ImageSource.named(images) if images else None
    # Every head of a model reads the same text, so an adapted model reads it as its base does.
    fold_text = base.fold_text if base else isinstance(recipe, PortableRecipe)
    labelled, traits = _labelled(authors, [traits] if isinstance(traits, str) else traits, fold_text)
    speakers = Counter(author.lang for author in labelled)
    recipe.check(sorted(lang for lang, count in speakers.items() if lang and count >= MIN_AUTHORS))
    trainer = _Trainer(
        recipe,
        traits,
        seed,
        split == "accounts",
        fold_text,
        base,
        image_source,
        rates,
        hidden_bots,
        checkpoint,
    )
    # Folds already use every core. With one thread each, sums also come out the same on any number of them.
    with limited_to(workers), threadpool_limits(1, "blas"):
        feeds = Feeds.of(labelled, fold_text=fold_text)
        trainer.learn(feeds)
    if not trainer.languages:
        raise BylineError(" ".join(trainer.failures[:3]))
    for failure in trainer.failures:
        warn(failure)
    languages = {lang: dict(heads) for lang, heads in base.languages.items()} if base else {}
    for lang, heads in trainer.languages.items():
        languages.setdefault(lang, {}).update(heads)
    fingerprints = np.unique(np.concatenate([fingerprints_of(feeds), *([base.trained_on] if base else [])]))
    about = _inherited(base) | {"recipe": recipe.name, "seed": seed, "split": split, "adapted": bool(base)}
    return Model(languages, rates, about, fingerprints, fold_text)


@dataclass
class _Trainer:
    recipe: Recipe
    traits: list[str]
    seed: int
    link: bool
    fold_text: bool
    base: Model | None
    images: ImageSource | None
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
                    f"{trait} leaves out {mute:,} authors whose language cannot be told. See `lang=`."
                )
            for lang, rows in groups.items():
                if lang and (
                    task := self._task(lang, trait, feeds.subset(rows), names[rows], accounts[rows])
                ):
                    tasks.append(task)
        if tasks and self.images and not any(self.images.serves(plan.trait.classes) for plan, _ in tasks):
            raise BylineError(
                "The classes of `images=` are those of no trait here. Name its folders as the labels are."
            )
        for plan, labelled in tasks:
            head = self.languages.setdefault(plan.lang, {})[plan.trait.name] = fit_head(plan, labelled)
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
        rules = describe(trait, np.unique(names).tolist())
        is_portable = isinstance(self.recipe, PortableRecipe)
        return (
            rules.same_in_all_languages
            and rules.accusation_index is not None
            and is_portable
            and not adapting
        )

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
        everything = feeds.clipped(longest_post)
        feeds = usable(everything, describe(trait))
        kept = (names != "") & (feeds.lengths > 0)
        found, labels = np.unique(names[kept], return_inverse=True)
        rules = describe(trait, found.tolist())
        if obstacle := _obstacle(rules.classes, labels, accounts[kept], base):
            self.failures.append(f"{named(trait, lang)} cannot be learned: {obstacle}.")
            return None
        images = self.images or ImageSource()
        plan = Plan(
            self.recipe, lang, rules, self.seed, base, longest_post, self.hidden_bots, images, checkpoint
        )
        by_habits = rules.bound_to_platform and bool(plan.portable)
        familiar = Familiar.learn(everything.take(names != ""), by_habits=by_habits)
        return plan, Labelled(feeds.take(kept), labels, accounts[kept], familiar)


def _inherited(base: Model | None) -> dict[str, Any]:
    if not base or "data" not in base.about:
        return {}
    return base.about | {
        "data": f"The labelled authors given to `byline train`, on top of:\n\n{base.about['data']}"
    }


def _labelled(
    authors: Authors, traits: Sequence[str] | None, fold_text: bool
) -> tuple[list[Author], list[str]]:
    """The authors to learn from, and the traits to learn."""
    labelled = [
        capped(author, fold_text)
        for author in progress.track(authors_of(authors), "Reading")
        if author.labels
    ]
    found = list(dict.fromkeys(trait for author in labelled for trait in author.labels))
    if not found:
        raise BylineError(
            "No author has a label. Give `truth=` FILE, or name the label columns with `traits=`."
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
    return written, in_asking_order(traits or found)


def _labels(authors: Sequence[Author], trait: str) -> list[str]:
    rules = describe(trait, {author.labels[trait] for author in authors if trait in author.labels})
    return [implied_label(rules, applicable(author.labels)) for author in authors]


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
            "if feeds were wrongly linked, give a group column or `split=` random"
        )
    if base and base.classes != classes:
        return f"the labels are {', '.join(classes)}, and those of `base=` {', '.join(base.classes)}"
    return None


def _report(head: Head, lang: str, rates: Rates) -> None:
    """Say where the held-out accounts cannot support an error rate, so that the answer will be unsure."""
    lowest = dict(zip(head.classes, head.thresholds(rates).min(axis=0), strict=True))
    never = [name for name in head.classes if lowest[name] >= NEVER]
    trait = head.trait
    each = " of each class" if trait.error_rate_by_class else ""
    others = f"{trait.accusation} accounts" if trait.is_detection else f"accounts{each} answered rightly"
    accusations = [name for name in never if name == trait.accusation]
    for labels, evidence, rate, option in [
        (accusations, f"{trait.presumption} accounts", rates.false_flag, "`false_flag_rate=`"),
        ([name for name in never if name not in accusations], others, rates.error, "`error_rate=`"),
    ]:
        if labels:
            warn(
                f"{named(trait.name, lang)}: too few authors to support an error rate of {rate:.1%}, so the model says "
                f"unsure in place of {' or '.join(labels)}. That takes at least {accounts_needed(rate)} held-out "
                f"{evidence}. Label more authors, or use a higher {option} or `always_answer=`."
            )
