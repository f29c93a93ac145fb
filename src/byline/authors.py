"""The values that everything passes around."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

TYPE, BOT, HUMAN = "type", "bot", "human"
GENDER = "gender"
UNSURE = "unsure"

Profile = dict[str, str | int | float | None]
"""One flat record about one author."""


class Image(Protocol):
    """A local picture, read only when a model looks at it. A `Path` is one. Images are hashable."""

    @property
    def name(self) -> str: ...

    def read_bytes(self) -> bytes: ...


class Post(NamedTuple):
    """One post. A repost's text has one form on every platform: `RT @handle: words`."""

    text: str
    id: str | None = None
    time: str | None = None  # ISO 8601, UTC
    images: tuple[Image, ...] = ()

    @property
    def repost(self) -> bool:
        return self.text.startswith("RT @")


@dataclass(slots=True)
class Author:
    """An account and its posts. Posts are held by column: scoring reads millions of texts and little else."""

    id: str
    texts: list[str]
    lang: str | None = None  # None where there is no text to tell it from
    handle: str | None = None
    platform: str | None = None
    times: Sequence[str | None] = ()  # one for each text, or none at all
    images: Sequence[Image] = ()
    labels: dict[str, str] = field(default_factory=dict)
    columns: dict[str, list[str]] = field(default_factory=dict)  # distinct values of other columns asked for
    group: str | None = None  # feeds of one account share it
    source: str | None = None  # the corpus or file that it came from
    problem: str | None = None  # why its posts could not be read
    blanks: int = 0  # posts with no text, which are not among `texts`
    other_times: Sequence[str] = ()  # of posts that are not among `texts`, such as a picture with no words

    @classmethod
    def of(cls, id: str, posts: Iterable[Post]) -> "Author":
        """From posts. One that occurs twice under one id counts once."""
        distinct: dict[str | int, Post] = {}
        for number, post in enumerate(posts):
            distinct.setdefault(post.id or number, post)
        texts, times = [post.text for post in distinct.values()], [post.time for post in distinct.values()]
        images = [image for post in distinct.values() for image in post.images]
        return cls(id, texts, times=times if any(times) else (), images=images)
