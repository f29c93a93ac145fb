"""A mixture of experts: an account is a bot if it is any one kind of bot.

A sum of scores would let "not a news feed" cancel "written by a language model". A sum of odds does not.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from byline.features.feeds import Feeds
from byline.members.ensembles.stack import scores_of
from byline.members.kinds import restore
from byline.members.protocol import Evidence, Scorer, State
from byline.runtime.arrays import Floats, by_class

_NEGLIGIBLE = 0.01  # an expert's share of the odds, under which its evidence is not worth gathering


@dataclass
class Mixture:
    experts: dict[str, Scorer]
    priors: Floats
    unseen: float = 0  # the prior of a kind that no expert can tell from the other class
    accused: int = 0  # which of the two classes has the kinds

    def mixed(self, scores: Floats) -> Floats:
        """The mixture's scores from `scores[..., expert, class]`."""
        with np.errstate(invalid="ignore", divide="ignore"):  # no vote stays no vote
            experts = np.logaddexp.reduce(self._log_odds(scores), axis=-1, keepdims=True)
            return by_class(-self._sign * np.logaddexp(experts, np.log(self.unseen)))

    @property
    def _sign(self) -> int:
        return -1 if self.accused else 1

    def _log_odds(self, scores: Floats) -> Floats:
        return self._sign * (scores[..., 0] - scores[..., 1]) + np.log(self.priors)

    def score(self, feeds: Feeds) -> Floats:
        return self.mixed(scores_of(self.experts, feeds))

    def explain(self, feed: Feeds) -> Evidence:
        """Each expert's evidence counts by its share of the odds, and the constant holds the rest."""
        scores, total, shares = (part[feed.rows[0]] for part in feed.shared(self._weighed))
        evidence = Evidence(total)
        for expert, own, share in zip(self.experts.values(), scores, shares, strict=True):
            if share >= _NEGLIGIBLE:
                evidence.add(expert.explain(feed), share)
                evidence.constant = evidence.constant - share * own
        return evidence

    def _weighed(self, feeds: Feeds) -> tuple[Floats, Floats, Floats]:
        """By feed: the experts' scores, the mixture's, and each expert's share of the odds."""
        scores = scores_of(self.experts, feeds)
        totals = self.mixed(scores)
        return scores, totals, np.exp(self._log_odds(scores) - self._sign * (totals[:, :1] - totals[:, 1:]))

    def state(self) -> State:
        parts = {name: expert.state() for name, expert in self.experts.items()}
        return State(
            "mixture", {"unseen": self.unseen, "accused": self.accused}, {"priors": self.priors}, parts
        )

    @classmethod
    def restore(cls, state: State) -> Self:
        experts = {name: restore(part) for name, part in state.parts.items()}
        return cls(experts, state.arrays["priors"], **state.settings)
