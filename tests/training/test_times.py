"""Times bear on `type`, and alike through every interface."""

import csv
import json
from dataclasses import replace
from datetime import datetime, timedelta, timezone

import pytest
from made_up import timed_authors

import byline
from byline import Post
from byline.cli import run

AUTHORS = timed_authors(8, seed=1)
BOT, PERSON = AUTHORS[0], AUTHORS[2]


def write(path, authors):
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = [
            [one.id, text, time, "en"]
            for one in authors
            for text, time in zip(one.texts, one.times, strict=True)
        ]
        csv.writer(file).writerows([["author", "text", "time", "lang"], *rows])
    return str(path)


def test_times_tell_what_text_cannot(timing_model):
    assert [one["type"] for one in timing_model.predict(AUTHORS)] == [one.labels["type"] for one in AUTHORS]
    assert {one["type"] for one in timing_model.predict(replace(one, times=()) for one in AUTHORS)} == {
        "unsure"
    }


def test_dates_without_a_clock_are_as_no_times(timing_model):
    dates = replace(PERSON, times=[time[:10] for time in PERSON.times])
    assert timing_model.predict([dates]) == timing_model.predict([replace(PERSON, times=())])


def test_a_program_may_give_times_in_any_form(timing_model):
    moments = [datetime.fromisoformat(time).astimezone(timezone(timedelta(hours=5.5))) for time in BOT.times]
    for times in (
        moments,
        [moment.isoformat() for moment in moments],
        [moment.timestamp() for moment in moments],
    ):
        posts = [Post(text, time=time) for text, time in zip(BOT.texts, times, strict=True)]
        for given in ([replace(BOT, times=times)], byline.read({BOT.id: posts}, lang="en")):
            assert timing_model.predict(given) == timing_model.predict([BOT])


@pytest.mark.filterwarnings("ignore::byline.BylineWarning")
def test_an_author_of_pictures_alone_is_judged_by_the_times(timing_model, tmp_path):
    silent = replace(BOT, texts=[""] * len(BOT.texts))
    for given in (byline.read([silent]), byline.read(write(tmp_path / "posts.csv", [silent, PERSON]))):
        author = next(iter(given))
        found = byline.explain(timing_model, author)
        assert (found["profile"]["type"], found["profile"]["posts"]) == ("bot", 0)
        assert "times of posts alone" in found["profile"]["note"]
        assert found["traits"]["type"]["measures"]


def test_the_commands_read_times(timing_model, tmp_path, capsys):
    timing_model.save(tmp_path / "model")
    given = [write(tmp_path / "posts.csv", AUTHORS), "-m", str(tmp_path / "model")]

    def printed(*arguments):
        assert run([*arguments, *given]) == 0
        return [*map(json.loads, capsys.readouterr().out.replace("\n ", "").replace("\n}", "}").splitlines())]

    assert printed("predict") == timing_model.predict(AUTHORS)
    assert printed("estimate", "--json") == [byline.estimate(timing_model, AUTHORS)]
    [explained] = printed("explain", "--json", "--author", BOT.id)
    assert explained["profile"]["type"] == "bot"
    assert "gaps between posts" in " ".join(
        one["sentence"] for one in explained["traits"]["type"]["measures"]
    )
    assert run(["report", *given, "-o", str(tmp_path / "report.html")]) == 0
    assert "gaps between posts" in (tmp_path / "report.html").read_text(encoding="utf-8")
