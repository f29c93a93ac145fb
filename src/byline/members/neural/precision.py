"""Where half precision pays."""

import torch

from byline.members.neural.weights import device


def cpu_halves() -> bool:
    """Whether networks run on a CPU with bfloat16 instructions. Any other emulates them, slowly."""
    return device().type == "cpu" and torch.cpu._is_avx512_bf16_supported()
