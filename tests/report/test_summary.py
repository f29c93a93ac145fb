import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from made_up import made_up_authors

import byline
from byline.cli import run
from byline.report import render, summarise
from byline.report.roster import Roster

AUTHORS = made_up_authors(24, seed=4)


def test_the_figures_are_those_of_estimate_evaluate_and_predict(small_model):
    summary, estimates = summarise(small_model, AUTHORS), byline.estimate(small_model, AUTHORS)
    assert {trait: found["shares"] for trait, found in summary["traits"].items()} == {
        trait: estimates[trait] for trait in ("type", "gender")
    }
    assert summary["evaluation"] == byline.evaluate(small_model, AUTHORS)
    profiles = small_model.predict(AUTHORS)
    assert [row[5:] for row in summary["roster"]["rows"]] == [
        [one["type"], one["type_p_bot"]] for one in profiles
    ]
    flagged = {str(at) for at, one in enumerate(profiles) if one["type"] == "bot"}
    assert summary["roster"]["evidence"].keys() == flagged and summary["flag"]["authors"] == 12
    assert sum(summary["traits"]["type"]["scores"]) == summary["lengths"]["20–49"] == 24


def test_the_page_says_when_the_model_has_seen_the_authors(small_model):
    assert "flatter" not in render(summarise(small_model, AUTHORS, evidence=0))
    with pytest.warns(byline.BylineWarning, match="flatter"):
        assert "trained on 8 of these" in render(summarise(small_model, made_up_authors(8), evidence=0))


def test_evidence_goes_to_the_likeliest_first(small_model):
    roster = summarise(small_model, AUTHORS, evidence=3)["roster"]
    scores = [row[6] for row in roster["rows"]]
    assert sorted(scores[int(row)] for row in roster["evidence"]) == sorted(scores)[-3:]
    assert summarise(small_model, AUTHORS, evidence=0)["roster"]["evidence"] == {}


def test_gender_is_in_aggregate_unless_asked_for(small_model):
    hidden = json.dumps(summarise(small_model, AUTHORS)["roster"])
    assert "male" not in hidden and "gender" not in hidden
    assert summarise(small_model, AUTHORS, gender_per_author=True)["roster"]["rows"][1][7] == "female"
    with pytest.raises(byline.BylineError, match="`gender_per_author=`"):
        summarise(small_model, AUTHORS, flag=("gender", "male"))
    with pytest.raises(byline.BylineError, match="type=bot"):
        summarise(small_model, AUTHORS, flag=("type", "robot"))


def test_authors_that_cannot_be_scored_are_accounted_for(small_model):
    authors = [byline.Author("a", []), byline.Author("b", [], problem="b.xml is malformed")]
    authors.append(replace(AUTHORS[0], lang="fi", labels={}))
    page = render(summarise(small_model, authors, traits=["gender"], shareable=True))
    assert "No author could be scored" in page and "fi (not covered)" in page
    assert "1: the feed could not be read" in page and "b.xml" not in page


def test_the_command_writes_a_page_fit_to_share(small_model, tmp_path):
    small_model.save(tmp_path / "model")
    rows = [
        {
            "author": one.id,
            "handle": f"handle{one.id}",
            "text": text,
            "lang": "en",
            "type": ("tweet", "reply")[at % 2],
        }
        for one in AUTHORS
        for at, text in enumerate(one.texts)
    ]
    (posts := tmp_path / "secret-name.jsonl").write_text("\n".join([*map(json.dumps, rows), "not JSON"]))
    command = ["report", str(posts), "-m", str(tmp_path / "model"), "-o"]
    private = ["en4-", "handleen4", "example.org", "secret-name"]
    for options in ([], ["--shareable"]):
        assert run([*command, str(tmp_path / "page.html"), *options]) == 0
        page = (tmp_path / "page.html").read_text()
        assert [word in page for word in private] == [not options] * 4 and "not JSON" in page
    assert run([*command, str(posts)]) == 2


def test_a_repeated_post_is_shown_once_with_its_count(small_model):
    copies = [f"Vacancy 7: engineer &amp; analyst https://example.org/{at}" for at in range(12)]
    bot = replace(AUTHORS[0], texts=[*copies, *AUTHORS[0].texts[:8]])
    [found] = summarise(small_model, [bot])["roster"]["evidence"].values()
    assert [(text, copies) for (text, _), _, _, copies in found["posts"][0] if "analyst h" in text] == [
        ("Vacancy 7: engineer & analyst https://example.org/0", 12)
    ]


def test_the_evidence_has_the_queues_reasons_and_the_authors_threshold():
    model, authors = byline.load(), byline.read(Path(__file__).parents[2] / "examples" / "posts.csv")
    summary, [queued] = summarise(model, authors), byline.review(model, authors, top=1)
    [found] = summary["roster"]["evidence"].values()
    assert found["reasons"][0][:-1] == queued["reasons"].partition(";")[0]
    head = model.head("en", "type")
    assert found["threshold"] == round(head.thresholds_for(np.array([queued["posts"]]), model.rates)[0, 0], 3)
    assert f"{found['threshold']:.3f}" in render(summary).partition('id="authors"')[2].partition("<table")[0]


def test_a_note_on_a_hidden_trait_is_not_shown_beside_another(small_model):
    [one] = small_model.assess([AUTHORS[1]])
    one = replace(one, doubts={"gender": "unlike"}, notes=["unlike", "scored on a sample"])
    for traits, note in [
        (["type"], "scored on a sample"),
        (["type", "gender"], "unlike; scored on a sample"),
    ]:
        roster = Roster(small_model, {trait: small_model.classes(trait) for trait in traits}, None, 0)
        roster.add(one)
        assert roster.summary(1)["rows"][0][4] == note
