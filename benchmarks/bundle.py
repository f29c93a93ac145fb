"""Rebuilds the bundled model: `python -m benchmarks.bundle`."""

from dataclasses import replace

import byline
from benchmarks import corpora
from byline.model import BUNDLED

# Bots are PAN 2019's alone. The other corpora add humans, so that no habit of one collection means "human".
SOURCES = {"en": ("pan19", "pan18", "pan15"), "es": ("pan19", "pan18", "pan15"), "ar": ("pan18",)}

DATA = """\
The training sets of the PAN author-profiling shared tasks at CLEF (Rangel, Rosso and colleagues, pan.webis.de),
labelled by their organisers:

| Corpus | Authors | Used for |
| --- | --- | --- |
| PAN 2019 (Zenodo 3692340) | en 4,120; es 2,400 | bots, humans and gender |
| PAN 2018 (Zenodo 3746006) | en 3,000; es 3,000; ar 1,500 | gender, and more humans |
| PAN 2015 (Zenodo 3745945) | en 152; es 100 | gender, and more humans |

Their terms are for research use. Take that to cover this model too; for other uses, train on data of your own."""

LIMITS = [
    '"Bot" means what it means in PAN 2019: news and job feeds, templates, quote accounts and spam accounts.',
    "The data are Twitter's, from before 2020.",
    "Nothing is claimed about accounts written by language models.",
    "Probabilities assume that the classes are equally common. `byline estimate` finds their real shares.",
    "Gender is binary, female or male, because the corpora have it so.",
]


def source(corpus, lang):
    """A corpus's authors with the labels that the bundled model learns. The other corpora hold humans only."""
    authors = corpora.load(corpus, lang).authors
    if corpus == "pan19":
        return authors
    kind = {"type": "human"} if "pan19" in SOURCES[lang] else {}
    return [replace(author, labels=kind | {"gender": author.labels["gender"]}) for author in authors]


def main():
    model = byline.train(
        [author for lang in SOURCES for corpus in SOURCES[lang] for author in source(corpus, lang)]
    )
    model.about |= {"data": DATA, "limits": LIMITS}
    model.save(BUNDLED)
    print(model.card())


if __name__ == "__main__":
    main()
