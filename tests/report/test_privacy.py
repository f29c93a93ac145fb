"""What must not reach a page."""

import json
from dataclasses import replace

import pytest
from made_up import made_up_authors

import byline
from byline.report import render, summarise
from byline.report.privacy import without_folders

AUTHORS = made_up_authors(44, seed=4)
pytestmark = pytest.mark.filterwarnings("ignore::byline.BylineWarning")


def everything(model, authors, **options):
    summary = summarise(model, authors, **options)
    return json.dumps(summary) + render(summary)


def test_a_shareable_page_has_no_label_or_language_that_the_input_made_up(small_model):
    odd = [
        replace(AUTHORS[0], labels={"type": "ask @secret"}),
        replace(AUTHORS[1], labels={"type": "human", "gender": "see secret.txt"}),
        replace(AUTHORS[3], lang="secret"),
    ]
    shared = everything(small_model, [*odd, *AUTHORS[4:]], shareable=True)
    assert "secret" not in shared and "another label" in shared
    assert "ask @secret" in everything(small_model, [*odd, *AUTHORS[4:]])


def test_many_unknown_labels_make_few_rows(small_model):
    odd = [replace(one, labels={"type": f"note {one.id}"}) for one in AUTHORS[4:]]
    answers = summarise(small_model, [*AUTHORS[:4], *odd], evidence=0)["evaluation"]["en"]["type"]["answers"]
    assert (len(answers), sum(answers["another label"].values())) == (8, 35)


def test_no_page_holds_a_folder(small_model, tmp_path):
    (feeds := tmp_path / "Hidden folder (2), old" / "hidden_feeds").mkdir(parents=True)
    (feeds / "good.xml").write_text(
        '<author lang="en"><documents><document>Hello</document><document/></documents></author>'
    )
    (feeds / "broken.xml").write_text("<author><documents>")
    (posts := feeds.parent / "posts.jsonl").write_text('{"author": "ana", "text": "Hello"}\nnot JSON')
    small_model.save(feeds.parent / "hidden_model")
    model, authors = byline.load(feeds.parent / "hidden_model"), byline.read(feeds, posts, feeds)
    page = everything(model, authors)
    assert "posts.jsonl, line 2" in page and "broken.xml, line 1" in page
    assert [name for name in ("Hidden folder", "hidden_", tmp_path.name) if name in page] == []
    shared = everything(model, authors, shareable=True)
    assert [name for name in ("hidden_", "posts.jsonl", "broken", "good") if name in shared] == []


def test_a_place_keeps_its_file_and_line():
    places = [r"C:\Users\ana\a.csv, line 2", "~/x/b.zip/in/c.xml: malformed XML ('</' not found)"]
    assert without_folders(places) == ["a.csv, line 2", "c.xml: malformed XML ('</' not found)"]
