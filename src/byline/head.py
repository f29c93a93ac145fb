"""One trait in one language: its member, and the rules that turn probabilities into answers."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np

from byline.arrays import Floats, Ints, softmax
from byline.authors import BOT, GENDER, HUMAN
from byline.errors import BylineError
from byline.features.feeds import Feeds
from byline.features.sampling import mean_by_owner, windows
from byline.members.joint import Joint
from byline.members.kinds import restore
from byline.members.protocol import Member, State
from byline.validation.calibration import between
from byline.validation.held_out import NEVER, HeldOut
from byline.validation.prevalence import Corrector

_LEAST_SURE = 0.6  # a near toss-up is no answer, even where the error rate has room for it


@dataclass(frozen=True)
class Rates:
    """The errors that answers may make. Where held-out accounts cannot show one to hold, we are unsure."""

    false_flag: float = 0.01  # of humans, called bot
    error: float = 0.1  # of bots, called human; and of any other trait's answers, wrong

    def __post_init__(self) -> None:
        for name, rate in asdict(self).items():
            if not 0 < rate < 1:
                raise BylineError(
                    f"The {name.replace('_', '-')} rate is a share between 0 and 1, not {rate}."
                )

    def changed(self, false_flag: float | None, error: float | None) -> "Rates":
        false_flag = self.false_flag if false_flag is None else false_flag
        return Rates(false_flag, self.error if error is None else error)


def usable(feeds: Feeds, trait: str) -> Feeds:
    """The posts that a trait rests on: those with text and, for gender, the author's own."""
    wanted = (feeds.posts.sizes > 0) & ~(feeds.posts.reposts & (trait == GENDER))
    return feeds if wanted.all() else feeds.only(wanted)


@dataclass
class Head:
    member: Member
    classes: tuple[str, ...]
    knots: Ints  # the lengths at which it was calibrated; longer feeds are scored in windows of the last
    held_out: HeldOut
    validation: dict[str, Any]
    known_thresholds: dict[Rates, Floats] = field(default_factory=dict, repr=False)

    @property
    def finds_bots(self) -> bool:
        return self.classes == (BOT, HUMAN)

    @property
    def sees_images(self) -> bool:
        return isinstance(self.member, Joint)

    @cached_property
    def priors(self) -> Floats:
        authors = np.array([self.validation["classes"][name]["authors"] for name in self.classes])
        return authors / authors.sum()

    def probabilities(self, feeds: Feeds) -> Floats:
        """By feed, modality and class. The modalities: all together, then text and image if it sees images."""
        cut, owners = windows(feeds, self.knots[-1])
        member = self.member
        scores = member.by_modality(cut) if isinstance(member, Joint) else member.score(cut)[:, None]
        scores[:, 0] = np.nan_to_num(scores[:, 0])  # where no member has a vote, the odds are even
        return softmax(mean_by_owner(scores, owners))

    def thresholds(self, rates: Rates) -> Floats:
        """By knot and class: what the likeliest class's probability must be above to be said."""
        if rates not in self.known_thresholds:
            found = np.array([self._thresholds_at(band, rates) for band in range(len(self.knots))])
            if self.finds_bots:  # a small source needs its feeds of all lengths to show its rate
                found[:, 0] = np.maximum(found[:, 0], self.held_out.source_threshold(0, rates.false_flag))
            self.known_thresholds[rates] = np.maximum(found, _LEAST_SURE)
        return self.known_thresholds[rates]

    def _thresholds_at(self, band: int, rates: Rates) -> Floats:
        """A length that too few accounts have may lean on the next shorter, which is harder."""
        bands = self.held_out.bands
        own, both = (
            self._bounded(self.held_out.take(np.isin(bands, wanted)), rates)
            for wanted in ([band], [band - 1, band])
        )
        return np.where(own < NEVER, own, both)

    def _bounded(self, seen: HeldOut, rates: Rates) -> Floats:
        if self.finds_bots:
            return np.array([*map(seen.false_alarm_threshold, (0, 1), (rates.false_flag, rates.error))])
        found = np.full(len(self.classes), seen.answer_threshold(rates.error))
        if BOT in self.classes:  # among more classes than two, it is still an accusation
            bot = self.classes.index(BOT)
            found[bot] = max(found[bot], seen.false_alarm_threshold(bot, rates.false_flag))
        return found

    @cached_property
    def corrector(self) -> Corrector:
        return Corrector(self.held_out, self.knots, rare_first=self.finds_bots)

    def bars(self, lengths: Ints, rates: Rates) -> Floats:
        """The thresholds for feeds of these lengths. Next to a knot that allows no answer, there is none."""
        mix, thresholds = between(self.knots, lengths), self.thresholds(rates)
        never = thresholds[mix.argmax(axis=1)] >= NEVER
        return np.where(never, NEVER, (mix[:, :, None] * thresholds).sum(axis=1))

    def state(self, rates: Rates) -> State:
        arrays = {"knots": self.knots, "thresholds": self.thresholds(rates), **vars(self.held_out)}
        settings = {"classes": self.classes, "validation": self.validation}
        return State("head", settings, arrays, {"member": self.member.state()})

    @classmethod
    def restore(cls, state: State, rates: Rates) -> Self:
        arrays = dict(state.arrays)
        knots, thresholds = arrays.pop("knots"), arrays.pop("thresholds")
        classes, validation = tuple(state.settings["classes"]), state.settings["validation"]
        return cls(
            restore(state.parts["member"]), classes, knots, HeldOut(**arrays), validation, {rates: thresholds}
        )
