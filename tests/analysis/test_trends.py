"""Shares of posts, groups over time and by value, and the differences between them."""

import random
import subprocess
import sys
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pandas as pd
import pytest
from made_up import made_up_authors

import byline
from byline import BylineError, BylineWarning
from byline.analysis.estimation import Survey, sample_authors

AUTHORS = made_up_authors(400, seed=1)
BOTS, HUMANS = AUTHORS[::2], AUTHORS[1::2]


def on(days, authors):
    """Each one's 20 posts are shared evenly between these days of March."""
    times = [f"2024-03-{days[at % len(days)]:02}T10:00:00Z" for at in range(20)]
    return [replace(author, times=times) for author in authors]


def bots_in(estimate):
    return estimate["type"]["bot"]


def frame(authors, **columns):
    rows = [(one, text) for one in authors for text in one.texts]
    cells = {name: [cell(one) for one, _ in rows] for name, cell in columns.items()}
    return pd.DataFrame({"author": [one.id for one, _ in rows], "text": [text for _, text in rows], **cells})


def test_every_post_counts_and_one_account_with_half_widens_the_interval(small_model):
    busy = replace(BOTS[0], texts=[*made_up_authors(1, posts=1500)[0].texts, *["RT @ana: hello"] * 500])
    found = byline.estimate(small_model, [busy, *HUMANS[:100]], of="posts")
    assert (found.of, found.posts, bots_in(found)["posts"]) == ("posts", 4000, 4000)
    assert bots_in(found)["share"] == pytest.approx(0.5, abs=0.02)
    assert (found.busiest, bots_in(found)["low"] < 0.02) == (2000, True)


def test_gender_is_a_share_of_the_peoples_posts(small_model):
    women = [replace(one, texts=one.texts * 3) for one in HUMANS[:100:2]]
    found = byline.estimate(small_model, [*women, *HUMANS[1:100:2], *BOTS[:50]], of="posts")
    assert found["gender"]["female"]["share"] == pytest.approx(0.75, abs=0.05)
    assert found.left_out_posts["gender"] == {"gender is not asked of bots": 1000}


def test_an_author_weighs_their_posts_in_the_group(small_model):
    authors = [*on([1, 2, 2, 2], BOTS[:50]), *on([1, 1, 1, 2], HUMANS[:50])]
    by_posts, by_authors = (
        byline.estimate(small_model, authors, by="day", of=of) for of in ("posts", "authors")
    )
    assert [bots_in(day)["share"] for day in by_posts.groups.values()] == pytest.approx(
        [0.25, 0.75], abs=0.02
    )
    assert 0.4 < by_posts.groups["2024-03-02"].difference["type"]["bot"]["low"] <= 0.5
    for trait in by_authors.groups["2024-03-02"].difference.values():
        assert [*trait.values()] == [{"difference": 0, "low": 0, "high": 0}] * 2


def test_a_day_of_bots_is_not_drawn_toward_the_other_days(small_model):
    authors = [*on([1], HUMANS[:90]), *on([2], [*BOTS[:20], *HUMANS[90:110]]), *on([3], HUMANS[110:])]
    first, spike, last = byline.estimate(small_model, authors, by="day").groups.values()
    assert (first.against, spike.against, last.against) == (None, "2024-03-01", "2024-03-02")
    assert bots_in(spike)["share"] == pytest.approx(0.5, abs=0.03)
    assert spike.difference["type"]["bot"]["low"] > 0.4 > -0.4 > last.difference["type"]["bot"]["high"]


def test_small_periods_are_pooled_and_posts_with_no_time_are_counted(small_model):
    sizes = {1: 8, 2: 8, 3: 8, 4: 3, 5: 30, 6: 2}
    people = iter(HUMANS)
    authors = [one for day, size in sizes.items() for one in on([day], [next(people) for _ in range(size)])]
    found = byline.estimate(small_model, [*authors, *BOTS[:25]], by="day", traits=["type"])
    assert {name: (day.authors, len(day.pooled)) for name, day in found.groups.items()} == {
        "2024-03-01..2024-03-04": (27, 4),
        "2024-03-05": (30, 0),
        "2024-03-06": (2, 0),
    }
    last = found.groups["2024-03-06"].difference["type"]["bot"]
    assert (last["difference"], last["reason"]) == (None, "This group has no share.")
    assert (found.ungrouped.posts, bots_in(found.ungrouped)["share"] > 0.9) == (500, True)


def test_to_keep_to_most_the_quiet_periods_are_pooled_first(small_model):
    authors = [*on([1, 2, 4, 5], HUMANS[:20]), *on([3], BOTS[:40])]
    groups = byline.estimate(small_model, authors, by="day", most=3, traits=["type"]).groups
    assert [*groups] == ["2024-03-01..2024-03-02", "2024-03-03", "2024-03-04..2024-03-05"]


def test_weeks_are_iso_and_in_utc(small_model):
    times = ["2024-12-30T00:30:00+01:00", "2024-12-30T00:30:00Z", "2021-01-03"]
    author = replace(HUMANS[0], texts=HUMANS[0].texts[:3], times=times)
    assert [*byline.estimate(small_model, [author], by="week").groups] == ["2020-W53", "2024-W52", "2025-W01"]


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("RT @ana: #Vote in the #electi…", ["#vote"]),
        ("RT @ana: #vote in the #electi...", ["#vote"]),
        ("#vote in the #electi… https://example.org/1", ["#vote"]),
        ("RT @ana: #well... #vote #1 a#b", ["#vote", "#well"]),
        ("What a #monday...", ["#monday"]),
    ],
)
def test_a_hashtag_that_was_cut_off_is_none(small_model, text, tags):
    assert [*byline.estimate(small_model, {"ana": [text]}, by="hashtag").groups] == tags


def test_values_come_by_size_against_the_rest_and_the_pool_has_a_name_of_its_own(small_model):
    apps = {one.id: "(other)" for one in HUMANS[:30]} | {
        one.id: '<a href="x">Q &amp; A</a>' for one in BOTS[:40]
    }
    posts = frame([*HUMANS[:60], *BOTS[:40]], app=lambda one: apps.get(one.id, one.id))
    groups = byline.estimate(small_model, posts, by="app", traits=["type"]).groups
    assert [(name, len(group.pooled)) for name, group in groups.items()] == [
        ("Q & A", 0),
        ("(other)", 0),
        ("((other))", 30),
    ]
    assert groups["Q & A"].against == "(the rest)"
    assert groups["Q & A"].difference["type"]["bot"]["low"] > 0.8


def test_authors_made_with_columns_alone_are_still_grouped(small_model):
    authors = [replace(one, columns={"forum": ["a", "b"]}) for one in AUTHORS[:30]]
    assert [group.posts for group in byline.estimate(small_model, authors, by="forum").groups.values()] == [
        600,
        600,
    ]


def test_a_column_with_a_periods_name(small_model):
    def column(one):
        return "10" if one.labels["type"] == "bot" else "9"

    posts = frame(AUTHORS[:60], day=column, month=column, hashtag=column)
    for by in ("day", "month"):
        assert [*byline.estimate(small_model, posts, by=by).groups] == ["9", "10"]
    assert {*byline.estimate(small_model, posts, by="hashtag").groups} == {"9", "10"}
    posts["time"] = "2024-03-05 10:00"
    with pytest.warns(BylineWarning, match="give time:day"):
        assert [*byline.estimate(small_model, posts, by="day").groups] == ["9", "10"]
    assert [*byline.estimate(small_model, posts, by="time:day").groups] == ["2024-03-05"]
    assert [*byline.estimate(small_model, posts, by="month").groups] == ["2024-03"]


def test_before_and_after(small_model):
    authors = [*on([1, 2], HUMANS[:50]), *on([2, 20], HUMANS[50:100]), *on([12, 13], BOTS[:50])]
    before, after = byline.estimate(
        small_model, authors, compare=["..2024-W10", "2024-03-11.."]
    ).compared.values()
    assert (before.posts, after.posts, after.against) == (1500, 1500, "..2024-W10")
    gap = after.difference["type"]["bot"]
    assert gap["difference"] == pytest.approx(bots_in(after)["share"] - bots_in(before)["share"])
    assert 0.4 < gap["low"] <= 0.5 <= gap["high"] < 0.6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "day"}, "No post has a time"),
        ({"by": "app"}, "No post has a value"),
        ({"of": "words"}, "authors or posts"),
        ({"most": 0}, "1 or more"),
        ({"compare": "ab"}, "takes two"),
        ({"compare": ["en", "es"]}, "give `by=` too"),
        ({"compare": ["en", "es"], "by": "lang"}, "'es', which is no group"),
        ({"compare": ["2023", "2024"]}, "No post has a time"),
    ],
)
def test_questions_that_cannot_be_answered(small_model, options, message):
    with pytest.raises(BylineError, match=message):
        byline.estimate(small_model, AUTHORS[:4], **options)


def labels_of(sample):
    return {one.id: one.labels["type"] for one in sample}


@pytest.mark.filterwarnings("error::byline.BylineWarning")
def test_a_sample_of_posts_has_the_busy_account_that_a_sample_of_authors_leaves_open(small_model):
    unseen = sample_authors(HUMANS, 200)[-1]
    busy = replace(unseen, texts=unseen.texts * 199, labels={"type": "bot"})  # and reads as a person
    authors = [busy if one is unseen else one for one in HUMANS]
    wide, narrow = (
        bots_in(
            byline.estimate(
                small_model, authors, of="posts", labels=labels_of(sample_authors(authors, 80, of))
            )
        )
        for of in ("authors", "posts")
    )
    assert wide["low"] < 0.01 < 0.5 < wide["high"]
    assert 0.47 < narrow["low"] <= 0.5 <= narrow["high"] < 0.53
    assert sample_authors(authors, 80, "posts")[:30] == sample_authors(authors, 30, "posts")


def test_with_labels_the_same_authors_differ_by_nothing(small_model):
    labels = labels_of(sample_authors(AUTHORS, 100))
    found = byline.estimate(small_model, on([1, 2], AUTHORS), by="day", labels=labels, traits=["type"])
    assert found.groups["2024-03-02"].difference["type"]["bot"] == {"difference": 0, "low": 0, "high": 0}


@pytest.mark.parametrize("of", ["authors", "posts"])
@pytest.mark.parametrize("labelled", [False, True])
def test_the_order_of_the_authors_does_not_matter(small_model, of, labelled):
    rng = random.Random(0)
    authors = [one for author in AUTHORS[:200] for one in on(rng.choices([1, 2, 3], k=3), [author])]
    authors = [
        replace(one, texts=one.texts[:kept], times=one.times[:kept])
        for one in authors
        if (kept := rng.randint(1, 20))
    ]
    labels = labels_of(sample_authors(authors, 80, of)) if labelled else None
    given, shuffled = (
        byline.estimate(small_model, own, by="day", of=of, labels=labels)
        for own in (authors, rng.sample(authors, 200))
    )
    assert given == shuffled
    assert given.groups["2024-03-03"].difference["type"]["bot"]["difference"] is not None


@pytest.mark.parametrize(("days", "period"), [(30, "day"), (200, "week"), (900, "month")])
def test_one_survey_answers_several_questions(small_model, days, period):
    survey = Survey(small_model, ["type"], by=["day", "hashtag"])
    assert survey.period() is None
    dated = [
        replace(one, times=[str(date(2022, 1, 1) + timedelta(at * days // 400))] * 20)
        for at, one in enumerate(AUTHORS)
    ]
    dated[0].times[0] = "2009-01-01"  # a stray does not make the periods longer
    for one in small_model.assess(dated, ["type"]):
        survey.add(one)
    assert (survey.period(), survey.has("week"), survey.has("hashtag")) == (period, True, False)
    groups, members = survey.estimate(by=period, of="posts", most=5).groups, survey.members(period, 5)
    assert [*groups] == [*members] == sorted(groups)
    assert [group.posts for group in groups.values()] == [group.posts.sum() for group in members.values()]
    assert (len(groups), survey.names[[*members.values()][-1].rows[-1]].id) == (5, AUTHORS[-1].id)


def test_a_group_is_not_sure_of_what_the_whole_contradicts(tmp_path):
    """The example's people are written from a few templates, and the bundled model scores them all near its threshold."""
    script = Path(__file__).parents[2] / "examples" / "make_conversation.py"
    subprocess.run([sys.executable, script, tmp_path / "posts.csv"], check=True)
    found = byline.estimate(byline.load(), tmp_path / "posts.csv", traits=["type"], by="day", of="posts")
    at_least = sum(bots_in(day)["low"] * day.posts for day in found.groups.values()) / found.posts
    assert 0.2 < at_least <= bots_in(found)["high"]
