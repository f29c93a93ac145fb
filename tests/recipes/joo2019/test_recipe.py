import json
import os
import subprocess
import sys

import numpy as np
import pytest
from cyclopts import App
from made_up import TOPICS, made_up_authors

import byline
from byline.authors import Author
from byline.cli.recipes.joo2019 import Joo2019Options
from byline.errors import BylineError
from byline.features.feeds import Feeds
from byline.members.kinds import restore
from byline.recipes.joo2019 import Joo2019

pytestmark = pytest.mark.filterwarnings("ignore:.*too few authors")


def stack_of(examples, **options):
    stack = Joo2019(use=["stack"], **options).members(examples.lang, "kind")["stack"]
    stack.fit(examples)
    return stack


@pytest.fixture(scope="module")
def stack(examples):
    return stack_of(examples(80))


@pytest.mark.parametrize(
    ("options", "widths"),
    [
        ({"blocks": ["counts", "psycholinguistic"]}, {"counts": 25, "psycholinguistic": 56}),
        ({"blocks": ["doc2vec"], "doc2vec_ngrams": 3}, {"doc2vec dbow": 300, "doc2vec dm": 300}),
        ({"blocks": ["doc2vec"], "doc2vec_modes": ["dm"], "doc2vec_ngrams": 1}, {"doc2vec dm": 300}),
    ],
)
def test_any_blocks_can_be_chosen_and_restored(examples, options, widths):
    data = examples(12, "es")
    stack = stack_of(data, **options)
    assert {name: block.shape[1] for name, block in stack.blocks(data.feeds).items()} == widths
    assert np.array_equal(restore(stack.state()).score(data.feeds), stack.score(data.feeds))


def test_the_stack_learns_three_classes(stack, examples):
    unseen = examples(40, seed=1)
    assert (stack.score(unseen.feeds).argmax(axis=1) == unseen.labels).mean() > 0.9


def test_a_feed_twice_as_long_has_the_same_tfidf(stack, examples):
    texts = made_up_authors(2)[1].texts
    once, twice = stack.blocks(Feeds.of([Author("a", texts), Author("a", texts * 2)]))["tfidf"]
    assert once.any()
    assert once == pytest.approx(twice)


def test_the_evidence_adds_up_to_the_score(stack, examples):
    feed = examples(1, seed=2).feeds
    evidence = stack.explain(feed)
    [(names, scores, describe)] = evidence.measures
    assert evidence.constant + sum(evidence.opaque.values()) + scores.sum(axis=0) == pytest.approx(
        stack.score(feed)[0]
    )
    typical = {"bot": "1.00", "female": "0.00", "male": "0.00"}
    assert describe(names.index("N links a post")) == ("1.00 links a post", typical)


def test_posts_of_nothing_but_stop_words_can_be_learned_from_and_scored(examples):
    data = examples(12)
    feeds = Feeds.of([Author("a", ["the"]) for _ in range(12)])
    assert np.isfinite(stack_of(type(data)(**vars(data) | {"feeds": feeds})).score(data.feeds)).all()


def test_a_saved_stack_predicts_the_same_in_another_process_without_torch(tmp_path):
    (tmp_path / "en.dic").write_text("%\n1\tmine\n%\ntoday\t1\n")
    options = {"use": ["stack"], "liwc": tmp_path / "{lang}.dic", "split": "random"}
    model = byline.train(made_up_authors(40), recipe="joo2019", **options)
    model.save(tmp_path / "model")
    (tmp_path / "en.dic").unlink()
    saved = b"".join(path.read_bytes() for path in (tmp_path / "model").iterdir())
    assert not any(word.encode() in saved for word in TOPICS["en"]["female"].split())
    posts = {"ana": made_up_authors(2, seed=1)[1].texts}
    script = f"""
import json, sys, byline
print(json.dumps([byline.load(sys.argv[1]).predict(byline.read({posts})), "torch" in sys.modules]))
"""
    command = [sys.executable, "-c", script, tmp_path / "model"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert json.loads(printed) == [model.predict(byline.read(posts)), False]


def test_the_ensemble_trains_saves_and_predicts(encoder, tmp_path):
    options = {"encoder": encoder, "max_steps": 20, "blocks": ["counts", "tfidf"], "split": "random"}
    model = byline.train(made_up_authors(80), recipe="joo2019", **options)
    model.save(tmp_path / "model")
    unseen = made_up_authors(20, seed=1)
    assert byline.load(tmp_path / "model").predict(unseen) == model.predict(unseen)
    assert byline.evaluate(model, unseen)["en"]["type"]["accuracy"] > 0.9


@pytest.mark.parametrize(
    ("options", "langs", "message"),
    [
        ({}, ["en", "ar"], "English and Spanish"),
        ({"use": ["gru"]}, ["en"], "`use=` takes .* stack, bert"),
        ({"blocks": []}, ["en"], "`blocks=` takes"),
        ({"doc2vec_modes": ["cbow"]}, ["en"], "`doc2vec_modes=` takes"),
        ({"doc2vec_ngrams": 4}, ["en"], "1, 2 or 3"),
        ({"max_minutes": 0}, ["en"], "`max_minutes=` must"),
        ({"liwc": "absent.dic"}, ["en"], "absent.dic: No such file"),
        ({"liwc": "my.dic"}, ["en", "es"], "one for each language"),
        ({"liwc": "my.dic", "blocks": ["tfidf"]}, ["en"], "psycholinguistic block"),
    ],
)
def test_wrong_options_are_refused_first(options, langs, message):
    with pytest.raises(BylineError, match=message):
        Joo2019(**options).check(langs)


@pytest.mark.parametrize("files", [[], ["config.json"], ["config.json", "model.safetensors"]])
def test_an_incomplete_encoder_is_refused(encoder, tmp_path, files):
    for name in files:
        (tmp_path / name).write_bytes((encoder / name).read_bytes())
    with pytest.raises(BylineError, match=r"cannot be used.*`encoder=`.*`use=` stack"):
        Joo2019(encoder=tmp_path).check(["en"])


@pytest.mark.parametrize(("module", "extra"), [("symspellpy", "joo2019"), ("torch", "neural")])
def test_a_missing_extra_gives_the_install_command(monkeypatch, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(BylineError, match=rf"pip install .*\[{extra}\]"):
        Joo2019().check(["en"])


def test_only_the_flags_that_were_given_reach_the_recipe():
    def command(*, options: Joo2019Options | None = None):
        return options.given()

    app = App(default_command=command, result_action="return_value")
    given = app(["--blocks", "counts, tfidf", "--max-minutes", "2"])
    assert given == {"blocks": ("counts", "tfidf"), "max_minutes": 2}
