"""Where half precision pays."""

import torch

from byline.members.neural.weights import device


def cpu_halves() -> bool:
    """Whether networks run on a CPU with bfloat16 instructions. Any other emulates them, slowly."""
    capabilities: dict[str, object] = getattr(
        torch.cpu, "get_capabilities", dict
    )()  # older releases do not say
    return device().type == "cpu" and bool(capabilities.get("avx512_bf16"))
