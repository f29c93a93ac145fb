"""`review`: the likeliest bots, with what a person needs to judge each."""

import heapq
import math
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sized
from functools import partial

from byline.analysis.evidence import explain_trait
from byline.analysis.reasons import reasons_in
from byline.authors import Author
from byline.errors import BylineError, warn
from byline.io import Corpus, Labels, read_labels
from byline.io.intake import Authors, authors_of
from byline.io.labelling import PROBABILITY, QUEUE, Row, chosen_posts, facts_of, ordinary_posts
from byline.io.labels import LabelSource
from byline.model import Model
from byline.results import Column, TraitExplanation
from byline.runtime import progress
from byline.scoring.assessment import Assessment
from byline.traits import BOT, TYPE, Trait

_STRONGEST, _ORDINARY, _EXCERPT = 3, 5, 300  # posts, posts and characters: a row that fits a screen
_DECIMALS = 9  # of the log odds. Past these lies the noise of sums, which hangs on the order of the posts


def review(
    model: Model,
    authors: Authors,
    *,
    top: int = 100,
    truth: LabelSource | None = None,
    workers: int | None = None,
) -> list[Row]:
    """A queue for a person to judge: one record an author, the likeliest bot first, each with an empty `type`.

    Parameters
    ----------
    model
        From `byline.load` or `byline.train`. Its trait `type` must have the class `bot`.
    authors
        What `byline.read` returned, or a path, a data frame or a mapping for it to read. Their labels are ignored.
    top
        How many authors to give.
    truth
        Verdicts so far: a queue that was filled in, any other labels, or a list of such. Those authors are left out.
    workers
        Threads; by default, one for each core.

    Examples
    --------
    >>> model = byline.load()
    >>> [first] = byline.review(model, "examples/posts.csv", top=1)
    >>> first["model_answer"], first["type"]
    ('bot', None)
    >>> first["type"] = "bot"
    >>> first["author"] in [row["author"] for row in byline.review(model, "examples/posts.csv", truth=[first])]
    False
    """
    trait = reviewed_trait(model)
    if top < 1:
        raise BylineError(f"`top=` must be 1 or more, not {top}.")
    encoding = authors.labels_encoding if isinstance(authors, Corpus) else "utf-8"
    verdicts = None if truth is None else read_labels(truth, [TYPE], encoding)
    given = authors_of(authors, labels=False)
    tracked = progress.track(given, "Scoring", len(given) if isinstance(given, Sized) else None)
    kept = heapq.nsmallest(top, _candidates(model, tracked, verdicts, workers), key=partial(_rank, model))
    explained = explain_trait(model, kept, TYPE, sys.maxsize, trait.accusation, workers=workers)
    rows = progress.track(map(partial(_row, model, trait), kept, explained), "Gathering evidence", len(kept))
    return [row | {"number": number} for number, row in enumerate(rows, 1)]


def reviewed_trait(model: Model) -> Trait:
    if TYPE in model.traits() and (trait := model.trait(TYPE)).accusation_index is not None:
        return trait
    has = "; ".join(f"{name}: {', '.join(model.classes(name)[:5])}" for name in model.traits())
    raise BylineError(
        f"A queue needs a model whose trait {TYPE} has the class {BOT}, and this one has {has}. "
        "Give `model=` one that knows bots, such as the bundled one."
    )


def _candidates(
    model: Model, authors: Iterable[Author], verdicts: Labels | None, workers: int | None
) -> Iterator[Assessment]:
    """Everybody who may be queued. This is the one place where authors are left out."""
    unjudged = _unjudged(authors, verdicts, model.classes(TYPE)) if verdicts else authors
    learned_from = {feed for head in model.heads(TYPE).values() for feed in head.judged.tolist()}
    unscored = adapted_on = 0
    for one in model.assess(unjudged, [TYPE], workers=workers):
        if _bot_index(model, one) is None:
            unscored += 1
        elif one.fingerprint and one.fingerprint in learned_from:
            adapted_on += 1
        else:
            yield one
    if adapted_on:
        progress.say(f"Left out {adapted_on:,} author(s) whose verdicts the model was adapted on.")
    if unscored:
        warn(f"Left out {unscored:,} author(s) that the model cannot score. `byline predict` says why.")


def _unjudged(authors: Iterable[Author], verdicts: Labels, classes: list[str]) -> Iterator[Author]:
    judged: Counter[str] = Counter()
    for author, labels in verdicts.joined(authors):
        if TYPE in labels:
            judged[labels[TYPE]] += 1
        else:
            yield author
    # Verdicts on authors who are not here are no fault: these may be another week's posts.
    if judged:
        progress.say(f"Left out {judged.total():,} author(s) judged in {verdicts.name}.")
    else:
        warn(f"None of these authors has a verdict under {TYPE} in {verdicts.name}, so none is left out.")
    if strays := sorted(label for label in judged if label.lower() not in map(str.lower, classes)):
        warn(
            f"Verdicts other than {' and '.join(classes)} count as judged too: {', '.join(map(repr, strays[:5]))}. "
            f"If one is a slip, mend it in {verdicts.name}."
        )


def _bot_index(model: Model, one: Assessment) -> int | None:
    """The place of `bot` among the author's probabilities, if it has one."""
    head = model.head(one.author.lang, TYPE)
    return head.trait.accusation_index if head and TYPE in one.probabilities else None


def _rank(model: Model, one: Assessment) -> tuple[float, str, str, str]:
    """By log odds, which still tell apart the probabilities that are as good as 1."""
    others = one.probabilities[TYPE].tolist()
    bot = others.pop(_bot_index(model, one))
    log_odds = math.log(max(bot, sys.float_info.min)) - math.log(max(sum(others), sys.float_info.min))
    author = one.author
    return -round(log_odds, _DECIMALS), author.id, author.platform or "", author.lang or ""


def _row(model: Model, trait: Trait, one: Assessment, explained: TraitExplanation) -> Row:
    author = one.author
    weightiest = sorted(
        explained["posts"]["toward"], key=lambda post: (-round(post["weight"], _DECIMALS), post["text"])
    )
    count = min(_STRONGEST, len(author.texts) // 2)  # never most of what is shown
    strongest = [*dict.fromkeys(post["text"] for post in weightiest)][:count]
    is_likeliest = one.probabilities[TYPE].argmax() == _bot_index(model, one)
    return {
        **dict.fromkeys(QUEUE),
        **facts_of(author),
        PROBABILITY: one.profile[Column.probability(TYPE, trait.accusation).name],
        "model_answer": one.profile[TYPE],
        "model_note": one.profile["note"],
        "reasons": reasons_in(explained, model.capped(author).texts, is_likeliest),
        "strongest_posts": chosen_posts(author, strongest, _EXCERPT),
        "ordinary_posts": ordinary_posts(author, _ORDINARY, _EXCERPT, besides=strongest),
    }
