"""Threads for compiled loops. Results never depend on how many there are."""

import os
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from itertools import chain, islice
from threading import Lock
from typing import Any, TypeVar

from byline.errors import BylineError

Item = TypeVar("Item")
Result = TypeVar("Result")

_workers: ContextVar[int | None] = ContextVar("workers", default=None)


def workers() -> int:
    """How many threads the work at hand may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _workers.get() or cores or 1


@contextmanager
def limited_to(count: int | None) -> Iterator[None]:
    if count is not None and count < 1:
        raise BylineError(f"`workers=` must be 1 or more, not {count}.")
    token = _workers.set(count or _workers.get())
    try:
        yield
    finally:
        _workers.reset(token)


def ordered_map(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> Iterator[Result]:
    """`map` on threads, reading only a little ahead, so that a stream stays a stream."""
    with limited_to(threads):
        threads = workers()
    items = iter(items)
    first = list(islice(items, 2))
    if threads == 1 or len(first) < 2:
        yield from map(work, chain(first, items))
        return
    pool = ThreadPoolExecutor(threads)
    running: deque[Future[Result]] = deque()
    try:
        for item in chain(first, items):
            running.append(pool.submit(copy_context().run, work, item))
            if len(running) > threads + 1:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class Memo:
    """Results that several threads want, each computed once."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, Lock] = {}

    def get(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        with self._locks.setdefault(key, Lock()):
            if key not in self._results:
                self._results[key] = compute()
            return self._results[key]
