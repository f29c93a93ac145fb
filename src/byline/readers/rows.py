"""What every format hands over: a few hundred posts, by column."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from byline.authors import Image

BATCH = 512  # few enough that a batch stays in the cache and seldom wakes the garbage collector


@dataclass
class Origin:
    """A file or frame, and what was made of it."""

    name: str
    format: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    unit: str = "line"

    def at(self, number: int) -> str:
        return f"{self.name}, {self.unit} {number}"


@dataclass
class Rows:
    origin: Origin
    lines: Sequence[int]
    cells: dict[str, Sequence[str]]  # by role: author and text, and any of `Columns`; empty where missing
    others: dict[str, Sequence[str]] = field(default_factory=dict)  # columns asked for by name
    labels: dict[str, Sequence[str]] = field(default_factory=dict)  # columns that are or may be traits
    images: dict[int, Sequence[Image]] = field(default_factory=dict)  # by row
    platform: str | None = None  # where a platform gave the ids, they alone tell a second copy
