"""`byline explain`."""

from typing import Any

from byline.cli.console import print_json, print_table, print_text
from byline.cli.inputs import Reading
from byline.cli.options import InputsArgument, JsonOption, ModelOption, TraitsOption, names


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
        result = explanation.strongest_features(loaded, authors, **options)
    else:
        result = explanation.explain(loaded, explanation.find_author(authors, author), **options)
    (print_json if json else _show_features if author is None else _show_author)(result)


def _show_author(result: dict[str, Any]) -> None:
    profile = result["profile"]
    print_text(
        f"{result['author']}: {profile['posts']:,} posts"
        + (f" ({profile['note']})" if profile["note"] else "")
    )
    for trait, found in result["traits"].items():
        toward = found["toward"]
        parts = {"constant": found["constant"], **found["totals"], **found["members"]}
        print_text(f"\n{trait}: {profile[trait]} ({profile[f'{trait}_p_{toward}']:.1%} {toward})")
        total = ", ".join(f"{name} {weight:+.2f}" for name, weight in parts.items() if weight)
        print_text(f"Log odds of {toward} against {found['against']}: {found['score']:+.2f} ({total})\n")
        for side in ("toward", "against"):
            rows = [
                [f"{post['weight']:+.3f}", post["text"], " ".join(word["word"] for word in post["words"])]
                for post in found["posts"][side]
            ]
            _table(f"Posts that point to {found[side]}", ["weight", "post", "strongest words"], rows)
        rows = [[f"{one['weight']:+.3f}", one["sentence"], one["typical"]] for one in found["measures"]]
        _table("Style and timing", ["weight", "this author", f"a typical {found['typical_of']}"], rows)
        rows = [
            [v["member"], f"{v['probability']:.2f}", "yes" if v["used"] else "no", v["item"]]
            for v in found["votes"]
        ]
        _table("Votes", ["member", f"p({toward})", "used", "item"], rows)


def _show_features(result: dict[str, Any]) -> None:
    for lang, by_trait in result.items():
        for trait, by_class in by_trait.items():
            for name, found in by_class.items():
                rows = [[f"{one['weight']:+.4f}", "word", one["word"]] for one in found["words"]]
                rows += [[f"{one['weight']:+.4f}", "style", one["measure"]] for one in found["measures"]]
                print_table(f"{trait} in {lang}: toward {name}", ["mean weight", "kind", "feature"], rows)


def _table(title: str, header: list[str], rows: list[list[Any]]) -> None:
    if rows:
        print_table(title, header, rows)
