"""`byline train`."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

from byline.cli.console import print_json, print_table, say
from byline.cli.inputs import Reading
from byline.cli.options import InputsArgument, JsonOption, TraitsOption, TruthOption, WorkersOption, names
from byline.cli.recipes.joo2019 import Joo2019Options
from byline.cli.recipes.stout2018 import Stout2018Options

if TYPE_CHECKING:
    from byline.model import Model
    from byline.results import Evaluation


def train(
    inputs: InputsArgument,
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    recipe: Literal["fast", "joo2019", "stout2018"] = "fast",
    traits: TraitsOption = None,
    truth: TruthOption = None,
    base: Annotated[str | None, Parameter(name="--from")] = None,
    images: str | None = None,
    members: str | None = None,
    split: Literal["accounts", "random"] = "accounts",
    false_flag_rate: float | None = None,
    error_rate: float | None = None,
    hidden_bots: float = 0,
    seed: int = 0,
    workers: WorkersOption = None,
    json: JsonOption = False,
    reading: Reading | None = None,
    joo2019: Joo2019Options | None = None,
    stout2018: Stout2018Options | None = None,
) -> None:
    """Learn traits from labelled authors, and check them on held-out accounts.

    Parameters
    ----------
    output
        The model folder to write.
    recipe
        How to learn.
    base
        A model to adapt to these authors, or "bundled".
    images
        Use images too: a folder from train-images, or "backbone" to learn from these authors' images.
    members
        Some of a paper's members: stack,bert for joo2019; bayes,gru for stout2018.
    split
        Keep each account's feeds in one fold, or split at random, which flatters.
    false_flag_rate
        The share of humans that the model may call bots. Default: 0.01.
    error_rate
        The share of other traits' answers that may be wrong. Default: 0.1.
    hidden_bots
        The share of authors labelled human that you know to be bots. They then do not raise the threshold.
    seed
        The same seed gives the same model.
    """
    from byline.model import load
    from byline.runtime.outputs import refuse_overwriting
    from byline.storage import folder as model_folder
    from byline.training import trainer

    model_folder.check_destination(output)
    earlier = load(base) if base else None
    authors = (reading or Reading()).read(inputs, truth=truth, traits=names(traits))
    folders = [Path(name) for name in (base, images) if name and Path(name).exists()]  # not "bundled"
    refuse_overwriting(output, [*authors.paths, *folders])
    options: dict[str, Any] = {"use": tuple(names(members) or ())} if members else {}
    options |= (joo2019.given() if joo2019 else {}) | (stout2018.given() if stout2018 else {})
    checkpoint = output.resolve().with_name(f".{output.resolve().name}.byline-checkpoint")
    model = trainer.train(
        authors,
        recipe=recipe,
        traits=names(traits),
        seed=seed,
        split=split,
        base=earlier,
        images=images,
        false_flag_rate=false_flag_rate,
        error_rate=error_rate,
        hidden_bots=hidden_bots,
        checkpoint=checkpoint,
        workers=workers,
        **options,
    )
    model.save(output)
    shutil.rmtree(checkpoint, ignore_errors=True)
    (print_json if json else _show)(_new_results(model, earlier))
    say(f"Saved the model in {output}.")


def _new_results(model: "Model", earlier: "Model | None") -> "Evaluation":
    """What this run learned. The figures of what an adapted model keeps are from other authors."""
    from byline.scoring.head import results_by_language

    learned = {
        lang: {
            trait: head
            for trait, head in heads.items()
            if not earlier or head is not earlier.head(lang, trait)
        }
        for lang, heads in model.languages.items()
    }
    return results_by_language(learned)


def _show(results: "Evaluation") -> None:
    from byline.scoring.head import ANY_LANGUAGE
    from byline.storage.card import interval

    compared = any("before" in found for by_trait in results.values() for found in by_trait.values())
    adapted = ["accuracy before"] if compared else []
    rows = [
        [
            "any" if lang == ANY_LANGUAGE else lang,
            trait,
            found["authors"],
            found["accounts"],
            found["largest_account"],
        ]
        + [interval(found["before"]) if "before" in found else "" for _ in adapted]
        + [interval(found)]
        for lang, by_trait in results.items()
        for trait, found in by_trait.items()
    ]
    header = ["lang", "trait", "authors", "accounts", "largest account", *adapted, "accuracy (95% interval)"]
    print_table("On held-out authors", header, rows)
