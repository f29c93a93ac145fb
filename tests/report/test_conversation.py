"""The timeline, the hashtags and the coordinated groups."""

import json
from dataclasses import replace

import pytest
from made_up import made_up_authors

import byline
from byline.report import render, summarise

AUTHORS = made_up_authors(160, seed=4)
TAG, RING = "#quay", "<img src=x>secret" + "n" * 200
SLOGAN = "@ana وظيفة مهندس محلل في الميناء اليوم <script>secret()</script> https://example.org/" + "x" * 200
pytestmark = pytest.mark.filterwarnings("ignore::byline.BylineWarning")
SECTIONS = ("timeline", "hashtags", "coordination")


def posting(number, author):
    """People post on both days and bots on the second. The first three also act together."""
    days = [2] * 20 if author.labels["type"] == "bot" else [1, 2] * 10
    times = [f"2024-03-0{day}T{at:02}:{number % 60:02}:{number // 60:02}Z" for at, day in enumerate(days)]
    texts = [author.texts[0] + f" {TAG}" * (number % 2), *author.texts[1:]]
    if number in (1, 3, 5):
        texts += [f"{turn} {SLOGAN}" for turn in range(3)]
        times += [f"2024-03-02T2{turn}:00:0{number}Z" for turn in range(3)]
    return replace(author, texts=texts, times=times, labels={}, handle=f"{RING}{number}")


CONVERSATION = [posting(*numbered) for numbered in enumerate(AUTHORS)]


@pytest.fixture(scope="module")
def summary(small_model):
    return summarise(small_model, iter(CONVERSATION), evidence=0)


def test_the_figures_are_those_of_estimate_and_coordination(small_model, summary):
    days = byline.estimate(small_model, CONVERSATION, traits=["type"], by="day", of="posts").groups
    assert [(row["name"], row["posts"], row["share"]) for row in summary["timeline"]["rows"]] == [
        (name, day.posts, day["type"]["bot"]) for name, day in days.items()
    ]
    assert [row["difference"] for row in summary["timeline"]["rows"]] == [
        None,
        days["2024-03-02"].difference["type"]["bot"],
    ]
    assert [(row["name"], row["authors"]) for row in summary["hashtags"]["rows"]] == [(TAG, 80)]
    [group] = byline.coordination(small_model, CONVERSATION)["groups"]
    [shown] = summary["coordination"]["largest"]
    assert [member[::3] for member in shown["members"]] == [
        [one["handle"], one["type_p_bot"]] for one in group["members"]
    ]


def test_a_section_is_left_out_where_the_data_lacks_it(small_model):
    dated = [replace(one, times=["2024-03-01"] * 20) for one in AUTHORS[:8]]
    for authors in (AUTHORS[:8], dated, CONVERSATION[:1]):
        found = summarise(small_model, authors, evidence=0)
        assert [found[name] for name in SECTIONS] == [None] * 3
        assert 'id="timeline"' not in render(found)


def test_a_shareable_page_has_counts_alone(small_model):
    found = summarise(small_model, CONVERSATION, shareable=True)
    everything = json.dumps(found, ensure_ascii=False) + render(found)
    assert [word for word in ("secret", TAG[:5], "example.org", AUTHORS[1].id) if word in everything] == []
    assert "3 accounts, none flagged as bot" in everything and "2024-03-02" in everything


@pytest.mark.parametrize("width", [360, 1100])
def test_they_fit_the_page_and_posts_stay_text(show, summary, width):
    long_tags = [row | {"name": "#" + "جدار" * 20} for row in summary["hashtags"]["rows"]]
    page = show(summary | {"hashtags": summary["hashtags"] | {"rows": long_tags}}, width=width)
    assert page.run("document.documentElement.scrollWidth") <= width
    assert "▲" in page.texts("#timeline [role=row]")[2] and "▼" in page.texts("#hashtags [role=row]")[1]
    assert "not being a bot" in page.texts("#groups .lead")[0]
    assert "<script>secret()" in page.texts("#groups .post")[0] and RING in page.texts("#groups td")[0]
    assert page.run("getComputedStyle(arguments[0]).direction", page.find("#groups .post")) == "rtl"
