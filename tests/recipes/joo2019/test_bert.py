import json
from contextlib import nullcontext
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest

from byline.authors import Author
from byline.features.feeds import Feeds
from byline.members.kinds import restore
from byline.members.neural.bert import Bert
from byline.members.neural.encoder import Encoder
from byline.runtime import progress


@pytest.fixture(scope="module")
def bert(encoder, examples):
    bert = Bert(str(encoder), max_steps=250)
    bert.fit(examples(200))
    return bert


def test_the_encoder_itself_is_fine_tuned_and_learns(bert, encoder, examples):
    unseen = examples(40, seed=1)
    assert (bert.score(unseen.feeds).argmax(axis=1) == unseen.labels).mean() > 0.9
    name = "encoder.layer.0.attention.self.value.weight"
    before = Encoder.pretrained(str(encoder), 3).body.get_parameter(name)
    assert not before.equal(bert.network_.body.get_parameter(name))


def test_a_score_does_not_depend_on_the_batch(bert, examples):
    feeds = examples(12, seed=1).feeds
    assert np.array_equal(bert.score(feeds)[5], bert.score(Feeds.of(feeds.authors[5:6]))[0])


def test_the_end_of_a_long_post_and_of_a_long_feed_counts(bert):
    filler = "the " * 400
    feeds = [[filler + "violin"], [filler + "cello"], ["the"] * 300 + ["violin"], ["the"] * 300 + ["cello"]]
    scores = bert.score(Feeds.of([Author("a", texts) for texts in feeds]))
    assert not np.array_equal(scores[0], scores[1])
    assert not np.array_equal(scores[2], scores[3])


def test_its_state_is_whole_and_does_not_name_the_folder(bert, encoder, examples):
    state, feeds = bert.state(), examples(4, seed=1).feeds
    assert str(encoder) not in json.dumps(state.settings)
    assert np.array_equal(restore(state).score(feeds), bert.score(feeds))


def test_every_post_votes(bert, examples):
    feed = examples(1).feeds
    evidence = bert.explain(feed)
    assert [vote.item for vote in evidence.votes] == feed.authors[0].texts
    assert evidence.constant + evidence.opaque["bert"] == pytest.approx(bert.score(feed)[0])


def test_the_clock_caps_the_work_and_an_estimate_comes_early(encoder, examples, monkeypatch):
    monkeypatch.setattr("byline.members.neural.bert.monotonic", count(step=6).__next__)
    said, bert = [], Bert(str(encoder), max_steps=1000, max_minutes=1)
    with progress.listening(
        SimpleNamespace(say=said.append, task=lambda *_: nullcontext(lambda steps: None))
    ):
        bert.fit(examples(200))
    assert 5 <= bert.steps_ < 10
    assert "will take about 1.0 minutes" in said[0]


def test_one_seed_gives_one_model(encoder, examples):
    twins, data = [Bert(str(encoder), max_steps=3) for _ in range(2)], examples(8)
    for twin in twins:
        twin.fit(data)
    assert np.array_equal(*(twin.score(data.feeds) for twin in twins))
