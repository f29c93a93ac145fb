"""The bundled model's recipe on sources that it was not trained on: `python -m benchmarks.yardstick [RUN]...`.

Each run trains a whole model without some authors, and asks it about them under default settings. The answers are
kept in `work/yardstick`; delete that to train again. With no RUN it makes all that are missing, which takes
about half an hour, and prints the tables.
"""

import json
import sys
import warnings
from itertools import zip_longest

import byline
from benchmarks import bundle, corpora, sources, variations, yardstick_tables
from byline.analysis.estimation import estimate_from

KEPT = corpora.WORK / "yardstick"
PLATFORMS = ("twitter", "reddit", "bluesky")  # each of the others is one source
FROM_PAN18 = ("grammars", "character-lstm", "word-lstm", "gpt2")


def runs():
    """By name, what is left out. Sources of one class go in pairs, or with a fifth of the bot sources' accounts."""
    classes = {}
    for author in sources.for_type():
        classes.setdefault(author.source, set()).add(author.labels["type"])
    humans, bots = (sorted(name for name in classes if classes[name] == {kind}) for kind in ("human", "bot"))
    partners = [*bots, *range(corpora.FOLDS)]
    humans.sort(key=lambda name: name == "pan18")  # its imitators leave with it, so it goes alone
    found = {name: {"sources": [name]} for name in sorted(classes) if len(classes[name]) == 2}
    for name, partner in zip_longest(humans, partners):
        found[name] = (
            {"sources": [name, partner]} if partner in bots else {"sources": [name], "fold": partner}
        )
    found |= {platform: {"platform": platform} for platform in PLATFORMS}
    genders = sorted({author.source for author in sources.for_gender()})
    found |= {f"gender {name}": {"gender": name} for name in genders}
    return found | {"gender accounts": {"gender": None}}


def fold_of(author):
    return sum(author.group.encode()) % corpora.FOLDS


def why_held(author, left_out, with_bots):
    if author.source in left_out.get("sources", ()):
        return "source"
    if author.platform == left_out.get("platform", ""):
        return "platform"
    return "accounts" if author.source in with_bots and fold_of(author) == left_out.get("fold") else None


def type_run(left_out):
    everyone = sources.for_type()
    with_bots = {author.source for author in everyone if author.labels["type"] == "bot"}
    held = [
        (author, why)
        for author in sources.judged_for_type()
        if (why := why_held(author, left_out, with_bots))
    ]
    # An account's feeds in other sources leave with it, and so do its imitators.
    accounts = {author.group for author, _ in held if author.platform != "made up"}
    gone = {author.source for author, why in held if why != "accounts"}
    gone |= {*FROM_PAN18} if "pan18" in gone else set()
    taught = [
        author
        for author in everyone
        if author.group not in accounts
        and author.source not in gone
        and not why_held(author, left_out, with_bots)
    ]
    counted = [author for author in sources.for_word_counts() if author.source not in gone]
    model = bundle.bot_model(taught, counted)
    answers = []
    for variation, vary in variations.ALL.items():
        varied = [(changed, why) for author, why in held if (changed := vary(author))]
        profiles = model.predict([author for author, _ in varied])
        answers += [
            record(author, profile, "type", why, variation)
            for (author, why), profile in zip(varied, profiles, strict=True)
        ]
    shares = {
        name: estimate_from(model, model.assess(one for one, _ in held if one.source == name))["type"]["bot"]
        for name in left_out.get("sources", ())
    }
    return {"answers": answers, "shares": shares}


def gender_run(source):
    everyone = sources.for_gender()
    held = [author for author in everyone if (author.source == source if source else fold_of(author) == 0)]
    accounts, langs = {author.group for author in held}, {author.lang for author in held}
    model = bundle.gender_model([one for one in everyone if one.lang in langs and one.group not in accounts])
    why = "source" if source else "accounts"
    profiles = model.predict(held)
    return {"answers": [record(*pair, "gender", why, "whole") for pair in zip(held, profiles, strict=True)]}


def record(author, profile, trait, why, variation):
    first = {"type": "bot", "gender": "female"}[trait]
    facts = {
        "source": author.source,
        "platform": author.platform,
        "lang": author.lang,
        "posts": len(author.texts),
    }
    answer = {"truth": author.labels[trait], "answer": profile[trait], "p": profile[f"{trait}_p_{first}"]}
    return {
        "trait": trait,
        "left_out": why,
        "variation": variation,
        "timed": bool(author.times),
        **facts,
        **answer,
    }


def main(chosen):
    warnings.simplefilter("ignore", byline.BylineWarning)
    KEPT.mkdir(parents=True, exist_ok=True)
    planned = runs()
    for name in chosen or planned:
        if not (path := KEPT / f"{name}.json").exists():
            left_out = planned[name]
            print(name, left_out, file=sys.stderr, flush=True)
            path.write_text(
                json.dumps(gender_run(left_out["gender"]) if "gender" in left_out else type_run(left_out))
            )
    yardstick_tables.show_all([json.loads(path.read_text()) for path in sorted(KEPT.glob("*.json"))])


if __name__ == "__main__":
    main(sys.argv[1:])
