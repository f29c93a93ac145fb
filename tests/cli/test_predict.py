import csv
import json
import subprocess
import sys
from xml.etree import ElementTree

import duckdb
import pytest
from made_up import made_up_authors

import byline
from byline.cli import run
from byline.io.writers.pan import PanWriter
from byline.results import Column

AUTHORS = made_up_authors(8, seed=5)


@pytest.fixture(scope="module")
def model(small_model, tmp_path_factory):
    small_model.save(folder := tmp_path_factory.mktemp("model"))
    return folder


@pytest.fixture
def predict(model):
    return lambda *arguments: run(["predict", *map(str, arguments), "-m", str(model)])


def write_posts(path, feeds, **more):
    rows = [
        {"author": id, "text": text, "lang": "en", **more} for id, texts in feeds.items() for text in texts
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def posts(tmp_path):
    return write_posts(tmp_path / "posts.jsonl", {author.id: author.texts for author in AUTHORS})


def answers(folder):
    return {
        path.stem: ElementTree.parse(path).getroot().attrib for path in folder.rglob("*") if path.is_file()
    }


def test_every_format_holds_the_profiles_of_the_python_call(predict, posts, tmp_path, small_model, capsys):
    expected = small_model.predict(byline.read(posts))
    for name in ("out.jsonl", "out.csv", "out.parquet"):
        assert predict(posts, "-o", tmp_path / name) == 0
    assert predict(posts) == 0
    for text in (capsys.readouterr().out, (tmp_path / "out.jsonl").read_text()):
        assert [*map(json.loads, text.splitlines())] == expected
    assert duckdb.read_parquet(str(tmp_path / "out.parquet")).fetchall() == [
        (*one.values(),) for one in expected
    ]
    as_text = [{name: "" if cell is None else str(cell) for name, cell in one.items()} for one in expected]
    assert [*csv.DictReader((tmp_path / "out.csv").read_text().splitlines())] == as_text


def test_handles_get_a_column(predict, tmp_path, capsys):
    posts = write_posts(tmp_path / "posts.jsonl", {"7": ["hello there"]}, handle="ana")
    assert predict(posts, "--format", "csv") == 0
    header, row = capsys.readouterr().out.splitlines()
    assert header.startswith("author,handle,lang") and row.startswith("7,ana,en")


def test_a_review_queue_as_a_table(predict, posts, capsys):
    assert predict(posts, "--format", "table", "--sort", "type_p_bot", "--top", 4) == 0
    shown = capsys.readouterr().out
    assert [author.id in shown for author in AUTHORS] == [
        author.labels["type"] == "bot" for author in AUTHORS
    ]


def test_pan2019_answers_everyone_and_fills_an_empty_folder(predict, tmp_path, capsys):
    feeds = {author.id: author.texts for author in AUTHORS} | {"silent": [""]}
    (out := tmp_path / "out").mkdir()
    inode = out.stat().st_ino
    assert predict("-i", write_posts(tmp_path / "posts.jsonl", feeds), "-o", out, "--format", "pan2019") == 0
    found = answers(out)
    assert found.keys() == feeds.keys() and out.stat().st_ino == inode
    for author in AUTHORS:
        labels = {"gender": "bot"} | author.labels
        assert found[author.id] == {"id": author.id, "lang": "en", **labels}
    assert found["silent"]["type"] in ("bot", "human")
    assert "1 whose type could not be told" in capsys.readouterr().err


def test_pan2018_lets_the_text_stand_in_for_images(small_model, tmp_path):
    text = {"lang": "en", "gender": "male", "gender_text_p_female": 0.6, "gender_text_p_male": 0.4}
    profiles = [
        text | {"author": "seen", "gender_image_p_female": 0.1, "gender_image_p_male": 0.9},
        text | {"author": "unseen", "gender_image_p_female": None, "gender_image_p_male": None},
    ]
    columns = [
        Column.probability("gender", label, part)
        for part in ("text", "image")
        for label in ("female", "male")
    ]
    PanWriter("pan2018", ["gender"], small_model.commonest).write(profiles, columns, tmp_path)
    said = {
        id: [found[f"gender_{part}"] for part in ("txt", "img", "comb")]
        for id, found in answers(tmp_path).items()
    }
    assert said == {"seen": ["female", "male", "male"], "unseen": ["female", "female", "male"]}


def test_ids_stay_inside_the_pan_folder(predict, tmp_path):
    ids = ["../../up", "a/b", "..", '<&">', "a%2Fb"]
    posts = write_posts(tmp_path / "posts.jsonl", {id: ["hello there"] for id in ids})
    assert predict(posts, "-o", tmp_path / "a" / "out", "--format", "pan2020") == 0
    assert {path.parent for path in tmp_path.rglob("*.xml")} == {tmp_path / "a" / "out" / "en"}
    assert sorted(found["id"] for found in answers(tmp_path / "a").values()) == sorted(ids)


def test_only_our_own_answers_are_replaced(predict, posts, tmp_path):
    command = (posts, "-o", tmp_path / "out", "--format", "pan2019")
    assert (predict(*command), predict(*command, "--top", 2)) == (0, 0)
    assert len(answers(tmp_path / "out")) == 2
    (theirs := tmp_path / "out" / "en" / "theirs.xml").write_text('<author id="x" lang="en" type="bot" />\n')
    assert predict(*command) == 2 and theirs.exists()


def test_an_input_is_never_overwritten(predict, posts, tmp_path, model):
    before = posts.read_bytes()
    (tmp_path / "link.jsonl").symlink_to(posts)
    assert predict(posts, "-o", posts) == 2
    assert predict(posts, "-o", tmp_path / "link.jsonl") == 2
    assert predict(tmp_path, "-o", posts) == 2
    assert predict(posts, "-o", tmp_path, "--format", "pan2019") == 2
    assert predict(posts, "-o", model / "model.json", "--format", "jsonl") == 2
    assert posts.read_bytes() == before


def test_an_earlier_output_survives_bad_input(predict, posts, tmp_path):
    (out := tmp_path / "out.csv").write_text("earlier")
    posts.write_text(posts.read_text() + "not JSON\n")
    assert predict(posts, "-o", out, "--strict") == 2
    assert out.read_text() == "earlier" and len([*tmp_path.iterdir()]) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "out.xlsx"], "no format has that extension"),
        (["--format", "parquet"], "-o"),
        (["-o", "posts.jsonl/out.csv"], "could not be written"),
        (["-o", "out", "--format", "pan2020", "--traits", "gender"], "answers type"),
    ],
)
def test_the_destination_is_checked_before_the_input(predict, posts, monkeypatch, capsys, options, message):
    monkeypatch.chdir(posts.parent)
    assert predict("missing.csv", *options) == 2
    assert message in capsys.readouterr().err


def test_a_plain_run_imports_nothing_heavy(posts, model):
    script = "import sys; from byline.cli import run; run(sys.argv[1:]); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script, "predict", posts, "-m", model], capture_output=True, text=True
    )
    assert '"type_p_bot"' in done.stdout
    assert not {"duckdb", "sklearn", "lightgbm", "pandas", "jinja2", "dask"} & {*done.stdout.split()}


def test_the_file_on_standard_input_is_not_replaced(tmp_path, monkeypatch, capsys):
    path, posts = tmp_path / "posts.csv", "author,text\nana,hello there\n"
    path.write_text(posts)
    with path.open() as stream:
        monkeypatch.setattr("sys.stdin", stream)
        assert run(["predict", "-", "-o", str(path)]) == 2
    assert "would replace the input" in capsys.readouterr().err
    assert path.read_text() == posts
