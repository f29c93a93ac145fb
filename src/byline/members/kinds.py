"""Brings a saved member back. A model file names a kind from this table, never code to import."""

from importlib import import_module
from typing import Any

from byline.errors import BylineError, require
from byline.members.protocol import State

# kind: (module, class, the extra that it needs)
_KINDS: dict[str, tuple[str, str, str | None]] = {
    "linear": ("linear", "NgramLinear", None),
    "style": ("measured", "MeasureLearner", None),
    "timing": ("measured", "MeasureLearner", None),
    "mixture": ("ensembles.mixture", "Mixture", None),
    "stack": ("ensembles.stack", "Stack", None),
    "joint": ("ensembles.joint", "Joint", None),
    "mean": ("ensembles.mean", "WeightedMean", None),
    "feature-stack": ("feature_stack", "FeatureStack", "joo2019"),
    "bert": ("neural.bert", "Bert", "neural"),
    "bayes": ("bayes", "PostBayes", None),
    "gru": ("neural.gru", "PostGru", "neural"),
    "selfies": ("neural.selfies", "SelfieCnns", "neural"),
    "backbone": ("neural.backbone", "Backbone", "neural"),
}


def restore(state: State) -> Any:
    """A `Scorer` of the kind that was saved."""
    if state.kind not in _KINDS:
        raise BylineError(
            f"The model has a member of the kind {state.kind!r}, which this byline lacks. Upgrade byline."
        )
    module, name, extra = _KINDS[state.kind]
    if extra:
        require(extra)
    return getattr(import_module(f"byline.members.{module}"), name).restore(state)
