"""Profiles in few enough columns for a terminal."""

from collections.abc import Iterable, Sequence
from typing import Any

from byline.results import Column, Profile, probability_columns
from byline.traits import UNSURE


def readable(profiles: Iterable[Profile], columns: Sequence[Column]) -> tuple[list[str], list[list[str]]]:
    """A header and rows. Each answer stands with its probability, and a column left empty is dropped."""
    profiles = list(profiles)
    traits = {column.trait: probability_columns(columns, column.trait) for column in columns if column.trait}
    optional = {name for name in ("handle", "note") if not any(each.get(name) for each in profiles)}
    header = [column.name for column in columns if not column.label and column.name not in optional]
    return header, [[_cell(profile, name, traits.get(name)) for name in header] for profile in profiles]


def _cell(profile: dict[str, Any], name: str, classes: dict[str, str] | None) -> str:
    value = profile.get(name)
    if value is None:
        return "–" if classes else ""
    known = {label: profile[column] for label, column in (classes or {}).items() if profile.get(column)}
    if not known:
        return str(value)
    if value == UNSURE:
        likeliest = max(known, key=known.__getitem__)
        return f"{UNSURE} ({likeliest} {known[likeliest]:.2f})"
    return f"{value} {known.get(value, 0):.2f}"
