"""Scores of predictions. Unequal lengths and missing values are errors.

Classes are in a Categorical's declared order, and otherwise sorted (text by code point). The
scores of classes refuse predictions with fractions when y_true has none, and a `positive` that is
not among two or more classes, nor a declared category.
"""

from typing import Any

import numpy as np
import pandas as pd

from .. import _core
from .._data.alignment import check_row_order
from ._vectors import label_vectors, number_vector, positive_vector


def _score(name: str, pairs: list[Any], sample_weight: Any = None, positive: Any = None) -> float:
    weights = None if sample_weight is None else number_vector(sample_weight, "sample_weight")
    label = None if positive is None else positive_vector(positive)
    return float(_core.compute_metric(name, pairs, weights, label)["score"][0])


def _check_row_order(y_true: Any, y_pred: Any, sample_weight: Any = None) -> None:
    check_row_order(y_true, {"y_pred": y_pred, "sample_weight": sample_weight}, subject="y_true")


def score_numbers(name: str, *pairs: tuple[Any, Any], weights: Any = None, **traits: Any) -> float:
    """The core's metric of that name, given y_true and y_pred for each column of y."""
    for pair in pairs:
        _check_row_order(*pair)
    vectors = [(number_vector(a, "y_true", **traits), number_vector(b, "y_pred")) for a, b in pairs]
    return _score(name, vectors, weights)


def score_classes(
    name: str, *pairs: tuple[Any, Any], weights: Any = None, positive: Any = None
) -> float:
    """As `score_numbers`, for labels."""
    for pair in pairs:
        _check_row_order(*pair)
    return _score(name, [label_vectors(*pair)[:2] for pair in pairs], weights, positive)


def mse(y_true: Any, y_pred: Any) -> float:
    """The mean squared error."""
    return score_numbers("mse", (y_true, y_pred))


def rmse(y_true: Any, y_pred: Any) -> float:
    """The root of the mean squared error."""
    return score_numbers("rmse", (y_true, y_pred))


def r2_score(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    """The share of the variance explained. For a constant y_true it is 1 if exact, and else 0."""
    _check_row_order(y_true, None, sample_weight)
    return score_numbers("r2", (y_true, y_pred), weights=sample_weight)


def accuracy_score(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    """The share of the predictions that are right."""
    _check_row_order(y_true, None, sample_weight)
    return score_classes("accuracy", (y_true, y_pred), weights=sample_weight)


def precision_score(y_true: Any, y_pred: Any, positive: Any = None) -> float:
    """The share of predictions of `positive` that are right. By default it is the later of two."""
    return score_classes("precision", (y_true, y_pred), positive=positive)


def recall_score(y_true: Any, y_pred: Any, positive: Any = None) -> float:
    """The share of the rows of `positive` that were found. By default it is the later of two."""
    return score_classes("recall", (y_true, y_pred), positive=positive)


def f1_score(y_true: Any, y_pred: Any, positive: Any = None) -> float:
    """The harmonic mean of `precision_score` and `recall_score`."""
    return score_classes("f1", (y_true, y_pred), positive=positive)


def macro_precision(y_true: Any, y_pred: Any) -> float:
    """The mean precision of the classes in either argument."""
    return score_classes("macro_precision", (y_true, y_pred))


def macro_recall(y_true: Any, y_pred: Any) -> float:
    """The mean recall of the classes in either argument."""
    return score_classes("macro_recall", (y_true, y_pred))


def macro_f1(y_true: Any, y_pred: Any) -> float:
    """The mean F1 of the classes in either argument."""
    return score_classes("macro_f1", (y_true, y_pred))


def confusion_matrix(y_true: Any, y_pred: Any) -> pd.DataFrame:
    """Counts, with a row for each actual class and a column for each predicted one."""
    _check_row_order(y_true, y_pred)
    actual, predicted, levels = label_vectors(y_true, y_pred)
    found = _core.compute_metric("confusion_matrix", [(actual, predicted)], None, None)
    labels = [levels[int(position)] for position in found["level"]]
    counts = found["counts"].astype(np.int64).reshape(len(labels), -1)
    names = [pd.Index(labels, name=name) for name in ("Actual", "Predicted")]
    return pd.DataFrame(counts, names[0], names[1], copy=False)
