"""The bundled model's recipe on accounts and sources that it was not trained on.

`python -m benchmarks.robustness`. Its 14 models are kept in `work/robustness`; delete that to train them again.
"""

import warnings
from collections import defaultdict
from dataclasses import replace

import numpy as np

import byline
from benchmarks import bundle, corpora
from benchmarks.robustness_plots import draw
from benchmarks.tables import show
from byline.estimation import estimate_from
from byline.features.linking import link_accounts
from byline.validation.metrics import calibration_error, reliability

LENGTHS = (1, 5, 10, 20, 100)
SHARES = (0.01, 0.05, 0.2, 0.5)
POPULATION, POPULATIONS_A_FOLD = 500, 40


def everyone(lang):
    """All sources' authors, linked across them, with each one's source and fixed fold."""
    parts = [
        (corpus, bundle.source(corpus, lang), corpora.load(corpus, lang).folds)
        for corpus in bundle.SOURCES[lang]
    ]
    authors = [replace(author, source=corpus) for corpus, part, _ in parts for author in part]
    accounts = link_accounts(authors)
    authors = [replace(author, group=str(account)) for author, account in zip(authors, accounts, strict=True)]
    return corpora.Task(authors, accounts, np.concatenate([folds for *_, folds in parts]))


def trained_without(task, held, name, traits):
    path = corpora.WORK / "robustness" / name
    if not path.exists():
        byline.train(task.take(~np.isin(task.accounts, task.accounts[held])).authors, traits=traits).save(
            path
        )
    return byline.load(path)


def assessed(model, authors, length):
    return list(model.assess([replace(author, texts=author.texts[:length]) for author in authors]))


def called(assessments, label):
    return float(np.mean([one.profile["type"] == label for one in assessments]))


def of(assessments, kind, source=None):
    return [
        one
        for one in assessments
        if one.author.labels["type"] == kind and source in (None, one.author.source)
    ]


def curve(assessments, trait, classes):
    """The reliability curve, with the classes weighted to be equally common."""
    known = [one for one in assessments if trait in one.author.labels and trait in one.probabilities]
    labels = np.array([classes.index(one.author.labels[trait]) for one in known])
    weights = len(labels) / 2 / np.bincount(labels)[labels]
    return reliability(np.array([one.probabilities[trait] for one in known]), labels, weights)


def gender_row(name, assessments):
    truths = np.array([one.author.labels["gender"] for one in assessments])
    answers = np.array([one.profile["gender"] or "" for one in assessments])
    given = np.isin(answers, ["female", "male"])
    unsure = [(answers == "unsure")[truths == gender].mean() for gender in ("female", "male")]
    return [name, *(f"{value:.1%}" for value in (given.mean(), (answers == truths)[given].mean(), *unsure))]


def estimate_row(folds, length, share, rng):
    """Populations are drawn from one fold's authors, and estimated by the model that never saw them."""
    found, bots = [], round(share * POPULATION)
    for model, by_length in folds:
        pools = [(of(by_length[length], "bot"), bots), (of(by_length[length], "human"), POPULATION - bots)]
        for _ in range(POPULATIONS_A_FOLD):
            population = [
                pool[at] for pool, size in pools for at in rng.choice(len(pool), size, size > len(pool))
            ]
            found.append([*estimate_from(model, population, traits=["type"])["type"]["bot"].values()])
    shares, lows, highs = np.array(found).T
    covered = ((lows <= share) & (share <= highs)).mean()
    return [
        length,
        f"{share:.0%}",
        f"{100 * np.abs(shares - share).mean():.1f}",
        f"{covered:.0%}",
        f"{100 * (highs - lows).mean():.1f}",
    ]


def measure(lang):
    task, sources = everyone(lang), bundle.SOURCES[lang]
    folds, pooled = [], defaultdict(list)
    for fold in range(corpora.FOLDS):
        model = trained_without(task, task.folds == fold, f"{lang}-{fold}", None)
        folds.append((model, {n: assessed(model, task.take(task.folds == fold).authors, n) for n in LENGTHS}))
        for length in LENGTHS:
            pooled[length] += folds[-1][1][length]
    flagged = {
        f"{source}, new accounts": [called(of(pooled[n], "human", source), "bot") for n in LENGTHS]
        for source in sources
    }
    for source in sources[1:]:
        held = np.array([author.source == source for author in task.authors])
        model = trained_without(task, held, f"{lang}-{source}", ["type"])
        flagged[f"{source}, source left out"] = [
            called(assessed(model, task.take(held).authors, n), "bot") for n in LENGTHS
        ]
    rates = {f"Humans called `bot`: {name}": values for name, values in flagged.items()}
    rates["Bots called `bot`"] = [called(of(pooled[n], "bot"), "bot") for n in LENGTHS]
    rates["Bots called `human`"] = [called(of(pooled[n], "bot"), "human") for n in LENGTHS]
    for source in (None, *sources):
        rates[f"Humans called `human`: {source or 'all'}"] = [
            called(of(pooled[n], "human", source), "human") for n in LENGTHS
        ]
    curves = {
        trait: {n: curve(pooled[n], trait, folds[0][0].classes(trait)) for n in LENGTHS}
        for trait in ("type", "gender")
    }
    rows = [[name, *(f"{value:.1%}" for value in values)] for name, values in rates.items()]
    rows += [
        [f"Calibration error, {trait}", *map(calibration_error, by.values())] for trait, by in curves.items()
    ]
    show(f"{lang}: by number of posts", ["", *LENGTHS], rows)
    rows = [gender_row(source or "all", of(pooled[100], "human", source)) for source in (None, *sources)]
    show(f"{lang}: gender at 100 posts", ["Humans", "Answered", "Right", "Women unsure", "Men unsure"], rows)
    rows = [estimate_row(folds, n, share, np.random.default_rng(0)) for n in (100, 1) for share in SHARES]
    show(f"{lang}: estimate", ["Posts", "Bots", "Mean error", "Covered", "Width"], rows)
    return {"flagged": flagged, "found": rates["Bots called `bot`"], "curves": curves["type"]}


def main():
    warnings.simplefilter("ignore", byline.BylineWarning)
    draw({lang: measure(lang) for lang in ("en", "es")}, LENGTHS)


if __name__ == "__main__":
    main()
