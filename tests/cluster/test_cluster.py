import os
import random
import signal
from operator import itemgetter

import dask.dataframe as dd
import pandas as pd
import pyarrow.parquet as pq
import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from made_up import made_up_authors, timed_authors

import byline
from byline.cli import run
from byline.cluster import predict_files, predict_frame


@pytest.fixture(scope="module")
def client():
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "scheduler_kwargs": {"dashboard": False},
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def posts():
    """Shuffled, with ids that look like numbers, second copies, a blank post and a single handle."""
    rows = [
        {
            "author": f"{number:03}",
            "handle": "ana" * (number == 0),
            "id": f"{number}-{at}",
            "text": text,
            "lang": "en",
        }
        for number, author in enumerate(made_up_authors(60, seed=3))
        for at, text in enumerate(author.texts)
    ]
    rows += [*rows[:30], rows[0] | {"id": "blank", "text": ""}]
    random.Random(0).shuffle(rows)
    return pd.DataFrame(rows)


@pytest.fixture(scope="module")
def folder(posts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("posts")
    for part in range(3):
        posts[part::6].to_parquet(folder / f"{part}.parquet", index=False)
        posts[part + 3 :: 6].to_json(folder / f"{part}.jsonl", orient="records", lines=True)
    return folder


def by_author(profiles):
    return sorted(({"handle": None} | profile for profile in profiles), key=itemgetter("author"))


@pytest.fixture(scope="module")
def expected(small_model, folder):
    with pytest.warns(byline.BylineWarning):
        return by_author(small_model.predict(byline.read(folder)))


def test_the_command_gives_the_results_of_one_machine(
    client, small_model, folder, expected, tmp_path, capsys
):
    small_model.save(tmp_path / "model")
    command = [
        "predict",
        folder,
        "-m",
        tmp_path / "model",
        "-o",
        tmp_path / "out",
        "--scheduler",
        client.scheduler.address,
    ]
    for _ in range(2):  # the second run replaces the first one's parts
        assert run([*map(str, command)]) == 0
        assert "Skipped 30 (duplicate)" in capsys.readouterr().err
    assert by_author(pq.read_table(tmp_path / "out").to_pylist()) == expected
    assert len({str(pq.read_schema(part)) for part in (tmp_path / "out").iterdir()}) == 1
    (tmp_path / "out" / "notes.txt").touch()
    assert run([*map(str, command)]) == 2


@pytest.mark.filterwarnings("ignore::byline.BylineWarning")
def test_a_dask_frame_gives_the_results_of_one_machine(client, small_model, posts):
    frame = dd.from_pandas(posts.rename(columns={"text": "words"}), npartitions=4)
    found = predict_frame(small_model, frame, reading={"text_column": "words"}, always_answer=True).compute()
    records = found.astype(object).where(found.notna(), None).to_dict("records")
    assert by_author(records) == by_author(small_model.predict(byline.read(posts), always_answer=True))


@pytest.mark.filterwarnings("ignore::byline.BylineWarning")
@pytest.mark.parametrize("stage", ["_split", "_score_part"])
def test_a_worker_killed_midway_changes_nothing(client, small_model, folder, expected, tmp_path, stage):
    mark = tmp_path / "killed"

    class DiesOnce(WorkerPlugin):
        def transition(self, key, start, finish, **_):
            if finish == "memory" and stage.strip("_") in str(key):
                try:
                    mark.touch(exist_ok=False)
                except FileExistsError:
                    return
                os.kill(os.getpid(), signal.SIGKILL)

    client.wait_for_workers(2)
    client.register_plugin(DiesOnce(), name=f"dies in {stage}")
    predict_files(small_model, [folder], tmp_path / "out", scheduler=client.scheduler.address)
    assert mark.exists()
    assert by_author(pq.read_table(tmp_path / "out").to_pylist()) == expected


def test_a_fault_on_a_worker_is_a_plain_message_and_leaves_no_output(client, small_model, tmp_path):
    (bad := tmp_path / "bad.jsonl").write_text('{"author": "a", "text": "hello"}\nnot JSON\n')
    with pytest.raises(byline.BylineError, match=r"bad\.jsonl, line 2"):
        predict_files(
            small_model, [bad], tmp_path / "out", scheduler=client.scheduler.address, reading={"strict": True}
        )
    assert [*tmp_path.iterdir()] == [bad]


def test_times_count_on_a_cluster(client, timing_model):
    authors = timed_authors(8, seed=1)
    rows = [
        (one.id, text, time, "en") for one in authors for text, time in zip(one.texts, one.times, strict=True)
    ]
    posts = pd.DataFrame(random.Random(0).sample(rows, len(rows)), columns=["author", "text", "time", "lang"])
    profiles = predict_frame(timing_model, dd.from_pandas(posts, npartitions=3)).compute()
    assert dict(zip(profiles.author, profiles.type, strict=True)) == {
        one.id: one.labels["type"] for one in authors
    }
