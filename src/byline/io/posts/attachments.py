"""The pictures that posts name."""

import re
from collections.abc import Sequence
from itertools import compress

from byline.authors import Image
from byline.io.batches import Origin
from byline.io.cells import as_text
from byline.io.files.trees import IMAGE_SUFFIXES, File
from byline.io.formats.literals import structured
from byline.io.skips import Skips


def images_in(
    cells: Sequence[str], lines: Sequence[int], home: File, optional: bool, origin: Origin, skips: Skips
) -> dict[int, Sequence[Image]]:
    """By row. They are `optional` in an export, which names files whether or not they were downloaded."""
    images: dict[int, Sequence[Image]] = {}
    for row in compress(range(len(cells)), cells):
        for path in _paths(cells[row]):
            if "://" in path:
                skips.expected("image is a link", origin.at(lines[row]))
            elif optional and not path.lower().endswith(IMAGE_SUFFIXES):  # a video
                continue
            elif file := home.beside(path):
                images[row] = [*images.get(row, ()), file.tree.image(file.path)]
            elif not optional:
                skips.bad("image missing or outside the folder", origin.at(lines[row]))
    return images


def _paths(cell: str) -> list[str]:
    listed = structured(cell)
    paths = map(as_text, listed) if isinstance(listed, list) else re.split(r"[|;\n]", cell)
    return [path.strip() for path in paths if path.strip()]
