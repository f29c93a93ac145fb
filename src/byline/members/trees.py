"""Boosted trees: grown by LightGBM, kept as arrays, and walked by a compiled loop.

Walking them ourselves keeps LightGBM's import, which takes longer than a whole prediction, off that path.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from byline.runtime.arrays import Floats, Ints, by_class, compiled

_LEAF = -1


@dataclass(frozen=True)
class Trees:
    """Nodes in pre-order: a node's left child follows it. `roots` has a row a round and a column an output."""

    roots: Ints
    features: Ints
    thresholds: Floats
    rights: Ints
    values: Floats  # of inner nodes too, so that a path can be split among its features

    @classmethod
    def grow(
        cls, matrix: Floats, labels: Ints, classes: int, weights: Floats | None = None, **settings: Any
    ) -> "Trees":
        """`settings` are LightGBM's."""
        import lightgbm

        task = {"objective": "binary"} if classes == 2 else {"objective": "multiclass", "num_class": classes}
        fixed = {"deterministic": True, "force_col_wise": True, "use_missing": False, "verbosity": -1}
        settings = {"num_threads": 1, "feature_pre_filter": False} | task | fixed | settings
        data = lightgbm.Dataset(np.asarray(matrix, np.float32), labels, weight=weights)
        nodes: list[list[float]] = []
        grown = lightgbm.train(settings, data).dump_model()["tree_info"]
        roots = np.array([_flatten(tree["tree_structure"], nodes) for tree in grown], np.int32)
        features, thresholds, rights, values = np.array(nodes).T.copy()
        roots = roots.reshape(-1, 1 if classes == 2 else classes)
        return cls(roots, features.astype(np.int32), thresholds, rights.astype(np.int32), values)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """`Trees(**arrays)` brings them back."""
        return dict(vars(self))

    def score(self, matrix: Floats) -> Floats:
        """A row for each row of the matrix, and a column a class."""
        return by_class(self._walk(matrix, np.empty((0, self.roots.shape[1]))))

    def contributions(self, row: Floats) -> tuple[Floats, Floats]:
        """A constant, and what each feature moved the score by along its paths. They add up to the score."""
        moved = np.zeros((len(row), self.roots.shape[1]))
        self._walk(row[None], moved)
        return by_class(self.values[self.roots].sum(axis=0)), by_class(moved)

    def _walk(self, matrix: Floats, moved: Floats) -> Floats:
        matrix = np.ascontiguousarray(matrix, np.float32)
        matrix = np.where(np.isnan(matrix), np.float32(0), matrix)  # as LightGBM does with `use_missing` off
        return _walk(matrix, self.roots, self.features, self.thresholds, self.rights, self.values, moved)


def _flatten(node: dict[str, Any], nodes: list[list[float]]) -> int:
    at = len(nodes)
    if "leaf_value" in node:
        nodes.append([_LEAF, 0, 0, node["leaf_value"]])
    else:
        nodes.append([node["split_feature"], node["threshold"], 0, node["internal_value"]])
        _flatten(node["left_child"], nodes)
        nodes[at][2] = _flatten(node["right_child"], nodes)
    return at


@compiled
def _walk(
    matrix: Floats,
    roots: Ints,
    features: Ints,
    thresholds: Floats,
    rights: Ints,
    values: Floats,
    moved: Floats,
) -> Floats:
    scores = np.zeros((len(matrix), roots.shape[1]))
    for step in range(roots.shape[0]):
        for output in range(roots.shape[1]):
            for row in range(len(matrix)):
                node = roots[step, output]
                while features[node] != _LEAF:
                    child = node + 1 if matrix[row, features[node]] <= thresholds[node] else rights[node]
                    if len(moved):
                        moved[features[node], output] += values[child] - values[node]
                    node = child
                scores[row, output] += values[node]
    return scores
