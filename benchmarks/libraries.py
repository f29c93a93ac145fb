"""Three parts of the reader against libraries that could replace them, each in a process of its own.

python -m benchmarks.libraries    (needs `pip install ijson`)
"""

import csv
import json
import sys
import tempfile
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path

from benchmarks.tables import show
from benchmarks.timing import measure

POSTS, AUTHORS = 2_000_000, 20_000


def with_spool(folder):
    import numpy as np

    from byline.io.grouping.spool import Spool

    spool, numbers = Spool(), {}
    with (folder / "posts.csv").open(newline="") as file:
        rows = csv.reader(file)
        while batch := [*islice(rows, 512)]:
            ids, authors, texts = zip(*batch, strict=True)
            authors = [numbers.setdefault(author, len(numbers)) for author in authors]
            spool.add(authors, {"id": ids, "text": texts}, sum(map(len, texts)))
    spool.flush()
    return sum(len(cells["text"]) for cells in spool.by_author(np.arange(len(numbers)))) - 1


def with_duckdb(folder):
    """Posts reach it through Python, as every format's must. NumPy arrays are its quickest way in without Arrow."""
    import duckdb
    import numpy as np

    settings = {"memory_limit": "200MB", "temp_directory": str(folder / "spill"), "threads": 2}
    connection, numbers, line = duckdb.connect(config=settings), {}, 0
    connection.execute("CREATE TABLE posts (author INTEGER, line BIGINT, id VARCHAR, text VARCHAR)")
    with (folder / "posts.csv").open(newline="") as file:
        rows = csv.reader(file)
        while batch := [*islice(rows, 20_000)]:
            ids, authors, texts = zip(*batch, strict=True)
            columns = {
                "author": np.array([numbers.setdefault(author, len(numbers)) for author in authors]),
                "line": np.arange(line, line := line + len(batch)),
                "id": np.array(ids, object),
                "text": np.array(texts, object),
            }
            connection.register("batch", columns).execute("INSERT INTO posts FROM batch")
    cursor = connection.execute("SELECT author, id, text FROM posts ORDER BY author, line")
    rows = (row for batch in iter(lambda: cursor.fetchmany(2048), []) for row in batch)
    return sum(len([*zip(*posts, strict=True)][2]) for _, posts in groupby(rows, itemgetter(0))) - 1


def with_json_values(folder):
    from byline.io.batches import Origin
    from byline.io.formats.json_values import read_values
    from byline.io.skips import Skips

    with (folder / "posts.jsonl").open() as file:
        return sum(len(values) for _, values in read_values(file, Origin(""), Skips()))


def with_ijson(folder):
    import ijson

    with (folder / "posts.jsonl").open("rb") as file:
        return sum(1 for _ in ijson.items(file, "", multiple_values=True, use_float=True))


def feeds(folder):
    with (folder / "posts.csv").open(newline="") as file:
        texts = [text for _, _, text in islice(csv.reader(file), 6 * AUTHORS)]
    return [texts[start : start + 6] for start in range(0, len(texts), 6)]


def with_compiled_model(folder):
    from byline.io.language import detect_language

    return len([*map(detect_language, feeds(folder))])


def with_py3langid(folder):
    import py3langid

    return len([py3langid.classify(" ".join(texts)) for texts in feeds(folder)])


TASKS = {
    f"Group {POSTS:,} posts by author": (POSTS, with_spool, with_duckdb),
    f"Parse {POSTS:,} JSON lines": (POSTS, with_json_values, with_ijson),
    f"Tell the language of {AUTHORS:,} authors": (AUTHORS, with_compiled_model, with_py3langid),
}


def main():
    from benchmarks.scale import write_posts

    rows = []
    with tempfile.TemporaryDirectory() as name:
        write_posts(table := Path(name, "posts.csv"), POSTS, AUTHORS)
        with table.open(newline="") as file, table.with_suffix(".jsonl").open("w") as lines:
            lines.writelines(json.dumps(row) + "\n" for row in csv.DictReader(file))
        for task, (count, *ways) in TASKS.items():
            commands = ([sys.executable, "-m", __spec__.name, way.__name__, name, count] for way in ways)
            runs = [measure(command, repeats=3) for command in commands]
            library = ways[1].__name__.removeprefix("with_")
            rows.append([task, library, *(f"{run.seconds:.1f} s, {run.megabytes:.0f} MB" for run in runs)])
    show("Whole process, median of three", ["Task", "Library", "Ours", "The library"], rows)


if __name__ == "__main__":
    if not sys.argv[1:]:
        main()
    elif (done := globals()[sys.argv[1]](Path(sys.argv[2]))) != int(sys.argv[3]):
        raise SystemExit(f"{sys.argv[1]} did {done} of {sys.argv[3]}")
