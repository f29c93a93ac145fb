"""Author profiling: bot or human, gender, or any trait that you label."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from byline.analysis.coordination import coordination
    from byline.analysis.estimation import estimate
    from byline.analysis.evaluation import evaluate
    from byline.analysis.review import review
    from byline.authors import Author, Post
    from byline.classifier import FastClassifier
    from byline.errors import BylineError, BylineWarning
    from byline.explanation import explain
    from byline.io import read
    from byline.model import Model, load
    from byline.training.trainer import train

# Each name is imported on first use, so that `byline --help` loads no numerical library.
_HOMES = {
    "Author": "authors",
    "BylineError": "errors",
    "BylineWarning": "errors",
    "FastClassifier": "classifier",
    "Model": "model",
    "Post": "authors",
    "coordination": "analysis.coordination",
    "estimate": "analysis.estimation",
    "evaluate": "analysis.evaluation",
    "explain": "explanation",
    "load": "model",
    "read": "io",
    "review": "analysis.review",
    "train": "training.trainer",
}
__all__ = [
    "Author",
    "BylineError",
    "BylineWarning",
    "FastClassifier",
    "Model",
    "Post",
    "coordination",
    "estimate",
    "evaluate",
    "explain",
    "load",
    "read",
    "review",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'byline' has no attribute {name!r}")
    return getattr(import_module(f"byline.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
