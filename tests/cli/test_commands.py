import csv
import json

import duckdb
import pytest
from made_up import made_up_authors

from byline.cli import run


@pytest.fixture(scope="module")
def files(tmp_path_factory, small_model):
    folder = tmp_path_factory.mktemp("commands")
    small_model.save(folder / "model")
    with (folder / "posts.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["author", "lang", "text", "type", "gender"])
        for author in made_up_authors(60, seed=1):
            texts = [*author.texts, "[/b] \x1b[31m red"]
            writer.writerows(
                [author.id, "en", text, author.labels["type"], author.labels.get("gender")] for text in texts
            )
    return folder


@pytest.fixture
def byline(files, capsys, monkeypatch):
    monkeypatch.chdir(files)

    def command(line, status=0):
        assert run(line.split()) == status, capsys.readouterr().err
        return capsys.readouterr()

    return command


def test_train_reports_what_it_found_and_its_model_evaluates(byline, tmp_path):
    trained = json.loads(byline(f"train posts.csv -o {tmp_path}/m --json").out)["en"]
    assert trained["type"]["low"] <= trained["type"]["accuracy"] <= trained["type"]["high"]
    assert trained["gender"]["authors"] == 30
    shown = byline(f"evaluate posts.csv -m {tmp_path}/m")
    assert "three-way" in shown.out
    assert "trained on 60 of these 60" in shown.err


def test_adapting_shows_before_and_after(byline, tmp_path):
    shown = byline(f"train posts.csv --from model --traits gender -o {tmp_path}/m").out
    assert "accuracy before" in shown
    assert "type" not in shown


def test_a_sample_is_written_labelled_and_used(byline, tmp_path):
    sample = tmp_path / "sample.csv"
    byline(f"estimate posts.csv -m model --sample 30 -o {sample}")
    with sample.open(newline="", encoding="utf-8") as file:
        rows = [row | {"type": "human"} for row in csv.DictReader(file)]
    with sample.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    assert (
        "no labels are overwritten" in byline(f"estimate posts.csv -m model --sample 30 -o {sample}", 2).err
    )
    shown = byline(f"estimate posts.csv -m model --labels {sample} --json")
    assert json.loads(shown.out)["type"]["bot"]["share"] == 0
    assert "not those of the sample" not in shown.err


def test_estimate_by_a_column(byline):
    groups = json.loads(byline("estimate posts.csv -m model --by type --json").out)["groups"]
    assert groups["bot"]["type"]["bot"]["share"] > 0.95
    assert "95% interval" in byline("estimate posts.csv -m model").out


def test_estimate_compares_two_groups(byline):
    shown = byline("estimate posts.csv -m model --by type --of posts --compare human bot --traits type").out
    assert all(words in shown for words in ("share of posts", "against the rest", "compared", " points"))


@pytest.mark.parametrize("name", ["shares.csv", "shares.jsonl", "shares.parquet"])
def test_estimate_writes_a_table_by_a_field_that_inspect_shows(byline, tmp_path, name):
    apps, posts = {"bot": "=1+1", "human": "Web"}, tmp_path / "posts.jsonl"
    records = (
        {"author": one.id, "text": text, "app": {"name": apps[one.labels["type"]]} if at else None}
        for one in made_up_authors(60, seed=1)
        for at, text in enumerate(one.texts)
    )
    posts.write_text("\n".join(map(json.dumps, records)))
    assert json.loads(byline(f"inspect {posts} --json").out)["inputs"][0]["fields"] == [
        "author",
        "text",
        "app.name",
    ]
    byline(f"estimate {posts} -m model --by app.name --traits type -o {tmp_path / name}")
    rows = duckdb.sql(
        f"""SELECT "group", kind, posts, round(difference) FROM '{tmp_path / name}' WHERE class = 'bot'"""
    )
    assert rows.fetchall() == [
        ("(all)", "all", 1200, None),
        ("'=1+1" if name == "shares.csv" else "=1+1", "group", 570, 1),
        ("Web", "group", 570, -1),
        ("(none)", "ungrouped", 60, None),
    ]


def test_a_table_of_shares_replaces_no_sheet_and_a_failure_leaves_none(byline, tmp_path):
    byline(f"estimate posts.csv -m model --sample 30 --of posts -o {tmp_path}/sample.csv")
    assert "is a sheet to label" in byline(f"estimate posts.csv -m model -o {tmp_path}/sample.csv", 2).err
    assert (
        "No post has a time" in byline(f"estimate posts.csv -m model --by day -o {tmp_path}/days.csv", 2).err
    )
    assert [path.name for path in tmp_path.iterdir()] == ["sample.csv"]


def test_explain_shows_posts_as_text(byline):
    shown = byline("explain posts.csv -m model --author en1-0 --top 50").out
    assert "[/b] \\x1b[31m red" in shown
    assert "a typical human" in shown
    assert "toward female" in byline("explain posts.csv -m model").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("predict missing.csv", "missing.csv"),
        ("predict posts.csv -m .", "not a model"),
        ("train posts.csv -o .", "did not write"),
        ("train posts.csv -o posts.csv", "did not write"),
        ("train posts.csv --from model -o model", "would replace the input"),
        ("train posts.csv -o new --blocks counts", "no option blocks"),
        ("explain posts.csv -m model --author nobody", "nobody"),
        ("estimate posts.csv -o posts.csv", "would replace the input"),
        ("estimate posts.csv -o shares.xlsx", ".csv, .jsonl or .parquet"),
        ("estimate posts.csv --sample 5", "go together"),
        ("evaluate posts.csv --no-such-option", "no-such-option"),
    ],
)
def test_bad_input_ends_with_status_2_and_one_message(byline, files, line, message):
    shown = byline(line, 2)
    assert message in shown.err
    assert shown.out == ""
    assert sorted(path.name for path in files.iterdir()) == ["model", "posts.csv"]
