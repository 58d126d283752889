"""Gradient boosting and AdaBoost.R2 from their definitions, by brute force."""

import numpy as np
from scipy.special import expit, softmax, xlogy
from sklearn.tree import DecisionTreeRegressor

from support.generated import mixed_problem, quantile_for
from support.oracle import goes_left

LOSSES = ["squared_error", "absolute_error", "quantile", "poisson", "two classes", "three classes"]


def problem_for(loss, rows=400, seed=0):
    """X with numbers, gaps and text, a y that suits the loss, and the arguments that ask for it."""
    if loss.endswith("classes"):
        X, y = mixed_problem("gini", rows, seed)
        return X, np.minimum(y, 1) if loss == "two classes" else y, {"mode": "classification"}
    return *mixed_problem(loss, rows, seed), {"loss": loss, "quantile": quantile_for(loss, 0.8)}


def level_of(loss):
    return {"absolute_error": 0.5, "quantile": 0.8}.get(loss)


def slopes(loss, y, scores):
    """Minus the first derivative, and the second, with a column for each tree of a round."""
    y = y[:, None]
    if loss == "two classes":
        return y - expit(scores), expit(scores) * expit(-scores)
    if loss == "three classes":
        p = softmax(scores, axis=1)
        return (y == np.arange(3)) - p, p * (1 - p) * 3 / 2
    if loss == "poisson":
        return y - np.exp(scores), np.exp(scores)
    if loss == "squared_error":
        return y - scores, np.ones_like(scores)
    return (y > scores) * level_of(loss) + (y < scores) * (level_of(loss) - 1), np.ones_like(scores)


def row_losses(loss, y, scores):
    if loss == "three classes":
        return -np.log(softmax(scores, axis=1)[np.arange(len(y)), y])
    if loss == "two classes":
        return np.logaddexp(0, scores) - y * scores
    if loss == "poisson":
        return xlogy(y, y) - y * scores - y + np.exp(scores)
    error = y - scores
    pinball = np.maximum(0.8 * error, -0.2 * error)
    return {"squared_error": error**2, "absolute_error": abs(error), "quantile": pinball}[loss]


def quantile_of(values, weights, level):
    """The middle of the values at which the pinball loss is least."""
    errors = values[:, None] - values
    losses = weights @ np.maximum(level * errors, (level - 1) * errors)
    best = values[losses <= losses.min() * (1 + 1e-13)]
    return (best.min() + best.max()) / 2


def initial_scores(loss, y, weights):
    if level_of(loss):
        return np.array([quantile_of(y, weights, level_of(loss))])
    if loss == "three classes":
        return np.log(np.bincount(y, weights) / weights.sum())
    mean = np.average(y, weights=weights, keepdims=True)
    if loss == "squared_error":
        return mean
    return np.log(mean if loss == "poisson" else mean / (1 - mean))


def node_rows(nodes, X):
    """For each node of one tree of `splits()`, a mask of the rows that reach it."""
    masks = {0: np.ones(len(X), bool)}
    for node in nodes.dropna(subset="feature").itertuples():
        left = goes_left(node, X[node.feature].to_numpy())
        masks[node.left], masks[node.right] = masks[node.node] & left, masks[node.node] & ~left
    return masks


def newton_gains(sides, pull, curvature, l2):
    """The gain of each split, given as a row of `sides` that marks the rows going left."""

    def worth(rows):
        return (rows @ pull) ** 2 / (rows @ curvature + l2)

    return worth(sides) + worth(~sides) - worth(np.ones(len(pull)))


def numeric_splits(X, least):
    """Every way to part the rows at a threshold, with missing values on either side."""
    sides = []
    for column in X.select_dtypes("number").to_numpy().T:
        below = column <= np.unique(column[~np.isnan(column)])[:, None]
        sides += [below, below | np.isnan(column)]
    sides = np.concatenate(sides)
    return sides[(sides.sum(axis=1) >= least) & ((~sides).sum(axis=1) >= least)]


def adaboost_r2(X, y, weights, loss, rate, rounds, **tree_options):
    """Drucker's algorithm on weighted rows. Gives each tree's predictions, say and error."""
    predictions, says, errors = [], [], []
    for _ in range(rounds):
        weights = weights / weights.sum()
        predicted = DecisionTreeRegressor(**tree_options).fit(X, y, weights).predict(X)
        miss = abs(predicted - y) / abs(predicted - y)[weights > 0].max()
        miss = {"linear": miss, "square": miss**2, "exponential": 1 - np.exp(-miss)}[loss]
        error = weights @ miss
        if error >= 0.5:
            break
        beta = error / (1 - error)
        predictions.append(predicted), says.append(-rate * np.log(beta)), errors.append(error)
        weights = weights * beta ** (rate * (1 - miss))
    return np.array(predictions), np.array(says), np.array(errors)


def weighted_medians(predictions, says):
    """For each column, the least prediction that has half of the say at or below it."""
    at_or_below = np.einsum("t,stn->sn", says, predictions[None] <= predictions[:, None])
    return np.where(at_or_below >= says.sum() / 2, predictions, np.inf).min(axis=0)
