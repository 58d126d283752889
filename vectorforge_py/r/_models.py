"""Taking a model apart for the trip to R, and putting one from R together.

A model crosses as its model file, plus the two things that the file omits: the run-time settings,
and a prototype, which is a vector with the type and the levels of the class labels.
"""

from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd
from sklearn.utils.validation import check_is_fitted

from .._base.model import Model
from .._base.state import FittedState
from .._data.columns import as_series
from .._data.labels import Vector, declared_categories, own_labels
from .._data.spelling import label_texts
from ..loading import load_model
from ..pipelines.pipeline import Pipeline

SETTINGS = ("n_jobs", "warm_start")
"""The parameters that do not affect the fitted model, and so are not in its file."""


class ModelParts(NamedTuple):
    """What crosses to R. `prototype` is None if the file's own label type will do."""

    stored: bytes
    settings: dict[str, Any]
    prototype: Any


def _classifiers(model: Any) -> list[Any]:
    """The fitted objects that hold a model's classes. The one that predicts comes first."""
    if isinstance(model, Pipeline):
        return _classifiers(model._state[0][-1]) + _classifiers(model.steps[-1])
    state = getattr(model, "_fitted", None)
    return [model] if isinstance(state, FittedState) and len(state.classes) else []


def _label_prototype(state: FittedState) -> Any:
    if state.declared is not None:
        return pd.Categorical([], dtype=state.declared)
    return state.classes if state.class_kind == "number" else None


def _with_prototype(state: FittedState, prototype: Any) -> FittedState:
    if isinstance(prototype, pd.Categorical):
        levels = prototype.categories
        if state.classes.dtype == bool:
            levels = pd.Index(levels == "TRUE")
        elif state.classes.dtype != object:
            levels = pd.Index(pd.to_numeric(levels.to_numpy(object)))
        return replace(state, declared=pd.CategoricalDtype(levels, prototype.ordered))
    if state.class_kind == "number":
        return replace(state, classes=state.classes.astype(prototype.dtype))
    return state


def _with_own_labels(state: FittedState, labels: Vector) -> FittedState:
    """Takes the classes from y, as a fit in Python does."""
    distinct = as_series(labels).reset_index(drop=True).drop_duplicates()
    cells = distinct.tolist()
    if state.class_kind == "number":  # The classes may have been given as text, such as "1.0".
        cells = [float(cell) if isinstance(cell, str) else cell for cell in cells]
    rows = dict(zip(label_texts(cells), distinct.index, strict=True))
    classes = own_labels(labels, [rows[text] for text in label_texts(state.classes.tolist())])
    return replace(state, classes=classes, declared=declared_categories(labels))


def restore_labels(model: Model, labels: Vector) -> None:
    """Gives the classes of a model that R fitted the types that they have in y."""
    for classifier in _classifiers(model):
        classifier._fitted = _with_own_labels(classifier._fitted, labels)


def model_parts(model: Model) -> ModelParts:
    """Takes a fitted model apart."""
    check_is_fitted(model, msg="only a fitted %(name)s crosses to R; fit it, or use r.fit")
    stored, classifiers = model.to_bytes(), _classifiers(model)
    settings = {key: value for key, value in model.get_params().items() if key in SETTINGS}
    prototype = _label_prototype(classifiers[0]._fitted) if classifiers else None
    return ModelParts(stored, settings, prototype)


def model_from_parts(parts: dict[str, Any]) -> Any:
    """Builds a model from the converted result of `model_parts` in bridge.R."""
    model = load_model(parts["bytes"])
    for name, setting in dict(parts["settings"]).items():
        kind = int if name == "n_jobs" else bool
        setattr(model, name, None if setting is None else kind(setting[0]))
    for classifier in _classifiers(model):
        classifier._fitted = _with_prototype(classifier._fitted, parts["prototype"])
    return model
