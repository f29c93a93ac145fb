import json
import random
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import made_up_authors

import byline
from byline import BylineError, BylineWarning
from byline.analysis.coordination import network

START, HOUR, DAY = 1_709_630_000, 3600, 86_400
pytestmark = pytest.mark.filterwarnings("ignore:Skipped")


def at(second):
    return f"{datetime.fromtimestamp(START + int(second), UTC):%Y-%m-%dT%H:%M:%SZ}"


def slogan(number):
    return f"The harbour wall will never be built, part {number}"


def table(rows):
    return [{"author": author, "text": text, "time": at(second)} for author, text, second in rows]


def ring(names, post=slogan, times=3, step=5):
    return [
        (name, post(turn), turn * HOUR + step * place)
        for turn in range(times)
        for place, name in enumerate(names)
    ]


@pytest.fixture(scope="module")
def find(small_model):
    return lambda posts, **options: byline.coordination(small_model, posts, **options)


@pytest.fixture(scope="module")
def pairs(find):
    def pairs(posts, **options):
        found = find(table(posts) if isinstance(posts[0], tuple) else posts, **options)["pairs"]
        return {(*sorted((one["author_a"], one["author_b"])), one["signal"]): one["count"] for one in found}

    return pairs


def test_case_spacing_and_mentions_do_not_hide_a_text(pairs):
    forms = {"a": str, "b": lambda text: f"@x_1  {text.upper()}\n", "c": lambda text: f"{text} @y@m.example"}
    posts = [(name, forms[name](text), second) for name, text, second in ring("abc")]
    assert pairs(posts) == {(*two, "text"): 3 for two in combinations("abc", 2)}


def test_the_window_includes_its_end(pairs):
    posts = [
        (name, slogan(turn), turn * HOUR + lag)
        for turn in range(3)
        for name, lag in zip("abc", (0, 60, 121), strict=True)
    ]
    assert pairs(posts) == {("a", "b", "text"): 3}
    assert pairs(posts, window=61).keys() == {("a", "b", "text"), ("b", "c", "text")}
    assert pairs(posts, least=4) == pairs(posts, window=59) == {}


def test_a_link_is_one_in_all_its_spellings(pairs):
    forms = {
        "a": "Read https://example.org/{}?id=2",
        "b": "so true (http://www.Example.org/{}/?utm_source=b&amp;id=2).",
        "c": "[here](https://example.org/{}?id=2&fbclid=77)",
        "d": "Read https://example.org/{}?id=3",
    }
    posts = [(name, forms[name].format(text), second) for name, text, second in ring("abcd", str)]
    assert pairs(posts).keys() == {(*two, "link") for two in combinations("abc", 2)}


def test_a_post_with_many_links_matches_once(pairs):
    links = "see https://example.org/1 https://example.org/2 https://example.org/3"
    assert pairs([("a", links, 0), ("b", links, 1)], least=1) == {("a", "b", "link"): 1}


def test_a_repost_is_no_text_and_no_link_of_its_own(pairs):
    posts = ring("ab", lambda turn: f"RT @boss: {slogan(turn)} https://example.org/{turn}")
    other = ring("c", lambda turn: f"RT @rival: {slogan(turn)} https://example.org/{turn}")
    assert pairs(posts + other) == {("a", "b", "repost"): 3}


def test_repeats_count_only_a_window_apart(pairs):
    assert pairs(ring("ab", lambda _: slogan(0))) == {("a", "b", "text"): 3}
    assert pairs([(name, slogan(0), second) for name in "ab" for second in (0, 10, 20)]) == {}


@pytest.mark.parametrize(
    "texts",
    [
        ("gm", "Thank you so much!", "good morning everyone"),
        ("おはようございます", "草", "Happy New Year to you all!"),
    ],
)
def test_greetings_tie_nobody(pairs, texts):
    posts = ring("ab", texts.__getitem__)
    assert (pairs(posts), pairs(posts, keep_chance=True)) == ({}, {("a", "b", "text"): 3})


def test_a_sentence_without_spaces_is_no_greeting(pairs):
    assert pairs(ring("ab", "港の壁は決して建てられない{}".format)) == {("a", "b", "text"): 3}


@pytest.mark.parametrize(("strangers", "seconds"), [(300, 40), (300, 600), (80, 600), (40, 3600)])
@pytest.mark.parametrize(
    "post",
    [
        "Did you all see the news of day {}",
        "RT @star: news {}",
        "wow https://example.org/{}",
        "Another day, another ferry to catch",
    ],
)
def test_a_crowd_ties_no_strangers_and_hides_no_ring(pairs, strangers, seconds, post):
    rng, planted = random.Random(0), ring(["s0", "s1", "s2"])
    crowd = [
        (f"s{one}", post.format(day), day * DAY + rng.uniform(0, seconds))
        for day in range(12 if seconds > 40 else 5)
        for one in range(strangers)
    ]
    assert len(pairs(crowd, keep_chance=True)) > 2
    assert pairs(crowd + planted).keys() == {(*two, "text") for two in combinations(("s0", "s1", "s2"), 2)}


def test_a_ring_shows_on_popular_posts_too(pairs):
    rng = random.Random(0)
    crowd = [
        (f"s{one}", f"RT @star: {day}", day * DAY + rng.uniform(0, 10 * HOUR))
        for day in range(6)
        for one in range(500)
    ]
    planted = [
        (name, f"RT @star: {day}", day * DAY + HOUR + rng.randrange(30)) for day in range(6) for name in "abc"
    ]
    assert pairs(crowd + planted) == {(*two, "repost"): 6 for two in combinations("abc", 2)}


def test_a_large_ring_takes_more_repeats_and_is_a_crowd_until_then(find):
    names, others = [f"r{one}" for one in range(100)], [(f"s{one}", "hello", one) for one in range(1000)]
    few, many = (find(table(ring(names, times=times, step=0) + others)) for times in (3, 6))
    assert (few["pairs"], [crowd["accounts"] for crowd in few["crowds"]]) == ([], [100] * 3)
    assert [len(group["members"]) for group in many["groups"]] == [100]


def test_a_post_copied_by_very_many_is_only_a_crowd(find):
    found = find(table(ring([f"r{one}" for one in range(20_000)], step=0)), keep_chance=True)
    assert (found["pairs"], [crowd["text"] for crowd in found["crowds"]]) == ([], [*map(slogan, range(3))])


def test_too_many_pairs_are_refused(pairs, monkeypatch):
    monkeypatch.setattr(network, "MOST_PAIRS", 5)
    with pytest.raises(BylineError, match="over the limit of 5"):
        pairs(ring("abcd"))


@given(
    st.lists(
        st.tuples(st.sampled_from("abcde"), st.integers(0, 5), st.integers(0, 150)),
        min_size=1,
        max_size=60,
        unique_by=lambda row: row[:2],
    ),
    st.integers(1, 3),
    st.randoms(use_true_random=False),
)
def test_plain_matching_is_the_definition_in_any_order(pairs, rows, least, rng):
    counts = Counter(
        (*sorted((one[0], other[0])), "text")
        for one, other in combinations(rows, 2)
        if one[1] == other[1] and abs(one[2] - other[2]) <= 60
    )
    posts = [(name, slogan(item), second) for name, item, second in rows]
    assert pairs(posts, least=least, keep_chance=True) == {
        two: count for two, count in counts.items() if count >= least
    }
    assert pairs(posts, least=least) == pairs(rng.sample(posts, len(posts)), least=least)
    assert pairs(posts, least=least).keys() <= counts.keys()


def test_groups_have_examples_and_the_scores_of_predict(find, small_model):
    ordinary = [
        (name, text, -DAY)
        for name, one in zip("abcde", made_up_authors(5), strict=True)
        for text in {*one.texts}
    ]
    posts = table(ordinary + ring("de", "wow https://example.org/{}".format, 4) + ring("abc"))
    large, small = find(posts)["groups"]
    assert (large["pairs"], small["pairs"]) == ({"text": 3}, {"link": 1})
    assert large["examples"][0] == {
        "signal": "text",
        "accounts": 3,
        "time": at(0),
        "text": slogan(0),
        "links": [],
    }
    assert [example["links"] for example in small["examples"]] == [
        [f"example.org/{turn}"] for turn in range(3)
    ]
    profiles = small_model.predict(byline.read(posts), ["type"])
    assert large["members"] == [profiles[name] | {"matches": 6} for name in "abc"]
    assert {member["type"] for member in large["members"]} == {"bot", "human"}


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


@pytest.mark.parametrize("options", [{"window": -1}, {"window": 10**6}, {"least": 0}])
def test_bad_settings_are_named(find, options):
    with pytest.raises(BylineError, match=f"`{next(iter(options))}=`"):
        find(table(ring("ab")), **options)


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


def test_a_ring_that_is_the_whole_input_is_found(find):
    [group] = find(table(ring([f"r{one}" for one in range(100)], times=6, step=0)))["groups"]
    assert len(group["members"]) == 100


def test_breaking_news_in_a_small_circle_ties_nobody(pairs):
    rng = random.Random(0)
    posts = [
        (f"s{one}", f"RT @desk: story {story}", story * HOUR * 5 + rng.expovariate(1 / 120))
        for story in range(20)
        for one in rng.sample(range(100), 20)
    ]
    assert len(pairs(posts, keep_chance=True)) > 10
    assert pairs(posts) == {}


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
