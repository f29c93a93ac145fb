from math import log

import numpy as np
import pytest
from made_up import made_up_authors

from byline.authors import Author
from byline.features.feeds import Feeds
from byline.features.joo2019.doc2vec import Doc2vec
from byline.features.joo2019.terms import TfIdf, term_ngrams
from byline.features.ngrams import COUNT_BITS, Ngrams
from byline.text.preprocessing import Terms


def feeds_of(*authors):
    return Feeds.of([Author("a", list(texts)) for texts in authors])


def test_tfidf_is_equation_1_on_ngrams_within_posts():
    feeds = feeds_of(["cat cat cat", "dog"], ["cat dog"], ["fish"], ["fish"])
    first = TfIdf.learn(feeds, np.arange(4), "en", 5000)(feeds, "en")[0]
    # cat, dog, cat cat and cat cat cat; the first feed has no "cat dog"
    assert sorted(first[first > 0]) == pytest.approx(sorted([3 * log(2), log(2), 2 * log(4), log(4)]))


def test_the_commonest_ngrams_are_those_of_the_most_accounts():
    feeds = feeds_of(["spam"] * 9, ["cat"], ["spam"], ["cat"], ["spam"])
    tfidf = TfIdf.learn(feeds, np.array([7, 1, 7, 2, 7]), "en", 1)
    assert (tfidf(feeds, "en")[:, 0] > 0).tolist() == [False, True, False, True, False]


def test_doc2vec_reads_a_posts_ngrams_in_order():
    feeds = feeds_of(["cat dog fish bird"])
    in_order = Ngrams("token", 1, 2, bits=22).spans(feeds.posts.shared(Terms("en")), feeds.index)[0]
    assert (term_ngrams(feeds, "en", 2).entries >> COUNT_BITS).tolist() == in_order.tolist()


@pytest.mark.parametrize("mode", ["dbow", "dm"])
def test_unseen_feeds_lie_nearest_to_their_own_kind_in_any_batch(mode):
    known, unseen = Feeds.of(made_up_authors(60, 30)), Feeds.of(made_up_authors(70, 30, seed=1))
    doc2vec = Doc2vec.learn(known, np.arange(60), "en", 2, mode, 300, seed=0)
    vectors = doc2vec(unseen, "en", 2)
    nearest = (vectors @ doc2vec(known, "en", 2).T).argmax(axis=1)
    assert (
        np.mean([a.labels == known.authors[at].labels for a, at in zip(unseen.authors, nearest, strict=True)])
        > 0.9
    )
    assert np.array_equal(doc2vec(Feeds.of(unseen.authors[66:67]), "en", 2)[0], vectors[66])
    assert not doc2vec(feeds_of([""]), "en", 2).any()
