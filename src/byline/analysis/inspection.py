"""A look at the input before anything is trained on it or scored."""

from collections import Counter
from dataclasses import replace
from statistics import median
from typing import Any, TypedDict

from byline.authors import Author
from byline.io import Corpus
from byline.runtime import progress

_EXAMPLES = 10


class Inspection(TypedDict):
    inputs: list[dict[str, Any]]  # each file, its format, its columns by role, and all its fields
    authors: int
    posts: int
    images: int
    posts_per_author: dict[str, float]
    authors_without_posts: int
    languages: dict[str, int]
    skipped: dict[str, int]
    skipped_at: dict[str, list[str]]
    labels: dict[str, dict[str, dict[str, int]]]  # by language, trait and class
    unlabelled: int
    accounts: dict[str, dict[str, int]]
    conflicts: dict[str, Any]


def inspect_corpus(corpus: Corpus) -> Inspection:
    """What was read, what was skipped and, for labelled authors, what training would meet."""
    sizes, images = [], 0
    languages: Counter[str] = Counter()
    labelled: dict[str, list[Author]] = {}
    for author in progress.track(corpus, "Inspecting", len(corpus)):
        sizes.append(len(author.texts))
        images += len(author.images)
        languages[lang := author.lang or "unknown"] += 1
        if author.labels:
            labelled.setdefault(lang, []).append(_for_linking(author))
    return {
        "inputs": [
            {
                "file": at.name,
                "format": ", ".join(filter(None, (at.layout, at.format))),
                "columns": at.columns,
                "fields": [*at.fields],
            }
            for at in corpus.origins
        ],
        "authors": len(sizes),
        "posts": sum(sizes),
        "images": images,
        "posts_per_author": {
            "min": min(sizes, default=0),
            "median": median(sizes or [0]),
            "max": max(sizes, default=0),
        },
        "authors_without_posts": sizes.count(0),
        "languages": dict(languages.most_common()),
        "skipped": dict(corpus.skipped),
        "skipped_at": corpus.skipped.examples,
        "labels": {lang: _balance(authors) for lang, authors in labelled.items()},
        "unlabelled": corpus.unlabelled + len(sizes) - sum(map(len, labelled.values())),
        "accounts": {lang: _accounts(authors) for lang, authors in labelled.items()},
        "conflicts": {"count": len(corpus.conflicts), "examples": corpus.conflicts[:_EXAMPLES]},
    }


def _for_linking(author: Author) -> Author:
    from byline.training.linking import LINKING_POSTS

    return replace(author, texts=author.texts[:LINKING_POSTS], times=())


def _balance(authors: list[Author]) -> dict[str, dict[str, int]]:
    classes: dict[str, Counter[str]] = {}
    for author in authors:
        for trait, label in author.labels.items():
            classes.setdefault(trait, Counter())[label] += 1
    return {trait: dict(counts.most_common()) for trait, counts in classes.items()}


def _accounts(authors: list[Author]) -> dict[str, int]:
    """`mixed_labels` counts accounts whose feeds disagree: a wrong label, or a wrong link."""
    from byline.training.linking import link_accounts

    accounts = link_accounts(authors).tolist()
    labels = {
        (account, *label)
        for account, author in zip(accounts, authors, strict=True)
        for label in author.labels.items()
    }
    given = Counter((account, trait) for account, trait, _ in labels)
    return {
        "feeds": len(authors),
        "accounts": len({*accounts}),
        "largest": max(Counter(accounts).values()),
        "mixed_labels": len({account for (account, _), count in given.items() if count > 1}),
    }
