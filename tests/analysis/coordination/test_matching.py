"""What matches, and what is put down to chance."""

import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import made_up_authors
from rings import DAY, HOUR, at, ring, slogan, table

import byline
from byline import BylineError
from byline.analysis.coordination import network

pytestmark = pytest.mark.filterwarnings("ignore:Skipped")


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


@pytest.mark.parametrize("options", [{"window": -1}, {"window": 10**6}, {"least": 0}])
def test_bad_settings_are_named(find, options):
    with pytest.raises(BylineError, match=f"`{next(iter(options))}=`"):
        find(table(ring("ab")), **options)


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
