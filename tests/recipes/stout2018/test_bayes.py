import numpy as np
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB

from byline.authors import Author
from byline.features.feeds import Feeds
from byline.members import bayes, per_post
from byline.recipes.stout2018 import Stout2018
from byline.text.posts import Posts


def fitted(examples):
    member = Stout2018(use=["bayes"]).members("en", "gender")["bayes"]
    member.fit(examples)
    return member


def test_it_agrees_with_scikit_learn(labelled):
    train, test = labelled(8, posts=3), labelled(8, posts=3, seed=1, extra=["unheard of violin"])
    member = fitted(train)

    def texts(feeds):
        posts = Posts([" ".join(member.tokeniser(feeds.posts.normalised(post))) for post in feeds.index])
        return [f" {posts.normalised(post)} " for post in range(len(posts))]

    blocks = [
        TfidfVectorizer(sublinear_tf=True, **settings).fit(texts(train.feeds))
        for settings in (
            {"analyzer": "char", "ngram_range": (2, 7)},
            {"token_pattern": r"\S+", "ngram_range": (1, 3)},
        )
    ]
    seen, unseen = (
        hstack([block.transform(texts(part.feeds)) for block in blocks]) for part in (train, test)
    )
    reference = MultinomialNB(alpha=member.smoothing).fit(seen, train.labels[train.feeds.owners])
    expected, found = reference.predict_log_proba(unseen), np.log(member.judge(test.feeds)[1])
    np.testing.assert_allclose(found, expected, rtol=0.03, atol=0.2)  # hashes collide


def test_chunks_change_nothing(labelled, monkeypatch):
    examples = labelled(8)
    whole = fitted(examples).score(examples.feeds)
    monkeypatch.setattr(bayes, "_POSTS_A_CHUNK", 40)
    monkeypatch.setattr(per_post, "_POSTS_A_CHUNK", 7)
    np.testing.assert_allclose(fitted(examples).score(examples.feeds), whole, atol=1e-4)


def test_a_post_with_no_words_has_no_vote(labelled):
    member = fitted(labelled(8))
    feeds = Feeds.of([Author("", texts) for texts in (["violin"], ["?!", "violin", ""], ["..."], [])])
    scores = member.score(feeds)
    np.testing.assert_array_equal(scores[0], scores[1])
    assert np.isnan(scores[2:]).all() and np.isnan(member.score(feeds.take(np.array([3])))).all()
    assert [vote.item for vote in member.explain(feeds.take(np.array([1]))).votes] == ["violin"]
