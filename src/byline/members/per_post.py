"""Members that judge each post alone, from its words, and pool their judgements."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

import numpy as np

from byline.errors import BylineError
from byline.features.feeds import Feeds
from byline.members.pooling import Strategy, pool, pooled_evidence
from byline.members.protocol import Evidence, Examples, State
from byline.runtime.arrays import Floats, Ints
from byline.text.tokens import Tokeniser

_POSTS_A_CHUNK = 32_768


@dataclass(frozen=True)
class LabelledPosts:
    """Every training post that has words, with its author's label and account. A feed's posts are adjacent."""

    words: list[list[str]]
    labels: Ints
    accounts: Ints
    feeds: Ints


@dataclass
class PerPost(ABC):
    """A post with no words, such as bare punctuation, has no vote."""

    kind: ClassVar[str]
    tokeniser: Tokeniser
    pooling: Strategy

    @abstractmethod
    def _probabilities(self, words: list[list[str]]) -> Floats:
        """A row for each post; there may be no posts."""

    def judge(self, feeds: Feeds) -> tuple[Feeds, Floats]:
        """The feeds cut down to the posts that vote, and the probabilities of those, feed after feed."""
        distinct = np.unique(feeds.index)
        votes = np.zeros(len(feeds.posts), np.bool_)
        found = []
        for chunk in np.split(distinct, range(_POSTS_A_CHUNK, len(distinct), _POSTS_A_CHUNK)):
            words = self._words(feeds, chunk)
            votes[chunk] = [*map(bool, words)]
            found.append(self._probabilities([*filter(None, words)]))
        voters = feeds.only(votes)
        return voters, np.concatenate(found)[np.searchsorted(np.flatnonzero(votes), voters.index)]

    def score(self, feeds: Feeds) -> Floats:
        voters, probabilities = self.judge(feeds)
        return pool(probabilities, voters.lengths, self.pooling)[0]

    def explain(self, feed: Feeds) -> Evidence:
        voters, probabilities = self.judge(feed)
        texts = [feed.posts.texts[post] for post in voters.index]
        return pooled_evidence(self.kind, texts, probabilities, self.pooling)

    def _words(self, feeds: Feeds, posts: Ints) -> list[list[str]]:
        return [self.tokeniser(feeds.posts.normalised(post)) for post in posts]

    def _labelled(self, examples: Examples) -> LabelledPosts:
        examples = examples.take(examples.whole)  # the slices hold the same posts again
        words = self._words(examples.feeds, examples.feeds.index)
        feeds = examples.feeds.owners[np.array([*map(bool, words)], np.bool_)]
        if not len(feeds):
            raise BylineError(f"No training post in {examples.lang} has a word in it. Check the text column.")
        return LabelledPosts([*filter(None, words)], examples.labels[feeds], examples.accounts[feeds], feeds)

    def _state(self, settings: dict[str, Any], arrays: dict[str, Any]) -> State:
        return State(
            self.kind, {"tokeniser": asdict(self.tokeniser), "pooling": self.pooling} | settings, arrays
        )
