"""`byline predict`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

import byline
from byline.cli.console import print_table
from byline.cli.inputs import Reading
from byline.cli.options import ModelOption, TraitsOption, WorkersOption, names
from byline.errors import BylineError
from byline.runtime import progress

if TYPE_CHECKING:
    from byline.io.writers.records import Write
    from byline.model import Model

Format = Literal["table", "csv", "jsonl", "parquet", "pan2017", "pan2018", "pan2019", "pan2020"]


def predict(
    *inputs: str,
    pan_input: Annotated[str | None, Parameter(name=["--input", "-i", "-c"])] = None,
    model: ModelOption = None,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    format: Format | None = None,
    traits: TraitsOption = None,
    always_answer: bool = False,
    false_flag_rate: float | None = None,
    error_rate: float | None = None,
    sort: str | None = None,
    top: int | None = None,
    workers: WorkersOption = None,
    scheduler: str | None = None,
    reading: Reading | None = None,
) -> None:
    """Profile each author.

    Parameters
    ----------
    inputs
        PAN folders, tables with one post a row, or platforms' exports; - is standard input.
    pan_input
        An input, as PAN's tasks pass it.
    output
        A .csv, .jsonl or .parquet file, or the folder for a PAN format. Default: standard output.
    format
        Default: by the output's extension; else a table on a terminal and JSONL in a pipe.
    always_answer
        Give the likeliest label in place of "unsure". The PAN formats always do.
    false_flag_rate
        The share of humans that may be called bots. Default: the model's, usually 0.01.
    error_rate
        The share of other answers that may be wrong. Default: the model's.
    sort
        A column to sort by, such as type_p_bot. The largest number comes first.
    top
        Keep only the first so many profiles.
    scheduler
        The address of a Dask scheduler to score on. The output is a folder of Parquet parts.
    """
    from byline.io.writers import pan
    from byline.io.writers.destination import choose_format, protect_inputs
    from byline.io.writers.order import ordered
    from byline.results import with_handle

    reading = reading or Reading()
    sources = [*inputs, *([pan_input] if pan_input else [])]
    output = None if output == Path("-") else output
    if output:
        protect_inputs(output, [*sources, model])
    loaded = byline.load(model)
    asked = loaded.traits(names(traits))
    options: dict[str, Any] = {"false_flag_rate": false_flag_rate, "error_rate": error_rate}
    if scheduler:
        if not output or format not in (None, "parquet") or sort or top is not None:
            raise BylineError(
                "--scheduler writes a folder of Parquet parts: give -o, and no --sort or --top."
            )
        from byline.cluster import predict_files

        options |= {"traits": asked, "always_answer": always_answer}
        predict_files(loaded, sources, output, scheduler=scheduler, reading=asdict(reading), **options)
        return

    chosen = choose_format(format, output, sys.stdout.isatty())
    if for_pan := chosen in pan.TRAITS:
        asked = pan.traits_for(chosen, asked)
    with _writer(chosen, output, loaded, asked) as write:
        corpus = reading.read(sources, labels=False, times=loaded.uses_times(asked))
        columns = with_handle(loaded.columns(asked)) if corpus.has_handles else loaded.columns(asked)
        options |= {"traits": asked, "always_answer": always_answer or for_pan, "workers": workers}
        profiles = progress.track(loaded.pipe(corpus, **options), "Scoring", len(corpus))
        write(ordered(profiles, columns, sort, top), columns)


@contextmanager
def _writer(format: str, output: Path | None, model: "Model", traits: Sequence[str]) -> Iterator["Write"]:
    """Claims the destination first, so that a wrong one is found before the posts are read."""
    from byline.io.writers import pan, records, table
    from byline.runtime.outputs import replacing_folder

    if format == "table":
        yield lambda profiles, columns: print_table("", *table.readable(profiles, columns))
    elif output is None:
        yield partial(records.STREAMED[format], stream=sys.stdout.buffer)
    elif format in pan.TRAITS:
        with replacing_folder(output, pan.holds_answers) as folder:
            yield partial(pan.PanWriter(format, traits, model.commonest).write, folder=folder)
    else:
        with records.table_writer(output, format) as write:
            yield write
