"""Decompression, within the limit on unpacked size."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from byline.errors import BylineError
from byline.io import limits

if TYPE_CHECKING:
    from zipfile import ZipFile

_PIECE = 1 << 20
# Told by module, so that naming their errors does not import them all.
_UNPACKERS = ("zlib", "_lzma", "lzma", "zipfile", "tarfile", "zstd", "zstandard")


@contextmanager
def damage_reported(label: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise BylineError(f"{label} cannot be read: {error.strerror}.") from None
        if isinstance(error, OSError | EOFError) or type(error).__module__.split(".")[0] in _UNPACKERS:
            raise BylineError(
                f"{label} is damaged or cut short ({error}). Copy or export it again."
            ) from None
        raise


def unpacked(raw: IO[bytes], label: str) -> IO[bytes]:
    """The stream itself, unless its first bytes say that it is compressed."""
    if (stream := _decompressor(raw)) is None:
        return raw
    # A bomb is refused at the speed of decompression, before anything is parsed. A sound file ends this soon.
    probe = _Bounded(stream, raw, label)
    while raw.tell() * limits.UNPACKED_RATIO < 8 * limits.UNPACKED_BYTES and probe.read(_PIECE):
        pass
    raw.seek(0)
    return io.BufferedReader(_Bounded(_decompressor(raw), raw, label), 1 << 16)


def open_zip(path: Path, label: str) -> "ZipFile":
    from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZIP_STORED, ZipFile

    with damage_reported(label):
        try:
            archive = ZipFile(path)
        except (NotImplementedError, UnicodeError) as error:
            raise OSError(str(error)) from None
    members = archive.infolist()
    _check_size(sum(member.file_size for member in members), path.stat().st_size, label)
    known = (ZIP_STORED, ZIP_DEFLATED, ZIP_BZIP2, ZIP_LZMA)
    if any(member.flag_bits & 0x61 or member.compress_type not in known for member in members):
        raise BylineError(f"{label} is encrypted or packed in an unusual way. Unpack it and give the folder.")
    return archive


def _decompressor(raw: IO[bytes]) -> Any:
    magic = raw.read(10)
    raw.seek(0)
    if magic.startswith(b"\x1f\x8b"):
        import gzip

        return gzip.open(raw)
    if magic.startswith(b"\x28\xb5\x2f\xfd") or magic[1:4] == b"\x2a\x4d\x18":
        return _Zstandard(raw)
    if magic.startswith(b"BZh") and magic.endswith(b"1AY&SY"):
        import bz2

        return bz2.open(raw)
    if magic.startswith(b"\xfd7zXZ\0"):
        import lzma

        return lzma.open(raw)
    return None


class _Zstandard:
    """zstandard's own reader takes a file that was cut short for a whole one."""

    def __init__(self, raw: IO[bytes]) -> None:
        import zstandard

        self._raw = raw
        self._frames = zstandard.ZstdDecompressor(max_window_size=2**31)  # as Reddit's dumps need
        self._frame: Any = None
        self._ready = io.BytesIO()

    def read(self, size: int) -> bytes:
        while not (piece := self._ready.read(size)):
            between = self._frame is None or self._frame.eof
            packed = (between and self._frame and self._frame.unused_data) or self._raw.read(2048)  # to 64 MB
            if not packed:
                if between:
                    break
                raise EOFError("it ends inside a frame")
            if between:
                self._frame = self._frames.decompressobj()
            self._ready = io.BytesIO(self._frame.decompress(packed))
        return piece


class _Bounded(io.RawIOBase):
    def __init__(self, stream: Any, raw: IO[bytes], label: str) -> None:
        self._stream, self._raw, self._label = stream, raw, label
        self._size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self._stream.read(len(buffer))
        self._size += len(piece)
        _check_size(self._size, self._raw.tell(), self._label)
        buffer[: len(piece)] = piece
        return len(piece)


def _check_size(size: int, packed: int, label: str) -> None:
    if size > max(limits.UNPACKED_BYTES, packed * limits.UNPACKED_RATIO):
        raise BylineError(
            f"{label} unpacks to over {limits.UNPACKED_BYTES // 10**6} MB and over {limits.UNPACKED_RATIO} "
            "times its size, which is the limit. If you trust it, unpack it yourself and give the result."
        )
