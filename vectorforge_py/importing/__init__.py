"""Importing the trees of LightGBM, XGBoost and scikit-learn."""

import os
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import numpy as np

from .. import _core
from .._data.spelling import label_texts
from ..loading import load_model
from ._description import Description
from ._lightgbm import from_lightgbm
from ._sklearn import from_sklearn
from ._xgboost import from_xgboost

__all__ = ["import_model"]


def _describe(x: Any, X: Any) -> Description:
    if isinstance(x, str | os.PathLike):
        path = os.path.expanduser(x)
        with open(path, "rb") as file:
            start = file.read(4)
        if start == b"tree":
            return from_lightgbm(path, X)
        if start.startswith(b"{"):
            return from_xgboost(path, X)
        raise ValueError(
            f"{path} is neither LightGBM's text file nor XGBoost's JSON or UBJSON; open a pickle "
            "yourself and pass its model, or use load_model for a file of vectorforge's"
        )
    if hasattr(x, "__sklearn_is_fitted__") and not x.__sklearn_is_fitted__():
        raise ValueError(f"this {type(x).__name__} is not fitted, so it has no trees to import")
    libraries = {each.__module__.partition(".")[0] for each in type(x).__mro__}
    if "lightgbm" in libraries:
        return from_lightgbm(x, X)
    return from_xgboost(x, X) if "xgboost" in libraries else from_sklearn(x)


def import_model(x: Any, *, X: Any = None, offset: bool = False) -> Any:
    """A `GradientBoosting`, `RandomForest` or `DecisionTree` with the trees of another library's.

    Every row reaches the leaf that it does there. The result saves, opens in R, exports and
    explains as any other. Needs the `import` extra.

    Args:
        x: A fitted model of LightGBM or XGBoost, or the path of its file. Or one of scikit-learn's
            trees, forests or gradient boosters.
        X: A data frame with the training table's columns and categories, of any length. It is asked
            for only if the model does not say which labels its columns had. It also restores the
            spaces that LightGBM takes out of their names.
        offset: Whether the booster was fitted with an `init_score` or a `base_margin`, which its
            model does not record. Predictions then take that as their `offset`.

    Raises:
        ValueError: The model has something that cannot be imported exactly, which is named.
    """
    if not find_spec("treelite"):
        raise ImportError("import_model needs Treelite; install vectorforge with its import extra")
    described = _describe(x, X)
    described.more["offset"] = bool(offset)
    if offset and described.library == "XGBoost":
        described.more["initial"] = 0  # A margin takes the place of XGBoost's base score.
    model = load_model(_core.import_model(described.arrays()))
    if len(classes := described.classes):
        # The file has the labels as numbers, booleans or text, and the model gets their own type.
        positions = {text: k for k, text in enumerate(label_texts(classes.tolist()))}
        order = [positions[text] for text in label_texts(model.classes_.tolist())]
        model._fitted = replace(model._fitted, classes=np.asarray(classes)[order])
    return model
