from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.authors import Author
from byline.features.feeds import Feeds
from byline.features.sampling import capped
from byline.features.timing import PHRASES, UNKNOWN, Timing

HOUR, DAY, START = 3600, 86_400, 1_709_600_400
TIMELINES = st.lists(st.integers(0, 40 * DAY), min_size=6, max_size=40, unique=True)


def author(seconds):
    times = [f"{datetime.fromtimestamp(START + second, UTC):%Y-%m-%dT%H:%M:%SZ}" for second in seconds]
    return Author("a", [f"post {second}" for second in seconds], times=times)


def measured(one):
    return Timing()(Feeds.of([one]))[0]


def sentences(seconds):
    values = measured(author(seconds))
    return {
        phrase.sentence.format(phrase.written(value)) for phrase, value in zip(PHRASES, values, strict=True)
    }


def test_a_timer_in_sentences():
    assert {
        "24 posts have a time",
        "the usual gap between posts is 2 hours",
        "100% of pairs of gaps between posts are nearly equal",
        "100% of longer gaps between posts are whole half hours, give or take a minute",
        "100% of pairs of sittings start at the same minute of the hour",
        "33% of posts fall in the quietest eight hours of the day",
        "0% of posts come within a minute of the one before",
    } <= sentences([2 * HOUR * turn + 3 + turn % 2 for turn in range(24)])


def test_evening_bursts_in_sentences():
    assert {
        "0% of posts fall in the quietest eight hours of the day",
        "the longest daily pause is 24 hours",
        "82% of posts come within a minute of the one before",
    } <= sentences([day * DAY + 7 + 30 * post for day in range(3) for post in range(4)])


@given(TIMELINES, st.integers(-3000, 3000), st.integers(-48, 56), st.randoms())
def test_neither_the_date_nor_the_time_zone_nor_the_order_matters(seconds, days, quarters, rng):
    moved = [second + days * DAY + quarters * 900 for second in seconds]
    rng.shuffle(moved)
    np.testing.assert_array_equal(measured(author(moved)), measured(author(seconds)))


@pytest.mark.parametrize(
    "seconds",
    [
        [day * DAY - HOUR for day in range(20)],  # dates
        [day * DAY + 5 * HOUR + 1800 for day in range(20)],  # dates, moved from India's time zone
        [hour * 7 * HOUR for hour in range(20)],  # cut to the hour
        [17] * 10 + [DAY + 5] * 10,  # when the collector ran
        [1, 500, 9000, 70_000],
    ],
)
def test_times_without_a_rhythm_have_no_measures(seconds):
    assert np.isnan(measured(author(seconds))).all()


def test_times_saved_to_the_minute_do_not_look_punctual():
    values = measured(author([60 * minute for minute in (1, 8, 95, 400, 402, 2000, 2777)]))
    assert [value == UNKNOWN for value in values] == ["second" in phrase.sentence for phrase in PHRASES]


def test_sampling_a_long_feed_keeps_its_rhythm():
    prolific = author([600 * turn + turn % 7 for turn in range(1500)])
    np.testing.assert_array_equal(measured(capped(prolific, fold_text=True)), measured(prolific))


def test_a_run_of_reposts_is_no_burst():
    own = [7, 4000, 9000, 50_000, 90_000, 91_000]
    spree = author([*own, *range(20_000, 20_100, 5)])
    spree.texts[len(own) :] = ["RT @ana: so true"] * 20
    np.testing.assert_array_equal(measured(spree), measured(author(own)))
