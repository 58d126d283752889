"""y and the weights, by scikit-learn's rules."""

import warnings
from collections.abc import Mapping
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.exceptions import DataConversionWarning
from sklearn.utils import check_array

from .._data.frames import is_series
from .._data.labels import Examples, own_labels, read_labels, read_vector
from .._data.table import Data, as_array


def _single_output(y: Any, classifies: bool) -> Any:
    if y is not None and not hasattr(y, "shape") and not is_series(y):
        y = as_array(y)
    shape: tuple[int, ...] = getattr(y, "shape", ())
    if issparse(y) or (len(shape) == 2 and shape[1] > 1):
        wrapper = "MultiOutputClassifier" if classifies else "MultiOutputRegressor"
        raise ValueError(
            f"y has shape {shape}, but multi-output and sparse y are not supported; pass one dense "
            f"column, or wrap the model in sklearn.multioutput.{wrapper}"
        )
    if len(shape) == 2:
        warnings.warn(
            "A column-vector y was passed when a 1d array was expected. Its one column is used.",
            DataConversionWarning,
            stacklevel=6,
        )
    return y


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


def read_targets(table: Data, y: Any, sample_weight: Any, classifies: bool) -> Examples:
    """Joins y and the weights to a table. A classifier takes any whole numbers as classes."""
    labels = read_vector(_single_output(y, classifies), "y")
    column, kind = read_labels(labels, classifies)
    if classifies and kind == "number":
        fractions = column.values[column.values > np.floor(column.values)]
        if len(fractions):
            raise ValueError(
                f"Unknown label type: y has continuous values such as {fractions[0]}, which cannot "
                "be classes; use a regressor, or give the labels as text"
            )
        kind = "nominal"
    return Examples(table, column, kind, _read_weights(sample_weight, len(labels)), labels)


def class_codes(training: Examples) -> tuple[NDArray[np.intp], list[Any]]:
    """Each row's position among the sorted classes, and those classes."""
    values, levels = training.y.values, list(training.y.levels)
    if levels:
        ranks = np.argsort(np.argsort(np.array(levels, dtype=object)))
        values = np.append(ranks, -1)[values]
    _, rows, codes = np.unique(values, return_index=True, return_inverse=True)
    return codes, list(own_labels(training.labels, rows.tolist()))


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


def weigh_classes(training: Examples, class_weight: Any, balances_weight: bool) -> Examples:
    """Multiplies the weights by `class_weight`.

    "balanced" equalizes the classes' total weights if `balances_weight`, and otherwise their
    numbers of rows.
    """
    if class_weight is None:
        return training
    if isinstance(class_weight, list) and len(class_weight) == 1:  # a dict for each output
        class_weight = class_weight[0]
    codes, classes = class_codes(training)
    if isinstance(class_weight, Mapping):
        factors = _listed_weights(class_weight, classes)
    elif isinstance(class_weight, str) and class_weight == "balanced":
        totals = np.bincount(codes, training.weights if balances_weight else None)
        factors = totals.sum() / (len(totals) * np.where(totals > 0, totals, np.inf))
    else:
        raise ValueError(
            'class_weight must be None, a dict of weights by label, "balanced" or, for a forest, '
            f'"balanced_subsample", but got {class_weight!r}'
        )
    weights = factors[codes]
    return training._replace(
        weights=weights if training.weights is None else weights * training.weights
    )
