"""Fits the GRU a stretch of batches at a time, until held-out authors stop gaining."""

import time
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from byline.members.neural import checkpoints
from byline.members.neural.gru_network import Network, WordIds
from byline.members.neural.precision import cpu_halves
from byline.members.neural.weights import device
from byline.members.pooling import SURE, Strategy, pool
from byline.runtime import progress
from byline.runtime.arrays import Bools, Floats, Ints, softmax

_STEPS_AN_AVERAGE = 10


@dataclass(frozen=True)
class GruSchedule:
    epochs: int
    context: int  # how many other posts' worth of a feed's score is added to each post's in the loss
    batch_size: int = 256
    rate: float = 1e-3
    checks_an_epoch: int = 3
    patience: int = 4  # checks


@dataclass(frozen=True)
class TrainingPosts:
    """Posts, with the class and the feed of each. A feed's posts are adjacent."""

    sequences: WordIds
    labels: Ints
    feeds: Ints
    held_out: Bools


class Learner(nn.Module):
    """The network, a running average of its weights, and the last score that it gave each post.

    Trained on single posts, a network counts an author's dialect and topics a hundred times over. So each
    post is judged together with the rest of its feed, and learns only what they do not already tell.
    """

    scores: torch.Tensor
    totals: torch.Tensor

    def __init__(self, network: Network, training_posts: TrainingPosts, schedule: GruSchedule) -> None:
        super().__init__()
        self.network, self.average = network, deepcopy(network).eval()
        self.training_posts, self.schedule = training_posts, schedule
        sizes = np.bincount(training_posts.feeds)
        self._shares = torch.tensor(np.minimum(schedule.context / np.maximum(sizes - 1, 1), 1)).float()[
            :, None
        ]
        self._taught = torch.tensor(np.unique(training_posts.feeds[~training_posts.held_out]))
        self.register_buffer("scores", torch.zeros(len(training_posts.feeds), network.output.out_features))
        self.register_buffer("totals", torch.zeros(len(sizes), network.output.out_features))
        for part in (self.network, self.average):
            part.to(device())
        dense = [weights for weights in network.parameters() if weights is not network.embedding.weight]
        self.optimisers = {
            "adam": torch.optim.Adam(dense, schedule.rate, fused=True),
            "sparse": torch.optim.SparseAdam(network.embedding.parameters(), schedule.rate),
        }

    def learn(self, batches: list[Ints]) -> None:
        for batch in batches:
            self._step(batch)
        steps = int(self.optimisers["sparse"].state[self.network.embedding.weight]["step"])
        share = min(len(batches) * 3 / steps, 1)  # mostly of the latest third of the steps
        with torch.no_grad():
            for average, weights in zip(self.average.parameters(), self.network.parameters(), strict=True):
                average.lerp_(weights, share)

    def _step(self, batch: Ints) -> None:
        with torch.autocast("cpu", torch.bfloat16, enabled=cpu_halves()):
            scores = self.network(self.training_posts.sequences[batch]).float().cpu()
        feeds, labels = (
            torch.tensor(self.training_posts.feeds[batch]),
            torch.tensor(self.training_posts.labels[batch]),
        )
        others = self._shares[feeds] * (self.totals[feeds] - self.scores[batch])
        # What all feeds have in common comes back late, and would set the network's bias swinging.
        others -= (self._shares * self.totals)[self._taught].mean(dim=0)
        loss = nn.functional.cross_entropy(scores + others, labels.long(), reduction="sum")
        self.network.zero_grad()
        (loss / self.schedule.batch_size).backward()  # the small batch of a rare length counts for less
        for optimiser in self.optimisers.values():
            optimiser.step()
        self.totals.index_add_(0, feeds, scores.detach() - self.scores[batch])
        self.scores[batch] = scores.detach()


def fit_network(
    network: Network,
    training_posts: TrainingPosts,
    schedule: GruSchedule,
    seed: int,
    checkpoint: Path | None,
    job: str,
) -> Network:
    """The network at its best check; with no posts held out, at its last. It reseeds torch."""
    learner = Learner(network, training_posts, schedule)
    best = deepcopy(learner.average)
    parts: checkpoints.Parts = {"learner": learner, "best": best, **learner.optimisers}
    validation_scores = checkpoints.resume(checkpoint, job, parts) if checkpoint else []
    if validation_scores:
        progress.say(f"Resuming the GRU from {checkpoint}.")
    checks = schedule.checks_an_epoch if training_posts.held_out.any() else 1
    first, total, began = len(validation_scores), schedule.epochs * checks, time.monotonic()
    posts = np.flatnonzero(~training_posts.held_out)
    with progress.task("Training the GRU", len(posts) * (total - first) // checks) as advance:
        for check in range(first, total):
            if validation_scores and check - np.argmax(validation_scores) > schedule.patience:
                break
            random = np.random.default_rng([seed, check // checks])
            batches = list(training_posts.sequences.batches(random.permutation(posts), schedule.batch_size))
            stretch = random.permutation(len(batches))[check % checks :: checks]
            torch.manual_seed(seed * total + check)
            for at in range(0, len(stretch), _STEPS_AN_AVERAGE):
                some = [batches[number] for number in stretch[at : at + _STEPS_AN_AVERAGE]]
                learner.learn(some)
                advance(sum(map(len, some)))
            if check < checks - 1:  # until every post has a score, the context and so the loss keep changing
                validation_scores.append(-np.inf)
            else:
                validation_scores.append(
                    _validation_score(learner.average, training_posts)
                    if training_posts.held_out.any()
                    else check
                )
            if np.argmax(validation_scores) == check:
                best.load_state_dict(learner.average.state_dict())
            if checkpoint:
                checkpoints.keep(checkpoint, job, parts, validation_scores)
            minutes = (time.monotonic() - began) * (total - first - 1) / 60
            if check == first and minutes > 2:
                progress.say(f"The GRU needs at most {minutes:.0f} more minutes. An interrupted run resumes.")
    return best


def _validation_score(network: Network, training_posts: TrainingPosts) -> float:
    """How well held-out feeds' mean scores correlate with their classes: smoother than accuracy."""
    scores, lengths, labels = _checked(network, training_posts)
    means = np.add.reduceat(scores, np.cumsum(lengths) - lengths) / lengths[:, None]
    said, truth = (values - values.mean(axis=0) for values in (means, np.eye(scores.shape[1])[labels]))
    return float((said * truth).sum() / (np.linalg.norm(said) * np.linalg.norm(truth) + 1e-12))


def recentre(network: Network, training_posts: TrainingPosts, pooling: Strategy) -> None:
    """Scale the scores so that half of the posts are sure, and shift them so that no class is favoured.

    Trained in context, a post's score is only its small share of a feed's, and hardly ever sure.
    """
    scores, lengths, labels = _checked(network, training_posts)
    classes = scores.shape[1]
    weights = 1 / np.bincount(labels)[labels]
    shift = -np.average(scores, axis=0, weights=np.repeat(weights / lengths, lengths))
    ranked = np.sort(scores + shift, axis=1)
    scale = np.log(SURE / (1 - SURE)) / max(np.median(ranked[:, -1] - ranked[:, -2]), 1e-3)
    for _ in range(30):
        pooled = softmax(pool(softmax(scale * (scores + shift)), lengths, pooling)[0])
        shift -= 0.3 * np.log(classes * np.average(pooled, axis=0, weights=weights)) / scale
    with torch.no_grad():
        network.output.bias.add_(torch.tensor(shift).to(network.output.bias)).mul_(float(scale))
        network.output.weight.mul_(float(scale))


def _checked(network: Network, training_posts: TrainingPosts) -> tuple[Floats, Ints, Ints]:
    """The held-out posts' scores, and their feeds' lengths and classes; with none held out, of all posts."""
    posts = np.flatnonzero(training_posts.held_out | ~training_posts.held_out.any())
    with torch.autocast("cpu", torch.bfloat16, enabled=cpu_halves()):
        scores = network.scores(training_posts.sequences, posts)
    _, firsts, lengths = np.unique(training_posts.feeds[posts], return_index=True, return_counts=True)
    return scores - scores.mean(axis=1, keepdims=True), lengths, training_posts.labels[posts[firsts]]
