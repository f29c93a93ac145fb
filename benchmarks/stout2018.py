"""The 2018 paper's text tables on the held-out fifth of PAN 2018, and the GRU's training speed.

    python -m benchmarks.stout2018 tables [LANG...]    one fit a language; an interrupted run resumes
    python -m benchmarks.stout2018 alone [LANG...]     the same with --context 0, the paper's loss
    python -m benchmarks.stout2018 speed

Each post's probabilities are kept in work/stout2018. Delete that folder to fit again.
"""

import shutil
import sys
import time
from dataclasses import replace

import numpy as np

from benchmarks.corpora import WORK, load
from benchmarks.tables import show
from byline.decision.metrics import accuracy_interval
from byline.features.feeds import Feeds
from byline.members.ensembles.mean import mean_of
from byline.members.neural.gru_fitting import Learner
from byline.members.neural.gru_network import Network, WordIds
from byline.members.pooling import pool
from byline.members.protocol import Examples
from byline.recipes.stout2018 import WEIGHTS, Stout2018

KEPT = WORK / "stout2018"
CLASSES = ("female", "male")
TABLE_1 = {"majority": 0.767, "mean": 0.780, "sure": 0.790}
TABLE_2 = {"ar": (0.660, 0.800, 0.760), "en": (0.660, 0.790, 0.785), "es": (0.640, 0.720, 0.741)}


def examples_of(task, lang):
    labels = np.array([CLASSES.index(author.labels["gender"]) for author in task.authors])
    return Examples(Feeds.of(task.authors), labels, task.accounts, np.ones(len(labels), bool), CLASSES, lang)


def judged(lang, name, **options):
    """What one member, fitted on the other four fifths, makes of each held-out post."""
    path = KEPT / ("-".join(map(str, [lang, name, *options.values()])) + ".npz")
    if not path.exists():
        task = load("pan18", lang)
        examples = replace(examples_of(task, lang), checkpoint=path.with_suffix(""))
        member = Stout2018(use=[name], **options).members(lang, "gender")[name]
        member.fit(examples.take(task.folds != 0))
        test = examples.take(task.folds == 0)
        voters, posts = member.judge(test.feeds)
        KEPT.mkdir(parents=True, exist_ok=True)
        np.savez(path, posts=posts, lengths=voters.lengths, labels=test.labels, accounts=test.accounts)
        shutil.rmtree(examples.checkpoint, ignore_errors=True)
    return np.load(path)


def pooled(found, strategy="sure"):
    return pool(found["posts"], found["lengths"], strategy)[0]


def accuracy(scores, found):
    correct = scores.argmax(axis=1) == found["labels"]
    return "{accuracy:.3f} ({low:.3f}–{high:.3f})".format(**accuracy_interval(correct, found["accounts"]))


def tables(langs, **options):
    rows = []
    for lang in langs or TABLE_2:
        bayes, gru = judged(lang, "bayes"), judged(lang, "gru", **options)
        scores = [pooled(bayes), pooled(gru)]
        scores.append(mean_of(scores, [WEIGHTS["bayes"], WEIGHTS["gru"]]))
        pairs = zip((accuracy(column, gru) for column in scores), TABLE_2[lang], strict=True)
        rows.append([lang, len(gru["labels"]), *(cell for pair in pairs for cell in pair)])
        if lang == "en":
            strategies = [[name, accuracy(pooled(gru, name), gru), paper] for name, paper in TABLE_1.items()]
            show("Table 1: pooling the English GRU", ["pooling", "byline", "paper"], strategies)
    show("Table 2: text", ["lang", "authors", "NB", "paper", "GRU", "paper", "NB+GRU", "paper"], rows)


def alone(langs):
    tables(langs, context=0)


def speed(_):
    """The same training step, on a third of an English epoch's batches and on 50 padded ones."""
    task = load("pan18", "en")
    member = Stout2018(use=["gru"]).members("en", "gender")["gru"]
    training_posts, vectors = member.prepare(examples_of(task.take(task.folds != 0), "en"))
    lengths, width = training_posts.sequences.lengths, member.tokeniser.max_words
    grid = np.zeros((len(lengths), width), np.int64)
    grid[np.arange(width) < lengths[:, None]] = training_posts.sequences.words
    ways = {
        "of one length": training_posts.sequences,
        "padded to 39": WordIds(grid.ravel(), np.full(len(grid), width)),
    }
    rows = []
    for name, sequences in ways.items():
        learner = Learner(
            Network(vectors, 2, member.layout), replace(training_posts, sequences=sequences), member.schedule
        )
        posts = np.random.default_rng(0).permutation(np.flatnonzero(~training_posts.held_out))
        batches = list(sequences.batches(posts, member.schedule.batch_size))
        # Each new shape of batch costs a set-up that an epoch pays once, so a short sample would overstate it.
        count = 50 if name.startswith("padded") else len(batches) // 3
        sample = [batches[at] for at in np.random.default_rng(0).permutation(len(batches))[:count]]
        learner.learn(sample[:3])
        start = time.perf_counter()
        for at in range(0, len(sample), 10):
            learner.learn(sample[at : at + 10])
        seconds, timed = time.perf_counter() - start, np.concatenate(sample)
        rows.append([name, f"{sequences.lengths[timed].mean():.1f}", round(len(timed) / seconds)])
    rows = [[*row, f"{row[2] / rows[1][2]:.1f}×"] for row in rows]
    show(
        f"Training the English GRU ({lengths.mean():.1f} words a post)",
        ["batches", "steps a post", "posts a second", "speed"],
        rows,
    )


if __name__ == "__main__":
    {"tables": tables, "alone": alone, "speed": speed}[sys.argv[1]](sys.argv[2:])
