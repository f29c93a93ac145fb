"""`byline coordination` against coordination-network-toolkit, whole processes, on made-up posts.

python -m benchmarks.coordination_speed [PYTHON]    (one that has `pip install coordination-network-toolkit`)

Both read the same file. The toolkit gets it through its Python calls, since its command takes an empty `urls` cell
for a link that everybody shares. Its `resolve_urls`, which goes to the network, is not run.
"""

import csv
import random
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.tables import show
from benchmarks.timing import BYLINE, measure
from tests.made_up import made_up_post

START, WEEK = 1_700_000_000, 7 * 86_400
_TOOLKIT = """
import csv, os, sys
from coordination_network_toolkit import compute_networks as networks, graph, preprocess
posts, database, output = sys.argv[1:]
with open(posts, encoding="utf-8", newline="") as file:
    rows = csv.reader(file)
    next(rows)
    preprocess.preprocess_data(database, ((*row[:-1], row[-1].split()) for row in rows))
with open(output, "w", newline="") as file:
    table = csv.writer(file)
    table.writerow(["author_a", "author_b", "count", "signal"])
    for signal, name, compute in [
        ("text", "co_tweet", networks.compute_co_tweet_network),
        ("link", "co_link", networks.compute_co_link_network),
        ("repost", "co_retweet", networks.compute_co_retweet_parallel),
    ]:
        compute(database, 60, min_edge_weight=3, n_threads=len(os.sched_getaffinity(0)))
        table.writerows((*row[:3], signal) for row in graph.get_edge_rows(database, name))
"""


def conversation(posts):
    """A week with twenty posts an account. A third are reposts and a sixth share links; a few of those are viral.

    Yields the account, the words' number, the item's, the second and the kind. The last accounts form twenty rings.
    Nobody acts on an item twice: the toolkit would count each repeat as a match, where byline counts them one to one.
    """
    rng, accounts = np.random.default_rng(0), posts // 20
    starts, done = rng.integers(0, WEEK, accounts), set()
    for first in range(0, posts - 1000, 1000):
        kinds = rng.choice(["repost", "link", "own"], 1000, p=[1 / 3, 1 / 6, 1 / 2])
        owners, items = ((rng.random(1000) ** power * accounts).astype(int) for power in (2, 3))
        seconds = np.where(
            kinds == "own", rng.integers(0, WEEK, 1000), starts[items] + rng.exponential(3600, 1000)
        )
        rows = zip(owners.tolist(), items.tolist(), seconds.astype(int).tolist(), kinds.tolist(), strict=True)
        for words, (owner, item, second, kind) in enumerate(rows, first):
            yield owner, words, item, second, "own" if owner * accounts + item in done else kind
            if kind != "own":
                done.add(owner * accounts + item)
    for at in range(1000):
        ring, item = at // 50, accounts + at // 10
        kind = ("repost", "link", "own")[ring % 3]
        words = posts + (item if kind == "own" else 2 * accounts + at)
        yield accounts + 10 * ring + at % 10, words, item, 5000 * (at // 10) + int(rng.integers(50)), kind


def copies(posts):
    """Three posts, each copied by the same accounts within ten minutes."""
    return ((at // 3, at % 3, 0, 86_400 * (at % 3) + at % 599, "own") for at in range(posts))


def write_posts(path, posts):
    rng = random.Random(0)
    halves = [made_up_post(rng, rng.choice(["female", "male"])) for _ in range(5003)]
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(
            ["message_id", "user_id", "username", "repost_id", "reply_id", "message", "timestamp", "urls"]
        )
        for at, (owner, words, item, second, kind) in enumerate(posts):
            words, original = (item, f"p{item}") if kind == "repost" else (words, "")
            link = f"https://example.org/{item}" if kind == "link" else ""
            text = (
                f"{'RT @star: ' * bool(original)}{halves[words % 5003]} {halves[words % 4999]} {link}".strip()
            )
            table.writerow([10**17 + at, owner, f"user{owner}", original, "", text, START + second, link])


def pairs_in(path):
    with path.open(newline="") as file:
        return {
            (frozenset((row["author_a"], row["author_b"])), row["signal"]) for row in csv.DictReader(file)
        }


def main(python=sys.executable):
    with tempfile.TemporaryDirectory() as folder:
        posts, ours, theirs, plain = (
            Path(folder, f"{name}.csv") for name in ("posts", "ours", "theirs", "plain")
        )

        def run(title, rows, repeats=1):
            write_posts(posts, rows)
            return title, measure([BYLINE, "coordination", posts, "-o", ours], repeats), len(pairs_in(ours))

        run("compiles", conversation(20_000))
        runs = [run("byline, 1,000,000 posts", conversation(1_000_000), 3)]
        peer = measure([python, "-c", _TOOLKIT, posts, Path(folder, "posts.db"), theirs])
        measure([BYLINE, "coordination", posts, "-o", plain, "--keep-chance"])
        found, all_ours, all_theirs = map(pairs_in, (ours, plain, theirs))
        runs.append(("the toolkit, the same posts", peer, len(all_theirs)))
        runs.append(run("byline, 10,000,000 posts", conversation(10_000_000)))
        runs.append(run("byline, 3 posts copied 100,000 times each", copies(300_000)))
    rows = [[title, f"{run.seconds:.1f}", f"{run.megabytes:.0f}", f"{pairs:,}"] for title, run, pairs in runs]
    show(
        f"byline is {peer.seconds / runs[0][1].seconds:.1f} times as fast",
        ["", "Seconds", "Peak MB", "Pairs"],
        rows,
    )
    rows = [
        [title, len(own & all_theirs), len(own - all_theirs), len(all_theirs - own)]
        for title, own in (("byline", found), ("with --keep-chance", all_ours))
    ]
    show("Pairs", ["", "Both", "Only byline", "Only the toolkit"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
