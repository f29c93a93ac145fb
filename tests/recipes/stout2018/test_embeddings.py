import gzip

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

from byline.errors import BylineError, BylineWarning
from byline.features.embeddings import check_file, file_vectors, learned_vectors
from byline.recipes.stout2018 import preprocessing

TEXT = "4 3\nViolin 1 0 0\nviolin 0 1 0\nCello 0 1 0\nmeadow 0 0 1\n"
WORDS = ["violin", "cello", "meadow"]


def read(path, words=WORDS, lang="en"):
    check_file(path)
    return file_vectors(path, words, preprocessing(lang), seed=0)


@pytest.mark.parametrize("name", ["a.vec", "a.txt", "a.bin", "a.vec.gz", "a.bin.gz"])
def test_word2vec_files_are_matched_by_word_then_by_spelling(tmp_path, name):
    (tmp_path / "source").write_text(TEXT)
    source = KeyedVectors.load_word2vec_format(tmp_path / "source")
    source.save_word2vec_format(str(tmp_path / name), binary=".bin" in name)
    violin, cello, meadow = read(tmp_path / name)
    np.testing.assert_array_equal(violin, cello)
    assert violin.argmax() == 1 and meadow.argmax() == 2


def test_arabic_spellings_are_unified(tmp_path):
    (tmp_path / "ar.vec").write_text("2 2\nأَنا 1 0\nإلى 0 1\n", encoding="utf-8")
    assert read(tmp_path / "ar.vec", ["الي", "انا"], "ar").argmax(axis=1).tolist() == [1, 0]


def test_a_fasttext_model_builds_the_words_that_it_lacks(tmp_path):
    model = FastText([["violinist", "cello", "meadow"]], vector_size=50, min_count=1, bucket=500, workers=1)
    save_facebook_model(model, str(tmp_path / "cc.bin"))
    vectors = read(tmp_path / "cc.bin", ["violinist", "cello", "meadow", "violinists"])
    assert np.corrcoef(vectors)[0, 3] > 0.4


def test_a_file_for_another_language_is_noticed(tmp_path):
    (tmp_path / "en.vec").write_text(TEXT)
    with pytest.warns(BylineWarning, match="only 1 of the 3"):
        read(tmp_path / "en.vec", ["cello", "hoy", "casa"])
    with pytest.raises(BylineError, match="none of the training posts' words"):
        read(tmp_path / "en.vec", ["hoy"])


@pytest.mark.parametrize(
    ("name", "contents"),
    [
        ("empty.vec", b""),
        ("headless.txt", b"violin 1 0 0\n"),
        ("short.vec", TEXT[:-13].encode()),
        ("ragged.vec", b"1 3\nviolin 1 0\n"),
        ("nan.vec", b"1 2\nviolin 1 nan\n"),
        ("flat.vec", b"1 0\nviolin\n"),
        ("cut.vec.gz", gzip.compress(TEXT.encode())[:20]),
        ("cut.bin", b"\xba\x16\x4f\x2f\x0c\x00"),
    ],
)
def test_a_broken_file_is_named(tmp_path, name, contents):
    (tmp_path / name).write_bytes(contents)
    with pytest.raises(BylineError, match=name):
        read(tmp_path / name, ["violin"])


def test_gensims_own_format_is_refused_because_it_is_a_pickle(tmp_path):
    (tmp_path / "source").write_text(TEXT)
    KeyedVectors.load_word2vec_format(tmp_path / "source").save(str(tmp_path / "saved.bin"))
    with pytest.raises(BylineError, match="cannot be read as word vectors"):
        read(tmp_path / "saved.bin")


def test_the_gru_takes_its_width_from_the_file(tmp_path, labelled, small_gru):
    (tmp_path / "en.vec").write_text(TEXT)
    member = small_gru(embeddings=tmp_path / "{lang}.vec", epochs=1)
    with pytest.warns(BylineWarning):
        member.fit(labelled(16))
    assert type(member).restore(member.state()).network_.gru.input_size == 3


def test_learned_vectors_are_close_for_words_with_the_same_users():
    words, writers = np.array([[1, 2, 1, 2, 3, 4, 3, 4], [0, 0, 5, 5, 7, 7, 9, 9]])
    alike = np.corrcoef(learned_vectors(words, writers, (5, 2), seed=0) @ np.eye(2, 8))
    assert alike[1, 2] > 0.99 > 0 > alike[1, 3]
    assert learned_vectors(words, writers, (5, 300), seed=0).shape == (5, 300)
