"""A model: heads by language and trait, and the calls that users make of it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

from byline import card, store
from byline.arrays import Ints
from byline.assessment import MODALITIES, Assessment, Question, assess, column
from byline.authors import TYPE, Author, Profile
from byline.errors import BylineError
from byline.features.sampling import capped
from byline.head import Head, Heads, Rates, head_for, results_by_language
from byline.intake import authors_of
from byline.members.protocol import State
from byline.parallel import ordered_map

BUNDLED = Path(__file__).with_name("bundled")
_BATCH_CHARACTERS, _BATCH_AUTHORS = 600_000, 2048


@dataclass(repr=False)
class Model:
    languages: Heads
    rates: Rates
    about: dict[str, Any]  # the recipe, the data and their terms, for the card
    trained_on: Ints  # fingerprints of the training feeds
    fold: bool  # whether its text goes through `text.folding`

    def __repr__(self) -> str:
        covered = "; ".join(f"{lang}: {', '.join(known)}" for lang, known in self.languages.items())
        return f"<byline.Model {self.about['recipe']} ({covered})>"

    @property
    def validation(self) -> dict[str, dict[str, dict[str, Any]]]:
        """By language and trait, the results on accounts held out in training."""
        return results_by_language(self.languages)

    def head(self, lang: str | None, trait: str) -> Head | None:
        return head_for(self.languages, lang, trait)

    def heads(self, trait: str) -> dict[str, Head]:
        """A trait's heads, by language. ANY_LANGUAGE has the one for all other languages."""
        return {lang: known[trait] for lang, known in self.languages.items() if trait in known}

    def uses_times(self, traits: Sequence[str] | None = None) -> bool:
        return any(head.uses_times for trait in self.traits(traits) for head in self.heads(trait).values())

    def capped(self, author: Author) -> Author:
        """All of an author that the model looks at."""
        return capped(author, self.fold)

    def traits(self, chosen: Sequence[str] | None = None) -> list[str]:
        """The model's traits, or those of them chosen, with `type` first."""
        known = list(dict.fromkeys(trait for language in self.languages.values() for trait in language))
        chosen = [chosen] if isinstance(chosen, str) else chosen or known
        if strays := [trait for trait in chosen if trait not in known]:
            raise BylineError(f"The model has no trait {strays[0]!r}. It has {', '.join(known)}.")
        return sorted(dict.fromkeys(chosen), key=lambda trait: trait != TYPE)

    def classes(self, trait: str) -> list[str]:
        return sorted({name for head in self.heads(trait).values() for name in head.classes})

    def columns(self, traits: Sequence[str] | None = None) -> list[str]:
        """The fields of a profile. `handle` follows `author` for authors that have one."""
        fields = ["author", "lang", "posts"]
        for trait in self.traits(traits):
            modalities = MODALITIES if any(head.sees_images for head in self.heads(trait).values()) else [""]
            fields += [
                trait,
                *(column(trait, name, part) for part in modalities for name in self.classes(trait)),
            ]
        return [*fields, "note"]

    def commonest(self, lang: str | None, trait: str) -> str | None:
        """The best guess for an author of whom nothing is known."""
        head = self.head(lang, trait)
        return head.classes[head.priors.argmax()] if head else None

    def predict(self, authors: Iterable[Author], **options: Any) -> list[Profile]:
        """A profile for each author, in order. The options are those of `assess`."""
        return list(self.pipe(authors, **options))

    def pipe(self, authors: Iterable[Author], **options: Any) -> Iterator[Profile]:
        """`predict` as a stream, in constant memory."""
        return (assessment.profile for assessment in self.assess(authors, everyone=False, **options))

    def assess(
        self,
        authors: Iterable[Author],
        traits: Sequence[str] | None = None,
        *,
        always_answer: bool = False,
        false_flag_rate: float | None = None,
        error_rate: float | None = None,
        workers: int | None = None,
        everyone: bool = True,
    ) -> Iterator[Assessment]:
        """Profiles with what lies behind them.

        `always_answer` gives the likeliest label in place of "unsure". `false_flag_rate` is the share of
        humans that may be called bots, and `error_rate` the share of other traits' answers that may be wrong.
        """
        rates = self.rates.changed(false_flag_rate, error_rate)
        question = Question(self.traits(traits), self.columns(traits), rates, always_answer, everyone)
        work = partial(assess, heads=self.languages, fold=self.fold, question=question)
        return (one for batch in ordered_map(work, _batches(authors_of(authors)), workers) for one in batch)

    def card(self) -> str:
        return card.render(self.languages, self.rates, self.about)

    def limits(self) -> list[str]:
        return card.limits(self.languages, self.about)

    def save(self, path: str | Path) -> None:
        store.save_state(self.state(), path, self.card())

    def state(self) -> State:
        parts = {
            lang: State("language", parts={trait: head.state(self.rates) for trait, head in heads.items()})
            for lang, heads in self.languages.items()
        }
        settings = {"about": self.about, "rates": asdict(self.rates), "fold": self.fold}
        return State("model", settings, {"trained_on": self.trained_on}, parts)

    @classmethod
    def restore(cls, state: State) -> Self:
        rates = Rates(**state.settings["rates"])
        languages = {
            lang: {trait: Head.restore(head, rates) for trait, head in part.parts.items()}
            for lang, part in state.parts.items()
        }
        return cls(
            languages, rates, state.settings["about"], state.arrays["trained_on"], state.settings["fold"]
        )


def load(path: str | Path | None = None) -> Model:
    """The model in a folder; without one, or as "bundled", the one that comes with byline."""
    bundled = path is None or (str(path) == "bundled" and not Path(path).exists())
    state = store.load_state(BUNDLED if bundled or path is None else path)
    if state.kind != "model":
        raise BylineError(f"{path} holds an image member, not a model. Give it to `byline train --images`.")
    return Model.restore(state)


def _batches(authors: Iterable[Author]) -> Iterator[list[Author]]:
    batch: list[Author] = []
    characters = 0
    for author in authors:
        batch.append(author)
        characters += sum(map(len, author.texts))
        if characters >= _BATCH_CHARACTERS or len(batch) >= _BATCH_AUTHORS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
