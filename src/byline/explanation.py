"""`explain`: what a score is made of. Weights are log odds, and add up to the score exactly."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from byline import progress
from byline.arrays import Floats
from byline.authors import HUMAN, Author
from byline.errors import BylineError
from byline.estimation import sample_authors
from byline.features.feeds import Feeds
from byline.features.sampling import capped, windows
from byline.head import Head, usable
from byline.members.protocol import Evidence
from byline.model import Model
from byline.text import characters

_READABLE = str.maketrans(
    {
        characters.LINK: "<link>",
        characters.MENTION: "@user",
        characters.HASHTAG: "#hashtag",
        characters.REPOST: "RT",
    }
)
_WORDS_A_POST = 5
_AUTHORS_SURVEYED = 2000


def explain(
    model: Model, author: Author, *, traits: Sequence[str] | None = None, top: int = 5
) -> dict[str, Any]:
    """For each trait that the author is scored on, the evidence for the likeliest class against the next.

    `score` is the sum of `constant`, `totals` (over all posts and all measures) and `members`.
    """
    [assessment] = model.assess([author], traits, everyone=False)
    feed, explained = Feeds.of([capped(author)]), {}
    for trait, probabilities in assessment.probabilities.items():
        head = model.heads(trait)[author.lang or ""]
        toward, against = np.argsort(-probabilities, kind="stable")[:2]
        explained[trait] = _explain_trait(usable(feed, trait), head, toward, against, top)
    return {"author": author.id, "profile": assessment.profile, "traits": explained}


def find_author(authors: Iterable[Author], name: str) -> Author:
    """The author with this id or, failing that, this handle."""
    folded = name.lstrip("@").casefold()
    near = [
        one for one in authors if folded in (one.id.lstrip("@").casefold(), (one.handle or "").casefold())
    ]
    found = [one for one in near if one.id == name] or near
    if not found:
        raise BylineError(f"No author has the id or handle {name!r}. `byline predict` lists them.")
    if len(found) > 1:
        which = ", ".join(f"{one.id} ({one.platform or one.lang})" for one in found[:5])
        raise BylineError(
            f"{name!r} is more than one author: {which}. Give the id, or only that one's input."
        )
    return found[0]


def strongest_features(
    model: Model, authors: Iterable[Author], *, traits: Sequence[str] | None = None, top: int = 15
) -> dict[str, Any]:
    """By language, trait and class: the words and measures that push these authors toward it most.

    A model keeps no words, so they are found in the authors given: its training data, to see a shortcut.
    """
    sample = [capped(author) for author in sample_authors(authors, _AUTHORS_SURVEYED)]
    results: dict[str, Any] = {}
    for trait in model.traits(traits):
        for lang, head in model.heads(trait).items():
            if speakers := [author for author in sample if author.lang == lang]:
                results.setdefault(lang, {})[trait] = _survey(speakers, trait, head, top)
    if not results:
        raise BylineError(f"No author writes in one of the model's languages ({', '.join(model.languages)}).")
    return results


def _evidence(feed: Feeds, head: Head) -> Evidence:
    cut, _ = windows(feed, head.knots[-1])
    evidence = Evidence(np.zeros(len(head.classes)))
    for window in range(len(cut)):
        evidence.add(head.member.explain(cut.take(np.array([window]))), 1 / len(cut))
    return evidence


def _explain_trait(feed: Feeds, head: Head, toward: int, against: int, top: int) -> dict[str, Any]:
    evidence, posts = _evidence(feed, head), feed.posts
    contrast = np.eye(len(head.classes))[toward] - np.eye(len(head.classes))[against]
    by_character = _by_character(evidence, len(posts.codes), contrast)
    by_post = np.diff(np.append(0, by_character.cumsum())[posts.starts])

    def weightiest(sign: int) -> list[dict[str, Any]]:
        chosen = [
            post for post in np.argsort(-sign * by_post, kind="stable")[:top] if sign * by_post[post] > 0
        ]
        return [
            {"text": posts.texts[post], "weight": float(by_post[post]), "words": words_of(post, sign)}
            for post in chosen
        ]

    def words_of(post: int, sign: int) -> list[dict[str, Any]]:
        words = _by_word(posts.normalised(post), by_character[posts.starts[post] : posts.starts[post + 1]])
        best = heapq.nlargest(_WORDS_A_POST, words, key=lambda word: sign * words[word])
        return [{"word": word, "weight": words[word]} for word in best if sign * words[word] > 0]

    typical = HUMAN if head.finds_bots else head.classes[against]
    measures = _by_measure(evidence, contrast, typical)
    constant = float(evidence.constant @ contrast)
    members = {name: float(scores @ contrast) for name, scores in evidence.opaque.items()}
    totals = {"posts": float(by_post.sum()), "measures": sum(shown["weight"] for shown in measures.values())}
    strongest = heapq.nlargest(top, measures.values(), key=lambda shown: abs(shown["weight"]))
    return {
        "toward": head.classes[toward],
        "against": head.classes[against],
        "score": constant + sum(totals.values()) + sum(members.values()),
        "constant": constant,
        "totals": totals,
        "posts": {"toward": weightiest(1), "against": weightiest(-1)},
        "typical_of": typical,
        "measures": [shown for shown in strongest if shown["weight"]],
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


def _by_measure(evidence: Evidence, contrast: Floats, typical: str = "") -> dict[str, dict[str, Any]]:
    """A measure occurs once a member and window. Its weights add up, and its first value is shown."""
    weights = np.reshape([measure.scores for measure in evidence.measures], (-1, len(contrast))) @ contrast
    merged: dict[str, dict[str, Any]] = {}
    for measure, weight in zip(evidence.measures, weights.tolist(), strict=True):
        if measure.name not in merged:
            merged[measure.name] = {
                "sentence": measure.sentence,
                "typical": measure.typical.get(typical),
                "weight": 0,
            }
        merged[measure.name]["weight"] += weight
    return merged


def _survey(speakers: list[Author], trait: str, head: Head, top: int) -> dict[str, Any]:
    classes = len(head.classes)
    contrasts = (np.eye(classes) * classes - 1) / (classes - 1)  # each class against the mean of the others
    words: list[Counter[str]] = [Counter() for _ in head.classes]
    measures: list[Counter[str]] = [Counter() for _ in head.classes]
    for author in progress.track(speakers, f"Weighing {trait}", len(speakers)):
        feed = usable(Feeds.of([author]), trait)
        if not feed.lengths[0]:
            continue
        evidence, posts = _evidence(feed, head), feed.posts
        text = " ".join(map(posts.normalised, range(len(posts))))
        for label, contrast in enumerate(contrasts):
            by_character = np.insert(
                _by_character(evidence, len(posts.codes), contrast), posts.starts[1:-1], 0
            )
            words[label].update(_by_word(text, by_character))
            pushes = {
                name: max(shown["weight"], 0) for name, shown in _by_measure(evidence, contrast).items()
            }
            measures[label].update(pushes)

    def strongest(totals: Counter[str], key: str) -> list[dict[str, Any]]:
        return [
            {key: name, "weight": total / len(speakers)}
            for name, total in totals.most_common(top)
            if total > 0
        ]

    return {
        name: {"words": strongest(words[label], "word"), "measures": strongest(measures[label], "measure")}
        for label, name in enumerate(head.classes)
    }


def _by_character(evidence: Evidence, size: int, contrast: Floats) -> Floats:
    """Each n-gram's weight, shared equally among its characters."""
    steps = np.zeros(size + 1)
    for starts, ends, scores in evidence.spans:
        weights = scores @ contrast / (ends - starts)
        steps += np.bincount(starts, weights, size + 1) - np.bincount(ends, weights, size + 1)
    return steps.cumsum()[:size]


def _by_word(text: str, by_character: Floats) -> dict[str, float]:
    words = text.split(" ")
    ends = np.minimum(np.cumsum([len(word) + 1 for word in words]), len(by_character))
    weights = np.diff(np.append(0, by_character.cumsum())[np.append(0, ends)])
    totals: dict[str, float] = {}
    for word, weight in zip(words, weights.tolist(), strict=True):
        totals[word] = totals.get(word, 0) + weight
    return {word.translate(_READABLE): weight for word, weight in totals.items() if word}
