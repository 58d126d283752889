"""Models across the bridge: their bytes, and beside them what the file leaves to the host."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

import pandas as pd
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from .._base.array_model import Arrays
from .._base.model import Model
from .._data.columns import as_series
from .._data.labels import Vector, own_labels, read_labels, read_vector
from .._data.spelling import label_text
from .._data.table import as_array, open_table
from ..loading import load_model
from ..pipelines.composite import Composite
from ..pipelines.pipeline import Pipeline
from ..preprocessing.encoders import LabelEncoder
from ..trees._fitted import Fitted
from ._from_r import from_r
from ._install import attach_package
from ._session import RObject, call, null, raw, texts
from ._to_r import column, convert, frame

AnyModel = TypeVar("AnyModel", bound=Model)
State = Fitted | Arrays

_SETTINGS = ("n_jobs", "warm_start")
"""The parameters that do not shape a model, and so are not in its file."""


def _last_step(model: Any) -> Any:
    return _last_step(model.steps[-1]) if isinstance(model, Pipeline) and model.steps else model


def _classifiers(model: Any) -> list[Any]:
    """The fitted objects that hold a model's classes: first the one that it predicts with."""
    if isinstance(model, Pipeline):
        return _classifiers(model._state[0][-1]) + _classifiers(model.steps[-1])
    state = getattr(model, "_fitted", None)
    return [model] if isinstance(state, State) and len(state.classes) else []


def _has_number_classes(state: State) -> bool:
    kind = state.facts["class_kind"] if isinstance(state, Fitted) else state.stored["classes.kind"]
    return bool(kind[0] == "number")


def _label_prototype(state: State | None) -> RObject:
    """An R vector of the type and levels that the classes should have there."""
    if state is not None and state.declared is not None:
        return column(pd.Categorical([], dtype=state.declared), "y")
    if state is not None and _has_number_classes(state):
        return column(state.classes, "y")
    return null()


def _with_prototype(state: State, prototype: Any) -> State:
    if isinstance(prototype, pd.Categorical):
        levels = prototype.categories
        if state.classes.dtype == bool:
            levels = pd.Index(levels == "TRUE")
        elif state.classes.dtype != object:
            levels = pd.Index(pd.to_numeric(levels.to_numpy(object)))
        return replace(state, declared=pd.CategoricalDtype(levels, prototype.ordered))
    if _has_number_classes(state):
        return replace(state, classes=state.classes.astype(prototype.dtype))
    return state


def _with_own_labels(state: State, labels: Vector) -> State:
    """Takes the classes from y, as a fit in Python does."""
    distinct = as_series(labels).reset_index(drop=True).drop_duplicates()
    rows = dict(zip(map(label_text, distinct.tolist()), distinct.index, strict=True))
    classes = own_labels(labels, [rows[label_text(label)] for label in state.classes.tolist()])
    declared = labels.dtype if isinstance(labels.dtype, pd.CategoricalDtype) else None
    return replace(state, classes=classes, declared=declared)


def model_to_r(model: Model) -> RObject:
    """A fitted model as an object of the R package."""
    check_is_fitted(model, msg="only a fitted %(name)s crosses to R; fit it, or use r.fit")
    stored = model.to_bytes()
    attach_package()
    settings = {key: value for key, value in model.get_params().items() if key in _SETTINGS}
    prototype = _label_prototype(next((each._fitted for each in _classifiers(model)), None))
    return call("restore_model", raw(stored), convert(settings, "the settings"), prototype)


def model_from_r(value: RObject) -> Any:
    """A fitted object of the R package as a Python model."""
    parts = from_r(call("model_parts", value, texts(_SETTINGS)))
    model = load_model(parts["bytes"])
    for name, setting in dict(parts["settings"]).items():
        kind = int if name == "n_jobs" else bool
        setattr(model, name, None if setting is None else kind(setting[0]))
    for classifier in _classifiers(model):
        classifier._fitted = _with_prototype(classifier._fitted, parts["prototype"])
    return model


def _argument(name: str, value: Any) -> RObject:
    """A constructor's argument. A model among them, such as a step, is made anew in R."""
    if isinstance(value, Model):
        return _construct(value, {})
    if isinstance(value, list | tuple) and any(isinstance(item, Model) for item in value):
        value = [_argument(name, item) for item in value]
    converted = convert(value, name)
    return call("unlist", converted) if isinstance(value, Mapping) else converted


def _construct(model: Model, changes: dict[str, Any]) -> RObject:
    name = type(model).__name__
    if not call("is_exported", texts([name]))[0]:
        raise TypeError(
            f"the R package has no class {name}; use one that it has, such as DecisionTree or "
            "RandomForest, or fit this model in Python and pass it to to_r"
        )
    parameters = model.get_params(deep=False)
    if isinstance(model, Pipeline) and changes:
        steps = [_argument("steps", step) for step in model.steps[:-1]]
        changes = {"steps": [*steps, _construct(model.steps[-1], changes)]}
    parameters |= changes
    # A trailing underscore only keeps a name such as lambda_ clear of Python's keywords.
    arguments = {key.rstrip("_"): _argument(key, value) for key, value in parameters.items()}
    return call("new_model", texts([name]), convert(arguments, "the parameters"))


def _table(X: Any) -> RObject:
    source = open_table(X)
    if not source.names and (matrix := as_array(X)).dtype.kind in "fiub":
        return convert(matrix, "X")
    return frame(source, null())


def _take_state(model: Any, fitted: Any) -> None:
    """Gives a model, and each of its parts, all of `fitted` but the parameters."""
    if isinstance(model, Composite):
        for part, fitted_part in zip(model._parts(), fitted._parts(), strict=True):
            if fitted_part is not None:
                _take_state(part, fitted_part)
    for name in vars(fitted).keys() - model.get_params(deep=False).keys():
        setattr(model, name, getattr(fitted, name))


def fit(model: AnyModel, X: Any, y: Any = None, sample_weight: Any = None) -> AnyModel:
    """Fits a copy of `model` in R, with the R package's own build, and returns it.

    The arguments are those of the model's `fit`. `model` itself is left as it is.

    Raises:
        RError: R refused the parameters or the data.
    """
    if not isinstance(model, Model):
        raise TypeError(f"fit needs a model of vectorforge's, but got a {type(model).__name__}")
    attach_package()
    table = column(read_vector(X, "x"), "x") if isinstance(model, LabelEncoder) else _table(X)
    arguments, changes, labels = {"X": table}, {}, None
    if y is not None:
        mode = getattr(_last_step(model), "mode", None)
        labels = read_vector(y, "y")
        read, kind = read_labels(labels, mode == "classification")
        # A factor's levels are text, so categories that are numbers or booleans go as those.
        if kind == "text":
            factor = pd.Categorical.from_codes(read.values, pd.Index(list(read.levels)))
            arguments["y"] = column(factor, "y")
        else:
            numbers = column(read.values, "y")
            arguments["y"] = call("as.logical", numbers) if kind == "boolean" else numbers
        if kind == "nominal" and mode == "auto":
            changes["mode"] = "classification"
    if sample_weight is not None:
        weights = read_vector(sample_weight, "sample_weight")
        arguments["sample_weight"] = column(weights, "sample_weight")

    fitted = model_from_r(call("fit_model", _construct(model, changes), convert(arguments, "fit")))
    if labels is not None:
        for classifier in _classifiers(fitted):
            classifier._fitted = _with_own_labels(classifier._fitted, labels)
    result: AnyModel = clone(model)
    _take_state(result, fitted)
    return result
