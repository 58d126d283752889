"""Scores of predictions. Unequal lengths and missing values are errors.

Classes are in a Categorical's declared order, and otherwise sorted (text by code point). The
scores of classes refuse predictions with fractions when y_true has none, and a `positive` that is
not among two or more classes, nor a declared category.
"""

from typing import Any

import numpy as np
import pandas as pd

from .. import _core
from ._vectors import label_vectors, number_vector, positive_vector


def _score_numbers(name: str, y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    pair = number_vector(y_true, "y_true"), number_vector(y_pred, "y_pred")
    weights = None if sample_weight is None else number_vector(sample_weight, "sample_weight")
    return float(_core.compute_metric(name, *pair, weights, None)["score"][0])


def _score_classes(
    name: str, y_true: Any, y_pred: Any, sample_weight: Any = None, positive: Any = None
) -> float:
    actual, predicted, _ = label_vectors(y_true, y_pred)
    weights = None if sample_weight is None else number_vector(sample_weight, "sample_weight")
    label = None if positive is None else positive_vector(positive)
    return float(_core.compute_metric(name, actual, predicted, weights, label)["score"][0])


def mse(y_true: Any, y_pred: Any) -> float:
    """The mean squared error."""
    return _score_numbers("mse", y_true, y_pred)


def rmse(y_true: Any, y_pred: Any) -> float:
    """The root of the mean squared error."""
    return _score_numbers("rmse", y_true, y_pred)


def r2_score(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    """The share of the variance explained. For a constant y_true it is 1 if exact, and else 0."""
    return _score_numbers("r2_score", y_true, y_pred, sample_weight)


def accuracy_score(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    """The share of the predictions that are right."""
    return _score_classes("accuracy_score", y_true, y_pred, sample_weight)


def precision_score(y_true: Any, y_pred: Any, positive: Any = None) -> float:
    """The share of predictions of `positive` that are right. By default it is the later of two."""
    return _score_classes("precision_score", y_true, y_pred, positive=positive)


def recall_score(y_true: Any, y_pred: Any, positive: Any = None) -> float:
    """The share of the rows of `positive` that were found. By default it is the later of two."""
    return _score_classes("recall_score", y_true, y_pred, positive=positive)


def f1_score(y_true: Any, y_pred: Any, positive: Any = None) -> float:
    """The harmonic mean of `precision_score` and `recall_score`."""
    return _score_classes("f1_score", y_true, y_pred, positive=positive)


def macro_precision(y_true: Any, y_pred: Any) -> float:
    """The mean precision of the classes in either argument."""
    return _score_classes("macro_precision", y_true, y_pred)


def macro_recall(y_true: Any, y_pred: Any) -> float:
    """The mean recall of the classes in either argument."""
    return _score_classes("macro_recall", y_true, y_pred)


def macro_f1(y_true: Any, y_pred: Any) -> float:
    """The mean F1 of the classes in either argument."""
    return _score_classes("macro_f1", y_true, y_pred)


def confusion_matrix(y_true: Any, y_pred: Any) -> pd.DataFrame:
    """Counts, with a row for each actual class and a column for each predicted one."""
    actual, predicted, levels = label_vectors(y_true, y_pred)
    found = _core.compute_metric("confusion_matrix", actual, predicted, None, None)
    labels = [levels[int(position)] for position in found["level"]]
    counts = found["counts"].astype(np.int64).reshape(len(labels), -1)
    names = [pd.Index(labels, name=name) for name in ("Actual", "Predicted")]
    return pd.DataFrame(counts, names[0], names[1], copy=False)
