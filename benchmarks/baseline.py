"""The PAN 2018 and 2019 winners' recipe, as people write it with scikit-learn.

python -m benchmarks.baseline train FOLDER MODEL
python -m benchmarks.baseline predict FOLDER MODEL
"""

import pickle
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_union
from sklearn.svm import LinearSVC

GRAMS = [{"analyzer": "char", "ngram_range": (3, 5)}, {"analyzer": "word", "ngram_range": (1, 3)}]
WEIGHTING = {"min_df": 2, "sublinear_tf": True}


def document(texts):
    return re.sub(r"@\w+", "<user>", re.sub(r"https?://\S+", "<url>", " ".join(texts)))


def read(path):
    return document(post.text or "" for post in ElementTree.parse(path).iter("document"))


def train(folder, model):
    ids, types, genders = np.array(
        [line.split(":::") for line in (folder / "truth.txt").read_text().split()]
    ).T
    vectoriser = make_union(*(TfidfVectorizer(**grams, **WEIGHTING) for grams in GRAMS))
    matrix = vectoriser.fit_transform([read(folder / f"{name}.xml") for name in ids])
    humans = types == "human"
    fitted = vectoriser, LinearSVC().fit(matrix, types), LinearSVC().fit(matrix[humans], genders[humans])
    model.write_bytes(pickle.dumps(fitted))


def predict(folder, model):
    vectoriser, by_type, by_gender = pickle.loads(model.read_bytes())
    paths = sorted(folder.glob("*.xml"))
    matrix = vectoriser.transform([read(path) for path in paths])
    for path, kind, gender in zip(paths, by_type.predict(matrix), by_gender.predict(matrix), strict=True):
        print(path.stem, kind, gender if kind == "human" else kind)


if __name__ == "__main__":
    {"train": train, "predict": predict}[sys.argv[1]](Path(sys.argv[2]), Path(sys.argv[3]))
