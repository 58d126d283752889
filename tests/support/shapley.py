"""Shapley values and interactions by their definitions, from the worth of every coalition."""

from itertools import combinations, product
from math import comb

import numpy as np
import pandas as pd

import vectorforge_py as vf


def raw(model, X):
    if isinstance(model, vf.GradientBoosting):
        return model.predict_raw(X)
    if not hasattr(model, "classes_"):
        return np.asarray(model.predict(X))
    shares = model.predict_proba(X)
    return np.hstack(shares) if isinstance(shares, list) else shares


def coalitions(count):
    return np.array(list(product([False, True], repeat=count)))


def shapley_values(worth, known):
    """`worth` is coalitions by rows by any outputs. The result has the players second."""
    count, values = known.shape[1], []
    for has in known.T:
        shares = [1 / (count * comb(count - 1, size)) for size in known[~has].sum(axis=1)]
        values.append(np.tensordot(shares, worth[has] - worth[~has], 1))
    return np.stack(values, axis=1)


def shapley_interactions(worth, known):
    count, values = known.shape[1], shapley_values(worth, known)
    pairs = np.zeros((len(values), count, *values.shape[1:]))
    for i, j in combinations(range(count), 2):
        a, b = known[:, i], known[:, j]
        shares = [0.5 / ((count - 1) * comb(count - 2, n)) for n in known[~a & ~b].sum(axis=1)]
        gains = worth[a & b] - worth[a & ~b] - worth[~a & b] + worth[~a & ~b]
        pairs[:, i, j] = pairs[:, j, i] = np.tensordot(shares, gains, 1)
    pairs[:, range(count), range(count)] = values - pairs.sum(axis=2)
    return pairs


def interventional_values(predict, X, background):
    """From the predictions of every mixture of a row of X and a row of the background."""
    known, both = coalitions(X.shape[1]), pd.concat([X, background], ignore_index=True)
    shape = (len(known), len(X), len(background))
    coalition, own, other = np.indices(shape).reshape(3, -1)
    mixtures = {
        name: both[name].array.take(np.where(known[coalition, j], own, len(X) + other))
        for j, name in enumerate(X)
    }
    predictions = predict(pd.DataFrame(mixtures))
    return shapley_values(predictions.reshape(*shape, *predictions.shape[1:]).mean(axis=2), known)
