"""Sums of trees, on the TreeEnsemble operator.

A runtime adds up an ensemble's trees in any order, which changes the last digits and so can change
a tied class. So the operator only finds each tree's leaf here, for a block of trees at a time, and
the graph adds them in order. Whole votes have the same sum in any order, and need none of that.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .graph import Graph, tensor

# The numbers that a block of trees holds for each row.
_BLOCK_WIDTH = 16
# onnxruntime reads a tree by recursion.
_DEEPEST_TREE = 1000
_MOST_SHARES = 200_000_000
_AT_MOST, _MEMBER = 0, 6

Integers = NDArray[np.int64]


def _starts(counts: NDArray[Any]) -> Integers:
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


class Trees:
    """All trees of a program, as cpp/core/export/program.hpp describes their arrays."""

    def __init__(self, program: dict[str, Any]) -> None:
        def whole(name: str) -> Integers:
            return np.asarray(program[name], np.int64)

        self.right, self.feature, self.count = (
            whole(f"node.{name}") for name in ("right", "feature", "count")
        )
        self.threshold, self.goes_right = program["node.threshold"], whole("node.goes_right")
        self.is_leaf = self.right == 0
        self.roots = _starts(program["tree.nodes"])
        self.code_starts = _starts(self.count * ~self.is_leaf)
        self.entry_starts = _starts(self.count * self.is_leaf)
        self.codes, self.outputs, self.values = (
            program["code"],
            whole("entry.output"),
            program["entry.value"],
        )

        level = self.roots[:-1]
        for _ in range(_DEEPEST_TREE + 1):
            level = level[~self.is_leaf[level]]
            if not len(level):
                return
            level = np.concatenate([level + 1, level + self.right[level]])
        raise ValueError(
            f"a tree is deeper than the limit of {_DEEPEST_TREE} for ONNX; fit it with max_depth"
        )

    def add_sum(
        self, graph: Graph, trees: range, features: str, starts: str, bases: str | None, width: int
    ) -> str:
        """Adds the trees to `starts`, less any `bases`. Both have `width` columns."""
        entries = self._entries(trees)
        is_plain = bases is None and (self.count[self._leaves(trees)] == 1).all()
        outputs, values = self.outputs[entries], self.values[entries]
        if is_plain and (values == 1).all():
            return graph.add(
                "Add", starts, self._ensemble(graph, trees, features, outputs, values, width)
            )
        # Boosted trees, and any of one number, each add to one sum, in turn.
        takes_turns = (
            (self.count[self._leaves(trees)] == 1).all()
            and len(trees) % width == 0
            and (outputs == self._owners(trees) % width).all()
        )
        if not takes_turns and len(self._leaves(trees)) * width > _MOST_SHARES:
            raise ValueError(
                f"the leaves times the outputs are above the limit of {_MOST_SHARES} for ONNX"
            )

        step = max(1, _BLOCK_WIDTH // width) * (width if takes_turns else 1)
        as_terms = graph.integers(-1, 1, width)
        total = graph.add("Reshape", starts, as_terms)
        for first in range(0, len(trees), step):
            block = trees[first : first + step]
            terms = (self._values if takes_turns else self._vectors)(graph, block, features, width)
            if bases:
                terms = graph.add("Sub", terms, graph.add("Reshape", bases, as_terms))
            if len(block) == (width if takes_turns else 1):
                total = graph.add("Add", total, terms)
            else:
                total = graph.last_of_sums(graph.join([total, terms]))
        return graph.add("Squeeze", total, graph.integers(1))

    def _leaves(self, trees: range) -> Integers:
        first, end = self.roots[[trees.start, trees.stop]]
        return np.asarray(first + np.flatnonzero(self.is_leaf[first:end]))

    def _entries(self, trees: range) -> slice:
        return slice(*self.entry_starts[self.roots[[trees.start, trees.stop]]])

    def _owners(self, trees: range) -> Integers:
        """For each leaf, its tree's position among these."""
        sizes = np.diff(self.roots[trees.start : trees.stop + 1])
        return np.repeat(np.arange(len(trees)), (sizes + 1) // 2)

    def _values(self, graph: Graph, block: range, features: str, width: int) -> str:
        """Each tree's number, as rows by rounds by sums."""
        found = self._ensemble(
            graph,
            block,
            features,
            self._owners(block),
            self.values[self._entries(block)],
            len(block),
        )
        return graph.add("Reshape", found, graph.integers(-1, len(block) // width, width))

    def _vectors(self, graph: Graph, block: range, features: str, width: int) -> str:
        """Each tree's vector, as rows by trees by sums. A leaf of the operator holds one number."""
        leaves, entries = self._leaves(block), self._entries(block)
        positions = np.arange(len(leaves))
        table = np.zeros((len(leaves), width))
        table[np.repeat(positions, self.count[leaves]), self.outputs[entries]] = self.values[
            entries
        ]
        found = self._ensemble(graph, block, features, self._owners(block), positions, len(block))
        return graph.add("Gather", graph.constant(table), graph.cast(found, np.int64))

    def _ensemble(
        self,
        graph: Graph,
        trees: range,
        features: str,
        targets: Integers,
        weights: NDArray[Any],
        width: int,
    ) -> str:
        """One operator, whose leaves add the `weights` to the `targets`."""
        first, end = self.roots[[trees.start, trees.stop]]
        roots, is_leaf = self.roots[trees.start : trees.stop] - first, self.is_leaf[first:end]
        # A tree of one leaf is a split with that leaf on both sides.
        is_split = ~is_leaf
        is_split[roots] = True
        own = np.flatnonzero(is_split)
        nodes = first + own
        split_ids, leaf_ids = np.cumsum(is_split) - 1, np.cumsum(is_leaf) - 1
        left, right = own + ~is_leaf[own], own + self.right[nodes]
        has_codes = (self.count[nodes] > 0) & ~is_leaf[own]
        is_true_right = has_codes & (self.goes_right[nodes] == 1)

        sides = {
            "true": np.where(is_true_right, right, left),
            "false": np.where(is_true_right, left, right),
        }

        attributes: dict[str, Any] = {}
        order = np.arange(len(targets))
        for name, child in sides.items():
            ids = np.where(is_leaf[child], leaf_ids[child], split_ids[child])
            # onnxruntime 1.23 misreads a root whose two children have one id, as a leaf and a split
            # can. So a root's leaves are copies, at ids that nothing else has.
            copied = split_ids[roots][is_leaf[child[split_ids[roots]]]]
            order, ids[copied] = np.append(order, ids[copied]), len(order) + np.arange(len(copied))
            attributes[f"nodes_{name}leafs"] = is_leaf[child].astype(int).tolist()
            attributes[f"nodes_{name}nodeids"] = ids.tolist()
        if has_codes.any():
            codes = self.codes[self.code_starts[first] : self.code_starts[end]]
            bounds = _starts(self.count[nodes[has_codes]])
            # onnxruntime merges a set with one on its false side if their subtrees look alike, and
            # compares too little. It leaves a set alone that starts with -1, which no row has.
            follows = np.isin(own, sides["false"][has_codes])[has_codes]
            places = np.concatenate([bounds[1:], bounds[:-1][follows]])
            marks = np.repeat([np.nan, -1], [len(bounds) - 1, follows.sum()])
            attributes["membership_values"] = tensor(np.insert(codes, places, marks))
        return graph.add(
            "TreeEnsemble",
            features,
            n_targets=width,
            tree_roots=split_ids[roots].tolist(),
            nodes_featureids=self.feature[nodes].tolist(),
            nodes_modes=tensor(np.where(has_codes, _MEMBER, _AT_MOST), np.uint8),
            nodes_splits=tensor(self.threshold[nodes]),
            nodes_missing_value_tracks_true=((1 - self.goes_right[nodes]) * ~has_codes).tolist(),
            leaf_targetids=targets[order].tolist(),
            leaf_weights=tensor(weights[order]),
            **attributes,
        )
