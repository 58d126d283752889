"""Fitting a Python model with the R package's own build."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import clone

from .._base.model import Model
from .._data.alignment import check_row_order
from .._data.grouping import column_values, group_vector, read_groups, without_groups
from .._data.labels import declared_levels, may_classify, read_labels, read_vector
from .._data.outcomes import RowArguments, read_offset, split_columns
from .._data.survival import is_survival
from .._data.table import open_table
from ..pipelines.composite import Composite
from ..pipelines.pipeline import Pipeline
from ..preprocessing.encoders import LabelEncoder
from ..trees._parameters import unambiguous_mtry
from ._from_r import from_r
from ._install import attach_package
from ._models import restore_labels
from ._session import RObject, call, null, texts
from ._to_r import column, convert, frame, survival

AnyModel = TypeVar("AnyModel", bound=Model)


def _last_step(model: Any) -> Any:
    return _last_step(model.steps[-1]) if isinstance(model, Pipeline) and model.steps else model


def _argument(name: str, value: Any) -> RObject:
    """Converts a constructor's argument. A model in it, such as a step, is constructed in R."""
    if isinstance(value, Model):
        return _construct(value, {})
    if isinstance(value, list | tuple) and any(isinstance(item, Model) for item in value):
        value = [_argument(name, item) for item in value]
    if name == "mtry":
        value = unambiguous_mtry(value)
    if name == "interaction_cst" and value is not None:  # R counts positions from 1.
        value = [[c + 1 if isinstance(c, Integral) else c for c in group] for group in value]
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
    made = call("new_model", texts([name]), convert(arguments, "the parameters"))
    continues = parameters.get("warm_start") and model.__sklearn_is_fitted__()
    return call("with_state", made, convert(model, "model")) if continues else made


def _table(X: Any) -> RObject:
    if issparse(X):
        return convert(X, "X")
    source = open_table(X)
    return frame(source, null()) if source.matrix is None else convert(source.matrix, "X")


def _groups(groups: Any) -> RObject:
    """Whole numbers that R cannot hold exactly cross as text, which names the same groups."""
    vector = group_vector(groups)
    if (read := read_groups(vector)).kind == "text":
        vector = np.array([*read.levels, None], dtype=object)[read.values]
    return column(vector, "groups")


def _copy_state(model: Any, fitted: Any) -> None:
    """Copies the fitted state, but not the parameters, into a model and each of its parts."""
    if isinstance(model, Composite):
        for part, fitted_part in zip(model._parts(), fitted._parts(), strict=True):
            if fitted_part is not None:
                _copy_state(part, fitted_part)
    for name in vars(fitted).keys() - model.get_params(deep=False).keys():
        setattr(model, name, getattr(fitted, name))


def fit(
    model: AnyModel,
    X: Any,
    y: Any = None,
    sample_weight: Any = None,
    *,
    offset: Any = None,
    groups: Any = None,
    time: Any = None,
) -> AnyModel:
    """Fits a copy of `model` in R, with the R package's own build, and returns it.

    The arguments are those of the model's `fit`. `model` itself is left as it is.

    Raises:
        RError: R refused the parameters or the data.
    """
    if not isinstance(model, Model):
        raise TypeError(f"fit needs a model of vectorforge's, but got a {type(model).__name__}")
    check_row_order(X, RowArguments(y, sample_weight, offset, groups, time)._asdict())
    attach_package()
    if isinstance(groups, str) or isinstance(time, str):
        source = open_table(X, accept_sparse=True)
        X, time = without_groups(source, groups), column_values(source, time, "time")
        groups = column_values(source, groups, "groups")
    table = column(read_vector(X, "x"), "x") if isinstance(model, LabelEncoder) else _table(X)
    arguments, changes, labels = {"X": table}, {}, None
    if is_survival(y):
        arguments["y"] = survival(y)
    elif y is not None and len(split_columns(y)[0]) > 1:
        arguments["y"] = _table(y)
    elif y is not None:
        mode = getattr(_last_step(model), "mode", "")
        labels = read_vector(y, "y")
        read, kind = read_labels(labels, may_classify(mode))
        levels, is_ordered = declared_levels(labels)
        # A factor's levels are text, so categories that are numbers or booleans go as those.
        if kind == "text":
            factor = pd.Categorical.from_codes(read.values, pd.Index(list(read.levels)))
            factor = factor.set_categories(list(levels) or sorted(read.levels), is_ordered)
            coded = column(factor, "y")
            arguments["y"] = call("as.character", coded) if read.kind == "text" else coded
        else:
            numbers = column(read.values, "y")
            numbers = call("as.logical", numbers) if kind == "boolean" else numbers
            order = texts(list(levels)), convert(is_ordered, "y")
            arguments["y"] = call("with_levels", numbers, *order) if levels else numbers
        if kind == "nominal" and mode in ("auto", None):
            changes["mode"] = "classification"
    if sample_weight is not None:
        weights = read_vector(sample_weight, "sample_weight")
        arguments["sample_weight"] = column(weights, "sample_weight")
    if offset is not None:
        arguments["offset"] = convert(read_offset(offset), "offset")
    if groups is not None:
        arguments["groups"] = _groups(groups)
    if time is not None:
        arguments["time"] = column(read_vector(time, "time"), "time")

    fitted = from_r(call("fit_model", _construct(model, changes), convert(arguments, "fit")))
    if labels is not None:
        restore_labels(fitted, labels)
    result: AnyModel = clone(model)
    _copy_state(result, fitted)
    return result
