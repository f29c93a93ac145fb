"""Brings a saved member back. A model file names a kind from this table, never code to import."""

from importlib import import_module

from byline.errors import require
from byline.members.protocol import Member, State

_NEURAL = ("neural", "torch", "transformers", "PIL")
_JOO2019 = ("joo2019", "emosent", "simplemma", "Stemmer", "symspellpy", "wordfreq")

# kind: (module, class, the extra that it needs and that extra's modules)
_KINDS: dict[str, tuple[str, str, tuple[str, ...]]] = {
    "linear": ("linear", "NgramLinear", ()),
    "style": ("measured", "MeasureLearner", ()),
    "timing": ("measured", "MeasureLearner", ()),
    "mixture": ("mixture", "Mixture", ()),
    "stack": ("stack", "Stack", ()),
    "joint": ("joint", "Joint", ()),
    "mean": ("ensemble", "WeightedMean", ()),
    "feature-stack": ("feature_stack", "FeatureStack", _JOO2019),
    "bert": ("neural.bert", "Bert", _NEURAL),
    "bayes": ("bayes", "PostBayes", ()),
    "gru": ("neural.gru", "PostGru", _NEURAL),
    "selfies": ("neural.selfies", "SelfieCnns", _NEURAL),
    "backbone": ("neural.backbone", "Backbone", _NEURAL),
}


def restore(state: State) -> Member:
    module, name, needs = _KINDS[state.kind]
    if needs:
        require(*needs)
    return getattr(import_module(f"byline.members.{module}"), name).restore(state)
