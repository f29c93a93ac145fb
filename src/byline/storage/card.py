"""The model card: what a model learned from, how well it did, and what it cannot do."""

from collections.abc import Iterable, Sequence
from typing import Any

from byline.decision.thresholds import CONFIDENCE, NEVER
from byline.features.sampling import MAX_POSTS
from byline.results import Interval
from byline.scoring.head import ANY_LANGUAGE, Heads, Rates
from byline.traits import Trait


def limits(languages: Heads, about: dict[str, Any]) -> list[str]:
    found = [
        *about.get("limits", []),
        *_coverage(languages),
        "Its error rates hold for accounts like those that it learned from. On another platform, period or "
        "population, check it on a labelled sample.",
        "An answer is an estimate, never proof. Take no action against a person on it alone.",
    ]
    caveats = (head.trait.caveat for known in languages.values() for head in known.values())
    return [*found, *dict.fromkeys(filter(None, caveats))]


def _coverage(languages: Heads) -> Iterable[str]:
    for trait in dict.fromkeys(trait for known in languages.values() for trait in known):
        own = [lang for lang, known in languages.items() if trait in known and lang != ANY_LANGUAGE]
        shared = languages.get(ANY_LANGUAGE, {}).get(trait)
        if not shared:
            yield f"It covers {trait} in {', '.join(own)}. Authors in any other language get no answer."
        elif shared.familiar.languages:
            learned = ", ".join(sorted({*own, *shared.familiar.languages}))
            yield f"It learned {trait} in {learned}. Authors in any other language are scored, and are unsure."


def render(languages: Heads, rates: Rates, about: dict[str, Any]) -> str:
    heads = [
        ("any" if lang == ANY_LANGUAGE else lang, trait, head)
        for lang, known in languages.items()
        for trait, head in known.items()
    ]
    results = [
        (
            lang,
            trait,
            ", ".join(head.classes),
            f"{found['authors']:,}",
            f"{found['accounts']:,}",
            interval(found),
        )
        for lang, trait, head in heads
        for found in [head.validation]
    ]
    thresholds = [
        (
            lang,
            trait,
            name,
            ", ".join(
                f"{posts}: {_shown(cut)}" for posts, cut in zip(head.calibration_lengths, cuts, strict=True)
            ),
        )
        for lang, trait, head in heads
        for name, cuts in zip(
            head.classes if head.trait.accusation_index is not None else ["any"],
            head.thresholds(rates).T,
            strict=False,
        )
    ]
    split = "with each account's feeds kept together" if about["split"] == "accounts" else "split at random"
    sections = [
        f"# A byline model\n\nRecipe `{about['recipe']}`, seed {about['seed']}."
        + (" Adapted from an earlier model." if about["adapted"] else ""),
        "## Data\n\n" + about.get("data", "The labelled authors given to `byline train`."),
        "The model holds weights, and no post, handle or author id.",
        f"## Results\n\nThe likeliest label for held-out authors, {split}. Intervals are 95%, from resampling accounts.",
        _table(("Language", "Trait", "Classes", "Authors", "Accounts", "Accuracy"), results),
        f"## When it answers\n\nOn held-out accounts, with {CONFIDENCE:.0%} confidence: "
        f"{'; '.join(dict.fromkeys(rate for _, _, head in heads for rate in _promises(head.trait, rates)))}. "
        "A label is given above "
        f"these probabilities, and `unsure` below them. Feeds are sampled to {MAX_POSTS:,} posts.",
        *(
            f"The rate for {_plain(head.trait.accusation)} takes {head.hidden_bots:.1%} of the accounts with another label "
            "to be of that class after all."
            for _, _, head in heads
            if head.hidden_bots >= 0.0005
        ),
        _table(("Language", "Trait", "Label", "Posts: threshold"), thresholds),
        "## Limits\n\n" + "\n".join(f"- {limit}" for limit in limits(languages, about)),
    ]
    return "\n\n".join(sections) + "\n"


def _promises(trait: Trait, rates: Rates) -> Iterable[str]:
    name, accusation, presumption = map(_plain, (trait.name, trait.accusation, trait.presumption))
    if trait.accusation_index is not None:
        yield f"at most {rates.false_flag:.1%} of authors who are not {accusation} are called {accusation}"
    if trait.presumption_index is not None:
        yield f"at most {rates.error:.0%} of those who are {accusation} are called {presumption}"
    if not trait.is_detection:
        within = ", within each class" if trait.error_rate_by_class else ""
        yield f"at most {rates.error:.0%} of the answers on {name} are wrong{within}"


def interval(found: Interval) -> str:
    return f"{found['accuracy']:.3f} ({found['low']:.3f} to {found['high']:.3f})"


def _shown(threshold: float) -> str:
    return "never" if threshold >= NEVER else f"{threshold:.2f}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(
        "| " + " | ".join(map(_plain, row)) + " |" for row in [header, ["---"] * len(header), *rows]
    )


def _plain(text: str) -> str:
    """Labels are users' text, and must not become markup."""
    return "".join("\\" + char if char in "\\`*[]<>|&" else char for char in " ".join(text.split()))
