"""What byline's calls return. Each is a plain list or dict underneath, and serialises as one."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, NotRequired, SupportsIndex, TypedDict, overload

from byline.errors import NoSuchAuthor

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

Profile = dict[str, str | int | float | None]
"""One flat record about one author."""

Modality = Literal["", "text", "image"]
"""What a probability rests on. Empty is all that the model looks at."""


class Column(NamedTuple):
    """A field of a profile. A trait's answer has a `trait`; a probability has a `label` too."""

    name: str
    type: type = str
    trait: str | None = None
    label: str | None = None
    modality: Modality = ""

    @classmethod
    def probability(cls, trait: str, label: str, modality: Modality = "") -> "Column":
        return cls("_".join(filter(None, (trait, modality, "p", label))), float, trait, label, modality)


def with_handle(columns: Sequence[Column]) -> list[Column]:
    return [columns[0], Column("handle"), *columns[1:]]


def probability_columns(columns: Sequence[Column], trait: str, modality: Modality = "") -> dict[str, str]:
    """For each class, the name of its probability."""
    return {
        one.label: one.name for one in columns if one.label and (one.trait, one.modality) == (trait, modality)
    }


class Profiles(list[Profile]):
    """A list of profiles, in the order in which their authors first appear.

    Examples
    --------
    >>> profiles = byline.load().predict({7: ["We walked home along the river"]})
    >>> profiles[0]["posts"], profiles["7"]["posts"]
    (1, 1)
    """

    def __init__(self, profiles: Iterable[Profile], columns: Sequence[Column], id_type: type = str) -> None:
        super().__init__(profiles)
        self._columns, self._id_type = columns, id_type

    @overload
    def __getitem__(self, key: SupportsIndex | str) -> Profile: ...

    @overload
    def __getitem__(self, key: slice) -> "Profiles": ...

    def __getitem__(self, key: SupportsIndex | str | slice) -> "Profile | Profiles":
        """A number is a position, and a text is an author's id."""
        if isinstance(key, slice):
            return Profiles(super().__getitem__(key), self._columns, self._id_type)
        if not isinstance(key, str):
            return super().__getitem__(key)
        found = [profile for profile in self if profile["author"] == key]
        if len(found) != 1:
            raise NoSuchAuthor(f"{len(found)} authors have the id {key!r}.")
        return found[0]

    def to_pandas(self) -> "pd.DataFrame":
        """One row an author. Every column has its type even if it is empty, and ids that came as numbers are numbers.

        Examples
        --------
        >>> frame = byline.load().predict({7: ["We walked home along the river"]}).to_pandas()
        >>> frame["author"].tolist(), str(frame["type_p_bot"].dtype)
        ([7], 'float64')
        """
        import pandas as pd

        types = {str: "string", int: "int64", float: "float64"}
        return pd.DataFrame(
            {name: pd.Series(cells, dtype=types[kind]) for name, kind, cells in self._by_column()}
        )

    def to_polars(self) -> "pl.DataFrame":
        """As `to_pandas`, for Polars.

        Examples
        --------
        >>> byline.load().predict({"ana": ["We walked home along the river"]}).to_polars().schema["note"]
        String
        """
        import polars as pl

        types = {str: pl.String, int: pl.Int64, float: pl.Float64}
        return pl.DataFrame([pl.Series(name, cells, types[kind]) for name, kind, cells in self._by_column()])

    def _by_column(self) -> Iterable[tuple[str, type, list[Any]]]:
        has_handles = any("handle" in profile for profile in self)
        for column in with_handle(self._columns) if has_handles else self._columns:
            cells: list[Any] = [profile.get(column.name) for profile in self]
            if column.name == "author" and self._id_type is int:
                yield column.name, int, [*map(int, cells)]
            else:
                yield column.name, column.type, cells


class Interval(TypedDict):
    """An accuracy and its 95% interval."""

    accuracy: float
    low: float
    high: float


class ClassMetrics(TypedDict):
    precision: float | None
    recall: float | None
    authors: int


class ReliabilityBin(TypedDict):
    probability: float
    observed: float
    count: float


class LengthMetrics(Interval):
    """A band of feeds. It counts the posts that the trait rests on: for gender, no reposts."""

    posts: int  # the calibration length that they are nearest to
    fewest: int
    most: int
    authors: int


class Metrics(Interval):
    """How right the likeliest labels of one trait are, among the authors who could be scored."""

    authors: int
    accounts: int
    macro_f1: float
    calibration_error: float
    classes: dict[str, ClassMetrics]
    confusion: dict[str, dict[str, int]]  # by true class, then by the class said
    reliability: list[ReliabilityBin]
    # From training:
    largest_account: NotRequired[int]
    before: NotRequired[Interval]  # of the model that was adapted
    languages: NotRequired[dict[str, "Metrics"]]  # of a head for all languages
    # From `evaluate`:
    unscored: NotRequired[int]  # labelled authors who are not among `authors`
    left_out: NotRequired[dict[str, int]]  # those, by reason
    with_unscored: NotRequired[Interval]  # as PAN counts: they get the commonest label
    answers: NotRequired[dict[str, dict[str, int]]]  # by true class, then by what `predict` answers
    flagged: NotRequired[dict[str, "Share"]]  # by true class, those who get the accusation, such as `bot`
    answered: NotRequired[float]  # the share that is not unsure
    accuracy_where_answered: NotRequired[float | None]
    by_length: NotRequired[list[LengthMetrics]]
    three_way: NotRequired[Interval]  # PAN 2019's bot, female or male


class NoMetrics(TypedDict):
    """In place of `Metrics`, where none of the labelled authors could be scored."""

    accuracy: None
    low: float
    high: float
    authors: int
    macro_f1: None
    calibration_error: None
    classes: dict[str, ClassMetrics]
    confusion: dict[str, dict[str, int]]
    unscored: int
    left_out: dict[str, int]


Evaluation = dict[str, dict[str, Metrics]]
"""By language, then by trait."""

FullEvaluation = dict[str, dict[str, Metrics | NoMetrics]]
"""The same, with every language and trait that has labels, whether or not anybody could be scored."""


class Share(TypedDict):
    """A class's share of some authors or posts, and its 95% interval. Where there is none, a `reason` says why."""

    share: float | None
    low: float
    high: float
    authors: int  # whom it rests on: those counted or, with labels, those labelled
    posts: NotRequired[int]  # theirs, in a share of posts
    reason: NotRequired[str]


class Difference(TypedDict):
    """One share less another, and its own 95% interval. Where either share is missing, a `reason` says so."""

    difference: float | None
    low: float
    high: float
    reason: NotRequired[str]


class Estimate(dict[str, Any]):
    """`estimate[trait][label]` is a `Share`. Beside the traits it has the keys that these properties read."""

    def shares(self, trait: str) -> dict[str, Share]:
        return self[trait]

    @property
    def authors(self) -> int:
        return self["authors"]

    @property
    def posts(self) -> int:
        """In a group, only those that are in it."""
        return self["posts"]

    @property
    def busiest(self) -> int:
        """In a share of posts, the most that one author wrote."""
        return self.get("busiest", 0)

    @property
    def of(self) -> str:
        """What the shares are of: "authors" or "posts"."""
        return self["of"]

    @property
    def left_out(self) -> dict[str, dict[str, int]]:
        """By trait and reason, the authors that a share does not rest on."""
        return self["left_out"]

    @property
    def left_out_posts(self) -> dict[str, dict[str, int]]:
        """In a share of posts, as `left_out`, those authors' posts."""
        return self.get("left_out_posts", {})

    @property
    def unlike(self) -> list[str]:
        """The traits in which these authors are unlike those that the model learned from."""
        return self["unlike"]

    @property
    def groups(self) -> dict[str, "Estimate"]:
        """With `by`, an estimate for each of its values: periods in order of time, others from the largest down."""
        return self.get("groups", {})

    @property
    def pooled(self) -> list[str]:
        """For a group that was made of several periods or values, those."""
        return self.get("pooled", [])

    @property
    def ungrouped(self) -> "Estimate | None":
        """With `by`, an estimate for the posts that have no time or value, if there are any."""
        return self.get("ungrouped")

    @property
    def compared(self) -> dict[str, "Estimate"]:
        """With `compare`, an estimate for each of the two. The second has the `difference` from the first."""
        return self.get("compared", {})

    @property
    def against(self) -> str | None:
        """What a group's `difference` is from: the period before, all outside the group, or the first one compared."""
        return self.get("against")

    @property
    def difference(self) -> dict[str, dict[str, Difference]]:
        """By trait and class, a group's share less that of what it is set `against`."""
        return self.get("difference", {})


class SharedPost(TypedDict):
    """A text, link or repost that several accounts had at once, shown by one of their posts."""

    signal: str
    accounts: int
    time: str
    text: str
    links: list[str]  # of the post, where the signal is a link


class Group(TypedDict):
    """Accounts that are joined by pairs."""

    group: int
    pairs: dict[str, int]  # by signal
    members: list[Profile]  # each with its count of `matches`, most first
    examples: list[SharedPost]


class Coordination(TypedDict):
    """Who acts together, among so many `accounts` whose posts have times."""

    accounts: int
    window: int
    least: int
    note: str  # what this does not show
    groups: list[Group]  # the largest first
    crowds: list[SharedPost]  # that so many had at once that they count for less, or not at all
    pairs: list[Profile]  # `author_a`, `author_b`, `signal`, `count` and `group`


class WeightedWord(TypedDict):
    word: str
    weight: float


class WeightedPost(TypedDict):
    text: str
    weight: float
    words: list[WeightedWord]
    copies: NotRequired[int]  # where they are merged: the posts that read the same to the model


class DescribedMeasure(TypedDict):
    sentence: str
    typical: str | None
    weight: float


class MemberVote(TypedDict):
    member: str
    item: str
    probability: float
    used: bool


class TraitExplanation(TypedDict):
    """The log odds of `toward` against `against`. `score` is the sum of `constant`, `totals` and `members`."""

    toward: str
    against: str
    score: float
    constant: float
    totals: dict[str, float]  # over all posts, and over all measures
    posts: dict[str, list[WeightedPost]]  # the weightiest "toward", and "against"
    typical_of: str
    measures: list[DescribedMeasure]
    members: dict[str, float]  # whose scores do not come apart
    votes: list[MemberVote]


class Explanation(TypedDict):
    author: str
    profile: Profile
    traits: dict[str, TraitExplanation]


class WeightedMeasure(TypedDict):
    measure: str
    weight: float


class StrongestFeatures(TypedDict):
    """What pushes authors toward one class most, by mean log odds."""

    words: list[WeightedWord]
    measures: list[WeightedMeasure]
