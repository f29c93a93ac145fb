"""`byline explain`."""

from typing import Any

from byline.cli.console import print_json, print_table, print_text
from byline.cli.inputs import Reading
from byline.cli.options import InputsArgument, JsonOption, ModelOption, TraitsOption, names
from byline.results import Column, Explanation, StrongestFeatures


def explain(
    inputs: InputsArgument,
    /,
    *,
    author: str | None = None,
    model: ModelOption = None,
    traits: TraitsOption = None,
    top: int | None = None,
    json: JsonOption = False,
    reading: Reading | None = None,
) -> None:
    """Show the evidence behind an author's profile, or a model's strongest features.

    Parameters
    ----------
    author
        An id or handle. Without it: the words and measures that weigh most in all the input.
    top
        How many posts, words and measures to show.
    """
    from byline import explanation
    from byline.model import load

    loaded = load(model)
    authors = (reading or Reading()).read(inputs, labels=False, times=loaded.uses_times())
    options: dict[str, Any] = {"traits": names(traits)} | ({"top": max(top, 1)} if top else {})
    if author is None:
        (print_json if json else _show_features)(explanation.strongest_features(loaded, authors, **options))
    else:
        (print_json if json else _show_author)(explanation.explain(loaded, authors[author], **options))


def _show_author(result: Explanation) -> None:
    profile = result["profile"]
    print_text(
        f"{result['author']}: {profile['posts']:,} posts"
        + (f" ({profile['note']})" if profile["note"] else "")
    )
    for trait, found in result["traits"].items():
        toward = found["toward"]
        parts = {"constant": found["constant"], **found["totals"], **found["members"]}
        print_text(
            f"\n{trait}: {profile[trait]} ({profile[Column.probability(trait, toward).name]:.1%} {toward})"
        )
        total = ", ".join(f"{name} {weight:+.2f}" for name, weight in parts.items() if weight)
        print_text(f"Log odds of {toward} against {found['against']}: {found['score']:+.2f} ({total})\n")
        for side, label in (("toward", toward), ("against", found["against"])):
            rows: list[list[Any]] = [
                [f"{post['weight']:+.3f}", post["text"], " ".join(word["word"] for word in post["words"])]
                for post in found["posts"][side]
            ]
            _table(f"Posts that point to {label}", ["weight", "post", "strongest words"], rows)
        rows = [[f"{one['weight']:+.3f}", one["sentence"], one["typical"]] for one in found["measures"]]
        _table("Style and timing", ["weight", "this author", f"a typical {found['typical_of']}"], rows)
        rows = [
            [v["member"], f"{v['probability']:.2f}", "yes" if v["used"] else "no", v["item"]]
            for v in found["votes"]
        ]
        _table("Votes", ["member", f"p({toward})", "used", "item"], rows)


def _show_features(result: dict[str, dict[str, dict[str, StrongestFeatures]]]) -> None:
    for lang, by_trait in result.items():
        for trait, by_class in by_trait.items():
            for name, found in by_class.items():
                rows = [[f"{one['weight']:+.4f}", "word", one["word"]] for one in found["words"]]
                rows += [[f"{one['weight']:+.4f}", "style", one["measure"]] for one in found["measures"]]
                print_table(f"{trait} in {lang}: toward {name}", ["mean weight", "kind", "feature"], rows)


def _table(title: str, header: list[str], rows: list[list[Any]]) -> None:
    if rows:
        print_table(title, header, rows)
