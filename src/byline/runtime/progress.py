"""Progress of long work. The library reports; whoever listens decides what to show."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Protocol, TypeVar

Item = TypeVar("Item")
Advance = Callable[[int], None]


class Listener(Protocol):
    def task(self, title: str, total: int | None) -> AbstractContextManager[Advance]: ...

    def say(self, message: str) -> None: ...


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def task(title: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """A piece of work; call what it yields with the number of steps just done."""
    listener = _listener.get()
    return listener.task(title, total) if listener else nullcontext(lambda steps: None)


def track(items: Iterable[Item], title: str, total: int | None = None) -> Iterator[Item]:
    with task(title, total) as advance:
        for item in items:
            yield item
            advance(1)


def say(message: str) -> None:
    """A line worth keeping on screen, such as an estimate of the time left."""
    if listener := _listener.get():
        listener.say(message)
