"""Python's collector of cycles, which finds none in parsed records and takes a third of the time looking."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

SELDOM = 200_000  # new objects between its passes: more than a batch of records has


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Only while the block runs. A program that has turned the collector off, or down, keeps its setting."""
    before = gc.get_threshold()
    if not 0 < before[0] < SELDOM:
        yield
        return
    gc.set_threshold(SELDOM)
    try:
        yield
    finally:
        gc.set_threshold(*before)
