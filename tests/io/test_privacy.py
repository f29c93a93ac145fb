"""What was not for everyone to see is never read, however it was saved."""

import json

import pandas as pd
import pytest

from byline import BylineError, read

pytestmark = pytest.mark.filterwarnings("ignore::byline.BylineWarning")

STATUSES = [
    {"id": str(number), "visibility": visibility, "content": visibility, "account": {"acct": "ana@m.example"}}
    for number, visibility in enumerate(["public", "direct", "unlisted", "private"])
]
NAMED = {"author_column": "account.acct", "text_column": "content", "lang": "en"}


@pytest.mark.parametrize("suffix", ["csv", "parquet", "json", "frame"])
def test_private_statuses_stay_out_of_every_container(suffix, tmp_path):
    frame, path = pd.json_normalize(STATUSES), tmp_path / f"posts.{suffix}"
    if suffix == "json":
        path.write_text(json.dumps(STATUSES))
    elif suffix != "frame":
        getattr(frame, f"to_{suffix}")(path, index=False)
    (author,) = corpus = read(frame if suffix == "frame" else path, **NAMED)
    assert author.texts == ["public", "unlisted"]
    assert corpus.skipped["not public"] == 2


def test_a_table_of_private_posts_alone_says_so(tmp_path):
    pd.json_normalize(STATUSES[1::2]).to_csv(tmp_path / "posts.csv", index=False)
    with pytest.raises(BylineError, match="not public"):
        read(tmp_path / "posts.csv", **NAMED)


def test_naming_columns_opens_no_private_activity():
    activities = [
        {"type": "Create", "actor": "https://m.example/users/ana", "to": [to], "object": {"content": to}}
        for to in ("Public", "https://m.example/users/bo")
    ]
    (author,) = read(activities, author_column="actor", text_column="object.content", lang="en")
    assert author.texts == ["Public"]


def test_deleted_tweets_are_refused_by_name(tmp_path):
    (tmp_path / "account.js").write_text('window.YTD.account.part0 = [{"account": {"accountId": "7"}}]')
    (path := tmp_path / "deleted-tweets.js").write_text(
        'window.YTD.deleted_tweets.part0 = [{"tweet": {"full_text": "oops"}}]'
    )
    with pytest.raises(BylineError, match="deleted"):
        read(path)


@pytest.mark.parametrize("key", ["status", "toot"])
@pytest.mark.parametrize("form", [list, pd.json_normalize])
def test_private_statuses_stay_out_under_a_key(key, form):
    options = {"author_column": f"{key}.account.acct", "text_column": f"{key}.content", "lang": "en"}
    (author,) = read(form([{key: status} for status in STATUSES]), **options)
    assert author.texts == ["public", "unlisted"]


def test_an_outbox_through_pandas_gives_public_posts_alone():
    actor = "https://m.example/users/ana"
    notes = [
        {"attributedTo": actor, "to": [to], "content": to} for to in ("Public", "https://m.example/users/bo")
    ]
    items = [{"type": "Create", "actor": actor, "to": note["to"], "object": note} for note in notes]
    flat = pd.json_normalize(items)
    whole = pd.DataFrame({"type": "OrderedCollection", "orderedItems": items})
    for frame in (
        whole,
        pd.DataFrame(notes),
        flat[["actor", "to", "object.content"]],
        flat.assign(type="human"),
    ):
        (author,) = read(frame, lang="en")
        assert author.texts == ["Public"]
    assert author.labels == {"type": "human"}


def test_deleted_tweets_stay_out_when_the_author_is_named():
    user = {"id_str": "7", "screen_name": "ana"}
    tweets = [{"id_str": text, "text": text, "user": user} for text in "123"]
    tweets[2]["deleted_at"] = "2024-03-05"
    news = {"delete": {"status": {"id_str": "1", "user_id_str": "7"}}}
    corpus = read([*tweets, news], author_column="user.screen_name", lang="en", strict=True)
    assert [(author.id, author.texts) for author in corpus] == [("ana", ["2"])]


def test_a_deleted_tweet_stays_out_when_pandas_has_rounded_its_id():
    ids = {"gone": 1347085867584794624, "stays": 1347085867594794624}
    tweets = [{"id": id, "text": text, "user": {"id_str": "7"}} for text, id in ids.items()]
    frame = pd.DataFrame([*tweets, {"delete": {"status": {"id": ids["gone"], "user_id": 7}}}])
    assert [author.texts for author in read(frame, lang="en")] == [["stays"]]
