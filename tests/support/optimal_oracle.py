"""The least loss of any tree of some depth, by trying every one."""

from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd


def leaf_loss(criterion, y, weights, cost=None):
    """The weighted loss of one leaf. Classes are numbered from 0."""
    if criterion == "squared_error":
        return weights @ (y - np.average(y, weights=weights)) ** 2
    totals = np.bincount(y, weights, 0 if cost is None else len(cost))
    shares = totals[totals > 0] / totals.sum()
    if criterion == "misclassification":
        return totals.sum() - totals.max() if cost is None else (totals @ cost).min()
    terms = 1 - shares if criterion == "gini" else -np.log2(shares)
    return totals.sum() * (shares @ terms)


def left_sides(column):
    """Every set of rows that a split on the column can send left."""
    missing = column.isna().to_numpy()
    values = column.dropna().unique()
    if isinstance(column.dtype, pd.CategoricalDtype):
        sets = (chosen for size in range(len(values) + 1) for chosen in combinations(values, size))
        sides = [column.isin(chosen).to_numpy() for chosen in sets]
    else:
        sides = [(column <= value).to_numpy() for value in values]
    return sides + [side | missing for side in sides]


def least_loss(X, loss_of, max_depth, min_samples_leaf=1, leaf_cost=0.0):
    """`loss_of` takes the positions of a leaf's rows. Each leaf but one costs `leaf_cost`."""
    sides = {
        sum(1 << int(row) for row in np.flatnonzero(side))
        for name in X
        for side in left_sides(X[name])
    }

    @cache
    def least(rows, depth):
        if depth == 0:
            return loss_of([row for row in range(len(X)) if rows >> row & 1])
        parts = {(rows & side, rows & ~side) for side in sides}
        return min(
            [least(rows, 0)]
            + [
                least(left, depth - 1) + least(right, depth - 1) + leaf_cost
                for left, right in parts
                if min(left.bit_count(), right.bit_count()) >= min_samples_leaf
            ]
        )

    return least((1 << len(X)) - 1, max_depth)


def tree_loss(tree, X, loss_of, leaf_cost=0.0):
    """The same for a fitted tree, from the leaves that it sends the rows to."""
    leaves = np.ravel(tree.apply(X))
    groups = [np.flatnonzero(leaves == leaf) for leaf in np.unique(leaves)]
    return sum(map(loss_of, groups)) + leaf_cost * (len(groups) - 1)


def messy_table(rng, rows):
    """Numbers with ties and with gaps, and categories with gaps."""
    X = pd.DataFrame(
        {
            "real": rng.normal(size=rows),
            "tied": rng.integers(0, 5, rows).astype(float),
            "gappy": rng.integers(0, 8, rows).astype(float),
            "label": pd.Categorical(rng.choice(list("abcde"), rows)),
        }
    )
    for name in ("gappy", "label"):
        X[name] = X[name].mask(rng.random(rows) < rng.choice([0, 0.2]))
    return X
