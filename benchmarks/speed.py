"""Whole-process time and memory, side by side: `python -m benchmarks.speed [baseline] [start] [formats] [sizes]`.

Run it on a quiet machine. The first run of each command, which compiles, is not counted.
"""

import compileall
import csv
import json
import shutil
import sys
import tempfile
from itertools import cycle, islice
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


def against_baseline(scratch):
    feeds, theirs, ours = some_feeds(scratch), scratch / "baseline.pickle", scratch / "model"
    measure([BYLINE, "train", corpora.CORPORA / "pan15" / "it", "-o", ours])
    pairs = {
        "`train`, PAN 2019 English": (
            measure([*BASELINE, "train", PAN19, theirs]),
            measure([BYLINE, "train", PAN19, "-o", ours]),
        ),
        f"`predict`, {FEEDS:,} feeds": (
            measure([*BASELINE, "predict", feeds, theirs]),
            warm([BYLINE, "predict", feeds, "-o", scratch / "out.jsonl"]),
        ),
    }
    rows = [
        [
            name,
            cells(base),
            cells(run),
            f"{base.seconds / run.seconds:.1f}",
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


def sizes(scratch):
    commands = {
        "predict": [],
        "inspect": [],
        "estimate": [],
        "explain": ["--author", "0"],
        "report": ["-o", scratch / "report.html"],
    }
    rows = []
    for lang in ("en", "ar"):
        pool = corpora.load("pan18", lang).authors
        for count, posts in [(1, 100), (1000, 3), (1000, 100), (100_000, 3)]:
            authors = [
                byline.Author(str(number), (one.texts * 2)[number // len(pool) :][:posts], lang)
                for number, one in enumerate(islice(cycle(pool), count))
            ]
            path = write_posts(scratch / "sized.csv", authors)
            timed = warm if not rows else measure
            seconds = (timed([BYLINE, name, path, *more], 1).seconds for name, more in commands.items())
            rows.append([lang, f"{count:,}", posts, *(f"{taken:.1f}" for taken in seconds)])
    show("Seconds by size", ["Language", "Authors", "Posts each", *(f"`{name}`" for name in commands)], rows)


def main(chosen):
    compileall.compile_dir(Path(byline.__file__).parent, quiet=1)  # as an installed package is
    parts = {"baseline": against_baseline, "start": start_up, "formats": formats, "sizes": sizes}
    with tempfile.TemporaryDirectory() as scratch:
        for name in chosen or parts:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main(sys.argv[1:])
