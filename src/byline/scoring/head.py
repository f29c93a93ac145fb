"""One trait in one language, or in all: its member, and the rules that turn probabilities into answers."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from byline.decision.calibration import between
from byline.decision.familiarity import Familiar
from byline.decision.held_out import HeldOut
from byline.decision.prevalence import Corrector
from byline.decision.thresholds import NEVER, fixed_sequence, neyman_pearson
from byline.errors import BylineError
from byline.features.feeds import Feeds
from byline.features.sampling import mean_by_owner, windows
from byline.members.kinds import restore
from byline.members.protocol import Ensemble, State
from byline.results import Evaluation, Metrics
from byline.runtime.arrays import Floats, Ints, softmax
from byline.traits import Trait

ANY_LANGUAGE = "*"
_SETTINGS = ("validation", "longest_post", "uses_times", "hidden_bots")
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


def usable(feeds: Feeds, trait: Trait) -> Feeds:
    """The posts that a trait rests on: those with text and, if it asks for that, only the author's own."""
    wanted = (feeds.posts.sizes > 0) & ~(feeds.posts.reposts & trait.own_words_only)
    return feeds if wanted.all() else feeds.only(wanted)


@dataclass(eq=False)
class Head:
    member: Ensemble
    trait: Trait
    calibration_lengths: Ints  # in posts; longer feeds are scored in windows of the last
    held_out: HeldOut
    validation: Metrics
    familiar: Familiar
    longest_post: int | None  # in characters; it reads no more of each
    uses_times: bool
    hidden_bots: float  # the least share of its training humans that are bots after all
    known_thresholds: dict[Rates, Floats] = field(default_factory=dict, repr=False)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.trait.classes

    @cached_property
    def priors(self) -> Floats:
        authors = np.array([self.validation["classes"][name]["authors"] for name in self.classes])
        return authors / authors.sum()

    def probabilities(self, feeds: Feeds) -> Floats:
        """By feed, modality and class. The modalities: all together, then text and image if it sees images."""
        cut, owners = windows(feeds, self.calibration_lengths[-1])
        scores = self.member.by_modality(cut)
        scores[:, 0] = np.nan_to_num(scores[:, 0])  # where no member has a vote, the odds are even
        return softmax(mean_by_owner(scores, owners))

    def thresholds(self, rates: Rates) -> Floats:
        """By calibration length and class: what the likeliest class's probability must be above to be said."""
        if rates not in self.known_thresholds:
            found = np.array(
                [self._thresholds_at(band, rates) for band in range(len(self.calibration_lengths))]
            )
            if self.trait.accusation_index is not None:
                few = self.calibration_lengths < _FEW_POSTS, self.trait.accusation_index
                found[few] = np.maximum(found[few], _LEAST_SURE_OF_FEW)
            self.known_thresholds[rates] = np.maximum(found, _LEAST_SURE)
        return self.known_thresholds[rates]

    def _thresholds_at(self, band: int, rates: Rates) -> Floats:
        """If this band supports no threshold, it is pooled with the next shorter one, which is conservative."""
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
        trait, found = self.trait, np.zeros(len(self.classes))
        if not trait.is_detection:
            found[:] = fixed_sequence(seen, rates.error, each_class=trait.error_rate_by_class)
        if trait.accusation_index is not None:
            least = neyman_pearson(seen, trait.accusation_index, rates.false_flag, self.hidden_bots)
            found[trait.accusation_index] = max(found[trait.accusation_index], least)
        if trait.presumption_index is not None:
            both = seen.take(
                (seen.labels == trait.accusation_index) | (seen.labels == trait.presumption_index)
            )
            least = max(neyman_pearson(both, trait.presumption_index, rates.error), _LEAST_SURE_HUMAN)
            found[trait.presumption_index] = max(found[trait.presumption_index], least)
        return found

    @cached_property
    def corrector(self) -> Corrector:
        return Corrector(
            self.held_out,
            self.calibration_lengths,
            rare=None if self.trait.presumption_index is None else self.trait.accusation_index,
        )

    def thresholds_for(self, lengths: Ints, rates: Rates) -> Floats:
        """The thresholds for feeds of these lengths. Next to a calibration length that allows no answer, there is none."""
        mix, thresholds = between(self.calibration_lengths, lengths), self.thresholds(rates)
        never = thresholds[mix.argmax(axis=1)] >= NEVER
        return np.where(never, NEVER, (mix[:, :, None] * thresholds).sum(axis=1))

    def state(self, rates: Rates) -> State:
        arrays = {
            "calibration_lengths": self.calibration_lengths,
            "thresholds": self.thresholds(rates),
            **self.held_out.arrays(),
        }
        settings = {name: getattr(self, name) for name in _SETTINGS} | {
            "trait": self.trait.settings(),
            "familiar": asdict(self.familiar),
        }
        return State("head", settings, arrays, {"member": self.member.state()})

    @classmethod
    def restore(cls, state: State, rates: Rates) -> Self:
        arrays, settings = dict(state.arrays), dict(state.settings)
        calibration_lengths, thresholds = arrays.pop("calibration_lengths"), arrays.pop("thresholds")
        settings |= {"trait": Trait.restore(settings["trait"]), "familiar": Familiar(**settings["familiar"])}
        member, held_out = restore(state.parts["member"]), HeldOut(**arrays)
        return cls(
            member,
            calibration_lengths=calibration_lengths,
            held_out=held_out,
            known_thresholds={rates: thresholds},
            **settings,
        )


Heads = dict[str, dict[str, Head]]  # by language, then by trait


def head_for(heads: Heads, lang: str | None, trait: str) -> Head | None:
    """The language's own head, or else the one for any language."""
    own = heads.get(lang or ANY_LANGUAGE, {}).get(trait)
    return own or heads.get(ANY_LANGUAGE, {}).get(trait)


def results_by_language(heads: Heads) -> Evaluation:
    """By language and trait, the results on accounts held out in training."""
    results: Evaluation = {}
    for lang in sorted(heads, key=lambda lang: lang != ANY_LANGUAGE):
        for trait, head in heads[lang].items():
            for spoken, found in (head.validation.get("languages") or {lang: head.validation}).items():
                results.setdefault(spoken, {})[trait] = found
    return dict(sorted(results.items()))


def named(trait: str, lang: str) -> str:
    """A head, in words."""
    return trait if lang == ANY_LANGUAGE else f"{trait} in {lang}"
