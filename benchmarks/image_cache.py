"""Keeps the backbone's vectors on disk, so that the image benchmarks embed each picture once in all."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from unittest.mock import patch

import numpy as np

from byline.members.neural.image_encoder import ImageEncoder
from byline.runtime.arrays import Floats, Ints
from byline.runtime.outputs import replacing_file


@contextmanager
def cached_vectors(folder: Path) -> Iterator[None]:
    embed = ImageEncoder.view

    def view(encoder: ImageEncoder, pixels: Ints) -> Floats:
        paths = [
            folder / str(encoder.checksum) / f"{sha256(image.tobytes()).hexdigest()}.npy" for image in pixels
        ]
        for image, path in zip(pixels, paths, strict=True):
            if not path.exists():
                with replacing_file(path) as draft, draft.open("wb") as file:
                    np.save(file, embed(encoder, image[None])[0])
        return np.array([np.load(path) for path in paths])

    with patch.object(ImageEncoder, "view", view):
        yield
