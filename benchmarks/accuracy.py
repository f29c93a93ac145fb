"""Accuracy of `fast` beside the scikit-learn baseline: `python -m benchmarks.accuracy [dev] [pan19] ...`."""

import sys
import warnings
from dataclasses import replace

import numpy as np

import byline
from benchmarks import corpora
from benchmarks.paired import gain
from benchmarks.rivals import baseline_answers, labels_of
from benchmarks.tables import show

TASKS = {
    "pan19": ("en es", "type gender"),
    "pan18": ("en es ar", "gender"),
    "pan17": ("en es ar", "variety"),
    "pan15": ("en es", "age"),
    "pan20": ("en es", "type"),
    "pan21": ("en", "type"),
    "pan22": ("en", "type"),
}


def answers(model, authors, trait):
    profiles = model.predict(authors, traits=[trait], always_answer=True)
    return np.array([one[trait] or model.commonest(one["lang"], trait) for one in profiles], object)


def on_folds(corpus, lang, trait):
    """Each fold is answered by a whole `train` on the other four, with its own validation inside."""
    task = corpora.load(corpus, lang)
    labels = labels_of(task.authors, trait)
    theirs = (baseline_answers(corpus, lang, trait) == labels)[labels != ""]
    task, labels = task.take(labels != ""), labels[labels != ""]
    ours = np.zeros(len(labels), bool)
    for fold in range(corpora.FOLDS):
        training, held = task.take(task.folds != fold), task.folds == fold
        grouped = [replace(one, group=str(account)) for one, account in zip(*training[:2], strict=True)]
        ours[held] = (
            answers(byline.train(grouped, traits=[trait]), task.take(held).authors, trait) == labels[held]
        )
    cut = f"{1 - (1 - ours.mean()) / (1 - theirs.mean()):.0%}"
    return [
        f"{corpus} {lang} {trait}",
        len(labels),
        theirs.mean(),
        ours.mean(),
        gain(ours, theirs, task.accounts),
        cut,
    ]


def on_dev():
    training, dev = corpora.official_split()
    model = byline.train(training)
    found, claimed = byline.evaluate(model, dev)["en"], model.validation["en"]
    flattered = byline.train(training, traits=["gender"], split="random").validation["en"]["gender"]
    everyone, ids = corpora.load("pan19", "en").authors, {author.id for author in dev}
    held = np.array([author.id in ids for author in everyone])
    types, genders = (
        baseline_answers("pan19", "en", trait, held - 1, "dev")[held] for trait in ("type", "gender")
    )
    true_types, true_genders = labels_of(dev, "type"), labels_of(dev, "gender")
    humans = true_types == "human"
    three_way = np.where(humans, (types == "human") & (genders == true_genders), types == "bot")
    rows = [
        [
            "Baseline, on dev",
            (types == true_types).mean(),
            (genders == true_genders)[humans].mean(),
            three_way.mean(),
        ],
        [
            "`fast`, on dev",
            found["type"]["accuracy"],
            found["gender"]["accuracy"],
            found["gender"]["three_way"]["accuracy"],
        ],
        ["What `train` reported", claimed["type"]["accuracy"], claimed["gender"]["accuracy"], ""],
        ["What `train --split random` reported", "", flattered["accuracy"], ""],
    ]
    show("PAN 2019 English, official train to dev", ["", "Bot", "Gender, humans", "Gender, three-way"], rows)


def main(chosen):
    warnings.simplefilter("ignore", byline.BylineWarning)
    if "dev" in chosen:
        on_dev()
    for corpus in filter(TASKS.get, chosen):
        langs, traits = map(str.split, TASKS[corpus])
        rows = [on_folds(corpus, lang, trait) for trait in traits for lang in langs]
        show(corpus, ["Task", "Authors", "Baseline", "`fast`", "Gain in points (95%)", "Errors cut"], rows)


if __name__ == "__main__":
    main(sys.argv[1:] or ["dev", *TASKS])
