"""`train --from` for gender on PAN 2015 English: `python -m benchmarks.adaptation`.

The bundled model has learned from PAN 2015, so the base here is its recipe on the other sources.
"""

import warnings

import byline
from benchmarks import bundle, corpora, sources
from benchmarks.accuracy import answers
from benchmarks.rivals import labels_of
from benchmarks.tables import show


def main():
    warnings.simplefilter("ignore", byline.BylineWarning)
    pool = [author for author in sources.for_gender() if author.lang == "en"]
    held = {author.group for author in pool if author.source == "pan15"}
    base = bundle.gender_model([author for author in pool if author.group not in held])
    task = corpora.load("pan15", "en")
    right = {"Unadapted": 0, "Trained from nothing": 0, "Adapted": 0}
    for fold in range(corpora.FOLDS):
        training, testing = task.take(task.folds != fold).authors, task.take(task.folds == fold).authors
        models = (
            base,
            byline.train(training, traits=["gender"]),
            byline.train(training, traits=["gender"], base=base),
        )
        for name, model in zip(right, models, strict=True):
            right[name] += (answers(model, testing, "gender") == labels_of(testing, "gender")).sum()
    show(
        f"Gender of {len(task.authors)} authors",
        list(right),
        [[count / len(task.authors) for count in right.values()]],
    )


if __name__ == "__main__":
    main()
