"""CART by brute force: every split of every node is tried, in rational arithmetic.

Only the logarithms of entropy and of the Poisson loss are rounded, to 40 digits.
"""

from decimal import Context
from fractions import Fraction
from functools import cache
from itertools import pairwise, product

import numpy as np
import pandas as pd

TOLERANCE = Fraction(1, 10**9)
"""How far a gain may be from the best, as a share of the node's impurity."""


def as_integers(values):
    """The floats without rounding, as whole multiples of a unit, and that unit."""
    fractions = [Fraction(float(value)) for value in values]
    scale = max(fraction.denominator for fraction in fractions)
    return np.array([int(f * scale) for f in fractions], dtype=object), Fraction(1, scale)


@cache
def _x_log_x(x):
    return x * _log(x) if x else 0


@cache
def _log(x):
    return Fraction(Context(prec=40).ln(x))


class Loss:
    """The total loss of any set of rows, and the value that minimises it."""

    def __init__(self, criterion, y, weights, quantile=0.5):
        self.criterion = criterion
        self.quantile = Fraction(quantile if criterion == "quantile" else 0.5)
        self.w = as_integers(weights)[0]
        if criterion in ("gini", "entropy"):
            self.classes, self.y = np.unique(y, return_inverse=True)
        else:
            self.y, self.unit = as_integers(y)
            self.wy = self.w * self.y

    def votes(self, rows):
        labels = self.y[rows]
        return [self.w[rows[labels == k]].sum() for k in range(len(self.classes))]

    def varying(self, rows):
        """The loss, less the terms of single rows, which no split changes. None if illegal."""
        if self.criterion in ("gini", "entropy"):
            votes = self.votes(rows)
            if self.criterion == "gini":
                return sum(votes) - Fraction(sum(v * v for v in votes), sum(votes))
            return _x_log_x(sum(votes)) - sum(map(_x_log_x, votes))
        weight, total = self.w[rows].sum(), self.wy[rows].sum()
        if self.criterion == "squared_error":
            return -Fraction(total * total, weight)
        if self.criterion == "poisson":
            return total * _log(weight) - _x_log_x(total) if total else None
        # Rows are in order of y, so those up to the quantile come first.
        at, below = self.locate_quantile(rows)
        value = self.y[rows[at]]
        shortfall = value * below - self.wy[rows[: at + 1]].sum()
        return shortfall + self.quantile * (total - value * weight)

    def locate_quantile(self, rows):
        running = self.w[rows].cumsum()
        at = running.searchsorted(self.quantile * running[-1])
        return at, running[at]

    def impurity(self, rows):
        fixed = 0
        if self.criterion == "squared_error":
            fixed = (self.wy[rows] * self.y[rows]).sum()
        elif self.criterion == "poisson":
            fixed = sum(self.w[row] * _x_log_x(self.y[row]) for row in rows)
        return self.varying(rows) + fixed

    def check_value(self, rows, value, is_leaf):
        if self.criterion in ("gini", "entropy"):
            votes = self.votes(rows)
            assert votes[list(self.classes).index(value)] >= max(votes) * (1 - TOLERANCE)
            assert max(votes) > 2**30 or value == self.classes[votes.index(max(votes))]
            return
        if self.criterion in ("squared_error", "poisson"):
            expected = Fraction(self.wy[rows].sum(), self.w[rows].sum())
        else:
            at, below = self.locate_quantile(rows)
            between = below == self.quantile * self.w[rows].sum()
            expected = Fraction(self.y[rows[at]] + self.y[rows[at + int(between)]], 2)
        error = abs(Fraction(value) / self.unit - expected)
        size = max(abs(self.y[rows]))
        assert error <= size * Fraction(1, 10**14), (value, float(expected * self.unit))
        assert error == 0 or not is_leaf or len(set(self.y[rows])) > 1


def candidates(column):
    """Each split of one node's column, as (threshold, mask of the left), in order of precedence."""
    missing = pd.isna(column)
    if column.dtype == object:
        groups = [column == label for label in sorted(set(column[~missing]))]
        groups += [missing] if missing.any() else []
        for sides in product([False, True], repeat=len(groups) - 1):
            if not all(sides):
                yield None, np.any([g for g, s in zip(groups, (True, *sides), strict=True) if s], 0)
        return
    for below, above in pairwise(np.unique(column[~missing]).tolist()):
        middle = float((Fraction(below) + Fraction(above)) / 2)
        threshold, left = middle if middle < above else below, column <= below
        yield threshold, left | missing
        if missing.any():
            yield threshold, left
    if missing.any() and not missing.all():
        yield np.inf, ~missing


def goes_left(node, column):
    """Applies a row of `splits()` to a column."""
    by_label = node.categories is not None
    left = pd.Series(column).isin(node.categories) if by_label else column <= node.threshold
    if by_label and node.unseen == "left":
        left = ~pd.Series(column).isin(node.right_categories)
    return np.where(pd.isna(column), node.missing == "left", left)


def check_tree(tree, X, y, sample_weight=None):
    """Asserts that each node of a fitted DecisionTree is what CART makes of its rows."""
    weights = np.ones(len(y)) if sample_weight is None else sample_weight
    loss = Loss(tree.criterion, y, weights, tree.quantile or 0.5)
    columns = {name: X[name].to_numpy() for name in X}
    nodes, leaves = list(tree.splits().itertuples()), tree.apply(X)
    order = np.argsort(y, kind="stable")
    pending = [(nodes[0], order[weights[order] > 0])]
    while pending:
        node, rows = pending.pop()
        is_leaf = pd.isna(node.feature)
        assert node.n == len(rows)
        loss.check_value(rows, node.value, is_leaf)
        legal = _legal_splits(tree, loss, columns, node, rows)
        assert is_leaf == (not legal), f"node {node.node} has {len(legal)} legal splits"
        if is_leaf:
            assert (leaves[rows] == node.node).all()
            continue
        left = goes_left(node, columns[node.feature][rows])
        _check_choice(node, left, legal, loss, rows, sample_weight is None)
        _check_sides(node, left, columns[node.feature][rows], loss.w[rows])
        pending += [(nodes[node.left], rows[left]), (nodes[node.right], rows[~left])]


def _legal_splits(tree, loss, columns, node, rows):
    if node.depth == tree.max_depth or len(rows) < tree.min_samples_split:
        return []
    if len(set(loss.y[rows])) == 1:
        return []
    legal = []
    for name, column in columns.items():
        for threshold, left in candidates(column[rows]):
            sides = rows[left], rows[~left]
            if min(map(len, sides)) >= tree.min_samples_leaf:
                losses = [loss.varying(side) for side in sides]
                if None not in losses:
                    legal.append((sum(losses), name, threshold, left))
    return legal


def _check_choice(node, left, legal, loss, rows, unweighted):
    alike = [split for split in legal if (split[3] == left).all() or (split[3] != left).all()]
    assert alike, f"node {node.node} is not a legal split"
    best = min(legal, key=lambda split: split[0])
    shortfall = (alike[0][0] - best[0]) / loss.impurity(rows)
    assert shortfall <= TOLERANCE, f"node {node.node} is {float(shortfall)} short of {best[1:3]}"
    _, name, threshold, _ = best if unweighted and loss.criterion == "gini" else alike[0]
    assert node.feature == name, f"node {node.node} ties with an earlier column"
    assert threshold is None or node.threshold == threshold


def _check_sides(node, left, column, weights):
    missing = pd.isna(column)
    if node.categories is not None:
        assert node.categories == sorted(set(column[left & ~missing]))
        assert node.categories[0] == min(column[~missing])
    if not missing.any():
        assert (node.missing == "left") == (weights[left].sum() >= weights[~left].sum())
