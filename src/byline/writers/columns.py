"""What the columns of a profile hold."""

from collections.abc import Sequence


def with_handle(columns: Sequence[str]) -> list[str]:
    return [columns[0], "handle", *columns[1:]]


def traits_among(columns: Sequence[str]) -> list[str]:
    return [name for name in columns if probability_columns(columns, name)]


def probability_columns(columns: Sequence[str], prefix: str) -> dict[str, str]:
    """For each class, the column of its probability. `prefix` is a trait, or one like `gender_text`."""
    opening = f"{prefix}_p_"
    return {name.removeprefix(opening): name for name in columns if name.startswith(opening)}


def number_columns(columns: Sequence[str]) -> dict[str, type]:
    traits = traits_among(columns)
    return {"posts": int} | {name: float for name in columns if "_p_" in name and name not in traits}
