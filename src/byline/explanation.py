"""`explain`: what a score is made of. Weights are log odds, and add up to the score exactly."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from byline.analysis.estimation import sample_authors
from byline.analysis.evidence import (
    evidence_of,
    explain_trait,
    weights_by_character,
    weights_by_measure,
    weights_by_word,
)
from byline.authors import UNKNOWN_LANGUAGE, Author
from byline.errors import BylineError
from byline.io.intake import Authors
from byline.model import Model
from byline.results import Explanation, StrongestFeatures
from byline.runtime import progress
from byline.scoring.head import Head

_AUTHORS_SURVEYED = 2000  # a sample: each author is explained in turn, which is slow


def explain(
    model: Model, author: Author, *, traits: Sequence[str] | None = None, top: int = 5
) -> Explanation:
    """For each trait that the author is scored on, the evidence for the likeliest class against the next.

    Parameters
    ----------
    model
        From `byline.load` or `byline.train`.
    author
        One author, such as `byline.read(path)["ana"]`.
    traits
        Those to explain; by default, all that the model has.
    top
        How many posts to give each way, and how many measures.

    Examples
    --------
    >>> author = byline.Author("ana", ["We walked home along the river"])
    >>> found = byline.explain(byline.load(), author)["traits"]["type"]
    >>> sorted([found["toward"], found["against"]])
    ['bot', 'human']
    """
    [assessment] = model.assess([author], traits, everyone=False)
    explained = {
        trait: next(explain_trait(model, [assessment], trait, top)) for trait in assessment.probabilities
    }
    return {"author": author.id, "profile": assessment.profile, "traits": explained}


def strongest_features(
    model: Model, authors: Authors, *, traits: Sequence[str] | None = None, top: int = 15
) -> dict[str, dict[str, dict[str, StrongestFeatures]]]:
    """By language, trait and class: the words and measures that push these authors toward it most.

    A model keeps no words, so they are found in the authors given: its training data, to see a shortcut.

    Parameters
    ----------
    model
        From `byline.load` or `byline.train`.
    authors
        What `byline.read` returned, or a path, a data frame or a mapping for it to read.
    traits
        Those to look into; by default, all that the model has.
    top
        How many words and measures to give for each class.

    Examples
    --------
    >>> found = strongest_features(byline.load(), "examples/posts.csv", top=3)
    >>> len(found["en"]["type"]["bot"]["words"])
    3
    """
    sample = [model.capped(author) for author in sample_authors(authors, _AUTHORS_SURVEYED)]
    results: dict[str, dict[str, dict[str, StrongestFeatures]]] = {}
    for trait in model.traits(traits):
        for lang in sorted({author.lang or UNKNOWN_LANGUAGE for author in sample}):
            if head := model.head(lang, trait):
                speakers = [author for author in sample if (author.lang or UNKNOWN_LANGUAGE) == lang]
                results.setdefault(lang, {})[trait] = _survey(speakers, head, model.fold_text, top)
    if not results:
        raise BylineError(f"No author writes in one of the model's languages ({', '.join(model.languages)}).")
    return results


def _survey(speakers: list[Author], head: Head, fold_text: bool, top: int) -> dict[str, StrongestFeatures]:
    classes = len(head.classes)
    contrasts = (np.eye(classes) * classes - 1) / (classes - 1)  # each class against the mean of the others
    words: list[Counter[str]] = [Counter() for _ in head.classes]
    measures: list[Counter[str]] = [Counter() for _ in head.classes]
    found = evidence_of(speakers, head, fold_text)
    for evidence, posts in progress.track(found, f"Weighing {head.trait.name}", len(speakers)):
        text = " ".join(map(posts.normalised, range(len(posts))))
        for label, contrast in enumerate(contrasts):
            by_character = np.insert(weights_by_character(evidence, posts, contrast), posts.starts[1:-1], 0)
            words[label].update(weights_by_word(text, by_character))
            named, pushes = weights_by_measure(evidence, contrast)
            measures[label].update(
                {one.name: max(push, 0) for one, push in zip(named, pushes.tolist(), strict=True)}
            )

    def strongest(totals: Counter[str]) -> list[tuple[str, float]]:
        return [(name, total / len(speakers)) for name, total in totals.most_common(top) if total > 0]

    return {
        name: {
            "words": [{"word": word, "weight": weight} for word, weight in strongest(words[label])],
            "measures": [{"measure": one, "weight": weight} for one, weight in strongest(measures[label])],
        }
        for label, name in enumerate(head.classes)
    }
