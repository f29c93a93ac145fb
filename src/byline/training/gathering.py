"""Which of an input's authors and traits there are to learn from."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from byline.authors import Author
from byline.errors import BylineError, warn
from byline.features.sampling import capped
from byline.io import Corpus
from byline.io.intake import Authors, authors_of
from byline.runtime import progress
from byline.traits import in_asking_order

_SAMPLE = 1000  # enough to place a quantile of their scores within a few points
_RESERVED = (
    "author",
    "handle",
    "lang",
    "posts",
    "note",
    "authors",
    "groups",
    "labelled",
    "left_out",
    "unlike",
    "of",
    "left_out_posts",
    "busiest",
    "pooled",
    "ungrouped",
    "compared",
    "against",
    "difference",
)


class Unlabelled(NamedTuple):
    """A random sample of the authors who have no label, and how many there are in all."""

    sample: list[Author]
    total: int


def gather(
    authors: Authors, traits: Sequence[str] | None, fold_text: bool, *, adapting: bool
) -> tuple[list[Author], list[str], Unlabelled]:
    """The authors to learn from, the traits to learn and, for `adapting`, the other authors."""
    given, rng = authors_of(authors), random.Random(0)
    labelled, sample, count = list[Author](), list[Author](), 0
    for author in progress.track(given, "Reading"):
        if author.labels:
            labelled.append(capped(author, fold_text))
        elif adapting:
            count += 1
            if (place := count - 1 if count <= _SAMPLE else rng.randrange(count)) < _SAMPLE:  # a reservoir
                sample[place : place + 1] = [capped(author, fold_text)]
    if adapting and isinstance(given, Corpus) and given.unlabelled:
        sample, count = [capped(one, fold_text) for one in given.sample_unlabelled(_SAMPLE)], given.unlabelled
    found = list(dict.fromkeys(trait for author in labelled for trait in author.labels))
    if not found:
        raise BylineError(
            "No author has a label. Give `truth=` FILE, or name the label columns with `traits=`."
        )
    for trait in traits or found:
        if trait not in found:
            raise BylineError(f"No author has a label for {trait!r}. The labels are for {', '.join(found)}.")
        if trait in _RESERVED:
            raise BylineError(
                f"A trait cannot be called {trait!r}: results have that field. Rename the column."
            )
    written = [author for author in labelled if author.texts]
    if not written:
        raise BylineError("No labelled author has any text.")
    if silent := len(labelled) - len(written):
        warn(f"{silent:,} labelled authors have no text, and were left out.")
    return written, in_asking_order(traits or found), Unlabelled(sample, count)
