"""The convolutional network of Stout et al. (2018), and its training."""

import math
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from byline.members.neural import checkpoints
from byline.members.neural.precision import cpu_halves
from byline.members.neural.weights import device
from byline.runtime import progress
from byline.runtime.arrays import Floats, Ints

SIDE = 150
_FILTERS, _DENSE, _DROPOUT = 64, 64, 0.5
_RATE, _ZOOM, _SHEAR = 1e-3, 0.2, 0.2
# A CPU takes a batch in pieces this small: larger activations are mapped afresh from the system every step.
_PIECE = 4


class Cnn(nn.Module):
    """Scores uint8 pixels. The first class's score is fixed at 0, so two classes are one sigmoid."""

    def __init__(self, classes: int) -> None:
        super().__init__()
        # Pooling before ReLU gives the same values from a quarter of the work.
        blocks = [
            layer
            for channels in (3, _FILTERS, _FILTERS)
            for layer in (nn.Conv2d(channels, _FILTERS, 3), nn.MaxPool2d(2), nn.ReLU())
        ]
        dense = nn.Linear(_FILTERS * 17 * 17, _DENSE)
        self.blocks = nn.Sequential(*blocks).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.head = nn.Sequential(dense, nn.ReLU(), nn.Dropout(_DROPOUT), nn.Linear(_DENSE, classes - 1))

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        maps = self.blocks(images.contiguous(memory_format=torch.channels_last))
        return functional.pad(self.head(maps.permute(0, 2, 3, 1).flatten(1)).float(), (1, 0))

    @torch.inference_mode()
    def probabilities(self, pixels: Ints) -> Floats:
        pieces = (_rescaled(pixels[at : at + _PIECE]) for at in range(0, len(pixels), _PIECE))
        return torch.cat([self(piece).softmax(1) for piece in pieces]).cpu().numpy()


@dataclass(frozen=True)
class CnnSchedule:
    epochs: int = 20
    batch_size: int = 256
    seed: int = 0


def train_cnn(
    pixels: Ints, labels: Ints, rows: Ints, schedule: CnnSchedule, title: str, checkpoint: Path | None = None
) -> Cnn:
    """Learn from these `rows`. The progress kept in the file `checkpoint` is used only for the same job."""
    job = sha256(repr(schedule).encode() + labels.tobytes() + rows.tobytes())
    job.update(pixels.data)
    steps = math.ceil(len(rows) / schedule.batch_size)
    balance = torch.tensor(len(rows) / np.bincount(labels[rows]) / (labels.max() + 1)).float().to(device())
    with torch.random.fork_rng():
        torch.manual_seed(schedule.seed)
        network = Cnn(len(balance)).to(device())
        adam = torch.optim.Adam(network.parameters(), _RATE, fused=True)
        parts: checkpoints.Parts = {"network": network, "adam": adam}
        done = len(checkpoints.resume(checkpoint, job.hexdigest(), parts)) if checkpoint else 0
        with progress.task(title, (schedule.epochs - done) * len(rows)) as advance:
            for epoch in range(done, schedule.epochs):
                random = np.random.default_rng([schedule.seed, epoch])
                torch.manual_seed(int(random.integers(2**31)))
                for step, batch in enumerate(np.array_split(random.permutation(rows), steps), epoch * steps):
                    adam.param_groups[0]["lr"] = _RATE * _rate_share(step, schedule.epochs * steps)
                    adam.zero_grad()
                    _backward(network, pixels[batch], labels[batch], balance)
                    adam.step()
                    advance(len(batch))
                if checkpoint:
                    checkpoints.keep(checkpoint, job.hexdigest(), parts, [*range(epoch + 1)])
    return network.eval()


def _rate_share(step: int, steps: int) -> float:
    """Up over the first twentieth of the steps, then level, then down to nothing over the last half."""
    return min(20 * (step + 1) / steps, 1, 2 * (1 - step / steps))


def _backward(network: Cnn, pixels: Ints, labels: Ints, balance: torch.Tensor) -> None:
    on = device().type
    size = _PIECE if on == "cpu" else len(labels)
    for at in range(0, len(labels), size):
        images = _augmented(_rescaled(pixels[at : at + size]))
        with torch.autocast("cpu", enabled=cpu_halves()):
            scores = network(images)
        wanted = torch.tensor(labels[at : at + size], device=on)
        (functional.cross_entropy(scores, wanted, balance, reduction="sum") / len(labels)).backward()


def _rescaled(pixels: Ints) -> torch.Tensor:
    return torch.tensor(pixels, device=device()).permute(0, 3, 1, 2) / 63.75 - 2


def _augmented(images: torch.Tensor) -> torch.Tensor:
    """Each image zoomed, sheared and, half the time, mirrored."""
    zoom, shear, flip = torch.rand(3, len(images), device=images.device) * 2 - 1
    moves = images.new_zeros(len(images), 2, 3)
    moves[:, 1, 1] = 1 + _ZOOM * zoom
    moves[:, 0, 0] = moves[:, 1, 1].copysign(flip)
    moves[:, 0, 1] = _SHEAR * shear
    grid = functional.affine_grid(moves, list(images.shape), align_corners=False)
    return functional.grid_sample(images, grid, padding_mode="border", align_corners=False)
