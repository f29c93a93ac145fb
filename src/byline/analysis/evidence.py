"""One author's score, taken apart by post, word and measure."""

import heapq
from itertools import pairwise
from typing import cast

import numpy as np

from byline.authors import Author
from byline.features.feeds import Feeds
from byline.features.sampling import windows
from byline.members.protocol import Evidence
from byline.model import Model
from byline.results import DescribedMeasure, TraitExplanation, WeightedPost, WeightedWord
from byline.runtime.arrays import Floats, Ints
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


def evidence_of(author: Author, head: Head, fold_text: bool) -> tuple[Evidence, Posts]:
    posts = usable(Feeds.of([author], fold_text=fold_text).clipped(head.longest_post), head.trait)
    feed, _ = windows(posts, head.calibration_lengths[-1])
    evidence = Evidence(np.zeros(len(head.classes)))
    for window in np.flatnonzero((feed.lengths > 0) | head.uses_times)[:, None]:
        found = head.member.explain(feed.take(window) if len(feed) > 1 else feed)
        if found.voted:
            evidence.add(found, 1 / len(feed))
    return evidence, feed.posts


def explain_trait(
    model: Model,
    assessment: Assessment,
    trait: str,
    top: int,
    label: str | None = None,
    *,
    measures: int | None = None,
    merge_copies: bool = False,
) -> TraitExplanation:
    """One trait's part of `explain`, for an author who has been scored on it.

    The evidence is for `label`, by default the likeliest class, against the likeliest other. It has the `top` posts
    each way, and as many `measures` unless told. With `merge_copies`, a repeated post comes once, with all its weight.
    """
    head = cast(Head, model.head(assessment.author.lang, trait))
    likeliest = np.argsort(-assessment.probabilities[trait], kind="stable").tolist()
    toward = likeliest[0] if label is None else head.classes.index(label)
    against = next(other for other in likeliest if other != toward)
    evidence, posts = evidence_of(model.capped(assessment.author), head, model.fold_text)
    contrast = np.eye(len(head.classes))[toward] - np.eye(len(head.classes))[against]
    by_character = weights_by_character(evidence, posts, contrast)
    by_post = np.diff(np.append(0, by_character.cumsum())[posts.starts]).round(12)
    if merge_copies:
        firsts = _first_copies(posts)
        by_post, copies = np.bincount(firsts, by_post, len(posts)), np.bincount(firsts)

    def weightiest(sign: int) -> list[WeightedPost]:
        chosen = [
            post for post in np.argsort(-sign * by_post, kind="stable")[:top] if sign * by_post[post] > 0
        ]
        return [weighted(post, sign) for post in chosen]

    def weighted(post: int, sign: int) -> WeightedPost:
        found = WeightedPost(text=posts.texts[post], weight=float(by_post[post]), words=words_of(post, sign))
        if merge_copies:
            found["copies"] = int(copies[post])
        return found

    def words_of(post: int, sign: int) -> list[WeightedWord]:
        words = weights_by_word(
            posts.normalised(post), by_character[posts.starts[post] : posts.starts[post + 1]]
        )
        best = heapq.nlargest(_WORDS_A_POST, words, key=lambda word: sign * words[word])
        return [{"word": word, "weight": words[word]} for word in best if sign * words[word] > 0]

    typical = head.trait.presumption if head.trait.is_detection else head.classes[against]
    by_measure = weights_by_measure(evidence, contrast)

    def shown(name: str) -> DescribedMeasure:
        """A long feed has each measure once a window. The first window's value stands for them all."""
        first = next(group for group in evidence.measures if name in group.names)
        sentence, by_class = first.describe(first.names.index(name))
        return {"sentence": sentence, "typical": by_class.get(typical), "weight": by_measure[name]}

    constant = float(evidence.constant @ contrast)
    members = {name: float(scores @ contrast) for name, scores in evidence.opaque.items()}
    totals = {"posts": float(by_post.sum()), "measures": sum(by_measure.values())}
    strongest = heapq.nlargest(measures or top, by_measure, key=lambda name: abs(by_measure[name]))
    return {
        "toward": head.classes[toward],
        "against": head.classes[against],
        "score": constant + sum(totals.values()) + sum(members.values()),
        "constant": constant,
        "totals": totals,
        "posts": {"toward": weightiest(1), "against": weightiest(-1)},
        "typical_of": typical,
        "measures": [shown(name) for name in strongest if by_measure[name]],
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


def _first_copies(posts: Posts) -> Ints:
    """For each post, the first that is the same once normalised: links and mentions may differ."""
    raw, ends = posts.codes.tobytes(), (posts.starts * posts.codes.itemsize).tolist()
    first: dict[bytes, int] = {}
    return np.array(
        [first.setdefault(raw[start:end], at) for at, (start, end) in enumerate(pairwise(ends))], np.intp
    )


def weights_by_measure(evidence: Evidence, contrast: Floats) -> dict[str, float]:
    """Each measure's weight, over all the members and windows that have it."""
    weights: dict[str, float] = {}
    for names, scores, _ in evidence.measures:
        for name, weight in zip(names, (scores @ contrast).tolist(), strict=True):
            weights[name] = weights.get(name, 0) + weight
    return weights


def weights_by_character(evidence: Evidence, posts: Posts, contrast: Floats) -> Floats:
    return np.zeros(len(posts.codes)) if evidence.characters is None else evidence.characters @ contrast


def weights_by_word(text: str, by_character: Floats) -> dict[str, float]:
    running, at = [0.0, *by_character.cumsum().tolist()], 0
    totals: dict[str, float] = {}
    for word in text.split(" "):
        end = min(at + len(word) + 1, len(by_character))  # a blank goes with the word before it
        totals[word] = totals.get(word, 0) + running[end] - running[at]
        at = end
    return {
        word if word.isascii() else word.translate(_READABLE): total for word, total in totals.items() if word
    }
