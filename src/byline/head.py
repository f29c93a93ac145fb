"""One trait in one language, or in all: its member, and the rules that turn probabilities into answers."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np

from byline.arrays import Floats, Ints, softmax
from byline.authors import BOT, GENDER, HUMAN
from byline.errors import BylineError
from byline.features.familiarity import Familiar
from byline.features.feeds import Feeds
from byline.features.sampling import mean_by_owner, windows
from byline.members.joint import Joint
from byline.members.kinds import restore
from byline.members.protocol import Member, State
from byline.validation.calibration import between
from byline.validation.held_out import HeldOut
from byline.validation.prevalence import Corrector
from byline.validation.thresholds import NEVER, fixed_sequence, neyman_pearson

ANY_LANGUAGE, UNKNOWN_LANGUAGE = "*", "und"
_SETTINGS = ("trait", "classes", "validation", "longest_post", "uses_times", "hidden_bots")
_LEAST_SURE = 0.6  # a near toss-up is no answer, even where the error rate has room for it
# A headline or a game's score from a person reads as a bot's, and platforms differ most in how common those are.
_FEW_POSTS, _LEAST_SURE_OF_FEW = 5, 0.95
_LEAST_SURE_HUMAN = 0.7  # a new kind of bot is called human more often than held-out ones can show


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


@dataclass(eq=False)
class Head:
    member: Member
    trait: str
    classes: tuple[str, ...]
    knots: Ints  # the lengths at which it was calibrated; longer feeds are scored in windows of the last
    held_out: HeldOut
    validation: dict[str, Any]
    familiar: Familiar
    longest_post: int | None  # in characters; it reads no more of each
    uses_times: bool
    hidden_bots: float  # the least share of its training humans that are bots after all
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
            if BOT in self.classes:
                few = self.knots < _FEW_POSTS, self.classes.index(BOT)
                found[few] = np.maximum(found[few], _LEAST_SURE_OF_FEW)
            self.known_thresholds[rates] = np.maximum(found, _LEAST_SURE)
        return self.known_thresholds[rates]

    def _thresholds_at(self, band: int, rates: Rates) -> Floats:
        """A length that too few accounts have may lean on the next shorter, which is harder."""
        bands = self.held_out.bands
        own, both = (
            np.max(
                [self._bounded(view, rates) for view in self.held_out.take(np.isin(bands, wanted)).views()],
                axis=0,
            )
            for wanted in ([band], [band - 1, band])
        )
        return np.where(own < NEVER, own, both)

    def _bounded(self, seen: HeldOut, rates: Rates) -> Floats:
        if self.finds_bots:
            found = np.array([0, max(neyman_pearson(seen, 1, rates.error), _LEAST_SURE_HUMAN)])
        else:
            found = np.full(
                len(self.classes), fixed_sequence(seen, rates.error, each_class=self.trait == GENDER)
            )
        if BOT in self.classes:  # among more classes than two, it is still an accusation
            bot = self.classes.index(BOT)
            found[bot] = max(found[bot], neyman_pearson(seen, bot, rates.false_flag, self.hidden_bots))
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
        arrays = {"knots": self.knots, "thresholds": self.thresholds(rates), **self.held_out.arrays()}
        settings = {name: getattr(self, name) for name in _SETTINGS} | {"familiar": asdict(self.familiar)}
        return State("head", settings, arrays, {"member": self.member.state()})

    @classmethod
    def restore(cls, state: State, rates: Rates) -> Self:
        arrays, settings = dict(state.arrays), dict(state.settings)
        knots, thresholds = arrays.pop("knots"), arrays.pop("thresholds")
        settings |= {"classes": tuple(settings["classes"]), "familiar": Familiar(**settings["familiar"])}
        member, held_out = restore(state.parts["member"]), HeldOut(**arrays)
        return cls(member, knots=knots, held_out=held_out, known_thresholds={rates: thresholds}, **settings)


Heads = dict[str, dict[str, Head]]  # by language, then by trait


def head_for(heads: Heads, lang: str | None, trait: str) -> Head | None:
    """The language's own head, or else the one for any language."""
    own = heads.get(lang or ANY_LANGUAGE, {}).get(trait)
    return own or heads.get(ANY_LANGUAGE, {}).get(trait)


def results_by_language(heads: Heads) -> dict[str, dict[str, dict[str, Any]]]:
    """By language and trait, the results on accounts held out in training."""
    results: dict[str, dict[str, dict[str, Any]]] = {}
    for lang in sorted(heads, key=lambda lang: lang != ANY_LANGUAGE):
        for trait, head in heads[lang].items():
            for spoken, found in (head.validation.get("languages") or {lang: head.validation}).items():
                results.setdefault(spoken, {})[trait] = found
    return dict(sorted(results.items()))


def named(trait: str, lang: str) -> str:
    """A head, in words."""
    return trait if lang == ANY_LANGUAGE else f"{trait} in {lang}"
