"""`byline evaluate`."""

from typing import cast

from byline.cli.console import print_json, print_table, print_text
from byline.cli.inputs import Reading
from byline.cli.options import (
    InputsArgument,
    JsonOption,
    ModelOption,
    TraitsOption,
    TruthOption,
    WorkersOption,
    names,
)
from byline.results import Metrics
from byline.text.plurals import counted

_FEW = 30  # authors, under which a language gets one line


def evaluate(
    inputs: InputsArgument,
    /,
    *,
    model: ModelOption = None,
    truth: TruthOption = None,
    traits: TraitsOption = None,
    workers: WorkersOption = None,
    json: JsonOption = False,
    reading: Reading | None = None,
) -> None:
    """Measure a model on labelled authors."""
    import byline

    loaded = byline.load(model)
    authors = (reading or Reading()).read(inputs, truth=truth, traits=loaded.traits(names(traits)))
    results = byline.evaluate(loaded, authors, traits=names(traits), workers=workers)
    if json:
        print_json(results)
        return
    every = [(lang, trait, found) for lang, by_trait in results.items() for trait, found in by_trait.items()]
    rows = [(lang, trait, cast(Metrics, found)) for lang, trait, found in every if found["authors"]]
    rows.sort(key=lambda row: -row[2]["authors"])
    brief = [row for row in rows[1:] if row[2]["authors"] < _FEW]
    for lang, trait, found in rows[: len(rows) - len(brief)]:
        _show(f"{trait} in {lang}", found)
    if brief:
        counts = [
            [lang, trait, found["authors"], round(found["accuracy"] * found["authors"])]
            for lang, trait, found in brief
        ]
        print_table("Languages with few authors", ["lang", "trait", "authors", "right"], counts)
    if unscored := [
        [lang, trait, authors, reason]
        for lang, trait, found in every
        for reason, authors in found["left_out"].items()
    ]:
        print_table("Labelled, but not scored", ["lang", "trait", "authors", "reason"], unscored)


def _show(title: str, found: Metrics) -> None:
    from byline.storage.card import interval

    lines = [
        f"{title}: {counted(found['authors'], 'author')} from {counted(found['accounts'], 'account')}",
        f"  accuracy {interval(found)}, macro-F1 {found['macro_f1']:.3f}, "
        f"calibration error {found['calibration_error']:.3f}",
    ]
    if found["unscored"]:
        lines.append(
            f"  that leaves out {found['unscored']:,} who could not be scored; "
            f"with the commonest label for them, as in PAN: {interval(found['with_unscored'])}"
        )
    if "three_way" in found:
        lines.append(f"  that is on humans alone; three-way, as in PAN 2019: {interval(found['three_way'])}")
    if found["answered"]:
        lines.append(
            f"  by default it answers {found['answered']:.0%}, with accuracy {found['accuracy_where_answered']:.3f}"
        )
    if flagged := [
        f"{round((one['share'] or 0) * one['authors']):,} of {one['authors']:,} labelled {name}"
        for name, one in found.get("flagged", {}).items()
    ]:
        lines.append(f"  by default it flags {', '.join(flagged)}")
    print_text("\n".join(lines) + "\n")
    rows = [
        [
            name,
            *said.values(),
            _figure(found["classes"][name]["precision"]),
            _figure(found["classes"][name]["recall"]),
        ]
        for name, said in found["confusion"].items()
    ]
    print_table("", ["truth", *(f"said {name}" for name in found["confusion"]), "precision", "recall"], rows)


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.3f}"
