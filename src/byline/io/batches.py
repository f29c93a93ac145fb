"""What passes from reading to grouping: a few hundred posts, by column."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from byline.authors import IdKind, Image

BATCH = 512  # few enough that a batch stays in the cache and seldom wakes the garbage collector
BATCH_CHARACTERS = 1 << 18


@dataclass
class Origin:
    """A file or frame, and what was made of it."""

    name: str
    format: str = ""
    layout: str = ""  # the platform's or tool's, if it has one
    columns: dict[str, str] = field(default_factory=dict)
    fields: dict[str, None] = field(default_factory=dict)  # the paths that hold a value, on request
    named: set[str] = field(default_factory=set)  # roles whose column the user named, and that it has
    id_type: type = str  # int where the authors came as numbers
    unit: str = "line"
    day_first: set[bool] = field(default_factory=set)  # what dates such as 25/03/2024 have shown

    def at(self, number: int) -> str:
        return f"{self.name}, {self.unit} {number}"


@dataclass
class PostBatch:
    """`cells` has `author` and `text`, and any of `handle`, `id`, `time`, `lang`, `group`, `links` and `original_id`.

    Two more tell a post's history. `version` sorts its edits. `gone` marks a row that is no post, but news that
    a post or an account was deleted. A missing value is empty.
    """

    origin: Origin
    lines: Sequence[int]
    cells: dict[str, Sequence[str]]
    others: dict[str, Sequence[str]] = field(default_factory=dict)  # columns asked for by name
    labels: dict[str, Sequence[str]] = field(default_factory=dict)  # columns that are or may be traits
    images: dict[int, Sequence[Image]] = field(default_factory=dict)  # by row
    platform: str = ""
    exported: bool = False  # in a known layout, whose post ids are no row numbers
    by_handle: bool = False  # the authors are names, in which case and `@` do not count
    by_account: bool = True  # False where the user named another column of an export as the author
    bare_reposts: "PostBatch | None" = None  # records that only name what was reposted, and are no posts

    @property
    def id_kind(self) -> IdKind:
        return "other" if not self.by_account else "handle" if self.by_handle else "id"

    def take(self, rows: Sequence[int]) -> "PostBatch":
        def taken(columns: dict[str, Sequence[str]]) -> dict[str, Sequence[str]]:
            return {name: [*map(column.__getitem__, rows)] for name, column in columns.items()}

        images = {at: self.images[row] for at, row in enumerate(rows) if row in self.images}
        return replace(
            self,
            lines=[*map(self.lines.__getitem__, rows)],
            cells=taken(self.cells),
            others=taken(self.others),
            labels=taken(self.labels),
            images=images,
            bare_reposts=None,
        )
