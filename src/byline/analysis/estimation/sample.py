"""The sample that a person labels: how it is drawn, and whether some labels are of it."""

import hashlib
import heapq
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from byline.authors import Author
from byline.decision.prevalence import Sample, were_picked
from byline.errors import BylineError, warn
from byline.io.intake import Authors, authors_of
from byline.model import Model
from byline.runtime.arrays import Bools, Floats, Ints
from byline.scoring.population import NEXT_STEP, Scored
from byline.traits import Trait

_NO_SAMPLE = 1e-4  # labels whose scores a random sample would have less often than this are refused


class Frame(NamedTuple):
    """All the authors that a sample was drawn from."""

    draws: Floats
    posts: Ints
    fingerprints: Ints
    labels: Sequence[dict[str, str]]
    path: str  # of the labels


def draw_of(id: str) -> float:
    """A random number between 0 and 1 that is always the same for an author."""
    return int.from_bytes(hashlib.blake2b(id.encode(errors="replace"), digest_size=8).digest()) / 2**64


def sample_authors(authors: Authors, size: int, of: str = "authors") -> list[Author]:
    """A random sample that is always the same, and that a larger one begins with.

    For a share of posts, an author's chance is in proportion to their posts (sequential Poisson sampling).
    """

    def turn(author: Author) -> float:
        return draw_of(author.id) / (max(len(author.texts), 1) if of == "posts" else 1)

    return heapq.nsmallest(size, authors_of(authors), key=turn)


def sample_in(frame: Frame, model: Model, trait: Trait, scored: Sequence[Scored]) -> Sample:
    """One trait's labels. Which way they were drawn is told from who has them."""
    names = [labels.get(trait.name) for labels in frame.labels]
    if strays := {*names} - {*trait.classes, None}:
        raise BylineError(
            f"`labels=` has the {trait.name} label {strays.pop()!r}. Use {' or '.join(trait.classes)}, or a blank."
        )
    # A bot's label also says that it has no gender.
    labelled = np.array([trait.name in own or bool(own and trait.ruled_out_by(own)) for own in frame.labels])
    sizes = frame.posts.clip(min=1)
    by_posts = 2 * _skipped(frame.draws / sizes, labelled) < _skipped(frame.draws, labelled)
    turns = frame.draws / sizes if by_posts else frame.draws
    if labelled.sum() < 0.95 * (turns <= turns[labelled].max()).sum():
        if not by_posts:
            _refuse_a_queue(frame, model, trait, scored, labelled)
        warn(
            f"The {trait.name} labels in {frame.path} are not those of the sample that `byline estimate` draws, or skip "
            "some of it. The estimate holds only if these authors were chosen at random."
        )
    odds = np.ones(len(labelled))
    if by_posts:
        odds = (1 / (sizes * np.sort(turns)[labelled.sum()]) - 1).clip(min=0)
    return Sample(
        labelled, (np.array(names, object)[:, None] == np.array(trait.classes, object)).astype(float), odds
    )


def _skipped(turns: Floats, labelled: Bools) -> int:
    """How many of a sample of this size have no label."""
    return int((~labelled[turns.argsort()[: labelled.sum()]]).sum())


def _refuse_a_queue(
    frame: Frame, model: Model, trait: Trait, scored: Sequence[Scored], labelled: Bools
) -> None:
    scores = np.array([one.probabilities[0] if one.probabilities else np.nan for one in scored])
    heads = (head for head in model.heads(trait.name).values() if head.record.passed_over)
    verdicts = {feed for head in heads for feed in head.judged.tolist()}
    queued = np.mean([feed in verdicts for feed in frame.fingerprints[labelled].tolist()])
    known = ~np.isnan(scores)
    if queued > 0.5 or were_picked(scores[known & labelled], scores[known & ~labelled], _NO_SAMPLE):
        raise BylineError(
            f"The authors with a {trait.name} label in {frame.path} were picked by their scores, as those of a review "
            f"queue are. A share from them would be biased. {NEXT_STEP}"
        )
