"""Outputs that appear whole or not at all. Earlier ones survive a failure, Ctrl-C or a full disk."""

import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from byline.errors import BylineError


def refuse_overwriting(output: Path, inputs: Iterable[Path]) -> None:
    """Stop if writing `output` would replace one of the inputs."""
    for source in inputs:
        if source.resolve().is_relative_to(output.resolve()):
            raise BylineError(
                f"{output}: writing there would replace the input {source}. Choose another path."
            )


def check_folder(path: Path, is_ours: Callable[[Path], bool]) -> None:
    """Stop unless `path` is free, an empty folder, or a folder that byline wrote."""
    if path.exists() and not (path.is_dir() and (not any(path.iterdir()) or is_ours(path))):
        raise BylineError(
            f"{path} exists and holds something that byline did not write. Choose another path."
        )


@contextmanager
def replacing_file(path: Path) -> Iterator[Path]:
    """Yield a path to write to; it becomes `path` if the block succeeds."""
    if path.is_dir():
        raise BylineError(f"{path} is a folder. Give the name of a file.")
    if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced, only written to
        yield path
        return
    target = path.resolve()
    draft = target.with_name(_draft_name())
    with _writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.touch(target.stat().st_mode & 0o777 if target.exists() else 0o666)
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def replacing_folder(path: Path, is_ours: Callable[[Path], bool]) -> Iterator[Path]:
    """Yield a folder to fill; what it holds becomes the contents of `path` if the block succeeds."""
    check_folder(path, is_ours)
    target = path.resolve()
    # An empty folder may be a mount point, or lie in a read-only parent: it is filled, not replaced.
    fill = target.is_dir() and not any(target.iterdir())
    draft = (target if fill else target.parent) / _draft_name()
    with _writing(path):
        try:
            draft.mkdir(parents=True)
            yield draft
            if fill:
                for entry in list(draft.iterdir()):
                    entry.rename(target / entry.name)
            else:
                _swap(draft, target)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _swap(draft: Path, target: Path) -> None:
    earlier = target.with_name(_draft_name())
    try:
        if target.exists():
            target.rename(earlier)
        draft.rename(target)
    finally:
        if earlier.exists() and not target.exists():
            earlier.rename(target)
        shutil.rmtree(earlier, ignore_errors=True)


def _draft_name() -> str:
    return f".byline-{secrets.token_hex(6)}"


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BylineError(
            f"{path} could not be written: {error.strerror or error}. Nothing was changed."
        ) from error
