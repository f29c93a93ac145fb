"""From values to the groups that are shown. Those too small for a share are pooled, and none is dropped."""

from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np

from byline.analysis.estimation.periods import span_name
from byline.analysis.estimation.tally import Group, Tally
from byline.runtime.arrays import Bools, Ints
from byline.scoring.population import LEAST_AUTHORS

_MOST_VALUES = 200


def pooled_periods(
    tally: Tally, periods: Mapping[str, Sequence[str]], counted: Bools, most: int | None
) -> dict[str, Group]:
    """`periods` are in order, each with its values. One that has a share of its own is pooled only to keep to `most`."""
    groups = {name: tally.group(values) for name, values in periods.items()}
    authors = {name: group.rows[counted[group.rows]] for name, group in groups.items()}
    least = LEAST_AUTHORS if counted.sum() >= LEAST_AUTHORS else 0  # else no pool would get a share either
    spans: list[list[str]] = []
    for is_small, neighbours in groupby(periods, lambda name: len(authors[name]) < least):
        run = {name: authors[name] for name in neighbours}
        spans += _spans(run) if is_small else ([name] for name in run)
    posts = [sum(groups[name].posts.sum() for name in span) for span in spans]
    while most and len(spans) > most:  # the quietest neighbours first, so that a burst keeps its own name
        at = int(np.add(posts[:-1], posts[1:]).argmin())
        spans[at] += spans.pop(at + 1)
        posts[at] += posts.pop(at + 1)

    def pool(span: list[str]) -> Group:
        return tally.group(value for name in span for value in periods[name])._replace(pooled=(*span,))

    return {span_name(span[0], span[-1]): pool(span) if span[1:] else groups[span[0]] for span in spans}


def _spans(run: Mapping[str, Ints]) -> Iterator[list[str]]:
    """Neighbours, until they have enough authors between them. What is left at the end joins the last span."""
    spans, seen = [list[str]()], set[int]()
    for name, authors in run.items():
        spans[-1].append(name)
        seen.update(authors.tolist())
        if len(seen) >= LEAST_AUTHORS:
            spans.append([])
            seen.clear()
    yield from spans[:-2]
    yield [name for span in spans[-2:] for name in span]


def pooled_values(tally: Tally, authors: int, most: int | None) -> dict[str, Group]:
    """From the value with most authors down, and last the pool. `authors` is how many there are in all."""
    sizes = tally.sizes()
    values = sorted(sizes, key=lambda value: (-sizes[value][0], -sizes[value][1], value))
    least, most = LEAST_AUTHORS if authors >= LEAST_AUTHORS else 0, most or _MOST_VALUES + 1
    kept = min(sum(size >= least for size, _ in sizes.values()), most - 1)
    if len(values) - kept == 1:  # a pool of one would only lose its name
        kept += 1
    groups = {value: tally.group([value]) for value in values[:kept]}
    if rest := values[kept:]:
        groups[unused_name("other", tally)] = tally.group(rest)._replace(pooled=(*rest,))
    return groups


def unused_name(words: str, values: Container[str]) -> str:
    """In as many brackets as it takes to be none of the values."""
    name = f"({words})"
    return unused_name(name, values) if name in values else name
