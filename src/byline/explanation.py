"""`explain`: what a score is made of. Weights are log odds, and add up to the score exactly."""

import heapq
from collections import Counter
from collections.abc import Sequence
from typing import cast

import numpy as np

from byline.analysis.estimation import sample_authors
from byline.authors import UNKNOWN_LANGUAGE, Author
from byline.errors import BylineError
from byline.features.feeds import Feeds
from byline.features.sampling import windows
from byline.io.intake import Authors
from byline.members.protocol import Evidence
from byline.model import Model
from byline.results import (
    DescribedMeasure,
    Explanation,
    StrongestFeatures,
    TraitExplanation,
    WeightedPost,
    WeightedWord,
)
from byline.runtime import progress
from byline.runtime.arrays import Floats
from byline.scoring.assessment import Assessment
from byline.scoring.head import Head, usable
from byline.text import characters
from byline.text.posts import Posts

_READABLE = str.maketrans(
    {
        characters.LINK: "<link>",
        characters.MENTION: "@user",
        characters.HASHTAG: "#hashtag",
        characters.REPOST: "RT",
    }
)
_WORDS_A_POST = 5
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
    explained = {trait: explain_trait(model, assessment, trait, top) for trait in assessment.probabilities}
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


def _evidence(author: Author, head: Head, fold_text: bool) -> tuple[Evidence, Posts]:
    posts = usable(Feeds.of([author], fold_text=fold_text).clipped(head.longest_post), head.trait)
    feed, _ = windows(posts, head.calibration_lengths[-1])
    evidence = Evidence(np.zeros(len(head.classes)))
    for window in np.flatnonzero((feed.lengths > 0) | head.uses_times)[:, None]:
        found = head.member.explain(feed.take(window) if len(feed) > 1 else feed)
        if found.voted:
            evidence.add(found, 1 / len(feed))
    return evidence, feed.posts


def explain_trait(model: Model, assessment: Assessment, trait: str, top: int) -> TraitExplanation:
    """One trait's part of `explain`, for an author who has been scored on it."""
    head = cast(Head, model.head(assessment.author.lang, trait))
    toward, against = np.argsort(-assessment.probabilities[trait], kind="stable")[:2]
    evidence, posts = _evidence(model.capped(assessment.author), head, model.fold_text)
    contrast = np.eye(len(head.classes))[toward] - np.eye(len(head.classes))[against]
    by_character = _by_character(evidence, posts, contrast)
    by_post = np.diff(np.append(0, by_character.cumsum())[posts.starts]).round(12)

    def weightiest(sign: int) -> list[WeightedPost]:
        chosen = [
            post for post in np.argsort(-sign * by_post, kind="stable")[:top] if sign * by_post[post] > 0
        ]
        return [
            {"text": posts.texts[post], "weight": float(by_post[post]), "words": words_of(post, sign)}
            for post in chosen
        ]

    def words_of(post: int, sign: int) -> list[WeightedWord]:
        words = _by_word(posts.normalised(post), by_character[posts.starts[post] : posts.starts[post + 1]])
        best = heapq.nlargest(_WORDS_A_POST, words, key=lambda word: sign * words[word])
        return [{"word": word, "weight": words[word]} for word in best if sign * words[word] > 0]

    typical = head.trait.presumption if head.trait.is_detection else head.classes[against]
    measures = _by_measure(evidence, contrast)

    def shown(name: str) -> DescribedMeasure:
        """A long feed has each measure once a window. The first window's value stands for them all."""
        first = next(group for group in evidence.measures if name in group.names)
        sentence, by_class = first.describe(first.names.index(name))
        return {"sentence": sentence, "typical": by_class.get(typical), "weight": measures[name]}

    constant = float(evidence.constant @ contrast)
    members = {name: float(scores @ contrast) for name, scores in evidence.opaque.items()}
    totals = {"posts": float(by_post.sum()), "measures": sum(measures.values())}
    strongest = heapq.nlargest(top, measures, key=lambda name: abs(measures[name]))
    return {
        "toward": head.classes[toward],
        "against": head.classes[against],
        "score": constant + sum(totals.values()) + sum(members.values()),
        "constant": constant,
        "totals": totals,
        "posts": {"toward": weightiest(1), "against": weightiest(-1)},
        "typical_of": typical,
        "measures": [shown(name) for name in strongest if measures[name]],
        "members": members,
        "votes": [
            {
                "member": vote.member,
                "item": vote.item,
                "probability": float(vote.probabilities[toward]),
                "used": bool(vote.used),
            }
            for vote in evidence.votes
        ],
    }


def _by_measure(evidence: Evidence, contrast: Floats) -> dict[str, float]:
    """Each measure's weight, over all the members and windows that have it."""
    weights: dict[str, float] = {}
    for names, scores, _ in evidence.measures:
        for name, weight in zip(names, (scores @ contrast).tolist(), strict=True):
            weights[name] = weights.get(name, 0) + weight
    return weights


def _survey(speakers: list[Author], head: Head, fold_text: bool, top: int) -> dict[str, StrongestFeatures]:
    classes = len(head.classes)
    contrasts = (np.eye(classes) * classes - 1) / (classes - 1)  # each class against the mean of the others
    words: list[Counter[str]] = [Counter() for _ in head.classes]
    measures: list[Counter[str]] = [Counter() for _ in head.classes]
    for author in progress.track(speakers, f"Weighing {head.trait.name}", len(speakers)):
        evidence, posts = _evidence(author, head, fold_text)
        text = " ".join(map(posts.normalised, range(len(posts))))
        for label, contrast in enumerate(contrasts):
            by_character = np.insert(_by_character(evidence, posts, contrast), posts.starts[1:-1], 0)
            words[label].update(_by_word(text, by_character))
            measures[label].update(
                {name: max(push, 0) for name, push in _by_measure(evidence, contrast).items()}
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


def _by_character(evidence: Evidence, posts: Posts, contrast: Floats) -> Floats:
    return np.zeros(len(posts.codes)) if evidence.characters is None else evidence.characters @ contrast


def _by_word(text: str, by_character: Floats) -> dict[str, float]:
    running, at = [0.0, *by_character.cumsum().tolist()], 0
    totals: dict[str, float] = {}
    for word in text.split(" "):
        end = min(at + len(word) + 1, len(by_character))  # a blank goes with the word before it
        totals[word] = totals.get(word, 0) + running[end] - running[at]
        at = end
    return {
        word if word.isascii() else word.translate(_READABLE): total for word, total in totals.items() if word
    }
