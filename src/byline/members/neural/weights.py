"""Where networks run, and how their weights become arrays and come back."""

from collections.abc import Mapping
from typing import Any

import torch
from numpy.typing import NDArray


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def to_arrays(network: torch.nn.Module) -> dict[str, NDArray[Any]]:
    return {name: tensor.detach().cpu().numpy().copy() for name, tensor in network.state_dict().items()}


def from_arrays(network: torch.nn.Module, arrays: Mapping[str, NDArray[Any]]) -> None:
    """Fill a network with saved weights and make it ready to score."""
    network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
    network.to(device()).eval()
