import shutil

import numpy as np
import pytest

from byline import Author, BylineError
from byline.features.feeds import Feeds
from byline.members.kinds import restore
from byline.members.neural import cnn
from byline.members.neural.image_encoder import ImageEncoder
from byline.members.neural.weights import to_arrays
from byline.members.protocol import Examples, State
from byline.storage.folder import load_state, save_state
from byline.training.images import ImageSource

GENDERS = ("female", "male")


def feeds_with(draw, *albums):
    return Feeds.of([Author("a", ["a post"], images=[*map(draw, album)]) for album in albums])


def examples_of(feeds, labels, classes=GENDERS):
    return Examples(feeds, np.array(labels), np.arange(len(feeds)), np.ones(len(feeds), bool), classes, "en")


@pytest.fixture(params=["cnn", "backbone"])
def source(request, image_models):
    return ImageSource.named(image_models / request.param).scorer


def test_only_selfies_vote(source, draw):
    feeds = feeds_with(draw, ["other", "female"], ["male", "other", "male"], ["other"], [])
    member = source(GENDERS)
    scores = member.score(feeds)
    assert scores[:2].argmax(axis=1).tolist() == [0, 1]
    assert np.isnan(scores[2:]).all()
    evidence = member.explain(feeds.take(np.array([1])))
    assert sorted((vote.item.split("-")[0], vote.used) for vote in evidence.votes) == [
        *[("male", True)] * 2,
        ("other", False),
    ]
    np.testing.assert_allclose(evidence.constant + sum(evidence.opaque.values()), scores[1])


def test_feeds_with_no_images_at_all_have_no_vote(source, draw):
    member, feeds = source(GENDERS), feeds_with(draw, [])
    assert member.score(feeds).shape == (1, 2) and np.isnan(member.score(feeds)).all()
    assert member.explain(feeds).votes == []


def test_a_trained_member_serves_its_own_classes_in_the_order_asked(source, draw):
    feeds = feeds_with(draw, ["female"], ["male"])
    assert source(("bot", "human")) is None
    expected = source(GENDERS).score(feeds)
    backwards = source(GENDERS[::-1])
    np.testing.assert_allclose(restore(backwards.state()).score(feeds), expected[:, ::-1])


def test_a_score_does_not_depend_on_the_other_feeds(source, draw):
    member, feeds = source(GENDERS), feeds_with(draw, *[["female", "male", "other"]] * 3)
    alone = [member.score(Feeds.of([author]))[0] for author in feeds.authors]
    np.testing.assert_allclose(member.score(feeds), alone, atol=1e-5)


def test_the_backbone_learns_from_authors_and_needs_no_encoder_afterwards(draw, encoder_folder, tmp_path):
    classes = ("female", "male", "other")
    member = ImageSource.named(f"backbone:{shutil.copytree(encoder_folder, tmp_path / 'encoder')}").learner()
    albums = [[name, "other"] for name in classes] * 4
    member.fit(examples_of(feeds_with(draw, *albums, []), [0, 1, 2] * 4 + [0], classes))
    save_state(member.state(), tmp_path / "model", "")
    shutil.rmtree(tmp_path / "encoder")
    feeds, restored = feeds_with(draw, *albums[:3], []), restore(load_state(tmp_path / "model"))
    scores = restored.score(feeds)
    assert scores[:3].argmax(axis=1).tolist() == [0, 1, 2] and np.isnan(scores[3]).all()
    np.testing.assert_array_equal(scores, member.score(Feeds.of(feeds.authors)))
    assert restored.viewer == member.viewer  # so several traits of one model embed an image once
    assert [len(restored.explain(feeds.take(np.array([at]))).votes) for at in (0, 3)] == [2, 0]
    assert np.isnan(restored.score(feeds_with(draw, []))).all()


def test_a_class_without_images_is_named(draw, encoder_folder):
    member = ImageSource.named(f"backbone:{encoder_folder}").learner()
    with pytest.raises(BylineError, match="labelled male in en, 0 have a usable image"):
        member.fit(examples_of(feeds_with(draw, *[["female"], []] * 3), [0, 1] * 3))


@pytest.mark.parametrize("family", ["resnet", "clip"])
def test_other_families_of_encoder_work(family, tmp_path):
    import transformers

    small = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
    if family == "resnet":
        config = transformers.ResNetConfig(embedding_size=4, hidden_sizes=[16], depths=[1])
        processor = '{"image_processor_type": "ConvNextImageProcessor", "size": {"shortest_edge": 32}}'
    else:
        config = transformers.CLIPConfig(text_config=small, vision_config=small | {"image_size": 32})
        processor = '{"image_processor_type": "CLIPImageProcessor", "crop_size": 32}'
    network = transformers.AutoModel.from_config(config)
    network.save_pretrained(tmp_path)
    (tmp_path / "preprocessor_config.json").write_text(processor)
    encoder = ImageEncoder.fetch(str(tmp_path))
    assert encoder.view(np.zeros((2, encoder.side, encoder.side, 3), np.uint8)).shape == (2, 16)
    saved = {array.tobytes() for array in to_arrays(network).values()}
    assert all(array.tobytes() in saved for array in encoder.state.arrays.values())


def test_a_wrong_source_is_refused_early(tmp_path):
    save_state(State("linear"), tmp_path / "text", "")
    for images, cause in {
        tmp_path / "absent": "is not a folder",
        tmp_path: "is not a model",
        tmp_path / "text": "is not an image model",
        f"backbone:{tmp_path}": "could not be loaded",
    }.items():
        with pytest.raises(BylineError, match=cause):
            ImageSource.named(images)


def test_an_interrupted_cnn_resumes_to_the_same_weights(tmp_path, monkeypatch):
    pixels = np.random.default_rng(0).integers(256, size=(4, cnn.SIDE, cnn.SIDE, 3), dtype=np.uint8)
    rows, backward, steps = np.arange(4), cnn._backward, []

    def train(pixels, checkpoint=None):
        return to_arrays(cnn.train_cnn(pixels, rows % 2, rows, cnn.CnnSchedule(2, 2), "", checkpoint))

    def interrupted(*arguments):
        steps.append(backward(*arguments))
        if len(steps) == 3:
            raise KeyboardInterrupt

    expected = train(pixels)
    monkeypatch.setattr(cnn, "_backward", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train(pixels, tmp_path / "kept")
    np.testing.assert_equal(train(pixels, tmp_path / "kept"), expected)
    assert len(steps) == 3 + 2
    train(255 - pixels, tmp_path / "kept")  # other images: nothing of the checkpoint may be used
    assert len(steps) == 3 + 2 + 4
