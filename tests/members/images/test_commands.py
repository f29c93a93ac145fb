import json
import shutil
import subprocess
import sys

import pytest

from byline.cli import run
from byline.storage.folder import load_state


def train_images(*arguments):
    return run(["train-images", *map(str, arguments)])


def test_it_saves_a_model_and_counts_what_it_skipped(folders, encoder_folder, tmp_path, capsys):
    classes = shutil.copytree(folders / "gender", tmp_path / "gender")
    (classes / "Male/notes.txt").write_text("no image")
    (classes / "Male/.DS_Store").write_text("hidden")
    assert (
        train_images(classes, "-o", tmp_path / "out", "--member", f"backbone:{encoder_folder}", "--json") == 0
    )
    out, err = capsys.readouterr()
    figures = json.loads(out)["classifier"]
    assert (figures["accuracy"], figures["images"], figures["classes"]) == (1, 24, ["Female", "Male"])
    assert "warning: Skipped 1 of 25 images: 1 broken (first: notes.txt)." in err
    assert load_state(tmp_path / "out").kind == "backbone"
    assert "Every image votes" in (tmp_path / "out/README.md").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent -o out", "absent could not be read"),
        ("gender/Male -o out", "fewer than two class folders"),
        ("gender -o out --selfies gender", "named selfie or portrait"),
        ("gender -o out --member forest", "--member is cnn"),
        ("gender -o out --epochs 0", "1 or more"),
        ("gender -o gender", "would replace the input"),
        ("gender -o gender/out", "lies among the classes"),
        ("gender -o selfies", "did not write"),
        ("gender -o out --checkpoint out/kept", "Choose another --checkpoint"),
    ],
)
def test_bad_input_is_refused(arguments, cause, folders, monkeypatch, capsys):
    monkeypatch.chdir(folders)
    assert train_images(*arguments.split()) == 2
    assert cause in capsys.readouterr().err
    assert not (folders / "out").exists()


def test_a_class_of_broken_images_is_named(folders, tmp_path, capsys):
    classes = shutil.copytree(folders / "gender", tmp_path / "gender")
    for path in (classes / "Female").iterdir():
        path.write_bytes(b"")
    assert train_images(classes, "-o", tmp_path / "out") == 2
    assert "the class Female has 0 usable images" in capsys.readouterr().err


def test_importing_it_needs_no_neural_library():
    code = "import sys, byline.image_training; sys.exit('torch' in sys.modules or 'PIL' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
