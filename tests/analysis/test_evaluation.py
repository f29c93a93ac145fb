"""Who counts in `evaluate`, and who is shown apart."""

import json
from dataclasses import replace

import pytest
from made_up import made_up_authors
from scipy.stats import binomtest

import byline
from byline import Author, BylineError, BylineWarning
from byline.cli import run

AUTHORS = made_up_authors(30, seed=1)
QUIET = [Author(f"quiet{at}", [], "en", labels={"type": ("bot", "human")[at % 2]}) for at in range(10)]


def test_authors_with_nothing_to_score_count_apart_and_once_as_in_pan(small_model):
    found = byline.evaluate(small_model, [*AUTHORS, *QUIET])["en"]["type"]
    assert (found["authors"], found["accuracy"], found["unscored"]) == (30, 1, 10)
    assert found["left_out"] == {"no posts": 10}
    assert found["with_unscored"]["accuracy"] == 35 / 40
    assert found["confusion"] == {"bot": {"bot": 15, "human": 0}, "human": {"bot": 0, "human": 15}}
    assert sum(band["authors"] for band in found["by_length"]) == 30


def test_a_language_or_trait_that_the_model_lacks_is_counted_and_has_no_accuracy(small_model):
    broken = Author("b", [], "en", labels={"type": "bot"}, problem="/a/folder/b.xml is empty")
    found = byline.evaluate(small_model, [*AUTHORS, broken, replace(AUTHORS[1], id="f", lang="fi")])
    gender = found["fi"]["gender"]
    assert (gender["accuracy"], gender["low"], gender["high"], gender["authors"]) == (None, 0, 1, 0)
    assert gender["left_out"] == {"the model does not cover gender in fi": 1}
    assert found["en"]["type"]["left_out"] == {"the feed could not be read": 1}
    with pytest.raises(BylineError, match="No labelled author could be scored: no posts"):
        byline.evaluate(small_model, QUIET)


def test_answers_and_flags_are_those_of_predict(small_model):
    mislabelled = replace(AUTHORS[0], id="m", labels={"type": "human", "gender": "male"})
    strange = replace(AUTHORS[1], id="s", texts=["привет всем друзьям"] * 20)
    found = byline.evaluate(small_model, [*AUTHORS[2:], mislabelled, strange])["en"]
    assert found["type"]["answers"] == {
        "bot": {"bot": 14, "human": 0, "unsure": 0},
        "human": {"bot": 1, "human": 14, "unsure": 1},
    }
    assert found["gender"]["answers"]["male"]["not asked"] == 1
    low, high = binomtest(1, 16).proportion_ci()
    assert found["type"]["flagged"]["human"] == pytest.approx(
        {"share": 1 / 16, "low": low, "high": high, "authors": 16}
    )
    assert "flagged" not in found["gender"]


def test_a_slip_in_a_small_language_does_not_end_the_evaluation(small_model):
    slip = replace(AUTHORS[0], id="f", lang="fi", labels={"type": "robto"})
    with pytest.warns(BylineWarning, match="never says robto"):
        assert byline.evaluate(small_model, [*AUTHORS, slip])["fi"]["type"]["accuracy"] == 0


def test_the_command_shows_the_unscored_apart(small_model, tmp_path, capsys):
    small_model.save(tmp_path / "model")
    reposter = Author("r", ["RT @friend: the harbour again"], "en", labels=AUTHORS[1].labels)
    rows = [
        {"author": one.id, "text": text, "lang": one.lang, **one.labels}
        for one in [*AUTHORS, *made_up_authors(60, seed=2), reposter]
        for text in one.texts
    ]
    (posts := tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    command = ["evaluate", str(posts), "-m", str(tmp_path / "model")]
    assert run(command) == 0
    shown = capsys.readouterr().out
    assert "gender in en: 45 authors" in shown and "leaves out 1 who could not be scored" in shown
    assert "only reposts" in shown.partition("Labelled, but not scored")[2]
    assert "flags 45 of 45 labelled bot, 0 of 46 labelled human" in shown
    assert run([*command, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert [*found] == ["en"] and found["en"]["gender"]["unscored"] == 1
