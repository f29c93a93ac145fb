"""The image members on stand-in data. Nothing here is a figure about PAN's photos.

python -m benchmarks.images          train both members, and score single images
python -m benchmarks.images joint    text and images together, on synthetic authors
python -m benchmarks.images speed    images a second

The CNNs resume from their checkpoints and the backbone's vectors are kept, in `work/images`.
"""

import csv
import shutil
import sys
import time
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

import byline
from benchmarks.corpora import CORPORA, WORK, load
from benchmarks.image_cache import cached_vectors
from benchmarks.tables import show
from byline.decision.metrics import accuracy_interval
from byline.features.images import decoded, viewed
from byline.image_training import train_images
from byline.members.kinds import restore
from byline.members.neural.cnn import SIDE, CnnSchedule, train_cnn
from byline.storage.folder import load_state

IMAGES, OUT = CORPORA / "images", WORK / "images"
MEMBERS = ("cnn", "backbone")
TASKS = ("portrait", "gender")


def files(task, split, name="*"):
    return sorted((IMAGES / task / split).glob(f"{name}/*.jpg"))


def trained(member):
    return restore(load_state(OUT / member))


def answers(member, task, split):
    """Whether the member is right about each image."""
    paths = files(task, split)
    selfie, scores = member.judge(np.array([row for _, row in viewed(paths, member.viewer)]))
    said = (
        np.where(selfie, "portrait", "other")
        if task == "portrait"
        else np.take(member.classes, scores.argmax(1))
    )
    return {path: answer == path.parent.name for path, answer in zip(paths, said, strict=True)}


def with_interval(right):
    return "{accuracy:.3f} ({low:.3f}–{high:.3f})".format(
        **accuracy_interval(np.array([*right]), np.arange(len(right)))
    )


def quarter_of(task):
    """Every fourth training image: enough for the backbone, at a quarter of the embedding."""
    for path in files(task, "train")[::4]:
        (OUT / "quarter" / task / path.parent.name).mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, OUT / "quarter" / task / path.parent.name / path.name)
    return OUT / "quarter" / task


def single_images():
    right, rows = {}, []
    for name in MEMBERS:
        selfies, faces = (
            quarter_of(task) if name == "backbone" else IMAGES / task / "train" for task in TASKS
        )
        options = {"epochs": 20, "selfie_epochs": 5, "batch_size": 32, "checkpoint": OUT / "checkpoint"}
        held = train_images(faces, OUT / name, selfies=selfies, member=name, **options)
        member = trained(name)
        for task, part in zip(TASKS, ("finder", "classifier"), strict=True):
            right[name, task], shifted = answers(member, task, "test"), answers(member, task, "test_shift")
            tests = (with_interval(each.values()) for each in (right[name, task], shifted))
            rows.append([name, task, held[part]["accuracy"], *tests])
    show(
        "Accuracy on single images", ["Member", "Task", "Held-out tenth of train", "test", "test_shift"], rows
    )

    with (IMAGES / "manifest.csv").open() as file:
        manifest = {IMAGES / row["path"]: row for row in csv.DictReader(file)}
    for band in ("age", "race", "gender"):
        rows = []
        for value in sorted({row[band] for row in manifest.values()} - {""}):
            rows.append([value.replace("_", " or ")])
            for task in TASKS:
                paths = [path for path in files(task, "test") if manifest[path][band] == value]
                rows[-1] += [
                    len(paths),
                    *(sum(not right[name, task][path] for path in paths) for name in MEMBERS),
                ]
            rows[-1][-2:] = [f"{wrong} ({wrong / len(paths):.0%})" for wrong in rows[-1][-2:]]
        header = ["Portraits", "CNN missed", "Backbone missed", "Faces", "CNN wrong", "Backbone wrong"]
        show(f"Errors on test by {band}", [band.title(), *header], rows)


def synthetic_authors():
    """Real text with 0 to 3 stand-in faces, four in five of the author's gender, and 3 other images."""
    random, task = np.random.default_rng(0), load("pan18", "en")
    faces = {name: iter(random.permutation(files("gender", "test", name))) for name in ("female", "male")}
    others = files("portrait", "test", "other")
    sides = []
    for held, count in ((False, 400), (True, 200)):
        things = cycle(random.permutation(others[held::2]))  # no image is on both sides
        sides.append([])
        for author in task.take((task.folds == 0) == held).authors[:count]:
            own = author.labels["gender"]
            genders = random.choice([own, *set(faces) - {own}], random.integers(4), p=[0.8, 0.2])
            images = [*(face for name in genders for face in islice(faces[name], 1)), *islice(things, 3)]
            sides[-1].append(replace(author, images=images))
    return sides


def joint():
    training, held = synthetic_authors()
    truth, rows = np.array([author.labels["gender"] == "female" for author in held]), []
    for title, images in {
        "CNNs": OUT / "cnn",
        "Backbone, from folders": OUT / "backbone",
        "Backbone, from authors": "backbone",
    }.items():
        profiles = byline.train(training, images=images).predict(held, always_answer=True)
        text, image, both = (
            np.array([profile[f"gender{part}_p_female"] for profile in profiles], float)
            for part in ("_text", "_image", "")
        )
        voted = ~np.isnan(image)
        text, image, both = ((female > 0.5) == truth for female in (text, image, both))
        rows.append([title, text.mean(), int(voted.sum()), image[voted].mean(), with_interval(both)])
    header = ["Image member", "Text", "Authors with a vote", "Images, on those", "Both"]
    show(f"Gender of {len(held)} synthetic authors", header, rows)


def speed():
    def rate(work):
        work()
        start = time.perf_counter()
        work()
        return round(len(paths) / (time.perf_counter() - start))

    paths = files("gender", "train")[::32]
    pixels, each = np.stack([image for _, image in decoded(paths, SIDE, "")]), np.arange(len(paths))
    rows = [["Training a CNN", rate(lambda: train_cnn(pixels, each % 2, each, CnnSchedule(1, 32), ""))]]
    for name in MEMBERS:
        viewer = trained(name).viewer
        rows.append(
            [f"Decoding and scoring, {name}", rate(lambda viewer=viewer: list(viewed(paths, viewer)))]
        )
    show("Speed", ["Work", "Images a second"], rows)


if __name__ == "__main__":
    if sys.argv[1:] == ["speed"]:
        speed()
    else:
        with cached_vectors(OUT / "vectors"):
            joint() if sys.argv[1:] == ["joint"] else single_images()
