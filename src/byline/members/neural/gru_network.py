"""Stout et al.'s network (their section 4.2), and the batches that it reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.func import functional_call

from byline.runtime.arrays import Floats, Ints, starts_of


@dataclass(frozen=True)
class Layout:
    dimensions: int
    spatial_dropout: float
    units: int  # a direction
    output_dropout: float
    recurrent_dropout: float
    blocks: Sequence[int]
    dense_dropout: float


class WordIds:
    """Posts as word numbers, end to end. A batch holds posts of one length, so nothing is ever padded."""

    def __init__(self, words: Ints, lengths: Ints) -> None:
        self.words = words
        self.lengths = lengths
        self.starts = starts_of(lengths)

    def batches(self, posts: Ints, size: int) -> Iterator[Ints]:
        for length in np.unique(self.lengths[posts]):
            alike = posts[self.lengths[posts] == length]
            yield from np.array_split(alike, -(-len(alike) // size))

    def __getitem__(self, batch: Ints) -> Tensor:
        """A row for each place, and a column for each post."""
        return torch.from_numpy(self.words[np.arange(self.lengths[batch[0]])[:, None] + self.starts[batch]])


class DenseBlock(nn.Module):
    """A dense layer with PReLU, joined with its own tanh: twice `units` come out."""

    def __init__(self, inputs: int, units: int) -> None:
        super().__init__()
        self.dense = nn.Linear(inputs, units)
        self.prelu = nn.PReLU(units)

    def forward(self, inputs: Tensor) -> Tensor:
        outputs = self.prelu(self.dense(inputs))
        return torch.cat([outputs, outputs.tanh()], dim=1)


class Network(nn.Module):
    def __init__(self, vectors: Floats, classes: int, layout: Layout) -> None:
        super().__init__()
        self.layout = layout
        self.embedding = nn.Embedding.from_pretrained(torch.tensor(vectors), freeze=False, sparse=True)
        self.gru = nn.GRU(vectors.shape[1], layout.units, bidirectional=True)
        self.attention = nn.Linear(2 * layout.units, 1, bias=False)
        self.blocks = nn.Sequential()
        width = 4 * layout.units
        for units in layout.blocks:
            if len(self.blocks):
                self.blocks.append(nn.Dropout(layout.dense_dropout))
            self.blocks.append(DenseBlock(width, units))
            width = 2 * units
        self.output = nn.Linear(width, classes)

    def forward(self, words: Tensor) -> Tensor:
        """A score for each post and class."""
        vectors = self.embedding(words.to(self.output.weight.device))
        vectors = vectors * self._drop(torch.ones_like(vectors[0]), self.layout.spatial_dropout)
        states = self._states(vectors.bfloat16() if torch.is_autocast_enabled("cpu") else vectors)
        states = states * self._drop(torch.ones_like(states[0]), self.layout.output_dropout)
        # Weights that average 1 keep a long post's states as large as a short one's.
        weighted = states * self.attention(states.tanh()).softmax(dim=0).to(states.dtype) * len(words)
        return self.output(self.blocks(torch.cat([weighted.amax(dim=0), weighted.mean(dim=0)], dim=1)))

    def _states(self, vectors: Tensor) -> Tensor:
        if not self.training:
            return self.gru(vectors)[0]
        # The fused GRU has no recurrent dropout, so hidden-to-hidden weights are dropped in its place.
        dropped = {
            name: self._drop(weights, self.layout.recurrent_dropout)
            for name, weights in self.gru.named_parameters()
            if name.startswith("weight_hh")
        }
        return functional_call(self.gru, dropped, vectors)[0]

    def _drop(self, values: Tensor, rate: float) -> Tensor:
        return nn.functional.dropout(values, rate, self.training)

    @torch.no_grad()
    def scores(self, sequences: WordIds, posts: Ints) -> Floats:
        """A row for each of `posts`."""
        found = np.empty((len(sequences.lengths), self.output.out_features), np.float32)
        for batch in sequences.batches(posts, 256):
            found[batch] = self(sequences[batch]).float().cpu().numpy()
        return found[posts]
