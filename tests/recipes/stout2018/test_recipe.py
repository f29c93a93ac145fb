import csv
import json

import numpy as np
import pytest
from made_up import made_up_authors

import byline
from byline.cli import run
from byline.recipes.stout2018 import Stout2018, preprocessing
from byline.text.posts import Posts

pytestmark = pytest.mark.filterwarnings("ignore::byline.errors.BylineWarning")


@pytest.mark.parametrize(
    ("lang", "text", "words"),
    [
        (
            "en",
            "@ana I'm 21, #Glad!! :) 🙂 https://example.org",
            "<user> i am <number> <hashtag> <smiley> <emoji> <url>",
        ),
        ("es", "¿Qué tal, NIÑO?", "qué tal niño"),
        ("ar", "أَنَا إلى", "انا الي"),
        ("en", "word " * 50, "word " * 39),
    ],
)
def test_preprocessing(lang, text, words):
    assert preprocessing(lang)(Posts([text]).normalised(0)) == words.split()


def test_the_members_are_averaged_one_to_four(labelled, small_gru):
    ensemble, examples = Stout2018().members("en", "gender")["ensemble"], labelled(12)
    ensemble.members["gru"] = small_gru(epochs=1)
    ensemble.fit(examples)
    bayes, gru = (np.exp(member.score(examples.feeds)) for member in ensemble.members.values())
    np.testing.assert_allclose(np.exp(ensemble.score(examples.feeds)), 0.2 * bayes + 0.8 * gru, atol=1e-5)


def test_a_saved_model_predicts_as_it_did(tmp_path):
    authors, unseen = made_up_authors(60, lang="ar"), made_up_authors(12, lang="ar", seed=1)
    model = byline.train(authors, recipe="stout2018", epochs=1, split="random")
    model.save(tmp_path / "model")
    loaded = byline.load(tmp_path / "model")
    assert loaded.predict(unseen) == model.predict(unseen)
    assert byline.evaluate(loaded, unseen)["ar"]["type"]["accuracy"] == 1
    [wordless] = loaded.predict([byline.Author("marks", ["؟؟", "..."], "ar")])
    json.dumps(wordless, allow_nan=False)
    assert wordless["type"] in (None, "unsure")


def test_the_command_passes_its_options_on(tmp_path):
    with (tmp_path / "posts.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [(a.id, text, "en", a.labels["type"]) for a in made_up_authors(40, 5) for text in a.texts]
        csv.writer(file).writerows([("author", "text", "lang", "type"), *rows])
    options = (
        "--recipe stout2018 --traits type --split random --members gru --pooling mean --epochs 1 --context 0"
    )
    assert run(["train", str(tmp_path / "posts.csv"), "-o", str(tmp_path / "model"), *options.split()]) == 0
    saved = (tmp_path / "model" / "model.json").read_text()
    assert all(setting in saved for setting in ('"pooling": "mean"', '"epochs": 1', '"context": 0'))
    assert '"kind": "bayes"' not in saved
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "posts.csv"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"use": ["bert"]}, "`use=`"),
        ({"use": []}, "`use=`"),
        ({"pooling": "median"}, "`pooling=`"),
        ({"epochs": 0}, "`epochs=`"),
        ({"context": -1}, "`context=`"),
        ({"embeddings": "missing.{lang}.vec"}, "missing.en.vec: there is no such file"),
        ({"embeddings": "one.vec"}, "cannot serve en and es"),
        ({"embeddings": "{lang}.vec", "use": ["bayes"]}, "is for the GRU"),
    ],
)
def test_wrong_options_stop_before_any_work(options, message):
    with pytest.raises(byline.BylineError, match=message):
        Stout2018(**options).check(["en", "es"])
