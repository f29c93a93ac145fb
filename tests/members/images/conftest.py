"""Made-up pictures: selfies have a bright disc, and the two genders have two tints."""

import numpy as np
import pytest

pytest.importorskip("torch")
pytest.importorskip("transformers")
Image = pytest.importorskip("PIL.Image")

TINTS = {"female": (30, 170, 60), "male": (170, 40, 160), "other": (40, 40, 40)}


@pytest.fixture(scope="session")
def draw(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("pictures"), np.random.default_rng(0)

    def draw(kind, path=None):
        pixels = random.normal(TINTS[kind], 12, (24, 24, 3))
        if kind != "other":
            pixels[np.hypot(*np.mgrid[-12:12, -12:12]) < 7] = 240
        path = path or folder / f"{kind}-{random.integers(2**40)}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(path)
        return path

    return draw


@pytest.fixture(scope="session")
def folders(draw, tmp_path_factory):
    root = tmp_path_factory.mktemp("folders")
    for number in range(12):
        draw("female", root / f"gender/Female/{number}.png")
        draw("male", root / f"gender/Male/deeper/{number}.png")
        draw(("female", "male")[number % 2], root / f"selfies/selfie/{number}.png")
        draw("other", root / f"selfies/things/{number}.png")
    return root


@pytest.fixture(scope="session")
def encoder_folder(tmp_path_factory):
    import torch
    from transformers import Dinov2Config, Dinov2Model

    folder = tmp_path_factory.mktemp("encoder")
    torch.manual_seed(0)
    config = Dinov2Config(hidden_size=16, num_hidden_layers=1, num_attention_heads=2, image_size=28)
    Dinov2Model(config).save_pretrained(folder)
    processor = '{"image_processor_type": "BitImageProcessor", "crop_size": {"height": 28, "width": 28}}'
    (folder / "preprocessor_config.json").write_text(processor)
    return folder


@pytest.fixture(scope="session")
def image_models(folders, encoder_folder, tmp_path_factory):
    from byline.image_training import train_images

    root = tmp_path_factory.mktemp("models")
    for name, member in {"cnn": "cnn", "backbone": f"backbone:{encoder_folder}"}.items():
        train_images(
            folders / "gender",
            root / name,
            selfies=folders / "selfies",
            member=member,
            epochs=3,
            batch_size=4,
        )
    return root
