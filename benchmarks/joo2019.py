"""The 2019 paper's Tables 2 and 3, and the official dev split.

python -m benchmarks.joo2019 tables    fits what is not yet kept in work/joo2019, so it can be interrupted
python -m benchmarks.joo2019 gensim    our Doc2vec beside gensim's
python -m benchmarks.joo2019 dev       trains the stack on the official training split
"""

import sys
from functools import cache
from itertools import product
from time import process_time

import numpy as np
from sklearn.preprocessing import normalize

import byline
from benchmarks.corpora import FOLDS, WORK, load, official_split
from benchmarks.tables import show
from byline.decision.folds import assign_folds
from byline.features.feeds import Feeds
from byline.features.joo2019.doc2vec import documents
from byline.features.joo2019.terms import commonest, term_ngrams
from byline.members.ensembles.mean import mean_of
from byline.members.feature_stack import side_by_side
from byline.members.protocol import Examples
from byline.recipes.joo2019 import Joo2019
from byline.scoring.head import usable

KEPT = WORK / "joo2019"
SPLITS = ("random", "accounts")
CLASSES = {"type": ("bot", "human"), "gender": ("female", "male")}
BERT = Joo2019(use=["bert"], encoder="sentence-transformers/all-MiniLM-L6-v2", max_steps=120)
BERT_POSTS = 20
DOC2VEC = ("doc2vec dbow", "doc2vec dm")

# The paper's figures. Table 2: by longest n-gram. Table 3: bot and gender, in English and in Spanish.
TABLE_2 = {
    "DBOW": (DOC2VEC[:1], (0.8447, 0.8500, 0.8462)),
    "DM": (DOC2VEC[1:], (0.8402, 0.8455, 0.8438)),
    "DBOW+DM": (DOC2VEC, (0.8606, 0.8639, 0.8618)),
}
TABLE_3 = {
    "1 Counts": (["counts"], {"en": (0.9741, 0.8152), "es": (0.9498, 0.8373)}),
    "2 Psycholinguistic": (["psycholinguistic"], {"en": (0.9514, 0.8623), "es": (0.8844, 0.7310)}),
    "3 TF-IDF": (["tfidf"], {"en": (0.9466, 0.8379), "es": (0.9253, 0.7657)}),
    "4 Doc2vec": (DOC2VEC, {"en": (0.9498, 0.8639), "es": (0.9132, 0.7896)}),
    "5 Stack": (
        ["counts", "psycholinguistic", "tfidf", *DOC2VEC],
        {"en": (0.9805, 0.8701), "es": (0.9511, 0.8547)},
    ),
}
PAPERS_BERT, PAPERS_ENSEMBLE = (0.9902, 0.8324), (0.9832, 0.8801)


def kept(compute):
    """Keeps a function's arrays on disk, under its arguments."""

    @cache
    def keeping(*key):
        path = KEPT / f"{'-'.join(map(str, [compute.__name__, *key]))}.npz"
        if not path.exists():
            KEPT.mkdir(parents=True, exist_ok=True)
            np.savez(path.with_stem("draft"), **compute(*key))
            path.with_stem("draft").replace(path)
        return dict(np.load(path))

    return keeping


@cache
def corpus(lang):
    task = load("pan19", lang)
    kinds = np.array([author.labels.get("gender", "bot") for author in task.authors])
    return task, Feeds.of(task.authors), kinds


@cache
def holdout(lang, split, trait):
    """The examples to learn from, and the held-out feeds with their kinds: bot, female or male."""
    task, feeds, kinds = corpus(lang)
    accounts, folds = task.accounts, task.folds
    if split == "random":
        accounts = np.arange(len(kinds))
        folds = assign_folds(np.unique(kinds, return_inverse=True)[1], accounts, FOLDS, seed=0)
    feeds, labels = usable(feeds, trait), (kinds != "bot" if trait == "type" else kinds == "male").astype(int)
    examples = Examples(feeds, labels, accounts, np.ones(len(kinds), bool), CLASSES[trait], lang)
    learned = (folds != 0) & (feeds.lengths > 0) & ((kinds != "bot") | (trait == "type"))
    return examples.take(learned), feeds.take(folds == 0), kinds[folds == 0]


def stack(lang, trait, **options):
    return Joo2019(use=["stack"], **options).members(lang, trait)["stack"]


@kept
def blocks(lang, split, trait, order):
    """Each block for the training feeds, then the held-out ones. Only Doc2vec has other orders."""
    examples, held, _ = holdout(lang, split, trait)
    member = (
        stack(lang, trait) if order == 2 else stack(lang, trait, blocks=["doc2vec"], doc2vec_ngrams=order)
    )
    member.learn_blocks(examples)
    return member.blocks(examples.feeds + held)


@kept
def trees(lang, split, trait, order, *names):
    examples, member = holdout(lang, split, trait)[0], stack(lang, trait)
    chosen, edge = {name: blocks(lang, split, trait, order)[name] for name in names}, len(examples.labels)
    member.grow({name: block[:edge] for name, block in chosen.items()}, examples)
    return {"scores": member.trees_.score(side_by_side(chosen)[edge:])}


@kept
def bert(split, trait):
    examples, held, _ = holdout("en", split, trait)
    member = BERT.members("en", trait)["bert"]
    member.fit(examples)
    openings = held.cut(np.arange(len(held)), np.zeros(len(held), int), np.minimum(held.lengths, BERT_POSTS))
    return {"scores": member.score(openings)}


def accuracies(lang, split, by_type, by_gender):
    """Bot, gender on humans alone, and three-way."""
    kinds = holdout(lang, split, "type")[2]
    bots, genders = by_type.argmax(axis=1) == 0, np.array(CLASSES["gender"])[by_gender.argmax(axis=1)]
    rights = (
        bots == (kinds == "bot"),
        (genders == kinds)[kinds != "bot"],
        np.where(bots, "bot", genders) == kinds,
    )
    return [right.mean() for right in rights]


def stack_scores(lang, split, names):
    return [trees(lang, split, trait, 2, *names)["scores"] for trait in CLASSES]


def table_3_row(name, paper, lang, scores):
    bot, humans, three_way = zip(*(accuracies(lang, split, *scores[split]) for split in SPLITS), strict=True)
    return [name, f"{paper[0]:.4f}", *bot, f"{paper[1]:.4f}", *humans, *three_way]


def table_3(lang):
    rows = []
    for name, (names, paper) in TABLE_3.items():
        scores = {split: stack_scores(lang, split, names) for split in SPLITS}
        rows.append(table_3_row(name, paper[lang], lang, scores))
    if lang == "en":
        berts = {split: [bert(split, trait)["scores"] for trait in CLASSES] for split in SPLITS}
        means = {
            split: [mean_of([*both], [1, 1]) for both in zip(scores[split], berts[split], strict=True)]
            for split in SPLITS
        }
        rows.append(table_3_row("6 BERT", PAPERS_BERT, lang, berts))
        rows.append(table_3_row("7 Ensemble", PAPERS_ENSEMBLE, lang, means))
    header = ["Bot: paper", "random", "apart", "Gender: paper", "humans, random", "humans, apart"]
    show(f"Table 3, {lang}", ["Row", *header, "three-way, random", "three-way, apart"], rows)


def table_2():
    rows = []
    for name, (names, papers) in TABLE_2.items():
        for order, paper in enumerate(papers, 1):
            found = []
            for split in SPLITS:
                by_type = stack_scores("en", split, DOC2VEC)[0]
                found.append(
                    accuracies("en", split, by_type, trees("en", split, "gender", order, *names)["scores"])
                )
            _, humans, three_way = zip(*found, strict=True)
            rows.append([f"{name} {'1+2+3'[: 2 * order - 1]}-gram", f"{paper:.4f}", *humans, *three_way])
    header = ["Model", "Paper", "humans, random", "humans, apart", "three-way, random", "three-way, apart"]
    show("Table 2", header, rows)


def tables():
    table_3("en")
    table_3("es")
    table_2()


def gensim():
    """Our Doc2vec beside gensim's: the same n-grams and settings, one thread, and the same trees on top."""
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument

    examples, held, kinds = holdout("en", "accounts", "gender")
    feeds, edge, rows = examples.feeds + held.take(kinds != "bot"), len(examples.labels), []
    term_ngrams(feeds, "en", 2)  # preprocessing is no part of the time

    def ours(mode):
        member = stack("en", "gender", blocks=["doc2vec"], doc2vec_modes=[mode])
        member.learn_blocks(examples)
        return side_by_side(member.blocks(feeds))

    def theirs(mode):
        ngrams, starts = documents(
            feeds, "en", 2, commonest(examples.feeds, examples.accounts, "en", 2, 20_000)
        )
        texts = [[*map(str, text.tolist())] for text in np.split(ngrams, starts[1:-1])]
        tagged = [TaggedDocument(text, [at]) for at, text in enumerate(texts[:edge])]
        model = Doc2Vec(tagged, dm=mode == "dm", vector_size=300, epochs=4, alpha=0.1, min_count=1, workers=1)
        return normalize([model.infer_vector(text, alpha=0.03, min_alpha=0.0075, epochs=2) for text in texts])

    for mode, (name, vectors_of) in product(("dbow", "dm"), {"byline": ours, "gensim": theirs}.items()):
        start, member = process_time(), stack("en", "gender")
        vectors = vectors_of(mode)
        seconds = process_time() - start
        member.grow({mode: vectors[:edge]}, examples)
        right = member.trees_.score(vectors[edge:]).argmax(axis=1) == (kinds[kinds != "bot"] == "male")
        rows.append([mode.upper(), name, right.mean(), f"{seconds:.0f}"])
    show("Doc2vec beside gensim's", ["Model", "", "Gender, humans, apart", "CPU seconds"], rows)


def dev():
    training, unseen = official_split()
    found = byline.evaluate(byline.train(training, recipe=Joo2019(use=["stack"])), unseen)["en"]
    results = found["type"], found["gender"], found["gender"]["three_way"]
    row = ["{accuracy:.3f} ({low:.3f}–{high:.3f})".format(**result) for result in results]
    show("The stack on the official dev split", ["Bot", "Gender, humans", "Three-way"], [row])


if __name__ == "__main__":
    {"tables": tables, "gensim": gensim, "dev": dev}[sys.argv[1]]()
