"""Whole-process time and memory, side by side: `python -m benchmarks.speed [PART]...`.

The parts are baseline, stack, start and formats.
Run it on a quiet machine. The first run of each command, which compiles, is not counted.
"""

import compileall
import csv
import json
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

import duckdb

import byline
from benchmarks import corpora
from benchmarks.tables import show
from benchmarks.timing import BYLINE, measure

PAN19 = corpora.CORPORA / "pan19" / "en"
FEEDS = 2640  # as many as PAN 2019's English test set has
BASELINE = [sys.executable, "-m", "benchmarks.baseline"]


def warm(command, repeats=5):
    measure(command)
    return measure(command, repeats)


def cells(run):
    return f"{run.seconds:.2f} s, {run.megabytes:,.0f} MB"


def some_feeds(scratch, count=FEEDS):
    folder = scratch / f"feeds{count}" / "en"
    if not folder.exists():
        folder.mkdir(parents=True)
        for path in sorted(PAN19.glob("*.xml"))[:count]:
            shutil.copy(path, folder)
    return folder


def write_posts(path, authors, *, lang=True):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["author", "text", "lang"][: 2 + lang])
        writer.writerows([one.id, text, one.lang][: 2 + lang] for one in authors for text in one.texts)
    return path


@cache
def baseline_training(scratch):
    return measure([*BASELINE, "train", PAN19, scratch / "baseline.pickle"])


def against_baseline(scratch):
    feeds, model = some_feeds(scratch), scratch / "model"
    measure([BYLINE, "train", corpora.CORPORA / "pan15" / "it", "-o", model])
    training = baseline_training(scratch), measure([BYLINE, "train", PAN19, "-o", model])
    theirs = measure([*BASELINE, "predict", feeds, scratch / "baseline.pickle"])
    ours = warm([BYLINE, "predict", feeds, "-o", scratch / "out.jsonl"])
    compared({"`train`, PAN 2019 English": training, f"`predict`, {FEEDS:,} feeds": (theirs, ours)})


def stack(scratch):
    run = measure(
        [BYLINE, "train", PAN19, "-o", scratch / "stack", "--recipe", "joo2019", "--members", "stack"]
    )
    compared({"`train --recipe joo2019 --members stack`": (baseline_training(scratch), run)})


def compared(pairs):
    rows = [
        [
            name,
            cells(base),
            cells(run),
            f"{base.seconds / run.seconds:.2f}",
            f"{run.megabytes / base.megabytes:.2f}",
        ]
        for name, (base, run) in pairs.items()
    ]
    show("Against the baseline", ["", "Baseline", "byline", "Times faster", "Share of memory"], rows)


def start_up(scratch):
    one = some_feeds(scratch, 1)
    untagged = write_posts(scratch / "one.csv", byline.read(one), lang=False)
    commands = {
        '`python -c "import sklearn.svm"`': [sys.executable, "-c", "import sklearn.svm"],
        "`--help`": [BYLINE, "--help"],
        "`predict`, one author": [BYLINE, "predict", one],
        "`predict`, one author, language detected": [BYLINE, "predict", untagged],
    }
    relative("Start-up", {name: warm(command, 9) for name, command in commands.items()})


def formats(scratch):
    feeds = some_feeds(scratch)
    authors = list(byline.read(feeds))
    inputs = {"PAN XML": feeds, "CSV": write_posts(scratch / "posts.csv", authors)}
    inputs["CSV, language detected"] = write_posts(scratch / "untagged.csv", authors, lang=False)
    inputs["JSONL"], inputs["Parquet"] = scratch / "posts.jsonl", scratch / "posts.parquet"
    records = ({"author": one.id, "text": text, "lang": one.lang} for one in authors for text in one.texts)
    inputs["JSONL"].write_text("".join(json.dumps(record) + "\n" for record in records))
    duckdb.read_json(str(inputs["JSONL"])).write_parquet(str(inputs["Parquet"]))
    output = scratch / "out.jsonl"
    relative(
        "Formats", {name: warm([BYLINE, "predict", path, "-o", output]) for name, path in inputs.items()}
    )


def relative(title, runs):
    first = next(iter(runs.values())).seconds
    show(
        title,
        ["", "Run", "Time against the first"],
        [[name, cells(run), f"{run.seconds / first:.2f}"] for name, run in runs.items()],
    )


def main(chosen):
    compileall.compile_dir(Path(byline.__file__).parent, quiet=1)  # as an installed package is
    parts = {"baseline": against_baseline, "stack": stack, "start": start_up, "formats": formats}
    with tempfile.TemporaryDirectory() as scratch:
        for name in chosen or parts:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main(sys.argv[1:])
