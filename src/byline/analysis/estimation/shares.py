"""The shares in one group and the difference between two, from labels if there are any and else from scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal, NamedTuple, get_args

import numpy as np

from byline.analysis.estimation.tally import Group
from byline.decision.prevalence import LabelledShares, Sample
from byline.decision.quantification import DOMINANT, OVERRULED
from byline.errors import BylineError
from byline.results import Difference, Estimate, Share
from byline.runtime.arrays import Bools, Floats, Ints
from byline.scoring.population import LEAST_AUTHORS, NEXT_STEP, Population
from byline.traits import Trait

Unit = Literal["authors", "posts"]

# A wider interval supports no figure. With no evidence at all, that of a class taken to be rare is narrower.
_WIDEST, _WIDEST_IF_RARE = 2 / 3, 1 / 2
_DISAGREEMENT = 0.05
_ENDS = (0.025, 0.975)
_TOO_LITTLE = "The scores say too little to narrow it down."
_ONE_ACCOUNT = f"One account wrote over a quarter of these posts. {_TOO_LITTLE}"
_NO_OWN_SHARE = "This group has no share."
_NO_OTHER_SHARE = "What this group is set against has no share."
_NEXT_STEPS = {
    "authors": NEXT_STEP,
    "posts": "Label a sample: `byline estimate --of posts --sample 200` draws one.",
}


def checked_unit(of: Unit) -> Unit:
    if of not in get_args(Unit):
        raise BylineError(f"`of=` is authors or posts, not {of!r}.")
    return of


class Measured(NamedTuple):
    """A group's estimate, and what a difference from it takes."""

    estimate: Estimate
    rows: Ints
    amounts: Floats  # what each author weighs: 1, or their posts
    weights: dict[str, Floats]  # by trait, how far each author counts
    labelled: dict[str, LabelledShares]


class _Figures(NamedTuple):
    table: Floats  # by class, the share and the ends of its interval
    widths: Floats  # by which each share is given or not
    reason: str  # for one that is not

    @classmethod
    def of(cls, table: Floats, reason: str) -> "_Figures":
        return cls(table, table[:, 2] - table[:, 1], reason)


@dataclass(frozen=True)
class Estimator:
    """`populations` are by trait, in asking order. Besides the `traits`, they have those that decide whom these are of."""

    populations: Mapping[str, Population]
    traits: Sequence[str]
    samples: Mapping[str, Sample]
    taught: Bools  # the authors that the model was trained on
    of: Unit
    draws: int
    # By trait, each author's chance of each class among all the authors. Without it, a group is read alone.
    overall: Mapping[str, Floats] | None = None

    def for_groups(self) -> "Estimator":
        overall = {
            name: one.stated if _obstacle(one) else one.posterior(self.draws)[1]
            for name, one in self.populations.items()
            if name in self.traits and name not in self.samples
        }
        return replace(self, overall=overall)

    def measure(self, group: Group) -> Measured:
        amounts = group.posts.astype(float) if self.of == "posts" else np.ones(len(group.rows))
        found = Measured(Estimate(), group.rows, amounts, {}, {})
        weights = {name: np.ones(len(group.rows)) for name in self.populations}
        unlabelled, unlike = dict[str, Population](), list[str]()
        for name, everyone in self.populations.items():
            population, trait = everyone.take(group.rows, weights[name]), everyone.trait
            obstacle, posterior = _obstacle(population), cache(partial(population.posterior, self.draws))
            for other, asked in self._decided_by(trait).items():
                memberships = population.stated if obstacle else posterior()[1]
                weights[other] *= np.where(population.counted, memberships @ asked, 1)
            if name not in self.traits:
                continue
            found.weights[name] = population.weights
            unlike += [name] * population.is_unlike
            if name in self.samples:
                sample = self.samples[name].take(group.rows)
                found.labelled[name] = LabelledShares(
                    self._guesses(population, sample, group), sample, amounts
                )
                figures = _Figures.of(found.labelled[name].table, "Too few of these authors are labelled.")
                basis = sample.truths.any(axis=1)
            else:
                unlabelled[name], basis = population, population.counted
                if obstacle:
                    figures = _Figures.of(np.tile([np.nan, 0, 1], (len(trait.classes), 1)), obstacle)
                elif self.of == "posts":
                    figures = self._of_posts(population, amounts)
                else:
                    figures = _Figures.of(_table(posterior()[0]), _TOO_LITTLE)
                if self.overall and not obstacle:
                    figures = self._reconciled(figures, population, group.rows, amounts, self.overall[name])
            found.estimate[name] = self._shares(trait, figures, group.posts[basis])
        return self._described(found, group, unlabelled, unlike)

    def difference(self, own: Measured, other: Measured) -> dict[str, dict[str, Difference]]:
        """By trait and class, one group's share less the other's."""
        found: dict[str, dict[str, Difference]] = {}
        for name in self.traits:
            found[name], ends = {}, cache(partial(self._ends, name, own, other))
            for at, label in enumerate(self.populations[name].trait.classes):
                share, theirs = (one.estimate[name][label]["share"] for one in (own, other))
                if share is None or theirs is None:
                    reason = _NO_OWN_SHARE if share is None else _NO_OTHER_SHARE
                    found[name][label] = {"difference": None, "low": -1.0, "high": 1.0, "reason": reason}
                else:
                    gap, low, high = (np.r_[share - theirs, ends()[at]].clip(-1, 1).round(6) + 0).tolist()
                    found[name][label] = {"difference": gap, "low": min(low, gap), "high": max(high, gap)}
        return found

    def _of_posts(self, population: Population, posts: Floats) -> _Figures:
        """A busy account whose scores are clear widens the interval, but does not cost it its share."""
        parts = _parts(posts, population.weights)
        drawn = population.totals(parts, self.draws)
        reason = _ONE_ACCOUNT if (parts * population.weights).max() > DOMINANT else _TOO_LITTLE
        return _Figures.of(_table(drawn[OVERRULED:]), reason)._replace(table=_table(drawn))

    def _reconciled(
        self, figures: _Figures, own: Population, rows: Ints, amounts: Floats, overall: Floats
    ) -> _Figures:
        """Middling scores can be read in two ways, and a group alone may seem sure of another than the whole is.

        Where the two disagree, the interval also takes in the group's share under the whole's reading of the scores.
        """
        implied = (_parts(amounts, own.weights) * own.weights) @ overall[rows]
        if (np.abs(implied - implied.clip(figures.table[:, 1], figures.table[:, 2])) < _DISAGREEMENT).all():
            return figures
        everyone = self.populations[own.trait.name]
        parts, weights = np.zeros(len(everyone.weights)), everyone.weights.copy()
        parts[rows], weights[rows] = _parts(amounts, own.weights), own.weights
        drawn = replace(everyone, weights=weights).totals(parts, self.draws)[OVERRULED:]
        table, (_, lows, highs) = figures.table.copy(), _table(drawn).T
        table[:, 1], table[:, 2] = np.minimum(table[:, 1], lows), np.maximum(table[:, 2], highs)
        return _Figures(
            table, figures.widths + (np.diff(table) - np.diff(figures.table))[:, 1], figures.reason
        )

    def _ends(self, name: str, own: Measured, other: Measured) -> Floats:
        """By class, those of the difference's interval. An author in both groups is drawn once."""
        if name in self.samples:
            return own.labelled[name].less(other.labelled[name], own.rows, other.rows)
        amounts, weights, groups = np.zeros((3, len(self.taught)))
        for one, sign in ((own, 1), (other, -1)):
            amounts[one.rows] += sign * _parts(one.amounts, one.weights[name])
            weights[one.rows] += one.weights[name]
            groups[one.rows] += 1
        rows = np.flatnonzero(groups)
        both = self.populations[name].take(rows, weights[rows] / groups[rows])
        return np.quantile(both.totals(amounts[rows], self.draws), _ENDS, axis=0).T

    def _decided_by(self, trait: Trait) -> dict[str, Floats]:
        """The traits that are asked of only some of this one's classes, each with a 1 for those."""
        asked = {
            name: [not other.trait.ruled_out_by({trait.name: label}) for label in trait.classes]
            for name, other in self.populations.items()
        }
        return {name: np.array(marks, float) for name, marks in asked.items() if not all(marks)}

    def _guesses(self, population: Population, sample: Sample, group: Group) -> Floats:
        """None from a model that learned these labels, which would seem never to be wrong."""
        taught = self.taught[group.rows]
        has_learned = (
            taught[sample.labelled].sum() > taught.sum() * sample.labelled.sum() / max(len(taught), 1) + 1
        )
        return population.stated * population.weights[:, None] * (not has_learned)

    def _shares(self, trait: Trait, figures: _Figures, posts: Ints) -> dict[str, Share]:
        """`posts` are those of each author that the figures rest on."""
        widest, shares = _WIDEST if trait.presumption_index is None else _WIDEST_IF_RARE, dict[str, Share]()
        for label, row, width in zip(trait.classes, figures.table, figures.widths, strict=True):
            share, low, high = row.round(6).tolist()
            shares[label] = {"share": None, "low": low, "high": high, "authors": len(posts)}
            if self.of == "posts":
                shares[label]["posts"] = int(posts.sum())
            if round(width, 6) <= widest:
                shares[label].update({"share": share, "low": min(low, share), "high": max(high, share)})
            else:
                shares[label]["reason"] = f"{figures.reason} {_NEXT_STEPS[self.of]}"
        return shares

    def _described(
        self, found: Measured, group: Group, unlabelled: Mapping[str, Population], unlike: list[str]
    ) -> Measured:
        def left_out(amounts: Ints | None) -> dict[str, dict[str, int]]:
            return {
                name: unlabelled[name].left_out(amounts) if name in unlabelled else {} for name in self.traits
            }

        result = found.estimate
        result.update(of=self.of, authors=len(group.rows), posts=int(group.posts.sum()))
        result.update(left_out=left_out(None), unlike=unlike)
        if self.of == "posts":
            result.update(left_out_posts=left_out(group.posts), busiest=int(group.posts.max(initial=0)))
        if self.samples:
            result["labelled"] = {
                name: int(one.labelled[group.rows].sum()) for name, one in self.samples.items()
            }
        if group.pooled:
            result["pooled"] = [*group.pooled]
        return found


def _obstacle(found: Population) -> str:
    count = found.counted.sum()
    if found.is_unlike:
        return "These authors are unlike those that the model learned from, and no mix of its classes."
    if found.lacks_record:
        return "The model was adapted on a review queue, which cannot show how often it is wrong. Use its base, or labels."
    if count < LEAST_AUTHORS:
        few = f"Only {count} {'author counts' if count == 1 else 'authors count'}, and a share takes {LEAST_AUTHORS}."
        return few if count else "No author could be scored."
    return ""


def _parts(amounts: Floats, weights: Floats) -> Floats:
    """Each amount as a part of all that count."""
    return amounts / max(float(weights @ amounts), 1e-9)


def _table(draws: Floats) -> Floats:
    """By class, the share and the ends of its interval."""
    table = np.quantile(draws.clip(0, 1), [0.5, *_ENDS], axis=0).T
    table[:, 0] /= max(table[:, 0].sum(), 1e-9)
    return table
