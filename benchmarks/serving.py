"""What HTTP, Dask and the report cost beside plain scoring: `python -m benchmarks.serving [http] [dask] [report]`.

Run it on a quiet machine. The client, the server, the scheduler and the workers all share its cores.
"""

import http.client
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import orjson
import pandas as pd
from distributed import LocalCluster

import byline
from benchmarks.corpora import CORPORA
from benchmarks.speed import FEEDS, PAN19, cells, some_feeds, warm
from benchmarks.tables import show
from benchmarks.timing import BYLINE, measure

BATCH, CLIENTS, SINGLES = 100, 2, 1000
COPIES, PARTS = 10, 16  # of the feeds, for Dask: enough that starting up is not what is timed
BILLION = 10**9


def median_seconds(work, repeats=5):
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def body(authors):
    return orjson.dumps(
        {"authors": [{"id": one.id, "posts": one.texts, "lang": one.lang} for one in authors]}
    )


def post_each(port, bodies):
    """The seconds that each request took, over one connection."""
    connection, times = http.client.HTTPConnection("127.0.0.1", port), []
    for content in bodies:
        start = time.perf_counter()
        connection.request("POST", "/predict", content, {"Content-Type": "application/json"})
        if "profiles" not in (answer := orjson.loads(connection.getresponse().read())):
            raise RuntimeError(answer)
        times.append(time.perf_counter() - start)
    connection.close()
    return times


def over_http(scratch):
    authors, model = list(byline.read(some_feeds(scratch))), byline.load()
    posts = sum(len(one.texts) for one in authors)
    bodies = [body(authors[at : at + BATCH]) for at in range(0, len(authors), BATCH)]
    seconds = {"`model.predict`, in process": median_seconds(lambda: model.predict(authors))}
    with subprocess.Popen([BYLINE, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.search(r":(\d+)", server.stderr.readline())[1])
            with ThreadPoolExecutor(CLIENTS) as pool:
                seconds[f"HTTP, {CLIENTS} clients, {BATCH} authors a request"] = median_seconds(
                    lambda: list(pool.map(lambda at: post_each(port, bodies[at::CLIENTS]), range(CLIENTS)))
                )
            latencies = post_each(port, [body([one]) for one in authors[:SINGLES]])
        finally:
            server.terminate()
    throughput(f"HTTP, {posts:,} posts", posts, seconds)
    milliseconds = [f"{1000 * taken:.1f} ms" for taken in np.quantile(latencies, [0.5, 0.99])]
    show("One author of 100 posts a request", ["Median", "99th percentile"], [milliseconds])


def on_dask(scratch):
    authors = list(byline.read(some_feeds(scratch)))
    rows = [
        (f"{copy}-{one.id}", text, one.lang)
        for copy in range(COPIES)
        for one in authors
        for text in one.texts
    ]
    frame = pd.DataFrame(rows, columns=["author", "text", "lang"]).sample(frac=1, random_state=0)
    (folder := scratch / "parts").mkdir()
    for part in range(PARTS):
        frame[part::PARTS].to_parquet(folder / f"{part:02}.parquet", index=False)
    seconds = {
        "`predict`, one machine": measure([BYLINE, "predict", folder, "-o", scratch / "one.parquet"]).seconds
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0") as cluster:
        options = ["-o", scratch / "out", "--scheduler", cluster.scheduler_address]
        measure([BYLINE, "predict", folder / "00.parquet", *options])  # the workers import byline
        seconds["`predict --scheduler`, two workers"] = measure([BYLINE, "predict", folder, *options]).seconds
    one, many = (
        pd.read_parquet(scratch / name).sort_values("author", ignore_index=True)
        for name in ("one.parquet", "out")
    )
    pd.testing.assert_frame_equal(one, many, check_exact=True)
    throughput(
        f"Dask, {len(rows):,} shuffled posts in {PARTS} Parquet files, whole process", len(rows), seconds
    )


def throughput(title, posts, seconds):
    first = next(iter(seconds.values()))
    rows = [
        [
            name,
            f"{taken:.2f}",
            f"{posts / taken:,.0f}",
            f"{first / taken:.0%}",
            f"{BILLION / posts * taken / 3600:.1f}",
        ]
        for name, taken in seconds.items()
    ]
    show(title, ["", "Seconds", "Posts a second", "Of the first", "Hours for a billion posts"], rows)


def report(scratch):
    feeds, page = some_feeds(scratch), scratch / "report.html"
    runs = {
        "`predict`": warm([BYLINE, "predict", feeds, "-o", scratch / "out.jsonl"], 3),
        "`report`": warm([BYLINE, "report", feeds, "-o", page], 3),
    }
    megabytes, flagged = page.stat().st_size / 1e6, re.search(r"([\d,]+)</b> flagged", page.read_text())[1]
    truth = shutil.copy(PAN19 / "truth.txt", scratch)
    runs["`report --truth`"] = measure([BYLINE, "report", feeds, "-o", page, "--truth", truth], 3)
    rows = [
        [name, cells(run), f"{run.seconds / runs['`predict`'].seconds:.1f}"] for name, run in runs.items()
    ]
    title = f"{FEEDS:,} authors, {flagged} of them flagged; the page has {megabytes:.1f} MB"
    show(title, ["", "Whole process", "Times `predict`"], rows)
    rows = []
    for source in (
        "twitter-2022",
        "reddit-threads",
    ):  # with times, hashtags and labels, so with every section
        posts = CORPORA / "wild" / f"{source}.csv"
        outputs = {"predict": scratch / "out.jsonl", "report": page}
        first, second = (warm([BYLINE, name, posts, "-o", path], 3) for name, path in outputs.items())
        rows.append([source, cells(first), cells(second), f"{second.seconds / first.seconds:.1f}"])
    show("With every section", ["Source", "`predict`", "`report`", "Times `predict`"], rows)


def main(chosen):
    parts = {"http": over_http, "dask": on_dask, "report": report}
    with tempfile.TemporaryDirectory() as scratch:
        for name in chosen or parts:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main(sys.argv[1:])
