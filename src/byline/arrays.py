"""Array types, and the decorator for compiled loops."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Loop = TypeVar("Loop", bound=Callable[..., Any])


def compiled(loop: Loop) -> Loop:
    """Compile on first use, to run without the GIL, and keep the machine code for later runs."""
    try:
        return cast(Loop, numba.njit(loop, nogil=True, cache=True, error_model="numpy"))
    except RuntimeError:  # no writable folder to keep it in
        return cast(Loop, numba.njit(loop, nogil=True, error_model="numpy"))


def starts_of(sizes: Any) -> Ints:
    """Where each of consecutive pieces starts, and where the last ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def log_scores(probabilities: Floats) -> Floats:
    """Probabilities as scores that `softmax` turns back; never infinite."""
    return np.log(np.clip(probabilities, 1e-6, 1))
