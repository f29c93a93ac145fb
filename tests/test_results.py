"""Data frames in and out."""

import json
import pickle

import pandas as pd
import polars as pl
import pytest

import byline
from byline import BylineError
from byline.cli import run

pytestmark = pytest.mark.filterwarnings("ignore::byline.BylineWarning")
POSTS = {
    "author": [7, 2**62 + 1, 2**62 + 1],
    "text": ["", "we walked home", "the bus is late"],
    "lang": ["en"] * 3,
}


def test_frames_are_typed_and_merge_on_the_ids_that_came(small_model, tmp_path):
    pl.DataFrame(POSTS).write_parquet(tmp_path / "posts.parquet")
    for given in (pd.DataFrame(POSTS), pl.DataFrame(POSTS), tmp_path / "posts.parquet"):
        profiles = small_model.predict(given)
        assert pd.DataFrame(POSTS).merge(profiles.to_pandas(), on="author")["posts"].tolist() == [0, 2, 2]
        assert pl.DataFrame(POSTS).join(profiles.to_polars(), on="author")["posts"].to_list() == [0, 2, 2]
    empty = profiles[:1]
    assert empty[0]["type_p_bot"] is None
    assert empty.to_polars().schema == profiles.to_polars().schema
    assert empty.to_pandas().dtypes.equals(profiles.to_pandas().dtypes)


def test_ids_that_came_as_text_stay_text(small_model):
    assert small_model.predict({"007": ["a"], "8": ["b"]}).to_pandas()["author"].tolist() == ["007", "8"]


def test_profiles_are_still_a_list_of_records(small_model):
    profiles = small_model.predict(pd.DataFrame(POSTS))
    assert json.loads(json.dumps(profiles)) == profiles == pickle.loads(pickle.dumps(profiles))
    assert profiles["7"] is profiles[0]
    with pytest.raises(KeyError, match="0 authors"):
        profiles["8"]


@pytest.mark.parametrize(
    "truth",
    [
        {7: "Bot", 8: "human"},
        {"7": {"type": "bot"}, "8": {"type": "human"}},
        {"type": {7: "bot", 8: "human", 9: pd.NA}},
        pd.Series({7: "bot", 8: "human", 9: None}),
        pd.Series({7: "bot", 8: "human"}, name="type").to_frame(),
        pd.DataFrame({"author": [7, 8], "type": ["bot", "human"]}),
        pd.DataFrame({"user_id": [7, 8], "type": ["bot", "human"]}).set_index("user_id"),
        pl.DataFrame({"author": [7, 8], "type": ["bot", "human"]}),
    ],
)
def test_labels_may_be_frames_and_mappings(small_model, truth):
    posts = {7: ["we walked home"], 8: ["the bus is late"], 9: ["so good"]}
    authors = byline.read(posts, truth=truth)
    assert {author.id: author.labels for author in authors} == {"7": {"type": "bot"}, "8": {"type": "human"}}
    assert byline.estimate(small_model, posts, traits=["type"], labels=truth)["labelled"] == {"type": 2}


@pytest.mark.parametrize("given", [pd.Series(["a", "b"]), pl.Series(["a"]), pd.DataFrame({"text": ["a"]}), 7])
def test_what_names_no_authors_is_refused(small_model, given):
    for call in (byline.read, small_model.predict, lambda truth: byline.read({"a": ["b"]}, truth=truth)):
        with pytest.raises(BylineError):
            call(given)


def test_a_csv_of_profiles_joins_back_to_its_input(tmp_path):
    ids = ["--mrx", "'--mrx", "=1", "a;+b", "@ana", "plain"]
    posts = pd.DataFrame({"user_id": ids, "handle": [f"h{at}" for at in range(6)], "text": "we walked home"})
    posts.to_csv(table := tmp_path / "posts.csv", index=False)
    assert (
        run(["predict", str(table), "-o", str(profiles := tmp_path / "profiles.csv"), "--always-answer"]) == 0
    )
    assert pd.read_csv(profiles)["author"][0] == "'--mrx"
    assert [author.id for author in byline.read(table, truth=profiles, traits=["type"])] == ids
