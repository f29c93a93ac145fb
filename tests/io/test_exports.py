import json
import shutil

import pytest
from look_alikes import PUBLIC, RECORDS, TEXT, TIME

import byline
from byline import BylineError, read
from byline.text.normaliser import normalise


def seen_by_models(texts):
    return normalise(texts)[0].tolist()


@pytest.mark.parametrize(
    ("name", "authors", "posts", "skipped"),
    [
        ("twarc2-pages.jsonl", 96, 100, {}),
        ("twarc2-stream-broken-line.jsonl", 7, 7, {"not JSON": 1}),
        ("twitter-v1-array.json", 1, 3, {}),
        ("twitter-v1-lines.jsonl", 1, 3, {}),
        ("x-archive", 1, 2, {}),
        ("mastodon-archive", 1, 2, {}),
        ("mastodon-status.json", 1, 1, {}),
        ("bluesky-jetstream.jsonl", 1, 1, {"not a post": 9}),
        ("bluesky-tap.json", 1, 14, {}),
        ("bluesky-appview.json", 97, 119, {"duplicate": 4}),
        ("minet-tweets.csv", 4, 4, {}),
        ("reddit-comments.ndjson", 22, 22, {"deleted": 5}),
        ("zeeschuimer-x.ndjson", 90, 104, {}),
        ("snscrape.jsonl", 93, 100, {}),
    ],
)
def test_real_exports(shared, name, authors, posts, skipped):
    corpus = read(shared / "exports" / name)
    assert (len(corpus), sum(len(author.texts) for author in corpus)) == (authors, posts)
    assert corpus.skipped == skipped


def test_real_export_of_counts_holds_no_posts(shared):
    with pytest.raises(BylineError, match="holds no posts"):
        read(shared / "exports" / "twarc2-counts-no-posts.jsonl")


@pytest.mark.parametrize("shape", RECORDS)
@pytest.mark.parametrize("layout", [json.dumps, lambda record: json.dumps([record], indent=2)])
def test_every_shape_gives_the_same_post(write, shape, layout):
    (author,) = read(write("export", layout(RECORDS[shape])), lang="en")
    assert seen_by_models(author.texts) == seen_by_models([TEXT])
    assert author.times == [TIME]
    assert author.id in ("77", "ana@example.social", "did:plc:ana", "ana")
    assert author.labels == {}


def test_one_post_in_several_shapes_counts_once(write):
    corpus = read(write("all.jsonl", [*RECORDS.values()]), lang="en")
    assert [(author.platform, author.handle, len(author.texts)) for author in corpus] == [
        ("twitter", "ana", 1),
        ("mastodon", "ana@example.social", 1),
        ("bluesky", "ana.example.org", 1),
        ("reddit", None, 2),
    ]
    assert corpus.skipped == {"duplicate": 7}


def test_reposts_take_one_form_and_belong_to_who_reposted(write):
    words = "many plain words " * 12
    view = RECORDS["app view"]["post"] | {"record": {"text": words}}
    records = [
        RECORDS["twitter v1"] | {"retweeted_status": {"full_text": words, "user": {"screen_name": "bo"}}},
        {"id": "2", "author_id": "8", "conversation_id": "2", "text": f"RT @bo: {words}"[:139] + "…"},
        RECORDS["mastodon status"] | {"reblog": {"account": {"acct": "bo@a.social"}, "content": words}},
        {"post": view, "reason": {"by": {"did": "did:plc:cy", "handle": "cy.example.org"}}},
    ]
    minet = f"uri,user_did,user_handle,text,original_text,repost_by_user_did\nu,did:a,bo,cut,{words},did:di\n"
    authors = [*read(write("a.jsonl", records), write("minet.csv", minet), lang="en")]
    assert [author.id for author in authors] == ["77", "8", "ana@example.social", "did:plc:cy", "did:di"]
    assert all(seen_by_models(author.texts) == seen_by_models([f"RT @bo: {words}"]) for author in authors)


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_mastodon_archive_gives_public_posts_and_their_images(write, tmp_path, packing):
    public = RECORDS["mastodon activity"]
    direct = public | {"to": ["https://example.social/users/bo"], "object": {"id": "2", "content": "secret"}}
    boost = {"type": "Announce", "actor": public["actor"], "to": [PUBLIC], "object": "https://a.social/1"}
    write("a/outbox.json", json.dumps({"orderedItems": [public, direct, boost]}))
    write("a/actor.json", json.dumps({"id": public["actor"], "preferredUsername": "ana"}))
    write("a/likes.json", "{broken")
    write("a/media_attachments/files/1.png", b"picture")
    path = shutil.make_archive(tmp_path / "b", packing, tmp_path / "a") if packing else tmp_path / "a"
    corpus = read(path, strict=True)
    (author,) = corpus
    assert (author.texts, [image.read_bytes() for image in author.images]) == ([TEXT], [b"picture"])
    assert corpus.skipped == {"not public": 1, "not a post": 1}


@pytest.mark.parametrize("packing", [None, "zip"])
def test_x_archive_gives_tweets_of_every_part_and_no_messages(write, tmp_path, packing):
    photo = {"id_str": "1", "full_text": "one", "entities": {"media": [{"media_url": "http://x/p.jpg"}]}}
    files = {
        "account": [{"account": {"accountId": "007", "username": "ana"}}],
        "tweets": [{"tweet": photo}],
        "tweets-part1": [{"id_str": "2", "full_text": "two"}],
        "deleted-tweets": [{"tweet": {"id_str": "3", "full_text": "deleted"}}],
        "direct-messages": [{"author": "bo", "text": "secret"}],
    }
    for name, records in files.items():
        write(f"x/data/{name}.js", f"window.YTD.name.part0 = {json.dumps(records, indent=2)}")
    write("x/data/tweets_media/1-p.jpg", b"picture")
    write("x/assets/js/main.js", "function () {}")
    path = shutil.make_archive(tmp_path / "b", packing, tmp_path / "x") if packing else tmp_path / "x"
    (author,) = read(path, lang="en", strict=True)
    assert (author.id, author.handle, sorted(author.texts)) == ("007", "ana", ["one", "two"])
    assert [image.read_bytes() for image in author.images] == [b"picture"]


def test_4cat_table_names_authors_by_id(write):
    table = "id,thread_id,timestamp,author,author_id,body\n1,1,2024-03-05 10:00:00,ana,77,a\n1,1,,ana2,77,b\n"
    (author,) = read(write("4cat.csv", table), lang="en")
    assert (author.id, author.handle, author.texts, author.times) == ("77", "ana", ["a"], [TIME])


def test_a_field_of_an_export_can_be_kept(write):
    path = write("r.ndjson", [RECORDS["reddit comment"] | {"subreddit": "tea"}])
    assert [author.columns for author in read(path, columns=["subreddit"], lang="en")] == [
        {"subreddit": ["tea"]}
    ]
    with pytest.raises(BylineError, match="no column 'city'"):
        read(path, columns=["city"])


def test_the_same_posts_give_the_same_profile_in_any_format(write):
    model = byline.load()
    (expected,) = model.predict(read({"ana": [TEXT]}, lang="en"))
    for shape, record in RECORDS.items():
        (profile,) = model.predict(read(write("export", [record]), lang="en"))
        assert profile["type_p_bot"] == pytest.approx(expected["type_p_bot"], abs=1e-4), shape
