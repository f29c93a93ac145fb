"""Files, wherever they lie: in a folder, a zip or a tar, compressed, or on standard input."""

import codecs
import io
import os
import posixpath
import shutil
import sys
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp
from typing import IO

from byline.authors import Image
from byline.errors import BylineError
from byline.io import limits
from byline.io.files.unpacking import damage_reported, open_zip, unpacked

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".bmp", ".avif", ".tif", ".tiff")
_MARKS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


class Folder:
    """A tree of files, named by their paths from its root."""

    def __init__(self, root: Path, label: str | None = None) -> None:
        self.root = root
        self.label = str(root) if label is None else label

    @cached_property
    def paths(self) -> list[str]:
        paths: list[str] = []
        visited = set()
        for folder, folders, names in os.walk(self.root, followlinks=True, onerror=_refuse):
            if (real := os.path.realpath(folder)) in visited:  # a link back up the tree
                folders.clear()
                continue
            visited.add(real)
            folders[:] = [name for name in folders if not _is_litter(name)]
            prefix = "".join(f"{part}/" for part in Path(folder).relative_to(self.root).parts)
            paths += [prefix + name for name in names if not _is_litter(name)]
        return sorted(paths)

    def open(self, path: str) -> IO[bytes]:
        return open(os.path.join(self.root, path), "rb")  # noqa: PTH118, PTH123  pathlib costs as much as the read

    def image(self, path: str) -> Image:
        return self.root / path

    def find(self, path: str) -> str | None:
        """The tree's own name for a path that a file gave. None if it is missing or leads outside."""
        try:
            real = (self.root / path).resolve()
            return real.relative_to(self.root.resolve()).as_posix() if real.is_file() else None
        except (OSError, ValueError, RuntimeError):
            return None

    def describe(self, path: str) -> str:
        return path if self.label == "." else f"{self.label.rstrip('/')}/{path}"


class Scratch(Folder):
    """A temporary folder, which lasts as long as anything points into it."""

    def __init__(self, label: str) -> None:
        super().__init__(Path(mkdtemp(prefix="byline-")), label)
        weakref.finalize(self, shutil.rmtree, self.root, ignore_errors=True)

    def image(self, path: str) -> Image:
        return File(self, path)

    def add(self, path: str, content: IO[bytes]) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        with (self.root / path).open("wb") as copy:
            shutil.copyfileobj(content, copy)


class Zip(Folder):
    def __init__(self, file: "File") -> None:
        super().__init__(file.on_disk(), file.label)
        self._file = file
        self._archive = open_zip(self.root, self.label)
        self._members = {
            path: member
            for member in self._archive.infolist()
            if (path := _inside(member.filename)) and not member.is_dir()
        }
        self.paths = sorted(self._members)

    def open(self, path: str) -> IO[bytes]:
        return self._archive.open(self._members[path])

    def image(self, path: str) -> Image:
        return File(self, path)

    def find(self, path: str) -> str | None:
        return path if (path := posixpath.normpath(path)) in self._members else None


@dataclass(frozen=True)
class File:
    tree: Folder
    path: str
    given: str | None = None  # what the user called it
    encoding: str = "utf-8"  # unless a byte-order mark says otherwise
    encoding_option: str = "encoding"

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)

    @property
    def label(self) -> str:
        return self.given or self.tree.describe(self.path)

    @property
    def suffix(self) -> str:
        """The extension under any compression's."""
        stem, dot, suffix = self.name.lower().rpartition(".")
        if suffix in ("gz", "zst", "bz2", "xz"):
            stem, dot, suffix = stem.rpartition(".")
        return dot and dot + suffix

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, decompressed."""
        with damage_reported(self.label), self.tree.open(self.path) as raw:
            yield unpacked(raw, self.label)

    @contextmanager
    def open_text(self) -> Iterator[IO[str]]:
        with self.open() as stream:
            try:
                with io.TextIOWrapper(stream, self._codec) as text:
                    yield text
            except UnicodeError:
                likely = "utf-16-le" if b"\0" in self.head[:8] else "cp1252"
                raise BylineError(
                    f"{self.label}{self._undecodable_line()} is not {self._codec.upper().removesuffix('-SIG')} "
                    f"text. Save it as UTF-8, or give `{self.encoding_option}=` its encoding, such as {likely}."
                ) from None

    @cached_property
    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(4096)

    @cached_property
    def opening(self) -> str:
        """The first text that is not blank."""
        return self.head.decode(self._codec, "ignore").lstrip("\ufeff \t\r\n")

    @property
    def _codec(self) -> str:
        return next((codec for mark, codec in _MARKS.items() if self.head.startswith(mark)), self.encoding)

    def read_bytes(self, limit: int = limits.IMAGE_BYTES) -> bytes:
        pieces: list[bytes] = []
        with self.open() as stream:
            while piece := stream.read(1 << 16):
                pieces.append(piece)
                if len(pieces) << 16 > limit:
                    raise BylineError(
                        f"{self.label} is over the limit of {limit // 10**6} MB for such a file."
                    )
        return b"".join(pieces)

    def on_disk(self) -> Path:
        """A plain file with these bytes, for libraries that want one. It lasts as long as this object."""
        return self._plain.tree.root / self._plain.path

    @cached_property
    def _plain(self) -> "File":
        with damage_reported(self.label), self.tree.open(self.path) as raw:
            stream = unpacked(raw, self.label)
            if stream is raw and not isinstance(self.tree, Zip):
                return File(self.tree, self.path)
            return _copy(stream, self.label)

    def beside(self, path: str) -> "File | None":
        """A file that this one names, if it is there and inside the input."""
        found = self.tree.find(posixpath.join(posixpath.dirname(self.path), path.replace("\\", "/")))
        return File(self.tree, found, encoding=self.encoding) if found else None

    def _undecodable_line(self) -> str:
        with self.open() as stream, io.TextIOWrapper(stream, self._codec, "replace") as text:
            line = 1
            try:
                while piece := text.read(1 << 20):
                    before, mark, _ = piece.partition("\ufffd")
                    line += before.count("\n")
                    if mark:
                        return f", line {line},"
            except UnicodeError:  # UTF-16 without its mark
                pass
        return ""


def locate(given: str | os.PathLike[str]) -> File | Folder:
    """What a path names; `-` is standard input."""
    label = os.fspath(given)
    if label == "-":
        return _copy(sys.stdin.buffer, "standard input")
    if "://" in label or ":/" in label[2:8]:
        raise BylineError(f"{label} is a link, and byline fetches nothing. Download it and give its path.")
    path = Path(label).expanduser()
    with damage_reported(label), ExitStack() as opened:
        if path.is_dir():
            return Folder(path.absolute(), label)
        if not path.exists():
            raise BylineError(f"{label} does not exist. Check the path.")
        if not path.is_file():  # a pipe can be read only once
            return _copy(opened.enter_context(path.open("rb")), label)
    return File(Folder(path.parent.absolute(), str(path.parent)), path.name, label)


def untar(file: File) -> Scratch:
    """A tar's plain files, copied out, since a compressed tar can be read only from its start."""
    import tarfile

    scratch = Scratch(file.label)
    with file.open() as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            path = _inside(member.name) if member.isfile() and not member.issparse() else None
            if path and (content := archive.extractfile(member)):
                scratch.add(path, content)
    return scratch


def _copy(stream: IO[bytes], label: str) -> File:
    scratch = Scratch(label)
    scratch.add("input", stream)
    return File(scratch, "input", label)


def _inside(name: str) -> str | None:
    """An archive member's path, unless it is litter or leads outside."""
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".")]
    return None if any(_is_litter(part) or part[1:2] == ":" for part in parts) else "/".join(parts)


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def _refuse(error: OSError) -> None:
    raise BylineError(f"{error.filename} cannot be listed: {error.strerror}.")
