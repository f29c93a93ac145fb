"""Coordination in each kind of input: its times, accounts, links and reposts."""

import json
import random
from dataclasses import replace
from itertools import combinations

import pytest
from rings import HOUR, at, ring, slogan, table

import byline
from byline import BylineError, BylineWarning

pytestmark = pytest.mark.filterwarnings("ignore:Skipped")


def test_times_are_needed(find, pairs):
    with pytest.raises(BylineError, match="No post has a time"):
        find({"a": ["hello"], "b": []})
    dated = [row | {"time": f"2024-03-0{number % 3 + 1}"} for number, row in enumerate(table(ring("abc")))]
    with pytest.raises(BylineError, match="dates, but no time of day"):
        find(dated)
    with pytest.raises(BylineError, match="dates, but no time of day"):
        find([row | {"time": f"{row['time']}T00:00:00+01:00"} for row in dated])
    dated = [
        {"author": name, "text": slogan(day), "time": f"2024-03-0{day}"} for name in "cd" for day in (1, 2, 3)
    ]
    with pytest.warns(BylineWarning, match="leaves out 1 of 13 posts"):
        found = pairs([*table(ring("ab")), *dated, {"author": "e", "text": "hello", "time": None}])
    assert found == {("a", "b", "text"): 3}


def test_authors_given_in_python_join_those_of_a_table(pairs):
    given = {"a": [byline.Post(text, time=at(second)) for _, text, second in ring("a")]}
    assert pairs([byline.Author("z", ["hello"], times=[at(0)]), given, table(ring("b"))]) == {
        ("a", "b", "text"): 3
    }


def test_truth_limits_the_accounts(find):
    with pytest.warns(BylineWarning, match="Left out 1"):
        found = find(byline.read(table(ring("abc")), truth={"a": "bot", "c": "human"}))
    assert [(pair["author_a"], pair["author_b"]) for pair in found["pairs"]] == [("a", "c")]


def test_x_links_are_matched_by_where_they_lead(pairs):
    def tweet(number, name, turn, second):
        short = f"https://t.co/{name}x{turn}"
        urls = [{"url": short, "expanded_url": f"https://example.org/{turn}/{name == '3'}"}]
        user = {"id_str": name, "screen_name": f"u{name}"}
        return {
            "id_str": f"{number}",
            "user": user,
            "full_text": f"{slogan(turn)} {short}",
            "created_at": at(second),
            "entities": {"urls": urls},
        }

    tweets = [tweet(number, *row) for number, row in enumerate(ring("123", str))]
    assert pairs(tweets) == {("1", "2", "text"): 3, ("1", "2", "link"): 3}
    wrapped = [tweet | {"entities": {}} for tweet in tweets]
    assert pairs(wrapped) == {(*two, "text"): 3 for two in combinations("123", 2)}


def test_a_table_may_list_links_and_originals_beside_the_text(pairs):
    links = [
        row | {"text": "look", "urls": f"https://example.org/{row['text']}"} for row in table(ring("ab", str))
    ]
    reposts = [row | {"text": "", "repost_id": row["text"]} for row in table(ring("cd", "p{}".format))]
    assert pairs(links + reposts) == {("a", "b", "link"): 3, ("c", "d", "repost"): 3}


def event(name, kind, key, second=0, operation="create", **record):
    commit = {"operation": operation, "collection": f"app.bsky.feed.{kind}", "rkey": key}
    return {
        "did": f"did:plc:{name}",
        "kind": "commit",
        "commit": commit | {"record": record | {"createdAt": at(second)}},
    }


def test_a_stream_has_bare_reposts_and_deletions(find, pairs, tmp_path):
    def subjects(names, kind):
        posts = ring(names, "at://did:plc:z/app.bsky.feed.post/{}".format)
        return [event(name, kind, uri[-1], second, subject={"uri": uri}) for name, uri, second in posts]

    events = subjects("abg", "repost") + subjects("cd", "like")
    assert pairs(events).keys() == {
        (f"did:plc:{one}", f"did:plc:{other}", "repost") for one, other in combinations("abg", 2)
    }
    events += [event(name, "post", text[-1], second, text=text) for name, text, second in ring("efb")]
    events += [
        event("f", "post", "1", operation="delete"),
        {"did": "did:plc:g", "account": {"status": "deleted"}},
    ]
    (path := tmp_path / "stream.jsonl").write_text("".join(json.dumps(one) + "\n" for one in events))
    assert pairs([path]) == {("did:plc:a", "did:plc:b", "repost"): 3, ("did:plc:b", "did:plc:e", "text"): 3}
    [group] = find(path)["groups"]
    assert [(one["author"][-1], one["posts"]) for one in group["members"]] == [("b", 3), ("e", 3), ("a", 0)]
    for links in (True, False):
        assert [author.id[-1] for author in byline.read(path, links=links)] == [*"efb"]


def test_times_in_whole_hours_are_no_spikes(pairs):
    rng = random.Random(0)
    posts = [
        (f"s{one}", f"RT @desk: story {story}", HOUR * int(story * 20 + rng.expovariate(1 / 2)))
        for story in range(40)
        for one in rng.sample(range(60), 15)
    ]
    with pytest.warns(BylineWarning, match="steps of 3,600 seconds"):
        assert (pairs(posts), len(pairs(posts, keep_chance=True)) > 10) == ({}, True)


def test_an_account_in_two_files_is_not_its_own_partner(pairs):
    posts = table(ring(["7"]))
    named = [
        {"user_id": "7", "handle": "Ana", "platform": "X"} | {key: row[key] for key in ("text", "time")}
        for row in posts
    ]
    assert pairs([named, table(ring(["@ana"])), [row | {"platform": "twitter"} for row in named]]) == {}
    assert pairs([named, [row | {"platform": "bluesky"} for row in named]]) == {("7", "7", "text"): 3}


def test_a_picture_of_ones_own_does_not_hide_a_text(pairs):
    posts = [
        (name, f"{text} https://twitter.com/{name}/status/{second}/photo/1", second)
        for name, text, second in ring("ab")
    ]
    assert pairs(posts) == {("a", "b", "text"): 3}


REPOSTS = {
    "v1": lambda name, id, time: {
        "id_str": name + id,
        "user": {"id_str": name},
        "text": "RT @a: Look",
        "created_at": time,
        "retweeted_status": {"id_str": id, "text": "Look"},
    },
    "v2": lambda name, id, time: {
        "id": name + id,
        "author_id": name,
        "text": "RT @a: Look",
        "created_at": time,
        "referenced_tweets": [{"type": "retweeted", "id": id}],
    },
    "boost": lambda name, id, time: {
        "uri": name + id,
        "account": {"acct": f"{name}@m.example"},
        "content": "",
        "created_at": time,
        "reblog": {"uri": id, "content": ""},
    },
    "announce": lambda name, id, time: {
        "actor": f"https://m.example/users/{name}",
        "type": "Announce",
        "object": id,
        "published": time,
        "to": ["as:Public"],
    },
    "feed": lambda name, id, time: {
        "post": {
            "uri": f"at://did:plc:z/app.bsky.feed.post/{id}",
            "author": {"did": "did:plc:z"},
            "record": {"text": "Look"},
        },
        "reason": {"by": {"did": name}, "indexedAt": time},
    },
    "telethon": lambda name, id, time: {
        "id": name + id,
        "from_id": {"user_id": name},
        "peer_id": {"channel_id": 5},
        "message": "Look",
        "date": time,
        "fwd_from": {"_": "Fwd", "from_id": {"channel_id": 9}, "channel_post": id},
    },
    "table": lambda name, id, time: {"author": name, "text": "", "time": time, "repost_id": id},
}


@pytest.mark.parametrize("record", REPOSTS.values(), ids=REPOSTS)
def test_a_repost_is_known_by_its_original(pairs, record):
    posts = [record(name, f"{turn}{name == '3':d}1", at(second)) for name, turn, second in ring("123", str)]
    assert [(signal, count) for (*_, signal), count in pairs(posts).items()] == [("repost", 3)]


@pytest.mark.parametrize("stand_in", ["0", "-1", "False", "1.7634E+18"])
def test_a_stand_in_for_an_id_is_no_original(pairs, stand_in):
    assert pairs([row | {"text": row["author"], "repost_id": stand_in} for row in table(ring("ab"))]) == {}


def test_authors_taken_out_of_a_corpus_keep_their_links(pairs):
    posts = [
        row | {"text": row["author"], "urls": f"example.org/{row['text']}"} for row in table(ring("ab", str))
    ]
    assert pairs([*byline.read(posts)]) == {("a", "b", "link"): 3}
    assert (
        pairs([replace(one, texts=one.texts[1:], times=one.times[1:]) for one in byline.read(posts)], least=1)
        == {}
    )
