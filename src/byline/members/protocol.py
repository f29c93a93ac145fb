"""What every classifier does, and the values that go in and out of it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from byline.features.feeds import Feeds
from byline.results import Modality
from byline.runtime.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Examples:
    """Labelled feeds for one trait. No feed is empty."""

    feeds: Feeds
    labels: Ints  # for each feed, an index into `classes`
    accounts: Ints  # feeds with one number must stay on one side of any split
    whole: Bools  # False for the shorter slices that the trainer cut from the whole feeds
    classes: tuple[str, ...]
    lang: str
    seed: int = 0
    checkpoint: Path | None = None  # a folder, not made yet, in which a long fit may keep its progress
    weights: Floats | None = None  # how much each feed counts, where they differ; the mean is about 1
    copies: Bools | None = None  # the slices that are whole feeds in another platform's habits

    @property
    def weighted(self) -> Floats:
        return np.ones(len(self.labels)) if self.weights is None else self.weights

    def take(self, which: Ints | Bools) -> "Examples":
        columns = {name: value[which] for name, value in vars(self).items() if isinstance(value, np.ndarray)}
        return replace(self, feeds=self.feeds.take(which), **columns)  # type: ignore[arg-type]


@dataclass
class State:
    """All that a fitted member needs in order to score: JSON values, arrays, and the members inside it."""

    kind: str
    settings: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)
    parts: dict[str, "State"] = field(default_factory=dict)


class Measures(NamedTuple):
    """Named measures of a feed, and what each adds to each class."""

    names: tuple[str, ...]  # the same for every feed: "N of posts end in a link"
    scores: Floats
    # For one measure's number: "97% of posts end in a link", and by class the typical value, "20%".
    describe: Callable[[int], tuple[str, dict[str, str]]]


class Vote(NamedTuple):
    """What a member made of one post, window or image."""

    member: str
    item: str  # the text, or the image's name
    probabilities: Floats
    used: bool  # whether pooling counted it


@dataclass
class Evidence:
    """Why a feed got its scores. `constant`, `characters`, `measures` and `opaque` add up to them."""

    constant: Floats
    characters: Floats | None = None  # a row for each of the `codes` of the feed's `posts`
    measures: list[Measures] = field(default_factory=list)
    opaque: dict[str, Floats] = field(default_factory=dict)  # by member: scores that do not come apart
    votes: list[Vote] = field(default_factory=list)

    @property
    def voted(self) -> bool:
        """A member with no vote gives NaN for its constant."""
        return not np.isnan(self.constant).any()

    def add(self, other: "Evidence", weight: float) -> None:
        """Take in the evidence of a score that is added to ours with this weight."""
        self.constant = self.constant + weight * other.constant
        if other.characters is not None:
            added = weight * other.characters
            self.characters = added if self.characters is None else added + self.characters
        self.measures += [measures._replace(scores=weight * measures.scores) for measures in other.measures]
        self.opaque |= {name: self.opaque.get(name, 0) + weight * part for name, part in other.opaque.items()}
        self.votes += other.votes


class Scorer(Protocol):
    """A fitted classifier of feeds."""

    def score(self, feeds: Feeds) -> Floats:
        """A row a feed and a column a class, on a log scale: `softmax` gives uncalibrated probabilities.

        A row of NaN is no vote. A row never depends on the other feeds. Threads may call this at once.
        """

    def explain(self, feed: Feeds) -> Evidence:
        """The evidence behind the score of a single feed.

        It may be one of a batch, for all of which `feed.shared` works at once.
        """

    def state(self) -> State: ...

    @classmethod
    def restore(cls, state: State) -> Self: ...


class Member(Scorer, Protocol):
    """A scorer that the trainer can fit. Its constructor only stores settings; learned state ends in `_`."""

    def fit(self, examples: Examples) -> None: ...


class Ensemble(Scorer, Protocol):
    """All of a head's members, calibrated and combined."""

    modalities: ClassVar[tuple[Modality, ...]]

    def by_modality(self, feeds: Feeds) -> Floats:
        """By feed, modality and class. The first modality's scores are those of `score`."""
