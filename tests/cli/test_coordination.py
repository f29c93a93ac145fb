import csv
import json
from pathlib import Path

import networkx as nx
import pytest

from byline.cli import run

NAMES = ("=ana()", "<bo>&\x1b[31m", "cy")


@pytest.fixture
def byline(tmp_path, small_model, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    small_model.save("model")
    with Path("posts.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["author", "text", "time"])
        for day in (1, 2, 3):
            text = f"[/b]The harbour wall will never be built https://example.org/{day}"
            table.writerows([name, text, f"2024-03-0{day} 10:0{5 * (name == 'cy')}"] for name in NAMES)

    def command(line, status=0):
        found, shown = run(["coordination", "posts.csv", "-m", "model", *line.split()]), capsys.readouterr()
        assert found == status, shown.err
        return shown

    return command


def rows(path):
    with Path(path).open(newline="") as file:
        return [*csv.reader(file)]


def test_it_writes_pairs_members_and_a_graph(byline):
    shown = byline("-o pairs.csv --members members.csv --graph net.graphml").out
    assert "2 of 3 accounts act together" in shown and "not being a bot" in shown
    assert "[/b]The harbour" in shown and "\x1b" not in shown
    assert rows("pairs.csv") == [
        ["author_a", "author_b", "signal", "count", "group"],
        *(["'=ana()", NAMES[1], signal, "3", "1"] for signal in ("text", "link")),
    ]
    header, first, _ = rows("members.csv")
    assert (header[:4], first[:4]) == (["group", "author", "matches", "posts"], ["1", "'=ana()", "6", "3"])
    graph = nx.read_graphml("net.graphml")
    assert [label for _, label in graph.nodes("label")] == ["=ana()", "<bo>&\ufffd[31m"]
    assert graph.nodes["n0"]["type_p_bot"] == float(first[header.index("type_p_bot")])
    assert [*graph.edges(data=True)] == [("n0", "n1", {"weight": 6, "text": 3, "link": 3})]


def test_no_pairs_still_give_files_that_open(byline):
    assert json.loads(byline("-o pairs.csv --least 4 --json").out)["groups"] == []
    assert rows("pairs.csv") == [["author_a", "author_b", "signal", "count", "group"]]
    byline("-o net.graphml --least 4")
    assert len(nx.read_graphml("net.graphml")) == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-o posts.csv", "would replace the input"),
        ("-o pairs.txt", "no format has that extension"),
        ("-o pairs.csv --members pairs.csv", "a file of their own"),
        ("-o pairs.csv --window -5", "--window"),
        ("-o pairs.csv --graph net.graphml --time-column when", "no column 'when'"),
    ],
)
def test_a_refusal_writes_nothing(byline, line, message):
    assert message in byline(line, 2).err
    assert {path.name for path in Path().iterdir()} == {"model", "posts.csv"}
