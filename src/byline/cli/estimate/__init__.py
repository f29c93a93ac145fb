"""`byline estimate`."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from byline.cli.console import print_json, say
from byline.cli.inputs import Reading
from byline.cli.options import InputsArgument, JsonOption, ModelOption, TraitsOption, WorkersOption, names
from byline.errors import BylineError

if TYPE_CHECKING:
    from byline.io import Corpus

_HEADER_BYTES = 4096


def estimate(
    inputs: InputsArgument,
    /,
    *,
    model: ModelOption = None,
    traits: TraitsOption = None,
    by: str | None = None,
    of: Literal["authors", "posts"] = "authors",
    compare: tuple[str, str] | None = None,
    most: int | None = None,
    sample: int | None = None,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    labels: Path | None = None,
    workers: WorkersOption = None,
    json: JsonOption = False,
    reading: Reading | None = None,
) -> None:
    """Estimate the share of bots, or of any trait's classes, corrected for the model's errors.

    Parameters
    ----------
    by
        Also for each day, week, month, hashtag, lang, or value of this field. `byline inspect` lists the fields.
    of
        What the shares are of.
    compare
        Two groups or spans of dates, for the second less the first: --compare ..2024-03-09 2024-03-10..
    most
        The most groups to give; the others are pooled. Default: every period, or 200 values and the rest.
    sample
        Write this many random authors to a new .csv or .xlsx file, for you to label.
    output
        A .csv, .jsonl or .parquet file for the table of shares; or the file for --sample.
    labels
        That sample, labelled. The estimate then holds even if the model is off on your data.
    """
    from byline.analysis import estimation
    from byline.analysis.estimation import table, values
    from byline.cli.estimate.tables import show
    from byline.io.writers.records import table_writer
    from byline.model import load

    if sample is not None and (sample < 1 or output is None):
        raise BylineError("--sample and -o go together, as in: --sample 200 -o to-label.csv")
    loaded, reading = load(model), reading or Reading()
    chosen = loaded.traits(names(traits))
    if sample and output:
        classes = {trait: loaded.classes(trait) for trait in chosen}
        _write_sample(reading.read(inputs, labels=False), sample, of, classes, output)
        return
    times = bool(compare or values.period_in(by)) or loaded.uses_times(estimation.traits_for(loaded, chosen))
    if output:
        _protect(output, [*inputs, model, labels])
    with table_writer(output) if output else nullcontext() as write:
        authors = reading.read(inputs, labels=False, columns=values.columns_for(by), times=times)
        result = estimation.estimate(
            loaded,
            authors,
            traits=chosen,
            by=by,
            of=of,
            compare=compare,
            most=most,
            labels=labels,
            workers=workers,
        )
        if write:
            write(table.rows_of(result, chosen), table.COLUMNS)
    if json:
        print_json(result)
    elif output:
        say(f"Wrote the shares{f' of {len(result.groups):,} group(s)' if by else ''} to {output}.")
    else:
        show(result, chosen, by)


def _protect(output: Path, inputs: list[str | Path | None]) -> None:
    """Refuses a sheet to label too: one who forgets --sample must not lose their labels."""
    from byline.io.labelling import KEY
    from byline.io.writers.destination import protect_inputs

    protect_inputs(output, inputs)
    if output.is_file():
        with output.open("rb") as earlier:
            if KEY.encode() in earlier.readline(_HEADER_BYTES):
                raise BylineError(
                    f"{output} is a sheet to label. Pass it as --labels, and give -o a new name."
                )


def _write_sample(authors: "Corpus", size: int, of: str, traits: dict[str, list[str]], output: Path) -> None:
    """`traits` has each one's classes."""
    from byline.analysis.estimation import sample_authors
    from byline.io.labelling import sample_columns, sample_rows
    from byline.io.writers.labelling import sheet_writer

    if output.exists():
        raise BylineError(f"{output}: the sample needs a new file, so that no labels are overwritten.")
    with sheet_writer(output, sample_columns([*traits]), traits) as write:
        write(rows := sample_rows(sample_authors(authors, size, of), [*traits]))
    say(f"Wrote {len(rows):,} authors to {output}. Fill in {' and '.join(traits)}, then pass it as --labels.")
