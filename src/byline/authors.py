"""The values that everything passes around."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

UNKNOWN_LANGUAGE = "und"
# What an author's id is to its platform. `other` is no account's, as when an export is grouped by subreddit.
IdKind = Literal["handle", "id", "other"]


class Image(Protocol):
    """A local picture, read only when a model looks at it. A `Path` is one. Images are hashable."""

    @property
    def name(self) -> str: ...

    def read_bytes(self) -> bytes: ...


class Post(NamedTuple):
    """One post. A repost's text has one form on every platform: `RT @handle: words`.

    Attributes
    ----------
    text
        The words, as plain text.
    id
        A post that occurs twice under one id counts once.
    time
        In ISO 8601. Without a zone it is UTC.
    images
        Local pictures, such as `Path`s.

    Examples
    --------
    >>> byline.read({"ana": [byline.Post("Good morning", time="2024-03-05 10:00")]})["ana"].times
    ['2024-03-05T10:00:00Z']
    """

    text: str
    id: str | None = None
    time: str | None = None  # ISO 8601, UTC
    images: tuple[Image, ...] = ()


@dataclass(slots=True)
class Author:
    """An account and its posts. Posts are held by column: scoring reads millions of texts and little else.

    Parameters
    ----------
    id
        What its profile is called.
    texts
        One for each post.
    lang
        A code such as "en". Without one, it is told from the texts.
    times
        One for each text, or none at all.
    labels
        By trait, for training and evaluating.

    Examples
    --------
    >>> author = byline.Author("ana", ["We walked home along the river"])
    >>> byline.load().predict([author])["ana"]["lang"]
    'en'
    """

    id: str
    texts: list[str]
    lang: str | None = None  # None where there is no text to tell it from
    handle: str | None = None
    platform: str | None = None
    times: Sequence[str | None] = ()  # one for each text, or none at all
    images: Sequence[Image] = ()
    labels: dict[str, str] = field(default_factory=dict)
    columns: dict[str, list[str]] = field(default_factory=dict)  # distinct values of other columns asked for
    cells: dict[str, Sequence[str]] = field(default_factory=dict)  # of those and of links, by text
    group: str | None = None  # feeds of one account share it
    source: str | None = None  # the corpus or file that it came from
    problem: str | None = None  # why its posts could not be read
    blanks: int = 0  # posts with no text, which are not among `texts`
    other_times: Sequence[str] = ()  # of posts that are not among `texts`, such as a picture with no words
    id_type: type = str  # int if the id came as a number, as a frame of profiles should give it back
    id_kind: IdKind = "handle"
    exported: bool = False  # whether it came from a platform's export, so that its names are the real ones

    def cells_of(self, name: str) -> Sequence[str]:
        """Empty if a program has changed the texts since they were read."""
        cells = self.cells.get(name, ())
        return cells if len(cells) == len(self.texts) else ()

    def drop_posts(self, positions: Container[int]) -> None:
        """From every column of posts."""

        def kept(column: Sequence[Any]) -> list[Any]:
            return [cell for at, cell in enumerate(column) if at not in positions]

        self.texts, self.times = kept(self.texts), kept(self.times)
        self.cells = {name: kept(column) for name, column in self.cells.items()}

    @classmethod
    def of(cls, id: str, posts: Iterable[Post]) -> "Author":
        """From posts. One that occurs twice under one id counts once."""
        distinct: dict[str | int, Post] = {}
        for number, post in enumerate(posts):
            distinct.setdefault(post.id or number, post)
        texts, times = [post.text for post in distinct.values()], [post.time for post in distinct.values()]
        images = [image for post in distinct.values() for image in post.images]
        return cls(id, texts, times=times if any(times) else (), images=images)
