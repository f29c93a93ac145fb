"""A fine-tuned BERT. Each post is a window of its own, and a feed's score is the mean of its windows' scores.

It learns from such means too, over a few posts of one feed at a time: one post seldom shows a trait.
"""

from dataclasses import dataclass, field
from itertools import chain, groupby
from time import monotonic
from typing import Self

import numpy as np
import torch

from byline.features.feeds import Feeds
from byline.members.neural.encoder import Encoder
from byline.members.protocol import Evidence, Examples, State, Vote
from byline.runtime import progress
from byline.runtime.arrays import Floats, Ints, softmax
from byline.text.posts import Posts

_FEEDS_A_STEP, _POSTS_A_FEED, _MOST_PASSES = 8, 8, 3
_WARM_UP, _HEAD_RATE = 0.1, 1e-3  # the head starts from nothing, so it learns faster than the encoder
_RATE_BY_WIDTH = 0.04  # over the encoder's width: 1e-4 for MiniLM, 5e-5 for BERT base
_ESTIMATE_AT = 5  # steps, after which the user is told how long it will take
_POSTS_A_CHUNK = 8192


@dataclass
class Bert:
    encoder: str
    max_steps: int
    max_minutes: float | None = None
    network_: Encoder = field(init=False)
    steps_: int = field(default=0, init=False)

    def fit(self, examples: Examples) -> None:
        examples = examples.take(examples.whole)
        with torch.random.fork_rng():
            torch.manual_seed(examples.seed)
            self.network_ = Encoder.pretrained(self.encoder, len(examples.classes))
            self._fine_tune(examples)
        self.network_.eval().zero_grad()

    def _fine_tune(self, examples: Examples) -> None:
        network = self.network_.train()
        # Word embeddings stay as they are: most of them would be seen too seldom to learn anything.
        network.body.get_input_embeddings().requires_grad_(False)
        peaks = _RATE_BY_WIDTH / network.head.in_features, _HEAD_RATE
        groups = [{"params": part.parameters()} for part in (network.body, network.head)]
        optimiser = torch.optim.AdamW(groups, fused=True)
        random = np.random.default_rng(examples.seed)
        passes = _MOST_PASSES * len(examples.feeds.index) // (_FEEDS_A_STEP * _POSTS_A_FEED)
        steps, seconds = min(self.max_steps, passes + 1), 60 * (self.max_minutes or np.inf)
        started, self.steps_ = monotonic(), 0
        with progress.task("Fine-tuning the encoder", steps) as advance:
            # The rate follows whichever cap is nearer, so a fit that the clock ends has wound down too.
            while (done := max((self.steps_ + 0.5) / steps, (monotonic() - started) / seconds)) < 1:
                for group, peak in zip(optimiser.param_groups, peaks, strict=True):
                    group["lr"] = peak * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
                optimiser.zero_grad()
                self._loss(examples, random).backward()
                torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
                optimiser.step()
                self.steps_ += 1
                advance(1)
                if self.steps_ == min(_ESTIMATE_AT, steps):
                    progress.say(self._estimate((monotonic() - started) / self.steps_, steps, seconds))

    def _estimate(self, a_step: float, steps: int, seconds: float) -> str:
        scoring = (
            a_step / 3 * 10_000 / (_FEEDS_A_STEP * _POSTS_A_FEED)
        )  # a third of a step is its forward pass
        return (
            f"Fine-tuning {self.encoder} will take about {min(a_step * steps, seconds) / 60:.1f} minutes, "
            f"and scoring about {scoring / 60:.1f} minutes for every 10,000 posts. "
            "`max_minutes=` and `max_steps=` cap the fine-tuning; a smaller `encoder=` speeds up both."
        )

    def _loss(self, examples: Examples, random: np.random.Generator) -> torch.Tensor:
        network, feeds = self.network_, examples.feeds
        chosen = random.integers(len(feeds), size=_FEEDS_A_STEP)
        posts = np.concatenate([random.choice(feeds[feed], _POSTS_A_FEED) for feed in chosen])
        of_posts = network.windows([*map(feeds.posts.normalised, posts)])
        windows = [of_post[random.integers(len(of_post))] for of_post in of_posts]
        order = np.argsort([*map(len, windows)], kind="stable")
        with network.fast_arithmetic():  # windows of like length together, to spare padding
            parts = [
                network([windows[at] for at in part], len(windows[part[-1]])) for part in np.split(order, 4)
            ]
        scores = torch.cat(parts)[np.argsort(order)].view(_FEEDS_A_STEP, _POSTS_A_FEED, -1).mean(dim=1)
        labels = torch.tensor(examples.labels[chosen], dtype=torch.long, device=scores.device)
        return torch.nn.functional.cross_entropy(scores, labels)

    def score(self, feeds: Feeds) -> Floats:
        distinct, places = np.unique(feeds.index, return_inverse=True)
        totals = np.zeros((len(feeds), self.network_.head.out_features))
        np.add.at(totals, feeds.owners, self._score_posts(feeds.posts, distinct)[places])
        with np.errstate(invalid="ignore"):
            return totals / feeds.lengths[:, None]

    def _score_posts(self, posts: Posts, wanted: Ints) -> Floats:
        scores = np.zeros((len(wanted), self.network_.head.out_features))
        with progress.task("Reading posts with the encoder", len(wanted)) as advance:
            for first in range(0, len(wanted), _POSTS_A_CHUNK):
                windows = self.network_.windows(
                    [*map(posts.normalised, wanted[first : first + _POSTS_A_CHUNK])]
                )
                sizes = np.array([*map(len, windows)])
                totals = np.add.reduceat(self._score_windows([*chain(*windows)]), np.cumsum(sizes) - sizes)
                scores[first : first + len(sizes)] = totals / sizes[:, None]
                advance(len(sizes))
        return scores

    def _score_windows(self, windows: list[list[int]]) -> Floats:
        """A window's length alone sets its batch's shape, because rounding differs from shape to shape."""
        network = self.network_
        rows = 128 if network.head.weight.is_cuda else 16
        widths = [len(window) // 8 * 8 + 8 for window in windows]
        scores = np.empty((len(windows), network.head.out_features))
        with torch.no_grad(), network.fast_arithmetic():
            for width, group in groupby(
                sorted(range(len(windows)), key=widths.__getitem__), widths.__getitem__
            ):
                alike = list(group)
                for first in range(0, len(alike), rows):
                    batch = np.resize(alike[first : first + rows], rows)
                    scores[batch] = network([windows[at] for at in batch], width).cpu().numpy()
        return scores

    def explain(self, feed: Feeds) -> Evidence:
        scores = self._score_posts(feed.posts, feed[0])
        texts = [feed.posts.texts[post] for post in feed[0]]
        votes = [Vote("bert", text, vote, True) for text, vote in zip(texts, softmax(scores), strict=True)]
        return Evidence(np.zeros(scores.shape[1]), opaque={"bert": scores.mean(axis=0)}, votes=votes)

    def state(self) -> State:
        config, arrays = self.network_.saved()
        return State("bert", {"config": config, "steps": self.steps_}, arrays)

    @classmethod
    def restore(cls, state: State) -> Self:
        config, steps = state.settings["config"], state.settings["steps"]
        bert = cls(config["model_type"], steps)
        bert.network_, bert.steps_ = Encoder.restore(config, state.arrays), steps
        return bert
