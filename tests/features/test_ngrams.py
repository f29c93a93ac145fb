from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from byline.authors import Author
from byline.features.feeds import Feeds
from byline.features.ngrams import MAX_COUNT, Ngrams

POSTS = st.lists(st.text("abB é🙂", max_size=12), min_size=1, max_size=5)


def counts(ngrams, texts):
    return sorted(ngrams(Feeds.of([Author("a", texts)])).matrix().data.tolist())


@given(POSTS)
def test_character_counts_are_those_of_plain_slicing(texts):
    padded = [f" {' '.join(text.split())} ".lower() for text in texts if text.strip()]
    expected = Counter(
        text[at : at + n] for text in padded for n in (2, 3) for at in range(len(text) - n + 1)
    )
    assert counts(Ngrams("char", 2, 3, 22), texts) == sorted(expected.values())


def test_ngrams_never_cross_posts():
    assert counts(Ngrams("word", 2, 2), ["one two", "one two", "one"]) == [2]


def test_vowelled_arabic_is_one_word_and_marks_stand_alone():
    assert counts(Ngrams("word", 1, 1), ["كَتَبَ!!"]) == [1, 2]


def test_counts_stop_at_the_most_that_fits():
    assert counts(Ngrams("word", 1, 1), ["a " * 2000]) == [MAX_COUNT]


@given(POSTS, st.sampled_from(["char", "word", "token", "shape"]))
def test_spans_name_the_ngrams_that_were_counted(texts, unit):
    ngrams, feeds = Ngrams(unit, 1, 3, 12), Feeds.of([Author("a", texts)])
    buckets, starts, ends = ngrams.spans(feeds.posts, feeds.index)
    assert np.array_equal(np.bincount(buckets, minlength=4096), ngrams(feeds).matrix().toarray()[0])
    assert (starts < ends).all()
