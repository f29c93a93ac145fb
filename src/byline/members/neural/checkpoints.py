"""The progress of a long fit, kept as tensors under the name of its job, so that no other job resumes it."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save

from byline.errors import BylineError
from byline.runtime.outputs import replacing_file

Parts = Mapping[str, torch.nn.Module | torch.optim.Optimizer]


def keep(path: Path, job: str, parts: Parts, history: list[float]) -> None:
    """`history` is the fit's own record of how far it has come."""
    tensors = {job: torch.tensor(history, dtype=torch.float64)}
    for name, part in parts.items():
        if isinstance(part, torch.nn.Module):
            tensors |= {f"{name}/{key}": tensor for key, tensor in part.state_dict().items()}
        else:
            for number, moments in part.state_dict()["state"].items():
                tensors |= {
                    f"{name}/{number}/{key}": torch.as_tensor(value) for key, value in moments.items()
                }
    with replacing_file(path) as draft:
        draft.write_bytes(save({key: tensor.contiguous() for key, tensor in tensors.items()}))


def resume(path: Path, job: str, parts: Parts) -> list[float]:
    """Fill the parts with what was kept for this job, and return its history; with nothing kept, []."""
    try:
        tensors = load(path.read_bytes()) if path.exists() else {}
    except (OSError, SafetensorError) as error:
        raise BylineError(f"The checkpoint {path} is damaged ({error}). Delete it to start again.") from error
    if job not in tensors:
        return []
    for name, part in parts.items():
        own = {key.partition("/")[2]: tensor for key, tensor in tensors.items() if key.startswith(f"{name}/")}
        if isinstance(part, torch.nn.Module):
            part.load_state_dict(own)
        else:
            state: dict[int, dict[str, torch.Tensor | int]] = {}
            weights = [tensor for group in part.param_groups for tensor in group["params"]]
            for key, tensor in own.items():
                number, moment = key.split("/")
                if tensor.dim():  # a fused optimiser needs its moments in the weights' own memory layout
                    tensor = torch.empty_like(weights[int(number)]).copy_(tensor)
                kept = tensor.clone() if tensor.is_floating_point() else int(tensor)
                state.setdefault(int(number), {})[moment] = kept
            part.load_state_dict(part.state_dict() | {"state": state})
    return tensors[job].tolist()
