"""From the probabilities of items (posts, windows or images) to the scores of the feeds that hold them."""

from collections.abc import Iterable
from typing import Literal

import numpy as np

from byline.members.protocol import Evidence, Vote
from byline.runtime.arrays import Bools, Floats, Ints, log_scores

Strategy = Literal["majority", "mean", "sure"]

# Stout et al.'s β. Their α is 1 - β, so with two classes one bound on the likeliest class stands for both.
SURE = 0.75


def pool(probabilities: Floats, lengths: Ints, strategy: Strategy) -> tuple[Floats, Bools]:
    """The scores of feeds that hold `lengths` consecutive items each, and whether each item counted.

    `majority` is the share of votes, `mean` the mean probability, and `sure` the mean of the items whose
    likeliest class reaches `SURE`, or of all the items where none does. A feed with no items scores NaN.
    """
    owners = np.repeat(np.arange(len(lengths)), lengths)

    def total(values: Floats | Bools) -> Floats:
        return np.stack([np.bincount(owners, column, len(lengths)) for column in values.T], axis=1)

    used = np.ones(len(owners), np.bool_)
    if strategy == "sure":
        sure = probabilities.max(axis=1) >= SURE
        used = sure | (total(sure[:, None])[owners, 0] == 0)
    with np.errstate(invalid="ignore"):
        pooled = total(probabilities * used[:, None]) / total(used[:, None])
    if strategy == "majority":
        votes = total(probabilities.argmax(axis=1)[:, None] == np.arange(probabilities.shape[1]))
        # The mean casts one more, split vote: it settles ties and cannot overturn a majority.
        pooled = (votes + pooled) / (np.asarray(lengths)[:, None] + 1)
    return log_scores(pooled), used


def pooled_evidence(member: str, items: Iterable[str], probabilities: Floats, strategy: Strategy) -> Evidence:
    """The evidence of one feed: a vote for each item (a text or an image's name), and their pooled score."""
    scores, used = pool(probabilities, np.array([len(probabilities)]), strategy)
    votes = [Vote(member, *vote) for vote in zip(items, probabilities, used.tolist(), strict=True)]
    return Evidence(np.zeros_like(scores[0]), opaque={member: scores[0]}, votes=votes)
