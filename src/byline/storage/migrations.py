"""Brings the state of a model saved in an earlier format up to date. It then answers as it did."""

from byline.members.protocol import State
from byline.traits import describe


def upgraded(state: State, version: int) -> State:
    for step in _STEPS[version - 1 :]:
        step(state)
    return state


def _from_format_1(state: State) -> None:
    """Format 1 folded no text, used no times, and kept what is familiar with the language, not the head."""
    if state.kind == "model":
        state.settings["fold"] = False
    elif state.kind == "language":
        for trait, head in state.parts.items():
            head.settings |= {"trait": trait, "familiar": state.settings}
            head.settings |= {"longest_post": None, "uses_times": False, "hidden_bots": 0.0}
    elif state.kind == "style":
        state.settings["prose"] = False
    for part in state.parts.values():
        _from_format_1(part)


def _from_format_2(state: State) -> None:
    """Format 2 saved a trait's name and classes but not its rules, and called calibration lengths knots."""
    if state.kind == "head":
        state.settings["trait"] = describe(state.settings["trait"], state.settings.pop("classes")).settings()
    if "knots" in state.arrays:
        state.arrays["calibration_lengths"] = state.arrays.pop("knots")
    for part in state.parts.values():
        _from_format_2(part)


_STEPS = (_from_format_1, _from_format_2)
