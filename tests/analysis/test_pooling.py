"""Whatever is pooled, every post is in a group and counts once in it."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from byline.analysis.estimation.periods import days_of
from byline.analysis.estimation.pooling import pooled_periods, pooled_values
from byline.analysis.estimation.tally import Tally
from byline.scoring.population import LEAST_AUTHORS

MOST = st.none() | st.integers(1, 6)


def feeds(values, each):
    """Authors, as lists of posts, as sets of values. Some are repeated, so that groups get large enough."""
    posts = st.lists(st.sets(st.sampled_from(values), max_size=each), max_size=5)
    kinds = st.lists(st.tuples(posts, st.integers(1, 15)), min_size=1, max_size=12)
    return kinds.map(lambda found: [own for own, times in found for _ in range(times)])


def tallied(authors):
    tally = Tally()
    for number, posts in enumerate(authors):
        tally.add(number, Counter(tuple(sorted(post)) for post in posts))
    return tally


def assert_holds_its_posts(groups, authors):
    parts = {name: {*group.pooled} or {name} for name, group in groups.items()}
    values = {value for posts in authors for post in posts for value in post}
    assert sorted(value for own in parts.values() for value in own) == sorted(values)
    for name, group in groups.items():
        expected = Counter(at for at, posts in enumerate(authors) for post in posts if post & parts[name])
        assert dict(zip(group.rows, group.posts, strict=True)) == expected


@given(feeds(["a", "b", "c", "d", "(other)", "((other))"], 3), MOST)
def test_values(authors, most):
    groups = pooled_values(tallied(authors), len(authors), most)
    assert_holds_its_posts(groups, authors)
    sizes = [len(group.rows) for group in groups.values() if not group.pooled]
    assert sizes == sorted(sizes, reverse=True)
    assert len(groups) <= (most or 6)
    assert [*pooled_values(tallied(authors[::-1]), len(authors), most)] == [*groups]


@given(feeds([f"2024-03-{day:02}" for day in range(1, 12)], 1), MOST)
def test_periods(authors, most):
    tally = tallied(authors)
    periods = {day: [day] for day in sorted(tally.sizes())}
    groups = pooled_periods(tally, periods, np.ones(len(authors), bool), most)
    assert_holds_its_posts(groups, authors)
    assert [*groups] == sorted(groups)
    assert sum(group.posts.sum() for group in [*groups.values(), tally.group([None])]) == sum(
        map(len, authors)
    )
    large = {day for day, (size, _) in tally.sizes().items() if size >= LEAST_AUTHORS}
    assert len(groups) <= most if most else large <= {*groups}


@pytest.mark.parametrize(
    ("name", "days"),
    [
        ("2024-02", ("2024-02-01", "2024-02-29")),
        ("2025-W01", ("2024-12-30", "2025-01-05")),
        ("2023..2024-03-05", ("2023-01-01", "2024-03-05")),
        ("..2024", ("0001-01-01", "2024-12-31")),
        ("2024-03-05..", ("2024-03-05", "9999-12-31")),
        *((name, None) for name in ("", "2024-13", "2024-W60", "2024-02-30", "March", "2024..soon")),
    ],
)
def test_spans(name, days):
    assert days_of(name) == days
