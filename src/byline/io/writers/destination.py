"""Where an output goes and in what format, settled before any long work."""

import os
import sys
from collections.abc import Collection
from pathlib import Path

from byline.errors import BylineError
from byline.runtime.outputs import refuse_overwriting

_BY_SUFFIX = {".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".parquet": "parquet"}


def choose_format(format: str | None, output: Path | None, terminal: bool) -> str:
    """The format asked for; else the output's extension; else a table for people and JSONL for pipes."""
    if output is None:
        if format not in (None, "table", "csv", "jsonl"):
            raise BylineError(f"`format=` {format} cannot go to standard output. Say where with `output=`.")
        return format or ("table" if terminal else "jsonl")
    if format == "table":
        raise BylineError(
            "`format=` table is for the terminal. Leave out `output=`, or choose another format."
        )
    return format or table_format(output, ", or give `format=`")


def table_format(output: Path, other_advice: str = "") -> str:
    if chosen := _BY_SUFFIX.get(output.suffix.lower()):
        return chosen
    raise BylineError(f"{output}: no format has that extension. Use .csv, .jsonl or .parquet{other_advice}.")


def protect_inputs(output: Path, inputs: Collection[str | Path | None]) -> None:
    """Stop if the output is an input, holds one, or is something already in an input's folder."""
    paths = [Path(given).expanduser() for given in inputs if given and given != "-"]
    refuse_overwriting(output, paths)
    if "-" in inputs and _is_standard_input(output):
        raise BylineError(
            f"{output}: writing there would replace the input, which comes from it. Choose another `output=`."
        )
    if output.is_file() or (output.is_dir() and any(output.iterdir())):
        for path in paths:
            if output.resolve().is_relative_to(path.resolve()):
                raise BylineError(f"{output} is part of the input {path}. Give `output=` a place outside it.")


def _is_standard_input(path: Path) -> bool:
    try:
        return path.is_file() and os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()))
    except OSError:  # standard input is no file at all
        return False
