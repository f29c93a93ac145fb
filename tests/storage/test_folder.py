import errno
import json
from pathlib import Path

import numpy as np
import pytest
from made_up import made_up_authors

import byline
from byline import BylineError
from byline.members.protocol import State
from byline.runtime.outputs import replacing_file
from byline.storage import folder as model_folder


@pytest.fixture
def saved(small_model, tmp_path):
    small_model.save(tmp_path / "model")
    return tmp_path / "model"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_saved_model_answers_the_same_and_holds_no_text(small_model, saved):
    authors = made_up_authors(12, posts=3, seed=1)
    assert byline.load(saved).predict(authors) == small_model.predict(authors)
    assert not any(word in data for data in contents(saved).values() for word in (b"harbour", b"en0-1"))


def test_arrays_in_any_memory_order_come_back(tmp_path):
    array = np.arange(12.0).reshape(3, 4).T
    model_folder.save_state(State("any", parts={"a/b": State("part", arrays={"x": array})}), tmp_path, "")
    assert np.array_equal(model_folder.load_state(tmp_path).parts["a/b"].arrays["x"], array)


@pytest.mark.parametrize("name", ["model.json", "arrays.safetensors"])
@pytest.mark.parametrize(
    "harm", [lambda data: data[:-9], lambda data: data[:-99] + b"1" + data[-98:], lambda data: b"[]"]
)
def test_damage_is_noticed(saved, name, harm):
    (saved / name).write_bytes(harm((saved / name).read_bytes()))
    with pytest.raises(BylineError, match="damaged"):
        byline.load(saved)


def test_a_newer_format_says_to_upgrade(saved):
    (saved / "model.json").write_text(json.dumps({"byline_format": model_folder.FORMAT + 1}))
    with pytest.raises(BylineError, match="newer byline"):
        byline.load(saved)


def test_a_folder_with_anything_else_in_it_is_not_replaced(small_model, saved):
    (saved / "thesis.txt").write_text("mine")
    with pytest.raises(BylineError, match="did not write"):
        small_model.save(saved)
    assert (saved / "thesis.txt").exists()


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_the_earlier_model_survives_a_failed_save(small_model, saved, monkeypatch, failure):
    def fail(*_):
        raise failure

    before = contents(saved.parent)
    monkeypatch.setattr(Path, "write_bytes", fail)
    with pytest.raises((BylineError, KeyboardInterrupt)):
        small_model.save(saved)
    assert contents(saved.parent) == before


def test_the_earlier_file_survives_an_interruption(tmp_path):
    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing_file(tmp_path / "out.csv") as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {tmp_path / "out.csv": b"old"}
