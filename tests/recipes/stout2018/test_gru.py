from dataclasses import replace

import numpy as np
import pytest
import torch

from byline.authors import Author
from byline.errors import BylineError
from byline.features.feeds import Feeds
from byline.members.neural import gru_fitting
from byline.members.neural.gru_network import Network
from byline.members.neural.weights import to_arrays
from byline.recipes.stout2018 import Stout2018


@pytest.fixture(scope="module")
def gru(labelled, small_gru):
    member = small_gru(epochs=12)
    member.fit(labelled(60, extra=["secretword commonword @ana", "commonword @ana", "commonword @ana"]))
    return member


@pytest.fixture
def checks(monkeypatch):
    """Records the weights at each check; its scores stand in for the held-out authors', and None interrupts."""

    def merit(network, training_posts):
        merit.weights.append(to_arrays(network))
        if (value := merit.validation_scores.pop(0)) is None:
            raise KeyboardInterrupt
        return value

    merit.weights = []
    monkeypatch.setattr(gru_fitting, "_validation_score", merit)
    return merit


def same(one, other):
    return all(np.array_equal(one[name], other[name]) for name in one)


def paper_network(**changes):
    layout = Stout2018(use=["gru"]).members("en", "gender")["gru"].layout
    return Network(np.ones((5, layout.dimensions), np.float32), 2, replace(layout, **changes))


def test_the_network_has_the_papers_shape():
    network = paper_network()
    assert (network.gru.input_size, network.gru.hidden_size, network.gru.bidirectional) == (300, 256, True)
    dense = [tuple(layer.weight.shape) for layer in network.modules() if isinstance(layer, torch.nn.Linear)]
    assert dense == [(1, 512), (256, 1024), (128, 512), (64, 256), (2, 128)]


def test_recurrent_dropout_drops_only_hidden_to_hidden_weights():
    torch.manual_seed(0)
    network = paper_network(spatial_dropout=0, output_dropout=0, dense_dropout=0)
    network(torch.ones(3, 1, dtype=torch.long))[0, 0].backward()
    dropped = {name: (weights.grad == 0).float().mean() for name, weights in network.gru.named_parameters()}
    assert dropped == pytest.approx({name: 0.1 * ("weight_hh" in name) for name in dropped}, abs=0.01)


def test_it_learns_three_classes(gru, labelled):
    unseen = labelled(40, posts=20, seed=1)
    assert (gru.score(unseen.feeds).argmax(axis=1) == unseen.labels).mean() >= 0.9


def test_half_of_the_posts_are_sure_and_no_class_is_favoured(labelled, small_gru):
    examples, member = labelled(60), small_gru(epochs=2)
    humans = examples.take((examples.labels == 1) | ((examples.labels == 2) & (examples.accounts < 30)))
    humans = replace(humans, labels=humans.labels - 1, classes=("female", "male"))
    member.fit(humans)
    assert (member.judge(humans.feeds)[1].max(axis=1) >= 0.75).mean() == pytest.approx(0.5, abs=0.15)
    male = np.exp(member.score(humans.feeds))[:, 1]
    assert male[humans.labels == 0].mean() + male[humans.labels == 1].mean() == pytest.approx(1, abs=0.05)


def test_a_post_scores_the_same_whatever_is_scored_with_it(gru):
    texts = ["violin today", "cello", "so good " * 30, "meadow again"]
    together = gru.judge(Feeds.of([Author("", texts)]))[1]
    alone = [gru.judge(Feeds.of([Author("", [text])]))[1][0] for text in texts]
    np.testing.assert_allclose(together, alone, atol=1e-5)


def test_the_saved_vocabulary_has_no_handle_and_no_word_of_one_account(gru):
    words = gru.state().settings["words"]
    assert "commonword" in words
    assert not {"secretword", "ana", "@ana"} & set(words)


def test_held_out_accounts_teach_no_word(labelled, small_gru):
    held = small_gru().prepare(labelled(240, posts=1))[0].held_out
    assert held.sum() == 24
    member = small_gru()
    member.prepare(labelled(240, posts=1, extra=["heldword" if out else "taughtword" for out in held]))
    assert "taughtword" in member.numbers_ and "heldword" not in member.numbers_


def test_merit_rises_as_held_out_authors_are_learned(gru, labelled):
    examples = labelled(40, seed=2)
    posts = gru._labelled(examples)
    training_posts = gru_fitting.TrainingPosts(
        gru._sequences(posts.words), posts.labels, posts.feeds, posts.feeds >= 20
    )
    wrong = replace(training_posts, labels=(posts.labels + 1) % 3)
    assert (
        gru_fitting._validation_score(gru.network_, training_posts)
        > 0.6
        > 0
        > gru_fitting._validation_score(gru.network_, wrong)
    )


def test_it_stops_early_and_keeps_its_best_check(labelled, small_gru, checks):
    checks.validation_scores = [0.1, 0.5, *[0.2] * 16]
    member = small_gru(context=0)
    member.fit(labelled(240, posts=2))
    assert len(checks.weights) == 2 + member.schedule.patience
    assert same(member.state().arrays, checks.weights[1]) and not same(*checks.weights[1:3])


def test_an_interrupted_fit_resumes_to_the_same_weights(labelled, small_gru, checks, tmp_path):
    examples, whole, resumed = labelled(240, posts=2), small_gru(epochs=2), small_gru(epochs=2)
    checks.validation_scores = [1, 2, 3, 4, 1, None, 2, 3, 4]
    whole.fit(examples)
    with pytest.raises(KeyboardInterrupt):
        small_gru(epochs=2).fit(replace(examples, checkpoint=tmp_path))
    resumed.fit(replace(examples, checkpoint=tmp_path))
    assert checks.validation_scores == [] and same(whole.state().arrays, resumed.state().arrays)


@pytest.mark.parametrize("change", ["labels", "posts", "seed", "context"])
def test_another_jobs_checkpoint_is_not_resumed(labelled, small_gru, tmp_path, change):
    first = labelled(12)
    small_gru(epochs=1).fit(replace(first, checkpoint=tmp_path))
    changes = {"labels": {"labels": 2 - first.labels}, "posts": {"feeds": labelled(12, seed=1).feeds}}
    second = replace(first, **changes.get(change, {}), seed=int(change == "seed"))
    fresh, after = (small_gru(epochs=1, context=1 if change == "context" else 15) for _ in range(2))
    fresh.fit(second)
    after.fit(replace(second, checkpoint=tmp_path))
    assert same(fresh.state().arrays, after.state().arrays)


def test_a_damaged_checkpoint_is_named(labelled, small_gru, tmp_path):
    (tmp_path / "gru.safetensors").write_bytes(b"half a file")
    with pytest.raises(BylineError, match=r"gru\.safetensors is damaged"):
        small_gru().fit(replace(labelled(12), checkpoint=tmp_path))
