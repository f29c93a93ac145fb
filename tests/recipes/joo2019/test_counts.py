import pytest

from byline.authors import Author
from byline.features.feeds import Feeds
from byline.features.joo2019.counts import COUNTS, count_features

POST = "@ana OMG I love the table!!! Pay $5 on 3/4/19 at 7pm & call 555-010-0199, 2 times. #fun 😀😀😭 http://x.co/1"
# The words: omg i love the table / pay on at call times. The mention and the link are one character each.
KNOWN = {
    "sentence length in characters": 90 / 2,
    "sentence length in words": 5,
    "syllables per word": 12 / 10,  # two in table, and the rule hears two in times
    "word length": 32 / 10,
    "capital ratio": 5 / 37,
    "function words": 4,
    "special characters": 1,
    "characters": 90,
    "words": 10,
    "hashtags": 1,
    "direct posts": 1,
    "runs of punctuation": 1,
    "punctuation marks": 5,
    "links": 1,
    "positive emoji": 2,
    "negative emoji": 1,
    "emoji": 3,
    "slang words": 1,
    "stop words": 3,
    "sums of money": 1,
    "telephone numbers": 1,
    "mentions": 1,
    "times of day": 1,
    "dates": 1,
    "numbers": 1,
}


def counted(*texts, lang="en"):
    return dict(zip(COUNTS, count_features(Feeds.of([Author("a", list(texts))]), lang)[0], strict=True))


def test_all_25_of_table_1():
    assert len(KNOWN) == 25
    assert counted(POST) == pytest.approx(KNOWN)


def test_counts_are_means_over_posts_and_nothing_runs_from_one_post_to_the_next():
    found = counted("one two!", "! three @ana", "", "@ana four")
    assert found["words"] == 1
    assert found["sentence length in words"] == pytest.approx(4 / 3)
    assert (found["runs of punctuation"], found["direct posts"], found["mentions"]) == (0, 0.25, 0.5)


def test_spanish_has_its_own_syllables_and_lists():
    found = counted("¿Ella leía en la ciudad? jaja", lang="es")
    assert found["syllables per word"] == pytest.approx((2 + 3 + 1 + 1 + 2 + 2) / 6)
    assert (found["stop words"], found["function words"], found["slang words"]) == (2, 3, 1)


def test_an_empty_post_counts_nothing():
    assert set(counted("").values()) == {0}
