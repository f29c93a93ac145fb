"""What the user said about how to read."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Options:
    named: dict[str, str] = field(default_factory=dict)  # column names by role: author, text, id...
    traits: tuple[str, ...] | None = None
    columns: tuple[str, ...] = ()
    labels: bool = True
    times: bool = True
    encoding: str = "utf-8"
