"""The 2019 paper's feature stacking: four blocks of features, side by side, in boosted trees."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from byline.features.feeds import Feeds
from byline.features.joo2019.categories import category_shares
from byline.features.joo2019.counts import COUNTS, count_features
from byline.features.joo2019.doc2vec import Doc2vec
from byline.features.joo2019.terms import TfIdf
from byline.members.protocol import Evidence, Examples, Measures, State
from byline.members.trees import Trees
from byline.runtime.arrays import Floats, starts_of
from byline.runtime.parallel import ordered_map
from byline.text.lexicon import Lexicon

_PAPERS_POSTS = 100  # counts are scaled to the length of the paper's feeds
# Small trees that each see a few columns, at random thresholds: there are far more columns than accounts.
_BOOSTING: dict[str, Any] = {
    "num_iterations": 500,
    "learning_rate": 0.05,
    "num_leaves": 8,
    "feature_fraction": 0.1,
    "extra_trees": True,
    "max_bin": 15,
    "lambda_l2": 10,
}


@dataclass
class FeatureStack:
    """A block is left out by its setting: false, None, 0 or empty."""

    lang: str
    counts: bool
    lexicon: Lexicon | None
    tfidf_size: int
    doc2vec_modes: tuple[str, ...]
    doc2vec_ngrams: int
    doc2vec_size: int
    tfidf_: TfIdf | None = field(default=None, init=False)
    doc2vec_: dict[str, Doc2vec] = field(default_factory=dict, init=False)
    typical_: dict[str, list[float]] = field(default_factory=dict, init=False)  # each class's median counts
    trees_: Trees = field(init=False)

    def fit(self, examples: Examples) -> None:
        examples = examples.take(examples.whole)
        self.learn_blocks(examples)
        self.grow(self.blocks(examples.feeds), examples)

    def learn_blocks(self, examples: Examples) -> None:
        """Vocabularies and Doc2vec's networks. They see no label."""
        corpus = examples.feeds, examples.accounts, self.lang
        if self.tfidf_size:
            self.tfidf_ = TfIdf.learn(*corpus, self.tfidf_size)

        def learn(mode: str) -> Doc2vec:
            return Doc2vec.learn(*corpus, self.doc2vec_ngrams, mode, self.doc2vec_size, examples.seed)

        self.doc2vec_ = dict(zip(self.doc2vec_modes, ordered_map(learn, self.doc2vec_modes), strict=True))

    def blocks(self, feeds: Feeds) -> dict[str, Floats]:
        """Each block's matrix, with a row a feed."""
        blocks = {}
        if self.counts:
            blocks["counts"] = count_features(feeds, self.lang)
        if self.lexicon:
            blocks["psycholinguistic"] = category_shares(feeds, self.lang, self.lexicon)
        if self.tfidf_:  # the trees' thresholds must mean the same for feeds of any length
            scale = (_PAPERS_POSTS / np.maximum(feeds.lengths, 1)).astype(np.float32)
            blocks["tfidf"] = self.tfidf_(feeds, self.lang) * scale[:, None]
        for mode in self.doc2vec_modes:
            blocks[f"doc2vec {mode}"] = self.doc2vec_[mode](feeds, self.lang, self.doc2vec_ngrams)
        return blocks

    def grow(self, blocks: dict[str, Floats], examples: Examples) -> None:
        labels, classes = examples.labels, examples.classes
        if "counts" in blocks:
            medians = {
                classes[at]: np.median(blocks["counts"][labels == at], axis=0) for at in np.unique(labels)
            }
            self.typical_ = {name: median.tolist() for name, median in medians.items()}
        settings = dict(_BOOSTING, min_data_in_leaf=min(len(labels) // 10 + 1, 20), seed=examples.seed)
        self.trees_ = Trees.grow(side_by_side(blocks), labels, len(classes), None, **settings)

    def score(self, feeds: Feeds) -> Floats:
        return self.trees_.score(side_by_side(self.blocks(feeds)))

    def explain(self, feed: Feeds) -> Evidence:
        blocks = self.blocks(feed)
        constant, moved = self.trees_.contributions(side_by_side(blocks)[0])
        edges = starts_of([block.shape[1] for block in blocks.values()])[1:-1]
        by_block = dict(zip(blocks, np.split(moved, edges), strict=True))
        counts = [*COUNTS.values()]

        def describe(at: int) -> tuple[str, dict[str, str]]:
            typical = {name: counts[at].form.format(medians[at]) for name, medians in self.typical_.items()}
            return f"{counts[at].form.format(blocks['counts'][0, at])} {counts[at].unit}", typical

        names = tuple(f"N {count.unit}" for count in counts)
        measures = [Measures(names, by_block.pop("counts"), describe)] if self.counts else []
        opaque = {name: scores.sum(axis=0) for name, scores in by_block.items()}
        return Evidence(constant, measures=measures, opaque=opaque)

    def state(self) -> State:
        settings = {name: value for name, value in vars(self).items() if not name.endswith("_")}
        settings |= {"lexicon": self.lexicon and vars(self.lexicon), "typical": self.typical_}
        learned = {"tfidf": self.tfidf_, **self.doc2vec_}
        parts = {name: State(name, arrays=part.arrays()) for name, part in learned.items() if part}
        return State("feature-stack", settings, self.trees_.arrays(), parts)

    @classmethod
    def restore(cls, state: State) -> Self:
        settings = dict(state.settings)
        typical, lexicon = settings.pop("typical"), settings.pop("lexicon")
        if lexicon:
            entries = tuple((entry, tuple(places)) for entry, places in lexicon["entries"])
            lexicon = Lexicon(tuple(lexicon["categories"]), entries)
        stack = cls(lexicon=lexicon, **settings)
        stack.typical_, stack.trees_ = typical, Trees(**state.arrays)
        stack.tfidf_ = TfIdf(**state.parts["tfidf"].arrays) if stack.tfidf_size else None
        stack.doc2vec_ = {mode: Doc2vec(**state.parts[mode].arrays) for mode in stack.doc2vec_modes}
        return stack


def side_by_side(blocks: dict[str, Floats]) -> Floats:
    return np.hstack(list(blocks.values()), dtype=np.float32)
