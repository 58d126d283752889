"""One tree in the form of scikit-learn's `tree_`."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from ..trees._fitted import Fitted

_LEAF = -1


def padded_classes(fitted: Fitted, shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """Rows of several outputs' class shares, as rows by outputs by classes, padded with zeros."""
    most = max(map(len, fitted.target_classes))
    parts = fitted.by_target(shares)
    return np.stack([np.pad(part, [(0, 0), (0, most - part.shape[1])]) for part in parts], axis=1)


class Nodes:
    """Read-only arrays with an element for each node, in preorder.

    A leaf has -1 for its children, and -2 for its feature and threshold. A split on unordered
    categories has a threshold of NaN; `splits()` lists those that go left. `value` has the shape
    (nodes, outputs, classes) and holds shares, or (nodes, outputs, 1) for regression.
    """

    def __init__(self, fitted: Fitted, tree: int = 0) -> None:
        arrays = fitted.core.inspect("nodes", tree=tree)
        # A copy has no cached `Nodes`, so the two do not keep each other alive.
        self._fitted, self._tree, self.n_outputs = replace(fitted), tree, fitted.outputs
        if fitted.target_classes:
            arrays["value"] = padded_classes(fitted, fitted.by_row(arrays["value"]))

        def frozen(name: str, dtype: type) -> NDArray[Any]:
            array: NDArray[Any] = arrays[name].astype(dtype, copy=False)
            array.flags.writeable = False
            return array

        self.children_left = frozen("children_left", np.intp)
        self.children_right = frozen("children_right", np.intp)
        self.feature = frozen("feature", np.intp)
        self.threshold = frozen("threshold", np.float64)
        self.missing_go_to_left = frozen("missing_go_to_left", np.uint8)
        self.impurity = frozen("impurity", np.float64)
        self.n_node_samples = frozen("n_node_samples", np.intp)
        self.weighted_n_node_samples = frozen("weighted_n_node_samples", np.float64)
        self.node_count = self.capacity = len(self.feature)
        self.value = frozen("value", np.float64).reshape(self.node_count, self.n_outputs, -1)
        self._depth: NDArray[np.intp] = frozen("depth", np.intp)
        self.max_depth = int(self._depth.max())
        self.n_leaves = (self.node_count + 1) // 2
        self.n_features = len(fitted.columns)
        self.max_n_classes = self.value.shape[2]
        counts = list(map(len, fitted.target_classes)) or [self.max_n_classes] * self.n_outputs
        self.n_classes = np.array(counts, dtype=np.intp)

    def apply(self, X: Any) -> NDArray[np.intp]:
        """The node that each row ends in."""
        return self._fitted.query("leaf", X, None)[:, self._tree]

    def predict(self, X: Any) -> NDArray[np.float64]:
        """The `value` of each row's leaf, without the axis of outputs if there is only one."""
        values: NDArray[np.float64] = self.value[self.apply(X)]
        return values[:, 0] if self.n_outputs == 1 else values

    def decision_path(self, X: Any) -> csr_matrix:
        """A row for each row of X, with a 1 for every node that it passes through."""
        return self.paths_to(self.apply(X))

    def compute_node_depths(self) -> NDArray[np.intp]:
        """The depth of each node, counting the root as 1."""
        return self._depth + 1

    def paths_to(self, leaves: NDArray[np.intp]) -> csr_matrix:
        """A row for each of those leaves, with a 1 for every node on the way to it."""
        splits = np.flatnonzero(self.children_left != _LEAF)
        parents = np.zeros(self.node_count, dtype=np.intp)
        parents[self.children_left[splits]] = parents[self.children_right[splits]] = splits
        starts = np.concatenate([[0], np.cumsum(self._depth[leaves] + 1)])
        visited = np.empty(starts[-1], dtype=np.intp)
        nodes, slots = leaves, starts[1:] - 1
        while len(nodes):
            visited[slots] = nodes
            below_root = nodes > 0
            nodes, slots = parents[nodes[below_root]], slots[below_root] - 1
        ones = np.ones(len(visited), dtype=np.intp)
        return csr_matrix((ones, visited, starts), shape=(len(leaves), self.node_count))

    def partial_dependence(self, grid: NDArray[Any], features: list[int]) -> NDArray[np.float64]:
        """The mean prediction with `features` held at each row of `grid`.

        A split on another feature counts both children, by their training weight.
        """
        weight, means = self.weighted_n_node_samples, np.zeros(len(grid))
        pending = [(0, np.arange(len(grid)), 1.0)]
        while pending:
            node, points, share = pending.pop()
            left, right = self.children_left[node], self.children_right[node]
            if left == _LEAF:
                means[points] += share * self.value[node, 0, 0]
            elif self.feature[node] in features:
                x = grid[points, features.index(self.feature[node])]
                goes_left = x <= self.threshold[node]
                goes_left[np.isnan(x)] = self.missing_go_to_left[node]
                sides = (left, points[goes_left], share), (right, points[~goes_left], share)
                pending += [side for side in sides if len(side[1])]
            else:
                pending += [(c, points, share * weight[c] / weight[node]) for c in (left, right)]
        return means
