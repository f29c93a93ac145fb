"""`byline inspect`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from byline.cli.console import print_json, print_table
from byline.cli.inputs import Reading
from byline.cli.options import InputsArgument, JsonOption, TraitsOption, TruthOption, names

if TYPE_CHECKING:
    from byline.analysis.inspection import Inspection

_FILES_SHOWN = 20


def inspect(
    inputs: InputsArgument,
    /,
    *,
    truth: TruthOption = None,
    traits: TraitsOption = None,
    json: JsonOption = False,
    reading: Reading | None = None,
) -> None:
    """Show how the input is read: format, columns, fields, authors, languages, labels and what was skipped."""
    from byline.analysis.inspection import inspect_corpus
    from byline.io import read

    # Not `Reading.read`, which refuses the conflicts that this command is there to show.
    corpus = read(
        *inputs,
        truth=truth,
        traits=names(traits),
        times=False,
        links=False,
        fields=True,
        **asdict(reading or Reading()),
    )
    (print_json if json else _print)(inspect_corpus(corpus))


def _print(summary: "Inspection") -> None:
    files = [
        (
            given["file"],
            given["format"],
            ", ".join(f"{role}: {name}" for role, name in given["columns"].items()),
        )
        for given in summary["inputs"]
    ]
    if len(files) > _FILES_SHOWN:
        files[_FILES_SHOWN:] = [(f"and {len(files) - _FILES_SHOWN:,} more", "", "")]
    fields: dict[str, dict[str, None]] = {}
    for path in (path for given in summary["inputs"] for path in given["fields"]):
        above, dot, name = path.rpartition(".")
        fields.setdefault(above + dot, {})[name] = None
    totals = (
        *map(
            "{:,}".format,
            (summary["authors"], summary["posts"], summary["images"], summary["authors_without_posts"]),
        ),
        "{min:,} / {median:,.10g} / {max:,}".format(**summary["posts_per_author"]),
    )
    skipped = [
        (why, f"{count:,}", "\n".join(summary["skipped_at"][why]))
        for why, count in summary["skipped"].items()
    ]
    labels = [
        (lang, trait, ", ".join(f"{label} {count:,}" for label, count in classes.items()))
        for lang, traits in summary["labels"].items()
        for trait, classes in traits.items()
    ]
    tables: list[tuple[str, list[str], list[Any]]] = [
        ("Input", ["file", "format", "columns"], files),
        (
            "Fields, as for estimate --by",
            ["after", "names"],
            [(above, ", ".join(names)) for above, names in sorted(fields.items())],
        ),
        (
            "Size",
            ["authors", "posts", "images", "authors with no posts", "posts an author: min / median / max"],
            [totals],
        ),
        (
            "Languages",
            ["language", "authors"],
            [(lang, f"{count:,}") for lang, count in summary["languages"].items()],
        ),
        ("Skipped", ["reason", "count", "first at"], skipped),
        (f"Labels ({summary['unlabelled']:,} authors have none)", ["language", "trait", "authors"], labels),
        (
            "Linked accounts",
            ["language", "feeds", "accounts", "feeds in the largest", "accounts with mixed labels"],
            [(lang, *found.values()) for lang, found in summary["accounts"].items()],
        ),
        (
            f"Conflicting labels ({summary['conflicts']['count']:,})",
            ["first found"],
            [(conflict,) for conflict in summary["conflicts"]["examples"]],
        ),
    ]
    for title, header, rows in tables:
        if rows:
            print_table(title, header, rows)
