"""Text and images together, on synthetic authors."""

import csv
import json
from dataclasses import replace

import pytest
from made_up import made_up_authors

import byline
from byline.cli import run

pytestmark = pytest.mark.filterwarnings("ignore:.*too few authors")


def synthetic_authors(draw, count, seed):
    """Everyone writes alike, so only the images tell gender."""
    humans = [
        author for author in made_up_authors(4 * count, posts=6, seed=seed) if "gender" in author.labels
    ]
    genders = [("female", "male")[number % 2] for number in range(count)]
    return [
        replace(author, labels={"gender": gender}, images=[draw(gender), draw("other")])
        for author, gender in zip(humans[::2], genders, strict=True)
    ]


@pytest.mark.parametrize("member", ["cnn", "backbone", "from authors"])
def test_images_decide_where_text_cannot(member, image_models, encoder_folder, draw, tmp_path):
    images = f"backbone:{encoder_folder}" if member == "from authors" else image_models / member
    byline.train(synthetic_authors(draw, 60, seed=0), images=images, split="random").save(tmp_path / "model")
    *authors, last = synthetic_authors(draw, 9, seed=1)
    *profiles, unseen = byline.load(tmp_path / "model").predict(
        [*authors, replace(last, images=())], always_answer=True
    )
    assert [profile["gender"] for profile in profiles] == [author.labels["gender"] for author in authors]
    assert all(profile[f"gender_image_p_{profile['gender']}"] > 0.7 for profile in profiles)
    assert unseen["gender_image_p_female"] is None
    assert unseen["gender_p_female"] == unseen["gender_text_p_female"]


def test_from_a_table_on_the_command_line(image_models, draw, tmp_path, monkeypatch, capsys):
    authors = synthetic_authors(draw, 60, seed=0)
    monkeypatch.chdir(tmp_path)
    with (tmp_path / "posts.csv").open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["author", "text", "lang", "image", "gender"])
        for author in authors:
            image = draw(author.labels["gender"], tmp_path / f"{author.id}.png").name
            table.writerows([author.id, text, "en", image, author.labels["gender"]] for text in author.texts)
    (tmp_path / f"{authors[0].id}.png").write_text("no image")
    assert run(["train", "posts.csv", "-o", "model", "--images", str(image_models / "backbone")]) == 0
    assert run(["predict", "posts.csv", "-m", "model", "-o", "out.jsonl"]) == 0
    assert capsys.readouterr().err.count("Skipped 1 of") >= 2
    first, second, *_ = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert first["gender_image_p_male"] is None and second["gender_image_p_male"] > 0.7
