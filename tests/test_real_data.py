"""Trains and scores on the PAN corpora, where they are at hand."""

import pytest

import byline

pytestmark = pytest.mark.filterwarnings("ignore::byline.BylineWarning")


def test_official_split_of_pan_2019(corpora):
    folder = corpora / "pan19" / "en"
    model = byline.train(byline.read(folder, truth=folder / "truth-train.txt"))
    found = byline.evaluate(model, byline.read(folder, truth=folder / "truth-dev.txt"))["en"]
    assert found["type"]["accuracy"] > 0.95
    assert found["gender"]["three_way"]["accuracy"] > 0.86
    assert abs(model.validation["en"]["gender"]["accuracy"] - found["gender"]["accuracy"]) < 0.06


def test_every_language_of_pan_2015(corpora):
    found = byline.train(byline.read(corpora / "pan15"), traits=["gender"]).validation
    assert {lang: one["gender"]["authors"] for lang, one in found.items()} == {
        "en": 152,
        "es": 100,
        "it": 38,
        "nl": 34,
    }


def test_the_bundled_model_seldom_flags_another_corpus(corpora):
    """PAN 2021 has links, mentions and hashtags masked. Its accounts are not all known to be human."""
    authors = list(byline.read(corpora / "pan21"))
    for posts in (1, 10, 200):
        profiles = byline.load().predict(byline.Author(one.id, one.texts[:posts], "en") for one in authors)
        assert sum(profile["type"] == "bot" for profile in profiles) <= 0.02 * len(authors)
