import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from byline.authors import Author
from byline.features.feeds import Feeds
from byline.features.ngrams import Ngrams
from byline.features.sampling import MAX_POSTS, capped, windows
from byline.features.style import Style
from byline.training.slices import with_slices

STYLE = Style((("words", Ngrams("word", 1, 1)),))
TEXTS = [
    "Job 1: https://a.example",
    "Job 2: https://b.example",
    "@ana sooo GOOD!! 🙂",
    "ok #tag",
    "RT @b: hi",
]


def measured(texts):
    return STYLE(Feeds.of([Author("a", list(texts))]))[0]


def test_measures_match_their_sentences():
    sentences = {p.sentence.format(p.written(v)) for p, v in zip(STYLE.phrases, measured(TEXTS), strict=True)}
    assert {
        "20% of posts are reposts",
        "50% of posts end in a link",
        "25% of posts open with a mention",
        "25% of posts end in a hashtag",
        "25% of posts end in an emoji",
        "a post has 0.5 exclamation marks on average",
        "25% of posts have stretched letters",
        "25% of posts have words in capitals",
        "25% of posts repeat another's first word",
        "0% of posts repeat another's text",
    } <= sentences


@given(st.permutations(TEXTS))
def test_order_does_not_matter(texts):
    assert np.array_equal(measured(texts), measured(TEXTS))


@given(st.integers(1, 60), st.integers(1, 20))
def test_windows_cover_a_feed(posts, size):
    cut, _ = windows(Feeds.of([Author("a", [f"post {n}" for n in range(posts)])]), size)
    assert set(cut.index) == set(range(posts))
    assert set(cut.lengths) == {min(posts, size)}


def test_a_long_feed_gives_the_same_sample_in_any_order():
    texts = [f"post {n}" for n in range(3 * MAX_POSTS)]
    sample = capped(Author("a", texts), fold_text=True).texts
    assert len(sample) == MAX_POSTS
    assert capped(Author("a", texts[::-1]), fold_text=True).texts == sample


def test_slices_stay_inside_their_feed_and_some_lack_reposts():
    feeds = Feeds.of([Author(str(n), ["own", "RT @a: other"] * 5) for n in range(50)])
    slices, origins, disguised, _ = with_slices(feeds, np.arange(50), np.array([1, 4, 10]), seed=0)
    assert np.array_equal(slices.index // 10, origins[slices.owners])
    assert {feeds.posts.reposts[posts].sum() for posts in slices if len(posts) == 4} == {0, 2}
    assert not disguised.any()
