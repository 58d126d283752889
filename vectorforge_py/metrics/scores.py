"""Scores of predictions. Unequal lengths and missing values are errors.

Classes are in a Categorical's declared order, and otherwise sorted (text by code point).
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._data.columns import as_series, distinct_cells, read_column
from .._data.labels import Vector, read_vector, read_weights
from .._data.spelling import label_text

_SUBJECTS = ("y_true", "y_pred")


def _read_pair(y_true: Any, y_pred: Any) -> list[Vector]:
    pair = [read_vector(y_true, "y_true"), read_vector(y_pred, "y_pred")]
    if len(pair[0]) != len(pair[1]):
        raise ValueError(f"y_true has {len(pair[0])} values, but y_pred has {len(pair[1])}")
    if not len(pair[0]):
        raise ValueError("y_true and y_pred are empty; a score needs at least one value")
    for values, subject in zip(pair, _SUBJECTS, strict=True):
        if pd.isna(values).any() or (values.dtype.kind in "OUT" and (values == "").any()):
            raise ValueError(f"{subject} has a missing value; drop or fill such rows first")
    return pair


def _read_numbers(y_true: Any, y_pred: Any) -> list[NDArray[np.float64]]:
    pair = [
        np.asarray(values) if isinstance(values.dtype, pd.CategoricalDtype) else values
        for values in _read_pair(y_true, y_pred)
    ]
    columns = list(map(read_column, pair, _SUBJECTS))
    for column, subject in zip(columns, _SUBJECTS, strict=True):
        if column.kind != "number":
            raise ValueError(f"{subject} must hold numbers")
    return [column.values.astype(np.float64, copy=False) for column in columns]


def _relative_weights(sample_weight: Any, rows: int) -> NDArray[np.float64]:
    """The largest is 1, which keeps their sum in range."""
    weights = read_weights(sample_weight)
    if weights is None:
        return np.ones(rows)
    if (
        len(weights) != rows
        or not (np.isfinite(weights) & (weights >= 0)).all()
        or not weights.any()
    ):
        raise ValueError(
            "sample_weight must be a finite number of at least 0 for each row, and not all 0"
        )
    return weights / float(weights.max())


def mse(y_true: Any, y_pred: Any) -> float:
    """The mean squared error."""
    truth, predicted = _read_numbers(y_true, y_pred)
    return float(np.mean((truth - predicted) ** 2))


def rmse(y_true: Any, y_pred: Any) -> float:
    """The root of the mean squared error."""
    return float(np.sqrt(mse(y_true, y_pred)))


def r2_score(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    """The share of the variance explained. For a constant y_true it is 1 if exact, and else 0."""
    truth, predicted = _read_numbers(y_true, y_pred)
    weights = _relative_weights(sample_weight, len(truth))
    truth, predicted, weights = (values[weights > 0] for values in (truth, predicted, weights))
    if (truth == truth[0]).all():
        return float((truth == predicted).all())
    unit = np.ptp(truth)  # keeps the squares in range
    error, spread = (truth - predicted) / unit, (truth - np.average(truth, weights=weights)) / unit
    return float(1 - np.sum(weights * error**2) / np.sum(weights * spread**2))


class _Classes(NamedTuple):
    """Both arguments as positions in `labels`, which are the classes that occur."""

    labels: list[Any]
    truth: NDArray[np.intp]
    predicted: NDArray[np.intp]
    declared: list[Any]
    numeric: bool

    def position(self, label: Any) -> int | None:
        if self.numeric and not isinstance(label, str):
            return self.labels.index(label) if label in self.labels else None
        texts = [label_text(known) for known in self.labels]
        return texts.index(label_text(label)) if label_text(label) in texts else None


def _read_classes(y_true: Any, y_pred: Any) -> _Classes:
    pair = [as_series(values) for values in _read_pair(y_true, y_pred)]
    codes, cells, families = zip(*map(distinct_cells, pair, _SUBJECTS), strict=True)
    numeric = families == ("numbers", "numbers")
    key = (lambda cell: cell) if numeric else label_text
    is_declared = [isinstance(values.dtype, pd.CategoricalDtype) for values in pair]
    declared = [cell for side in (0, 1) if is_declared[side] for cell in cells[side]]
    others = [cell for side in (0, 1) if not is_declared[side] for cell in cells[side]]
    ordered: dict[Any, Any] = {}
    for cell in declared + sorted(others, key=None if families[0] == families[1] else label_text):
        ordered.setdefault(key(cell), cell)
    positions = {name: i for i, name in enumerate(ordered)}
    both = [np.array([positions[key(cell)] for cell in cells[i]])[codes[i]] for i in (0, 1)]
    used = np.bincount(np.concatenate(both), minlength=len(ordered)) > 0
    labels = [cell for cell, occurs in zip(ordered.values(), used, strict=True) if occurs]
    renumbered = np.cumsum(used) - 1
    levels = list(dict.fromkeys(declared))
    return _Classes(labels, renumbered[both[0]], renumbered[both[1]], levels, numeric)


def class_scores(right: Any, actual: Any, predicted: Any) -> dict[str, NDArray[np.float64]]:
    """Each class's precision, recall and F1, from its counts. A zero denominator gives 0."""
    totals = {"precision": predicted, "recall": actual, "f1": (actual + predicted) / 2}
    return {name: right / np.where(total > 0, total, 1) for name, total in totals.items()}


def _scores(classes: _Classes, name: str) -> NDArray[np.float64]:
    groups = classes.truth[classes.truth == classes.predicted], classes.truth, classes.predicted
    return class_scores(*(np.bincount(g, minlength=len(classes.labels)) for g in groups))[name]


def _default_positive(classes: _Classes) -> Any:
    for candidates in (classes.labels, classes.declared):
        if len(candidates) == 2 and len(classes.labels) <= 2:
            return candidates[1]
    if classes.numeric and classes.labels in ([0], [1]):
        return 1
    count = "one class" if len(classes.labels) == 1 else f"{len(classes.labels)} classes"
    raise ValueError(f"there are not two classes but {count}; give positive, or use a macro score")


def _score_of(name: str, y_true: Any, y_pred: Any, positive: Any) -> float:
    classes = _read_classes(y_true, y_pred)
    if np.ndim(positive):
        raise ValueError("positive must be one label")
    position = classes.position(_default_positive(classes) if positive is None else positive)
    return 0.0 if position is None else float(_scores(classes, name)[position])


def accuracy_score(y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
    """The share of the predictions that are right."""
    classes = _read_classes(y_true, y_pred)
    right = classes.truth == classes.predicted
    return float(np.average(right, weights=_relative_weights(sample_weight, len(right))))


def precision_score(y_true: Any, y_pred: Any, positive: Any = None) -> float:
    """The share of predictions of `positive` that are right. By default it is the later of two."""
    return _score_of("precision", y_true, y_pred, positive)


def recall_score(y_true: Any, y_pred: Any, positive: Any = None) -> float:
    """The share of the rows of `positive` that were found. By default it is the later of two."""
    return _score_of("recall", y_true, y_pred, positive)


def f1_score(y_true: Any, y_pred: Any, positive: Any = None) -> float:
    """The harmonic mean of `precision_score` and `recall_score`."""
    return _score_of("f1", y_true, y_pred, positive)


def macro_precision(y_true: Any, y_pred: Any) -> float:
    """The mean precision of the classes in either argument."""
    return float(_scores(_read_classes(y_true, y_pred), "precision").mean())


def macro_recall(y_true: Any, y_pred: Any) -> float:
    """The mean recall of the classes in either argument."""
    return float(_scores(_read_classes(y_true, y_pred), "recall").mean())


def macro_f1(y_true: Any, y_pred: Any) -> float:
    """The mean F1 of the classes in either argument."""
    return float(_scores(_read_classes(y_true, y_pred), "f1").mean())


def confusion_matrix(y_true: Any, y_pred: Any) -> pd.DataFrame:
    """Counts, with a row for each actual class and a column for each predicted one."""
    classes = _read_classes(y_true, y_pred)
    size = len(classes.labels)
    counts = np.bincount(classes.truth * size + classes.predicted, minlength=size * size)
    names = [pd.Index(classes.labels, name=name) for name in ("Actual", "Predicted")]
    return pd.DataFrame(counts.reshape(size, size), names[0], names[1])
