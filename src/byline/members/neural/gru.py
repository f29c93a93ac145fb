"""The recurrent member of Stout et al. (2018): a GRU with attention judges each post."""

from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from itertools import compress
from pathlib import Path
from typing import Self

import numpy as np
import torch

from byline.decision.folds import assign_folds
from byline.features import embeddings
from byline.members.neural.gru_fitting import GruSchedule, TrainingPosts, fit_network, recentre
from byline.members.neural.gru_network import Layout, Network, WordIds
from byline.members.neural.weights import from_arrays, to_arrays
from byline.members.per_post import LabelledPosts, PerPost
from byline.members.protocol import Examples, State
from byline.runtime import progress
from byline.runtime.arrays import Bools, Floats, softmax
from byline.text.tokens import Tokeniser

_FOLDS, _MIN_HELD_OUT = 10, 20  # early stopping holds out a tenth, if that is enough accounts


@dataclass
class PostGru(PerPost):
    """With a `file` of vectors, its number of dimensions replaces the layout's."""

    layout: Layout
    schedule: GruSchedule
    file: Path | None = None
    kind = "gru"

    def fit(self, examples: Examples) -> None:
        training_posts, vectors = self.prepare(examples)
        job = sha256(repr((self.layout, self.schedule, examples.seed, examples.classes)).encode())
        words, lengths = training_posts.sequences.words, training_posts.sequences.lengths
        for array in (
            vectors,
            words,
            lengths,
            training_posts.labels,
            training_posts.feeds,
            training_posts.held_out,
        ):
            job.update(array.tobytes())
        checkpoint = examples.checkpoint and examples.checkpoint / "gru.safetensors"
        with torch.random.fork_rng():
            torch.manual_seed(examples.seed)
            network = Network(vectors, len(examples.classes), self.layout)
            self.network_ = fit_network(
                network, training_posts, self.schedule, examples.seed, checkpoint, job.hexdigest()
            )
        if self.schedule.context:
            recentre(self.network_, training_posts, self.pooling)

    def prepare(self, examples: Examples) -> tuple[TrainingPosts, Floats]:
        """Learn the vocabulary, and return the posts in its numbers and the vectors to start from."""
        posts = self._labelled(examples)
        held_out = _held_out(posts, examples.seed)
        vocabulary = embeddings.shared_words([*compress(posts.words, ~held_out)], posts.accounts[~held_out])
        self.numbers_ = {word: number for number, word in enumerate(vocabulary)}
        sequences = self._sequences(posts.words)
        with progress.task("Preparing word vectors"):
            if self.file:
                spell = replace(self.tokeniser, drop_punctuation=False)  # "yes," is not the word "yes"
                vectors = embeddings.file_vectors(self.file, vocabulary, spell, examples.seed)
            else:
                taught = np.repeat(~held_out, sequences.lengths)
                writers = np.repeat(posts.accounts, sequences.lengths)[taught]
                shape = len(vocabulary), self.layout.dimensions
                vectors = embeddings.learned_vectors(sequences.words[taught], writers, shape, examples.seed)
        return TrainingPosts(sequences, posts.labels, posts.feeds, held_out), vectors

    def _sequences(self, words: list[list[str]]) -> WordIds:
        numbers = np.fromiter((self.numbers_.get(word, 0) for post in words for word in post), np.int64)
        return WordIds(numbers, np.array([*map(len, words)], np.int64))

    def _probabilities(self, words: list[list[str]]) -> Floats:
        return softmax(self.network_.scores(self._sequences(words), np.arange(len(words))))

    def state(self) -> State:
        settings = {
            "layout": asdict(self.layout),
            "schedule": asdict(self.schedule),
            "words": [*self.numbers_],
        }
        return self._state(settings, to_arrays(self.network_))

    @classmethod
    def restore(cls, state: State) -> Self:
        settings, arrays = state.settings, state.arrays
        layout, schedule = Layout(**settings["layout"]), GruSchedule(**settings["schedule"])
        member = cls(Tokeniser(**settings["tokeniser"]), settings["pooling"], layout, schedule)
        member.numbers_ = {word: number for number, word in enumerate(settings["words"])}
        member.network_ = Network(arrays["embedding.weight"], len(arrays["output.bias"]), layout)
        from_arrays(member.network_, arrays)
        return member


def _held_out(posts: LabelledPosts, seed: int) -> Bools:
    """The posts of a tenth of the accounts, if those are enough to tell when to stop; else none."""
    _, firsts, lengths = np.unique(posts.feeds, return_index=True, return_counts=True)
    labels, accounts = posts.labels[firsts], posts.accounts[firsts]
    held = assign_folds(labels, accounts, _FOLDS, seed) == 0
    if len(set(accounts[held])) < _MIN_HELD_OUT or set(labels[held]) != set(labels[~held]):
        progress.say("Too few accounts to hold some out for early stopping: the GRU runs all its epochs.")
        held[:] = False
    return np.repeat(held, lengths)
