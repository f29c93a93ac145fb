"""Everything that reaches the terminal. Users' text stays text: no markup, no control codes."""

import json
import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from threading import Lock
from typing import TYPE_CHECKING, Any

from byline.runtime.progress import Advance

if TYPE_CHECKING:
    from rich.progress import Progress

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SECONDS_BETWEEN_LINES = 15


def printable(text: str) -> str:
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def say(text: str) -> None:
    """A message on standard error."""
    print(printable(text), file=sys.stderr, flush=True)


def print_text(text: str) -> None:
    print(printable(text))


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for name in header:
        table.add_column(Text(printable(name)), overflow="fold")
    for row in rows:
        table.add_row(*(Text("" if cell is None else printable(str(cell))) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 200)
    if title:
        console.print(Text(printable(title), style="bold"))
    console.print(table)
    console.print()


class ProgressDisplay:
    """Bars on a terminal. In a log, a line now and then, and nothing for quick work."""

    def __init__(self) -> None:
        self._bars: Progress | None = None
        self._lock = Lock()
        self._last_line = time.monotonic()

    def say(self, message: str) -> None:
        say(message)

    @contextmanager
    def task(self, title: str, total: int | None) -> Iterator[Advance]:
        with (self._bar if sys.stderr.isatty() else self._lines)(printable(title), total) as advance:
            yield advance

    @contextmanager
    def _bar(self, title: str, total: int | None) -> Iterator[Advance]:
        from rich import progress
        from rich.console import Console

        with self._lock:
            bars = self._bars = self._bars or progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
                progress.TimeRemainingColumn(),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=sys.stdout.isatty(),
            )
            bars.start()
            bar = bars.add_task(title, total=total)
        try:
            yield lambda steps: bars.advance(bar, steps)
        finally:
            with self._lock:
                bars.remove_task(bar)
                if not bars.tasks:
                    bars.stop()

    @contextmanager
    def _lines(self, title: str, total: int | None) -> Iterator[Advance]:
        done = 0

        def advance(steps: int) -> None:
            nonlocal done
            done += steps
            if time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
                self._last_line = time.monotonic()
                say(f"{title}: {done:,}" + (f" of {total:,}" if total else ""))

        yield advance
