"""A model folder saved by any release opens in this one, and answers as it did."""

import json
from pathlib import Path

import pytest

import byline
from byline import recipes
from byline.storage import folder as model_folder

HERE = Path(__file__).parents[1] / "models"


@pytest.mark.parametrize("recipe", recipes.NAMES)
@pytest.mark.parametrize("version", range(1, model_folder.FORMAT + 1))
def test_a_saved_model_answers_as_it_did(version, recipe):
    path = HERE / f"format{version}" / recipe
    model = byline.load(path)
    for saved in json.loads(path.with_suffix(".json").read_text()):
        author = byline.Author(saved["profile"]["author"], saved["texts"], "en", times=saved.get("times", ()))
        # Encoders run in half precision on processors that have it.
        assert model.predict([author]) == [
            pytest.approx(saved["profile"], abs=0.02 if recipe == "joo2019" else 1e-4)
        ]
        assert byline.explain(model, author)["traits"]["gender"]["toward"] in ("female", "male")
