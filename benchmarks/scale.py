"""`byline predict` on millions of made-up posts in shuffled order, whole process.

python -m benchmarks.scale [MILLIONS]    (10 by default; the file takes about 1 GB of temporary space)
"""

import random
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.tables import show
from benchmarks.timing import BYLINE, measure
from tests.made_up import made_up_post


def write_posts(path, posts, authors):
    rng = random.Random(0)
    halves = [made_up_post(rng, rng.choice(["bot", "female", "male"])) for _ in range(5003)]
    owners = np.random.default_rng(0).permutation(posts) % authors
    with path.open("w", encoding="utf-8") as file:
        file.write("id,author,text\n")
        for start in range(0, posts, 100_000):
            file.writelines(
                f"{10**17 + at},user{owner},{halves[at % 5003]} {halves[at % 4999]}\n"
                for at, owner in enumerate(owners[start : start + 100_000].tolist(), start)
            )


def predict(folder, posts, authors):
    table, profiles = Path(folder, "posts.csv"), Path(folder, "profiles.jsonl")
    write_posts(table, posts, authors)
    run = measure([BYLINE, "predict", table, "-o", profiles])
    if (written := profiles.read_bytes().count(b"\n")) != authors:
        raise RuntimeError(f"{written} profiles for {authors} authors")
    return f"{posts:,}", f"{authors:,}", f"{run.seconds:.1f}", f"{run.megabytes:.0f}"


def main(millions="10"):
    most = int(float(millions) * 1_000_000)
    sizes = [(most // 10, most // 1000), (most, most // 100), (most // 10, 1)]
    with tempfile.TemporaryDirectory() as folder:
        predict(folder, 1000, 10)  # compiles, and fills the caches
        rows = [predict(folder, posts, authors) for posts, authors in sizes]
    show("Shuffled CSV, languages detected", ["Posts", "Authors", "Seconds", "Peak MB"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
