"""Images to pixels, and pixels to what a network sees in them. Unusable images are skipped and counted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import NamedTuple, Protocol

import numpy as np

from byline.authors import Author, Image
from byline.errors import BylineError, warn
from byline.features.feeds import Feeds
from byline.io.limits import IMAGE_BYTES
from byline.runtime import progress
from byline.runtime.arrays import Floats, Ints
from byline.runtime.parallel import ordered_map

MAX_PIXELS = 64_000_000
MAX_IMAGES = 200  # of one author
MISSING, BROKEN, OVERSIZED = "missing", "broken", "oversized"

# Pillow knows many more, and opens some by running other programs.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP")
_BATCH = 64


class Viewer(Protocol):
    """A network that describes each image alone. Viewers that are equal share their results."""

    @property
    def side(self) -> int: ...

    def view(self, pixels: Ints) -> Floats:
        """A row for each image, from uint8 pixels of shape (images, side, side, 3)."""


class Views(NamedTuple):
    """The distinct usable images of some feeds, and a viewer's row for each."""

    images: list[Image]
    rows: Floats
    places: Ints  # in both, feed after feed
    owners: Ints  # the feed that each entry of `places` belongs to


def decode(image: Image, side: int) -> Ints | str:
    """The whole picture, upright and on white, as a square of RGB pixels; or why there is none."""
    from PIL import Image as Pillow
    from PIL import ImageOps

    try:
        if isinstance(image, Path) and not image.is_file():
            return MISSING
        if isinstance(image, Path) and image.stat().st_size > IMAGE_BYTES:
            return OVERSIZED
        picture = Pillow.open(BytesIO(image.read_bytes()), formats=_FORMATS)
        if picture.width * picture.height > MAX_PIXELS:
            return OVERSIZED
        picture.draft(None, (side, side))  # a JPEG decodes several times faster at a fraction of its size
        ImageOps.exif_transpose(picture, in_place=True)
        # Pillow would clip 16-bit greys to white.
        flat = (
            Pillow.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
            if picture.mode == "I;16"
            else picture
        )
        flat = flat.convert("RGBA" if flat.has_transparency_data else "RGB")
        flat = flat.resize((side, side), Pillow.Resampling.BICUBIC)
        if flat.mode == "RGBA":
            flat = Pillow.alpha_composite(Pillow.new("RGBA", flat.size, "white"), flat).convert("RGB")
        return np.asarray(flat)
    except FileNotFoundError:
        return MISSING
    except BylineError:
        return f"{OVERSIZED} or {BROKEN} in an archive"
    except (Pillow.DecompressionBombError, Pillow.DecompressionBombWarning):
        return OVERSIZED
    except Exception:  # what a decoder raises on damaged bytes is not a closed list
        return BROKEN


def decoded(images: Sequence[Image], side: int, title: str) -> Iterator[tuple[int, Ints]]:
    """The place and pixels of each usable image, as a stream. One warning counts the others."""
    skipped: Counter[str] = Counter()
    first: dict[str, str] = {}
    results = progress.track(ordered_map(partial(decode, side=side), images), title, len(images))
    for at, pixels in enumerate(results):
        if isinstance(pixels, str):
            skipped[pixels] += 1
            first.setdefault(pixels, images[at].name)
        else:
            yield at, pixels
    if skipped:
        causes = ", ".join(f"{count:,} {cause} (first: {first[cause]})" for cause, count in skipped.items())
        warn(f"Skipped {skipped.total():,} of {len(images):,} images: {causes}.")


def viewed(images: Sequence[Image], viewer: Viewer) -> Iterator[tuple[int, Floats]]:
    """The place and row of each usable image. Only one batch of pixels is held at a time."""
    stream = decoded(images, viewer.side, "Looking at images")
    while batch := list(islice(stream, _BATCH)):
        places, pixels = zip(*batch, strict=True)
        yield from zip(places, viewer.view(np.stack(pixels)), strict=True)


def views_of(feeds: Feeds, viewer: Viewer) -> Views:
    """Every slice of an author has that author's images. Each is viewed once for all folds and traits."""
    albums = [_album(author) for author in feeds.authors]
    rows = feeds.posts.shared(_Memory(viewer)).recall([image for album in albums for image in album])
    usable: dict[Image, int] = {}
    entries = [
        (usable.setdefault(image, len(usable)), feed)
        for feed, album in enumerate(albums)
        for image in album
        if rows[image] is not None
    ]
    places, owners = np.array(entries, np.int64).reshape(-1, 2).T
    return Views(list(usable), np.array([rows[image] for image in usable]), places, owners)


def _album(author: Author) -> list[Image]:
    images = list(dict.fromkeys(author.images))
    count = min(len(images), MAX_IMAGES)
    return [images[at * len(images) // count] for at in range(count)]


@dataclass(frozen=True)
class _Memory:
    """What a viewer has seen. `Posts.shared` keeps the first of equal memories as long as the posts live."""

    viewer: Viewer
    rows: dict[Image, Floats | None] = field(default_factory=dict, compare=False)
    lock: Lock = field(default_factory=Lock, compare=False)

    def __call__(self, posts: object) -> "_Memory":
        return self

    def recall(self, images: list[Image]) -> dict[Image, Floats | None]:
        with self.lock:
            if new := [image for image in dict.fromkeys(images) if image not in self.rows]:
                found = dict(viewed(new, self.viewer))
                self.rows.update((image, found.get(at)) for at, image in enumerate(new))
        return self.rows
