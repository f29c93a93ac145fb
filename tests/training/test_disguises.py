import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.authors import Author
from byline.features.feeds import Feeds
from byline.text.characters import HASHTAG, LINK, MENTION
from byline.training import disguises

POST = "@ana So **good** 🙂 #soup https://example.org"


def in_disguise(texts, joined=1, seed=0):
    feeds = Feeds.of([Author("a", texts)], fold_text=True)
    found = disguises.disguised(feeds, np.array([joined]), np.random.default_rng(seed))
    return found, [found.posts.normalised(post) for post in found.index]


@pytest.fixture
def only(monkeypatch):
    return lambda habit: monkeypatch.setattr(
        disguises, "HABITS", {name: name == habit for name in disguises.HABITS}
    )


@pytest.mark.parametrize(
    ("habit", "expected"),
    [
        ("no mentions", f"So **good** 🙂 #soup {LINK}"),
        ("no links", f"{MENTION} So **good** 🙂 #soup"),
        ("no hashtags", f"{MENTION} So **good** 🙂 {LINK}"),
        ("masked hashtags", f"{MENTION} So **good** 🙂 {HASHTAG} {LINK}"),
        ("no Markdown", f"{MENTION} So good 🙂 #soup {LINK}"),
        ("no emoji", f"{MENTION} So **good** #soup {LINK}"),
        ("lower case", f"{MENTION} so **good** 🙂 #soup {LINK}"),
    ],
)
def test_a_habit_changes_what_it_names(only, habit, expected):
    only(habit)
    assert in_disguise([POST])[1] == [expected]


def test_posts_are_joined_into_longer_ones(only):
    only("every post a reply")
    assert in_disguise(["a", "b", "c", "d"], joined=2)[1] == [f"{MENTION} a b", f"{MENTION} c d"]


@given(
    st.lists(
        st.sampled_from([POST, "@ana", "#a", "🙂", "*", "RT @b: hi", "x" * 300]), min_size=1, max_size=9
    ),
    st.integers(1, 3),
    st.integers(0, 10_000),
)
def test_no_disguise_loses_a_post_or_empties_one(texts, joined, seed):
    feeds, found = in_disguise(texts * joined, joined, seed)
    assert len(found) == len(texts) == feeds.lengths[0]
    assert all(found)
