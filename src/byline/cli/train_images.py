"""`byline train-images`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from byline.cli.console import print_json, print_table, say
from byline.cli.options import JsonOption


def train_images(
    classes: Path,
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    selfies: Path | None = None,
    member: str = "cnn",
    epochs: int = 20,
    selfie_epochs: int | None = None,
    batch_size: int = 256,
    seed: int = 0,
    checkpoint: Path | None = None,
    json: JsonOption = False,
) -> None:
    """Train an image model from folders of classes, for `byline train --images`.

    Parameters
    ----------
    classes
        A folder with one folder of images for each class, such as female/ and male/.
    output
        The folder to write.
    selfies
        A folder with selfie/ (or portrait/) and a folder of other images. With it, only selfies vote.
    member
        cnn (Stout et al., 2018), backbone (downloads facebook/dinov2-base) or backbone:ID_OR_FOLDER.
    epochs
        Passes of a CNN over its images.
    selfie_epochs
        Passes of the CNN that finds selfies. Default: as --epochs.
    batch_size
        Images in each step of a CNN.
    seed
        Fixes the held-out images and everything else that is random.
    checkpoint
        A folder in which the CNNs keep their progress. The same command resumes from it.
    """
    from byline import image_training

    validation = image_training.train_images(
        classes,
        output,
        selfies=selfies,
        member=member,
        epochs=epochs,
        selfie_epochs=selfie_epochs,
        batch_size=batch_size,
        seed=seed,
        checkpoint=checkpoint,
    )
    if json:
        print_json(validation)
    else:
        rows = [
            (part, ", ".join(of["classes"]), f"{of['accuracy']:.3f}", f"{of['low']:.3f}–{of['high']:.3f}")
            for part, of in validation.items()
        ]
        print_table(
            "On a held-out tenth of the images", ("Part", "Classes", "Accuracy", "95% interval"), rows
        )
    say(f"Saved {output}. Use it with: byline train ... --images {output}")
