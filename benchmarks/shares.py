"""`estimate` on populations that its model has not met: `python -m benchmarks.shares [type|gender]`.

A population has 300 authors, in known shares. Each class is drawn from one source, with replacement if that has
too few.
"""

import random
import sys
import warnings
from collections import defaultdict
from itertools import product

import pandas as pd

import byline
from benchmarks import left_out, variations
from benchmarks.tables import show
from byline.analysis.estimation import estimate_from

SIZE, LEAST_POOL, LEAST_POSTS = 300, 30, 5
BOTS, WOMEN = (0.02, 0.1, 0.3), (0.2, 0.5, 0.8)
REPEATS = 10  # of a population whose classes are from one source
UNTUNED = ("reddit-2011", "politicians-pt", "bluesky-politicians", "pan15")
FEEDS = {
    "whole": lambda author: variations.whole(author) if len(author.texts) >= LEAST_POSTS else None,
    "one post": lambda author: variations.first(author, 1),
}


def pools(model, trait, held, cut):
    """By why they were left out, source and label: the scored authors."""
    found = defaultdict(list)
    kept = [(author, why) for whole, why in held if (author := cut(whole))]
    for (author, why), one in zip(kept, model.assess([author for author, _ in kept], [trait]), strict=True):
        found[why, author.source, author.labels[trait]].append(one)
    return {key: pool for key, pool in found.items() if len(pool) >= LEAST_POOL}


def drawn(pool, size, rng):
    return rng.sample(pool, size) if size <= len(pool) else rng.choices(pool, k=size)


def estimated(model, trait, label, own, others, share, rng):
    count = round(share * SIZE)
    authors = [*drawn(own, count, rng), *drawn(others, SIZE - count, rng)]
    return {"truth": share, **estimate_from(model, authors, traits=[trait])[trait][label]}


def pairs(found):
    """The pools of people and of bots that make a population, with its kind and how often to draw it."""
    humans, bots = ([key for key in found if key[2] == label] for label in ("human", "bot"))
    for people, programs in product(humans, bots):
        if people[:2] == programs[:2] == ("accounts", "pan19"):
            yield people, programs, "PAN 2019, new accounts", REPEATS
        elif people[0] == "source":
            kind = "new people, new bots" if programs[0] == "source" else "new people, known kinds of bot"
            yield people, programs, kind, 1


def bot_shares(rng):
    for (model, held), (feeds, cut) in product(left_out.fifths(), FEEDS.items()):
        found = pools(model, "type", held, cut)
        for people, programs, kind, repeats in pairs(found):
            for share in BOTS * repeats:
                facts = {"kind": kind, "feeds": feeds, "people": people[1], "bots": programs[1]}
                yield facts | estimated(model, "type", "bot", found[programs], found[people], share, rng)


def gender_shares(rng):
    for model, held in left_out.gender_models():
        for feeds, cut in FEEDS.items():
            found = pools(model, "gender", [(author, "source") for author in held], cut)
            for share in WOMEN * REPEATS if len(found) == 2 else ():
                women, men = (found["source", held[0].source, label] for label in ("female", "male"))
                facts = {"feeds": feeds, "source": held[0].source}
                yield facts | estimated(model, "gender", "female", women, men, share, rng)


def table(title, results, keys):
    """The figures after "Given" are of the populations that were given a share."""
    rows = []
    for names, own in results.groupby(keys):
        given = own.dropna(subset="share")
        widths, covered = given.high - given.low, given.truth.between(given.low - 1e-6, given.high + 1e-6)
        figures = [(given.share - given.truth).abs().mean(), widths.mean(), widths.max()]
        shown = (
            [f"{covered.mean():.0%}", *(f"{100 * figure:.1f}" for figure in figures)]
            if len(given)
            else [""] * 4
        )
        rows.append([*map(str, names), len(own), f"{len(given) / len(own):.0%}", *shown])
    show(title, [*map(str.title, keys), "Populations", "Given", "Covered", "Error", "Width", "Widest"], rows)


def main(traits):
    warnings.simplefilter("ignore", byline.BylineWarning)
    if "type" in traits:
        results = pd.DataFrame(bot_shares(random.Random(0)))
        table("Bots", results, ["feeds", "kind"])
        whole = results[results.feeds == "whole"]
        table("Whole feeds, by the true share", whole, ["kind", "truth"])
        table("People on whom no setting was chosen", whole[whole.people.isin(UNTUNED)], ["kind"])
        table("By the people's source", whole[whole.kind.str.startswith("new")], ["people"])
        table("By the source of the new bots", whole[whole.kind == "new people, new bots"], ["bots"])
    if "gender" in traits:
        results = pd.DataFrame(gender_shares(random.Random(0)))
        table("Women", results, ["feeds"])
        table("Whole feeds, by source", results[results.feeds == "whole"], ["source"])


if __name__ == "__main__":
    main(sys.argv[1:] or ["type", "gender"])
