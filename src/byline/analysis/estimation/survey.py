"""Collects scored authors once, and then answers any number of questions about their shares."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from byline.analysis.estimation.grouping import Groupings
from byline.analysis.estimation.pooling import unused_name
from byline.analysis.estimation.sample import Frame, draw_of, sample_in
from byline.analysis.estimation.shares import Estimator, Measured, Unit, checked_unit
from byline.analysis.estimation.tally import Group
from byline.decision.prevalence import Sample
from byline.decision.quantification import DRAWS, FEWER_DRAWS
from byline.errors import BylineError, warn
from byline.io import Labels
from byline.io.grouping.parts import Name
from byline.model import Model
from byline.results import Estimate
from byline.runtime import progress
from byline.runtime.arrays import Bools, Ints
from byline.runtime.parallel import ordered_map
from byline.scoring.assessment import Assessment
from byline.scoring.population import Population, Scored
from byline.traits import in_asking_order

_MANY_GROUPS = 12  # more than this get fewer draws each, to save time


def traits_for(model: Model, chosen: Sequence[str]) -> list[str]:
    """The traits to score in order to estimate these: gender is counted among those whom `type` calls people."""
    deciding = (other for name in chosen for other in model.trait(name).not_asked_of)
    return in_asking_order([*chosen, *(name for name in deciding if name in model.traits())])


def check_question(compare: Sequence[str] | None, most: int | None) -> None:
    if compare is not None and (isinstance(compare, str) or len(compare) != 2):
        raise BylineError(
            "`compare=` takes two groups or spans of dates, such as ..2024-03-09 and 2024-03-10.."
        )
    if most is not None and most < 1:
        raise BylineError(f"`most=` must be 1 or more, not {most}.")


class Survey:
    """`add` each assessment, which is of `traits_for` these traits. No post is kept.

    `by` names the groupings that will be asked for. Any period allows all three, and so does `dates`.
    `names` has the authors, in the order in which they came.
    """

    def __init__(
        self,
        model: Model,
        traits: Sequence[str] | None = None,
        *,
        by: Sequence[str] = (),
        dates: bool = False,
    ) -> None:
        self._model, self._traits = model, model.traits(traits)
        self._scored = [(model.trait(name), list[Scored]()) for name in traits_for(model, self._traits)]
        self._groupings, self._samples = Groupings(by, dates), dict[str, Sample]()
        self._posts, self._fingerprints = list[int](), list[int]()
        self.names: list[Name] = []

    def add(self, one: Assessment) -> None:
        self._groupings.add(len(self.names), one.author)
        self.names.append(Name.of(one.author))
        self._posts.append(len(one.author.texts))
        self._fingerprints.append(one.fingerprint)
        for trait, scored in self._scored:
            scored.append(Scored.of(one, trait))
        vars(self).pop("_populations", None)

    def label(self, sheet: Labels) -> None:
        """After the last `add`. From now on, the traits that it labels rest on those labels."""
        sheet.select(self.names)  # refuses labels that fit nobody, or whose ids were rounded
        draws, labels = np.array([draw_of(name.id) for name in self.names]), [*map(sheet.of, self.names)]
        frame = Frame(
            draws, self._everyone.posts, np.array(self._fingerprints, np.uint64), labels, sheet.name
        )
        for notice in sheet.notices():
            warn(notice)
        self._samples = {
            trait.name: sample_in(frame, self._model, trait, scored)
            for trait, scored in self._scored
            if trait.name in self._traits and any(trait.name in own for own in labels)
        }
        if not self._samples:
            names = " or ".join(self._traits)
            raise BylineError(f"{sheet.name} labels none of these authors for {names}. Fill in that column.")

    def period(self, most: int = 60) -> str | None:
        """The shortest of day, week and month that gives about `most` periods at most. None if no post has a time."""
        return self._groupings.period(most)

    def has(self, by: str) -> bool:
        """Whether any post has a value to be grouped by."""
        return self._groupings.has(by)

    def members(self, by: str, most: int | None = None) -> dict[str, Group]:
        """Who is in each of the groups that `estimate` gives: their places in `names`, and their posts in it."""
        return self._groupings.by(by).groups(self._counted, most)

    def estimate(
        self,
        *,
        by: str | None = None,
        of: Unit = "authors",
        compare: Sequence[str] | None = None,
        most: int | None = None,
    ) -> Estimate:
        """As `byline.estimate`."""
        check_question(compare, most)
        grouping = self._groupings.by(by) if by else None
        groups = grouping.groups(self._counted, most) if grouping else {}
        compared = [*map(str, compare or ())]
        sides = [self._groupings.named(name, grouping, groups) for name in compared]
        trained_on = self._model.trained_on
        taught = np.isin(np.array(self._fingerprints, np.uint64), trained_on[trained_on != 0])
        estimator = Estimator(self._populations, self._traits, self._samples, taught, checked_unit(of), DRAWS)
        result = estimator.measure(everyone := self._everyone).estimate
        if grouping or sides:
            estimator = estimator.for_groups()
        if grouping:
            each = replace(estimator, draws=FEWER_DRAWS) if len(groups) > _MANY_GROUPS else estimator
            if grouping.periods:
                found = _in_turn(each, [*groups.values()], [*groups])
            else:
                found = _apart(each, groups.values(), everyone.posts, unused_name("the rest", grouping.tally))
            result["groups"] = dict(
                zip(groups, progress.track(found, "Estimating", len(groups)), strict=True)
            )
            if (ungrouped := grouping.tally.group([None])).rows.size:
                result["ungrouped"] = each.measure(ungrouped).estimate
        if sides:
            result["compared"] = dict(zip(compared, _in_turn(estimator, sides, compared), strict=True))
        return result

    @property
    def _everyone(self) -> Group:
        return Group(np.arange(len(self.names)), np.array(self._posts, int))

    @property
    def _counted(self) -> Bools:
        """Those on whom the first trait's share rests."""
        name = self._traits[0]
        return self._samples[name].labelled if name in self._samples else self._populations[name].counted

    @cached_property
    def _populations(self) -> dict[str, Population]:
        return {
            trait.name: Population.of(scored, self._model.languages, trait) for trait, scored in self._scored
        }


def _in_turn(estimator: Estimator, groups: Sequence[Group], names: Sequence[str]) -> Iterator[Estimate]:
    """Each against the one before."""
    measured = ordered_map(estimator.measure, groups)
    yield (first := next(measured)).estimate
    pairs = zip(pairwise(chain([first], measured)), names, strict=False)
    yield from ordered_map(lambda pair: _set_against(estimator, pair[0][1], pair[0][0], pair[1]), pairs)


def _apart(estimator: Estimator, groups: Iterable[Group], posts: Ints, against: str) -> Iterator[Estimate]:
    """Each against the authors who are not in it or, for a share of posts, against the `posts` that are not."""

    def estimated(group: Group) -> Estimate:
        others, is_outside = posts.copy(), np.ones(len(posts), bool)
        others[group.rows] -= group.posts
        is_outside[group.rows] = others[group.rows] > 0 if estimator.of == "posts" else False
        outside = estimator.measure(Group(np.flatnonzero(is_outside), others[is_outside]))
        return _set_against(estimator, estimator.measure(group), outside, against)

    return ordered_map(estimated, groups)


def _set_against(estimator: Estimator, own: Measured, other: Measured, against: str) -> Estimate:
    return Estimate(own.estimate, against=against, difference=estimator.difference(own, other))
