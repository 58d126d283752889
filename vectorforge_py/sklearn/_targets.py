"""y and the weights, by scikit-learn's rules."""

import warnings
from collections.abc import Mapping
from functools import partial
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.exceptions import DataConversionWarning
from sklearn.utils import check_array

from .._data.frames import is_series
from .._data.labels import Examples, Target, Vector, own_labels, read_labels
from .._data.outcomes import join_targets, split_columns
from .._data.table import Data, as_array


def _columns(y: Any, several: bool) -> list[Vector]:
    if y is not None and not hasattr(y, "shape") and not is_series(y):
        y = as_array(y)
    shape: tuple[int, ...] = getattr(y, "shape", ())
    if issparse(y):
        raise ValueError("a sparse y, such as a sparse multilabel-indicator, is not supported")
    if len(shape) == 2 and shape[1] > 1 and not several:
        raise ValueError(
            f"y should be a 1d array, but has shape {shape}; use a forest, or wrap the model in "
            "one of sklearn.multioutput"
        )
    if len(shape) == 2 and shape[1] == 1:
        warnings.warn(
            "A column-vector y was passed when a 1d array was expected. Its one column is used.",
            DataConversionWarning,
            stacklevel=6,
        )
    return split_columns(y)[0]


def _read_weights(sample_weight: Any, rows: int) -> NDArray[np.float64] | None:
    """Checks the weights before `class_weight` scales them. One number applies to every row."""
    if sample_weight is None:
        return None
    weights: NDArray[np.float64] = check_array(
        np.full(rows, sample_weight) if isinstance(sample_weight, Number) else sample_weight,
        ensure_2d=False,
        dtype=np.float64,
        ensure_non_negative=True,
        input_name="sample_weight",
    )
    if weights.shape != (rows,):
        raise ValueError(
            f"sample_weight must have one value for each of the {rows} rows, but has shape "
            f"{weights.shape}"
        )
    if not weights.any():
        raise ValueError("every sample_weight is zero; at least one row needs a positive weight")
    return weights


def _read_target(labels: Vector, classifies: bool) -> Target:
    column, kind = read_labels(labels, classifies)
    if classifies and kind == "number":
        fractions = column.values[column.values > np.floor(column.values)]
        if len(fractions):
            raise ValueError(
                f"Unknown label type: y has continuous values such as {fractions[0]}, which cannot "
                "be classes; use a regressor, or give the labels as text"
            )
        kind = "nominal"
    return Target(column, kind, labels)


def read_targets(
    table: Data, y: Any, sample_weight: Any, classifies: bool, several: bool
) -> Examples:
    """Joins y and the weights to a table. A classifier takes any whole numbers as classes."""
    columns = _columns(y, several)
    weights = _read_weights(sample_weight, len(columns[0]))
    return join_targets(table, columns, weights, partial(_read_target, classifies=classifies))


def class_codes(target: Target) -> tuple[NDArray[np.intp], list[Any]]:
    """Each row's position among the sorted classes, and those classes."""
    values, levels = target.y.values, list(target.y.levels)
    if levels:
        ranks = np.argsort(np.argsort(np.array(levels, dtype=object)))
        values = np.append(ranks, -1)[values]
    _, rows, codes = np.unique(values, return_index=True, return_inverse=True)
    return codes, list(own_labels(target.labels, rows.tolist()))


def _listed_weights(class_weight: Mapping[Any, float], classes: list[Any]) -> NDArray[np.float64]:
    # A cross-validation fold may lack a class. So a key that is not in y counts as a typo only
    # if some class also has no key.
    unlisted = [label for label in classes if label not in class_weight]
    if unlisted and len(classes) - len(unlisted) < len(class_weight):
        spare = next(key for key in class_weight if key not in set(classes))
        raise ValueError(
            f"class_weight names {spare!r}, which is not in y, and leaves out {unlisted[0]}"
        )
    factors = np.array([class_weight.get(label, 1) for label in classes], dtype=np.float64)
    if not np.all(np.isfinite(factors) & (factors >= 0)):
        raise ValueError(f"class_weight must be finite and not negative, but got {class_weight}")
    return factors


def _row_factors(
    target: Target, class_weight: Any, weights: NDArray[np.float64] | None
) -> NDArray[np.float64]:
    codes, classes = class_codes(target)
    if isinstance(class_weight, Mapping):
        return _listed_weights(class_weight, classes)[codes]
    if isinstance(class_weight, str) and class_weight == "balanced":
        totals = np.bincount(codes, weights)
        return np.asarray(totals.sum() / (len(totals) * np.where(totals > 0, totals, np.inf)))[
            codes
        ]
    raise ValueError(
        'class_weight must be None, a dict of weights by label, "balanced" or, for a forest, '
        f'"balanced_subsample", but got {class_weight!r}'
    )


def weigh_classes(training: Examples, class_weight: Any, balances_weight: bool) -> Examples:
    """Multiplies the weights by `class_weight`, for each column of y in turn.

    "balanced" equalizes the classes' total weights if `balances_weight`, and otherwise their
    numbers of rows.
    """
    if class_weight is None:
        return training
    count = len(training.targets)
    by_target = class_weight if isinstance(class_weight, list) else [class_weight] * count
    if len(by_target) != count or (count > 1 and isinstance(class_weight, Mapping)):
        raise ValueError(f"class_weight must be a list with a dict for each of y's {count} columns")
    basis = training.weights if balances_weight else None
    pairs = zip(training.targets, by_target, strict=True)
    weights = np.prod([_row_factors(target, own, basis) for target, own in pairs], axis=0)
    return training._replace(
        weights=weights if training.weights is None else weights * training.weights
    )
