"""fastText on the fixed folds: `python -m benchmarks.fasttext_rival`. It needs the `fasttext` program.

For each task the best of SETTINGS on the first fold is used on all five, which favours fastText a little.
"""

import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from benchmarks import baseline, corpora
from benchmarks.rivals import kept, labels_of
from benchmarks.tables import show

TASKS = [("pan19", lang, "type") for lang in ("en", "es")] + [
    ("pan18", lang, "gender") for lang in ("en", "es", "ar")
]
# Whether a sample is a post, whose probabilities are averaged, or a whole feed; and fastText's options.
SETTINGS = [
    ("post", "-epoch 2 -lr 0.1 -wordNgrams 1"),
    ("post", "-epoch 3 -lr 0.1 -wordNgrams 2"),
    ("feed", "-epoch 25 -lr 1 -wordNgrams 1"),
    ("feed", "-epoch 60 -lr 1 -wordNgrams 1"),
]
COMMON = "-dim 16 -minCount 3 -bucket 500000 -thread 1 -verbose 0"


def tokens(text):
    return " ".join(re.findall(r"<\w+>|\w+|\S", baseline.document([text]).lower()))


def fold_answers(posts, labels, held, unit, options):
    samples = posts if unit == "post" else [[" ".join(feed)] for feed in posts]
    lines = [f"__label__{labels[at]} {text}\n" for at in np.flatnonzero(~held) for text in samples[at]]
    np.random.default_rng(0).shuffle(lines)
    asked = [samples[at] for at in np.flatnonzero(held)]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "train").write_text("".join(lines))
        command = f"fasttext supervised -input train -output model {COMMON} {options}"
        subprocess.run(command.split(), cwd=scratch, check=True)
        text = "".join(f"{sample}\n" for feed in asked for sample in feed)
        command = ["fasttext", "predict-prob", "model.bin", "-"]
        said = subprocess.run(
            command, cwd=scratch, check=True, input=text, text=True, capture_output=True
        ).stdout
    first, second = np.unique(labels)
    votes = [
        float(p) if name == f"__label__{first}" else 1 - float(p)
        for name, p in map(str.split, said.splitlines())
    ]
    means = [np.mean(part) for part in np.split(votes, np.cumsum([*map(len, asked)])[:-1])]
    return np.where(np.array(means) > 0.5, first, second)


def row(corpus, lang, trait):
    task = corpora.load(corpus, lang)
    labels, posts = labels_of(task.authors, trait), [[*map(tokens, author.texts)] for author in task.authors]

    def right(setting, fold):
        name, held = f"fasttext-{corpus}-{lang}-{SETTINGS.index(setting)}-{fold}", task.folds == fold
        return kept(name, lambda: fold_answers(posts, labels, held, *setting)) == labels[held]

    best = max(SETTINGS, key=lambda setting: right(setting, 0).mean())
    accuracy = np.concatenate([right(best, fold) for fold in range(corpora.FOLDS)]).mean()
    return [f"{corpus} {lang} {trait}", accuracy, f"by {best[0]}, `{best[1]}`"]


if __name__ == "__main__":
    show("fastText", ["Task", "Accuracy", "Settings"], [row(*task) for task in TASKS])
