"""Reading scikit-learn's trees, forests and gradient boosters."""

from copy import copy
from typing import Any

import numpy as np
import pandas as pd
from sklearn import ensemble
from sklearn.base import is_classifier
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.tree import BaseDecisionTree
from sklearn.utils.validation import check_is_fitted

from ._description import Description, Labels, Trees, refuse

_FORESTS = (
    ensemble.RandomForestClassifier,
    ensemble.RandomForestRegressor,
    ensemble.ExtraTreesClassifier,
    ensemble.ExtraTreesRegressor,
)
_BOOSTERS = ensemble.GradientBoostingClassifier, ensemble.GradientBoostingRegressor
_HISTOGRAMS = ensemble.HistGradientBoostingClassifier, ensemble.HistGradientBoostingRegressor
_SHARED_LOSSES = "squared_error", "absolute_error", "poisson", "gamma", "log_loss"


def _describe(x: Any, readable: Any, **more: Any) -> Description:
    """`readable` is a copy of `x` in a form that Treelite reads right."""
    from treelite.sklearn import import_model

    names = [*getattr(x, "feature_names_in_", ())]
    classes = x.classes_ if is_classifier(x) else np.empty(0)
    return Description("scikit-learn", Trees(import_model(readable)), names, {}, classes, more=more)


def _from_means(x: Any) -> Description:
    if is_classifier(x) and x.n_outputs_ > 1:
        refuse("it predicts several columns of classes")
    is_tree = isinstance(x, BaseDecisionTree)
    # Treelite reads a single tree only as a forest of one.
    forest = _FORESTS[0 if is_classifier(x) else 1]()
    vars(forest).update(vars(x), estimators_=[x] if is_tree else x.estimators_)
    forest.n_estimators = len(forest.estimators_)
    kind = "DecisionTree" if is_tree else "RandomForest"
    described = _describe(x, forest, type=kind, float32=True)
    if x.criterion == "squared_error":
        trees = [each.tree_ for each in forest.estimators_]
        losses = [each.impurity * each.weighted_n_node_samples for each in trees]
        described.more["nodes.loss"] = np.concatenate(losses)
    return described


def _from_booster(x: Any) -> Description:
    is_prior = isinstance(x.init_, DummyClassifier) and x.init_.strategy == "prior"
    if not (is_prior or isinstance(x.init_, str | DummyRegressor)):
        refuse(f"it starts from a {type(x.init_).__name__}, from the parameter init")
    booster = copy(x)
    booster.n_estimators = len(x.estimators_)
    loss = "log_loss" if is_classifier(x) else x.loss if x.loss in _SHARED_LOSSES else None
    described = _describe(x, booster, loss=loss, float32=True)
    described.more["scale"] = 2 if x.loss == "exponential" else 1
    return described


def _from_histograms(x: Any) -> Description:
    if not isinstance(x.loss, str):
        refuse(f"its loss is a {type(x.loss).__name__} object")
    # Without its encoder, the booster has the codes of the categories, in the first columns.
    booster = copy(x)
    booster._preprocessor = None
    link = "log" if x.loss in ("poisson", "gamma") else "identity"
    described = _describe(x, booster, link=link, loss=x.loss if x.loss in _SHARED_LOSSES else None)
    signs = () if x.monotonic_cst is None else x.monotonic_cst
    described.more["monotonic_cst"] = (
        [signs.get(name, 0) for name in described.names] if isinstance(signs, dict) else list(signs)
    )
    if x._preprocessor is None:
        return described
    order = np.argsort(~x.is_categorical_, kind="stable")
    described.more["nodes.column"] = order[described.trees["split_index"]]
    for j, labels in zip(order, x._preprocessor["encoder"].categories_, strict=False):
        described.labels[int(j)] = Labels(labels[~pd.isna(labels)].tolist())
    described.unseen_is_missing = True
    return described


def from_sklearn(x: Any) -> Description:
    """From a fitted estimator."""
    if not isinstance(x, (BaseDecisionTree, *_FORESTS, *_BOOSTERS, *_HISTOGRAMS)):
        kind = type(x)
        raise TypeError(
            "import_model takes a model of LightGBM or XGBoost, or a tree, a forest or a gradient "
            f"booster of scikit-learn, but got a {kind.__module__.partition('.')[0]} "
            f"{kind.__name__}"
        )
    check_is_fitted(x)
    if isinstance(x, _BOOSTERS):
        return _from_booster(x)
    return _from_histograms(x) if isinstance(x, _HISTOGRAMS) else _from_means(x)
