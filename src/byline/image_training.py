"""`train_images`: an image member, from folders of classes."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

import numpy as np

from byline.decision.metrics import accuracy_interval
from byline.errors import BylineError, require
from byline.features.images import decoded, viewed
from byline.members.protocol import Scorer
from byline.results import Interval
from byline.runtime.arrays import Bools, Floats
from byline.runtime.outputs import refuse_overwriting
from byline.storage.folder import check_destination, save_state
from byline.training.image_folders import ClassFolders
from byline.training.images import encoder_named

if TYPE_CHECKING:
    from byline.members.neural.cnn import Cnn, CnnSchedule
    from byline.members.neural.image_encoder import ImageEncoder


class ImageValidation(Interval):
    """A part's accuracy on a held-out tenth of its images."""

    images: int
    classes: list[str]


_CARD = """# An image model for byline

It is a `{kind}` member for the classes {classes}. Join it to a model of text with
`byline train ... --images THIS_FOLDER`. {voters}

| Part | Training images | Accuracy on a held-out tenth | 95% interval |
|---|---|---|---|
{rows}

Those figures are for single images like the training images, not for authors. An image may show someone other
than its author, and a label such as gender is an estimate from appearance, not a person's identity.
"""


def train_images(
    classes: str | Path,
    output: str | Path,
    *,
    selfies: str | Path | None = None,
    member: str = "cnn",
    epochs: int = 20,
    selfie_epochs: int | None = None,
    batch_size: int = 256,
    seed: int = 0,
    checkpoint: str | Path | None = None,
) -> dict[str, ImageValidation]:
    """Train an image model and save it in `output`. Returns each part's accuracy on a held-out tenth.

    Parameters
    ----------
    classes
        A folder with a folder of images for each class.
    output
        The folder to write, which `byline.train` takes as `images`.
    selfies
        A folder of selfies and of other images. With it, only selfies vote.
    member
        "cnn", "backbone" or "backbone:ID_OR_FOLDER".
    epochs, selfie_epochs, batch_size
        For the CNNs. The finder of selfies takes as many epochs as the classifier, unless it is given its own.
    seed
        The same seed gives the same model.
    checkpoint
        A folder in which the CNNs keep their progress.

    Examples
    --------
    >>> from PIL import Image
    >>> for colour in ("blue", "red"):
    ...     Path("pictures", colour).mkdir(parents=True)
    ...     for size in range(100, 120):
    ...         Image.new("RGB", (size, size), colour).save(f"pictures/{colour}/{size}.png")
    >>> train_images("pictures", "colours", epochs=1)["classifier"]["classes"]
    ['blue', 'red']
    """
    require("neural")
    passes = {"classifier": epochs, "finder": epochs if selfie_epochs is None else selfie_epochs}
    if min(*passes.values(), batch_size) < 1 or seed < 0:
        raise BylineError("Epochs and the batch size must be 1 or more, and the seed 0 or more.")
    folders = {"finder": ClassFolders.read_selfies(Path(selfies))} if selfies else {}
    folders["classifier"] = ClassFolders.read(Path(classes))
    _check_outputs(
        Path(output), Path(checkpoint) if checkpoint else None, [of.folder for of in folders.values()]
    )

    names, validation = folders["classifier"].classes, {}
    trained: Scorer
    if member == "cnn":
        from byline.members.neural.cnn import CnnSchedule
        from byline.members.neural.selfies import SelfieCnns

        networks = {}
        for part, found in folders.items():
            kept = Path(checkpoint) / f"{part}.safetensors" if checkpoint else None
            networks[part], validation[part] = _cnn(found, CnnSchedule(passes[part], batch_size, seed), kept)
        trained = SelfieCnns(networks["classifier"], networks.get("finder"), classes=names)
    elif encoder := encoder_named(member):
        from byline.members.neural.backbone import Backbone

        heads = {}
        for part, found in folders.items():
            heads[part], validation[part] = _head(found, encoder, seed)
        trained = Backbone(encoder, heads, classes=names)
    else:
        raise BylineError(f"`member=` is cnn, backbone or backbone:ID_OR_FOLDER, not {member!r}.")
    state = trained.state()
    save_state(state, output, _card(state.kind, names, validation))
    return validation


def _check_outputs(output: Path, checkpoint: Path | None, inputs: list[Path]) -> None:
    refuse_overwriting(output, inputs)
    check_destination(output)
    if checkpoint and checkpoint.resolve().is_relative_to(output.resolve()):
        raise BylineError(
            f"{checkpoint} lies in the output, which is replaced whole. Choose another `checkpoint=`."
        )
    for path in filter(None, (output, checkpoint)):
        if any(path.resolve().is_relative_to(folder.resolve()) for folder in inputs):
            raise BylineError(f"{path} lies among the classes, and would be read as one. Put it elsewhere.")


def _cnn(
    found: ClassFolders, schedule: "CnnSchedule", checkpoint: Path | None
) -> tuple["Cnn", ImageValidation]:
    from byline.members.neural.cnn import SIDE, train_cnn

    with TemporaryFile() as file:  # the paper's 70,000 images are 4.7 GB of pixels
        usable = []
        for at, image in decoded(found.images, SIDE, "Reading images"):
            usable.append(at)
            file.write(image.tobytes())
        found = found.only(usable)
        file.flush()
        pixels = np.memmap(file, np.uint8, "r", shape=(len(usable), SIDE, SIDE, 3))
        held = found.held_out(schedule.seed)
        title = f"Learning {' or '.join(found.classes)}"
        network = train_cnn(pixels, found.labels, np.flatnonzero(~held), schedule, title, checkpoint)
        return network, _validation(found, held, network.probabilities(pixels[held]))


def _head(found: ClassFolders, encoder: "ImageEncoder", seed: int) -> tuple[Floats, ImageValidation]:
    """Validated on the held-out tenth, then fitted again on everything."""
    from byline.members.neural.backbone import fit_head, head_scores

    rows = dict(viewed(found.images, encoder))
    found, vectors = found.only(list(rows)), np.array([*rows.values()])
    held, each = found.held_out(seed), np.arange(len(vectors))
    trial = fit_head(vectors[~held], found.labels[~held], each[~held], seed)
    return fit_head(vectors, found.labels, each, seed), _validation(
        found, held, head_scores(trial, vectors[held])
    )


def _validation(found: ClassFolders, held: Bools, scores: Floats) -> ImageValidation:
    right = scores.argmax(axis=1) == found.labels[held]
    return {
        **accuracy_interval(right, np.arange(len(scores))),
        "images": len(held),
        "classes": [*found.classes],
    }


def _card(kind: str, classes: Sequence[str], validation: dict[str, ImageValidation]) -> str:
    row = "| {part} | {images:,} | {accuracy:.3f} | {low:.3f}–{high:.3f} |"
    rows = "\n".join(row.format(part=part, **figures) for part, figures in validation.items())
    voters = (
        "Only the images that its finder takes for selfies vote."
        if "finder" in validation
        else "Every image votes."
    )
    return _CARD.format(kind=kind, classes=", ".join(classes), voters=voters, rows=rows)
