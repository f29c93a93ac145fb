"""Labelled images: a folder that holds one folder for each class."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from byline.errors import BylineError
from byline.runtime.arrays import Bools, Ints

SELFIE_NAMES = ("selfie", "selfies", "portrait", "portraits")
MIN_IMAGES = 10  # of a class


class ClassFolders(NamedTuple):
    folder: Path
    classes: tuple[str, ...]
    images: list[Path]
    labels: Ints

    @classmethod
    def read(cls, folder: Path) -> "ClassFolders":
        """Every file below a class's folder is taken for an image, whatever its name, unless it is hidden."""
        advice = "It should hold one folder of images for each class, such as female/ and male/."
        try:
            classes = sorted(
                entry.name for entry in folder.iterdir() if entry.is_dir() and entry.name[0] != "."
            )
        except OSError as error:
            raise BylineError(f"{folder} could not be read: {error.strerror}. {advice}") from error
        if len(classes) < 2:
            raise BylineError(f"{folder} has fewer than two class folders. {advice}")
        files = [_files_below(folder / name) for name in classes]
        labels = np.repeat(np.arange(len(classes)), [*map(len, files)])
        return cls(folder, tuple(classes), [path for paths in files for path in paths], labels)._checked()

    @classmethod
    def read_selfies(cls, folder: Path) -> "ClassFolders":
        """Two classes, whatever the folders: everything else, then the selfies."""
        found = cls.read(folder)
        selfie = np.array([name.casefold() in SELFIE_NAMES for name in found.classes], np.int64)
        if selfie.all() or not selfie.any():
            raise BylineError(
                f"{folder} holds {', '.join(found.classes)}. To learn what a selfie is, it needs a folder "
                "named selfie or portrait, and another with other images."
            )
        return found._replace(classes=("other", "selfie"), labels=selfie[found.labels])

    def only(self, places: list[int]) -> "ClassFolders":
        return self._replace(images=[self.images[at] for at in places], labels=self.labels[places])._checked()

    def held_out(self, seed: int) -> Bools:
        """A tenth of each class."""
        random, held = np.random.default_rng(seed), np.zeros(len(self.labels), np.bool_)
        for label in range(len(self.classes)):
            held[random.permutation(np.flatnonzero(self.labels == label))[::10]] = True
        return held

    def _checked(self) -> "ClassFolders":
        for name, count in zip(
            self.classes, np.bincount(self.labels, minlength=len(self.classes)), strict=True
        ):
            if count < MIN_IMAGES:
                raise BylineError(
                    f"{self.folder}: the class {name} has {count} usable images. It needs {MIN_IMAGES}."
                )
        return self


def _files_below(folder: Path) -> list[Path]:
    visible = (
        path
        for path in folder.rglob("*")
        if not any(part[0] == "." for part in path.relative_to(folder).parts)
    )
    return sorted(path for path in visible if not path.is_dir())
