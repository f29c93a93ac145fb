"""Authors' scores, each taken apart by post, word and measure."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain, pairwise
from typing import NamedTuple, cast

import numpy as np

from byline.authors import Author
from byline.features.feeds import Feeds
from byline.features.sampling import windows
from byline.members.protocol import Evidence
from byline.model import Model
from byline.results import DescribedMeasure, TraitExplanation, WeightedPost, WeightedWord
from byline.runtime.arrays import Floats, Ints, starts_of
from byline.runtime.parallel import ordered_map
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
_BATCH = 32  # authors who are measured together


def evidence_of(authors: Sequence[Author], head: Head, fold_text: bool) -> Iterator[tuple[Evidence, Posts]]:
    """Each author's evidence, and the posts that it is about."""
    for at in range(0, len(authors), _BATCH):
        whole = Feeds.of(authors[at : at + _BATCH], fold_text=fold_text).clipped(head.longest_post)
        feeds, owners = windows(usable(whole, head.trait), head.calibration_lengths[-1])
        edges = pairwise(starts_of(np.bincount(owners)).tolist())
        for (first, end), own in zip(pairwise(whole.starts.tolist()), edges, strict=True):
            posts, evidence = whole.posts.between(first, end), Evidence(np.zeros(len(head.classes)))
            for window in range(*own):
                if feeds.lengths[window] or head.uses_times:
                    found = head.member.explain(feeds.alone(window, posts, first))
                    if found.voted:
                        evidence.add(found, 1 / (own[1] - own[0]))
            yield evidence, posts


def explain_trait(
    model: Model,
    assessments: Sequence[Assessment],
    trait: str,
    top: int,
    label: str | None = None,
    *,
    measures: int | None = None,
    merge_copies: bool = False,
    workers: int | None = None,
) -> Iterator[TraitExplanation]:
    """One trait's part of `explain`, for each of these authors, who have been scored on it.

    The evidence is for `label`, by default the likeliest class, against the likeliest other. It has the `top` posts
    each way, and as many `measures` unless told. With `merge_copies`, a repeated post comes once, with all its weight.
    """

    def explained(batch: Sequence[Assessment]) -> Iterator[TraitExplanation]:
        heads = [cast(Head, model.head(one.author.lang, trait)) for one in batch]
        authors: dict[Head, list[Author]] = {}
        for one, head in zip(batch, heads, strict=True):
            authors.setdefault(head, []).append(model.capped(one.author))
        found = {head: _begun(evidence_of(own, head, model.fold_text)) for head, own in authors.items()}
        return (
            _explanation(*next(found[head]), head, one, top, label, measures or top, merge_copies)
            for one, head in zip(batch, heads, strict=True)
        )

    batches = (assessments[at : at + _BATCH] for at in range(0, len(assessments), _BATCH))
    return chain.from_iterable(ordered_map(explained, batches, workers))


def _begun(found: Iterator[tuple[Evidence, Posts]]) -> Iterator[tuple[Evidence, Posts]]:
    """A thread finds the first, which measures the batch. The rest are small calls that would fight for the GIL."""
    return chain([next(found)], found)


def _explanation(
    evidence: Evidence,
    posts: Posts,
    head: Head,
    assessment: Assessment,
    top: int,
    label: str | None,
    measures: int,
    merge_copies: bool,
) -> TraitExplanation:
    likeliest = np.argsort(-assessment.probabilities[head.trait.name], kind="stable").tolist()
    toward = likeliest[0] if label is None else head.classes.index(label)
    against = next(other for other in likeliest if other != toward)
    contrast = np.eye(len(head.classes))[toward] - np.eye(len(head.classes))[against]
    by_character = weights_by_character(evidence, posts, contrast)
    by_post = np.diff(np.append(0, by_character.cumsum())[posts.starts]).round(12)
    if merge_copies:
        firsts = _first_copies(posts)
        by_post, copies = np.bincount(firsts, by_post, len(posts)), np.bincount(firsts)

    def weightiest(sign: int) -> list[WeightedPost]:
        chosen = np.argsort(-sign * by_post, kind="stable")[:top]
        return [weighted(post, sign) for post in chosen[sign * by_post[chosen] > 0].tolist()]

    def weighted(post: int, sign: int) -> WeightedPost:
        found = WeightedPost(text=posts.texts[post], weight=float(by_post[post]), words=words_of(post, sign))
        if merge_copies:
            found["copies"] = int(copies[post])
        return found

    def words_of(post: int, sign: int) -> list[WeightedWord]:
        words = weights_by_word(
            posts.normalised(post), by_character[posts.starts[post] : posts.starts[post + 1]]
        )
        best = sorted(words, key=words.__getitem__, reverse=sign > 0)[:_WORDS_A_POST]
        return [{"word": word, "weight": words[word]} for word in best if sign * words[word] > 0]

    typical = head.trait.presumption if head.trait.is_detection else head.classes[against]
    named, by_measure = weights_by_measure(evidence, contrast)

    def shown(at: int) -> DescribedMeasure:
        """A long feed has each measure once a window. The first window's value stands for them all."""
        _, group, place = named[at]
        sentence, by_class = evidence.measures[group].describe(place)
        return {"sentence": sentence, "typical": by_class.get(typical), "weight": float(by_measure[at])}

    constant = float(evidence.constant @ contrast)
    members = {name: float(scores @ contrast) for name, scores in evidence.opaque.items()}
    totals = {"posts": float(by_post.sum()), "measures": sum(by_measure.tolist())}
    strongest = np.argsort(-abs(by_measure), kind="stable")[:measures].tolist()
    return {
        "toward": head.classes[toward],
        "against": head.classes[against],
        "score": constant + sum(totals.values()) + sum(members.values()),
        "constant": constant,
        "totals": totals,
        "posts": {"toward": weightiest(1), "against": weightiest(-1)},
        "typical_of": typical,
        "measures": [shown(at) for at in strongest if by_measure[at]],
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


class Named(NamedTuple):
    """A measure, and where `Evidence.measures` first has it."""

    name: str
    group: int
    place: int


def weights_by_measure(evidence: Evidence, contrast: Floats) -> tuple[list[Named], Floats]:
    """The measures, and the weight of each over all the members and windows that have it."""
    named, numbers = _numbered(tuple(group.names for group in evidence.measures))
    weights = np.concatenate([[], *(group.scores @ contrast for group in evidence.measures)])
    return named, np.bincount(numbers, weights).astype(float)


@lru_cache
def _numbered(groups: tuple[tuple[str, ...], ...]) -> tuple[list[Named], Ints]:
    """The distinct measures, and which of them each name is."""
    firsts: dict[str, Named] = {}
    for group, names in enumerate(groups):
        for place, name in enumerate(names):
            firsts.setdefault(name, Named(name, group, place))
    numbers = {name: number for number, name in enumerate(firsts)}
    return [*firsts.values()], np.array([numbers[name] for name in chain(*groups)], np.intp)


def weights_by_character(evidence: Evidence, posts: Posts, contrast: Floats) -> Floats:
    return np.zeros(len(posts.codes)) if evidence.characters is None else evidence.characters @ contrast


def weights_by_word(text: str, by_character: Floats) -> dict[str, float]:
    running, before, at = [*accumulate([*by_character.tolist(), 0.0])], 0.0, -1
    totals: dict[str, float] = {}
    for word in text.split(" "):
        at += len(word) + 1  # a blank goes with the word before it
        totals[word] = totals.get(word, 0) + running[at] - before
        before = running[at]
    return {
        word if word.isascii() else word.translate(_READABLE): total for word, total in totals.items() if word
    }
