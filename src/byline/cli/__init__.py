"""The command line: thin wrappers round the public functions."""

import gc
import os
import re
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from cyclopts import App, CycloptsError, Parameter

from byline.cli.console import ProgressDisplay, say
from byline.errors import BylineError, BylineWarning
from byline.runtime import progress
from byline.runtime.garbage import SELDOM

_COMMANDS = (
    "predict",
    "train",
    "evaluate",
    "inspect",
    "estimate",
    "review",
    "coordination",
    "explain",
    "report",
    "serve",
    "train-images",
)
_FLAGS = {"output": "-o", "model": "-m", "base": "--from", "use": "--members"}


def run(arguments: Sequence[str]) -> int:
    """Run one command and return its exit status."""
    try:
        with warnings.catch_warnings(), progress.listening(ProgressDisplay()):
            warnings.simplefilter("default", BylineWarning)
            warnings.showwarning = _show_warning
            _app(arguments)(arguments, exit_on_error=False, print_error=False, result_action="return_value")
        sys.stdout.flush()
    except (BylineError, CycloptsError) as error:
        say(f"error: {with_flags(str(error))}")
        return 2
    except KeyboardInterrupt:
        say("Interrupted.")
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that drafts are cleared away
    # Start-up is a third of a large prediction. Most of the collector's passes would fall in it and find
    # nothing, and BLAS would start threads that byline's own leave no work for.
    gc.set_threshold(SELDOM, 20, 20)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.setswitchinterval(0.0005)  # a thread back from a compiled loop should not wait long for the reader
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def _app(arguments: Sequence[str]) -> App:
    app = App(
        name="byline",
        help="Profile authors from their posts and images: bot or human, gender, or a trait of your own.",
        default_parameter=Parameter(negative=""),
        suppress_keyboard_interrupt=False,
    )
    chosen = [name for name in _COMMANDS if name in arguments[:1]]
    for order, name in enumerate(chosen or _COMMANDS):
        function = name.replace("-", "_")
        app.command(getattr(import_module(f"byline.cli.{function}"), function), name=name, sort_key=order)
    return app


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    say(f"warning: {with_flags(str(message))}")


def with_flags(message: str) -> str:
    """The library names an option as Python does, `author_column=`. Here it is --author-column."""
    return re.sub(r"`(\w+)=`", lambda name: _FLAGS.get(name[1], f"--{name[1].replace('_', '-')}"), message)
