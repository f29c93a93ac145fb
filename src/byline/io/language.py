"""An author's language, by py3langid's model.

py3langid takes half a second to unpack its model and walks it in Python. Here it is unpacked once into the
user's cache, mapped from there, and walked in a compiled loop, which halves the time (`benchmarks.libraries`).
"""

import os
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from byline.errors import BylineError
from byline.io.cells import as_language
from byline.runtime.arrays import Floats, Ints, compiled
from byline.runtime.outputs import replacing_file

# A few posts settle most authors; more are read until the best language leads by this much.
_SAMPLES, _CLEAR_LEAD = (6, 48), 30.0
# To overrule a tag, so many posts must each lead by this much. `benchmarks.languages` measures both errors.
_CLEAR_POSTS, _CLEAR_POST_LEAD = 3, 10.0
_POST_CHARACTERS = 400
# The model's 140 languages are equally likely to it, and one short post often looks like a rare neighbour of
# its own. These get a head start, the same for all, so that none is favoured for having a model.
_COMMON = (
    "ar bg bn ca cs da de el en es fa fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tl tr uk ur vi zh"
)
_HEAD_START = 12.0
_STEP = 1 / 16  # of the log-probabilities, which are kept in a byte each
_NOT_LANGUAGE = re.compile(r"(?:http|www\.|[@#&])\S+")
_LETTER = re.compile(r"[^\W\d_]")
_loading = Lock()


class _Model(NamedTuple):
    moves: Ints  # an automaton over bytes, whose states share rows
    rows: Ints
    features: Ints  # that each state has just seen, or -1
    costs: Ints  # by feature and language
    priors: Floats
    langs: Any


def language_of(texts: Sequence[str], tag: str | None) -> str | None:
    """The tag, unless there is none or several posts are clearly in another language and few in the tag's."""
    if tag is None:
        return detect_language(texts)
    if len(texts) < _CLEAR_POSTS:
        return tag
    # Most tags are right, and a glance at a few posts shows it.
    if _detect(_sample(sorted(texts), _CLEAR_POSTS))[0] == tag:
        return tag
    verdicts = [_detect([text]) for text in _sample(sorted({*texts}), _SAMPLES[-1])]
    clear = Counter(lang for lang, lead in verdicts if lead > _CLEAR_POST_LEAD and lang in _COMMON.split())
    if not clear or tag not in _model().langs:
        return tag
    lang, posts = clear.most_common(1)[0]
    for_tag = sum(found == tag for found, _ in verdicts)
    return lang if posts >= max(_CLEAR_POSTS, 2 * for_tag, len(verdicts) / 3) else tag


def detect_language(texts: Sequence[str]) -> str | None:
    """None if there are no words. The order of the posts does not matter."""
    ordered, lang = sorted(texts), None
    for size in _SAMPLES:
        found, lead = _detect(_sample(ordered, size))
        lang = found or lang
        if lead > _CLEAR_LEAD or len(ordered) <= size:
            break
    return lang


def _sample(ordered: Sequence[str], size: int) -> list[str]:
    step = max(len(ordered) / size, 1)
    return [ordered[int((at + 0.5) * step)] for at in range(min(size, len(ordered)))]


def _detect(posts: Sequence[str]) -> tuple[str | None, float]:
    text = _NOT_LANGUAGE.sub("", " ".join(post[:_POST_CHARACTERS].removeprefix("RT ") for post in posts))
    if not _LETTER.search(text):
        return None, 0.0
    with _loading:
        model = _model()
    best, lead = _likeliest(
        np.frombuffer(text.lower().encode(errors="ignore"), np.uint8), *model[:5], _families()
    )
    return (as_language(str(model.langs[best])) if best >= 0 else None), lead


@compiled
def _likeliest(
    text: Ints, moves: Ints, rows: Ints, features: Ints, costs: Ints, priors: Floats, families: Ints
) -> tuple[int, float]:
    """The best language and its lead over the next. As in py3langid, a feature weighs log(1 + count)."""
    seen = np.empty(len(text), np.int32)
    state = size = 0
    for byte in text:
        state = moves[np.int64(rows[state]) * 256 + byte]
        if features[state] >= 0:
            seen[size] = features[state]
            size += 1
    counts = np.zeros(len(costs), np.uint8)
    for at in range(size):
        counts[seen[at]] = min(counts[seen[at]], 254) + 1
    scores = priors.copy()
    for at in range(size):
        if counts[seen[at]]:
            weight, row = np.float32(np.log1p(np.float64(counts[seen[at]])) * _STEP), costs[seen[at]]
            counts[seen[at]] = 0
            for lang in range(len(scores)):
                scores[lang] -= weight * np.float32(row[lang])
    best, second = np.argmax(scores), -np.inf
    for lang in range(len(scores)):
        if families[lang] != families[best]:
            second = max(second, scores[lang])
    return (int(best) if size else -1), scores[best] - second


@cache
def _families() -> Ints:
    """The model has three kinds of Arabic, which are one language here."""
    return np.unique([as_language(str(lang)) or "" for lang in _model().langs], return_inverse=True)[1]


@cache
def _model() -> _Model:
    spec = find_spec("py3langid")
    source = Path((spec and spec.origin) or "").parent / "data" / "model.npz.xz"
    home = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111  never raises
    paths = [
        home / "byline" / f"languages-1-{source.stat().st_size}" / f"{name}.npy" for name in _Model._fields
    ]
    try:
        model = _Model(*(np.asarray(np.load(path, mmap_mode="r")) for path in paths))
    except (OSError, ValueError, EOFError):
        model = _unpack(source)
        try:
            for path, array in zip(paths, model, strict=True):
                with replacing_file(path) as draft, draft.open("wb") as file:
                    np.save(file, array)
        except (BylineError, OSError):  # no writable cache: only slower
            pass
    for array in model:
        array.flags.writeable = False  # one type of array, so one compilation
    common = np.isin(model.langs, [*_COMMON.split(), "ary", "arz"])
    priors = np.where(model.langs == "zxx", -1e30, model.priors + _HEAD_START * common)
    return model._replace(priors=priors.astype(np.float32))


def _unpack(source: Path) -> _Model:
    from py3langid.modelio import load_model

    logs, priors, langs, moves, rows, features = load_model(source)
    costs = np.empty(logs.shape, np.uint8)
    for start in range(0, len(logs), 4096):
        part = logs[start : start + 4096].astype(np.float32)
        costs[start : start + 4096] = np.minimum(np.rint((part.max(1, keepdims=True) - part) / _STEP), 255)
    return _Model(
        np.asarray(moves), np.asarray(rows), np.array(features, np.int32), costs, priors, np.array(langs)
    )
