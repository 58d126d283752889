"""Lets `pickle` open the models that version 0.1.0 stored.

A pickle names the module and the class of each object, and lists its fields. The modules have moved
since that version, and the fitted states of the tree models have other fields.
"""

import sys
from importlib import import_module
from typing import Any

from ._data.table import ReadOptions
from .sklearn import _estimator, _forest
from .trees import _fitted

_MOVED = {
    "ada_boost": "trees.ada_boost",
    "array_model": "_base.array_model",
    "column_transformer": "pipelines.column_transformer",
    "compat": "sklearn",
    "compat.forests": "sklearn.forests",
    "compat.trees": "sklearn.trees",
    "decision_tree": "trees.decision_tree",
    "encoders": "preprocessing.encoders",
    "explanation": "trees.explanation",
    "gradient_boosting": "trees.gradient_boosting",
    "kmeans": "distances.kmeans",
    "knn": "distances.knn",
    "pca": "linear.pca",
    "pipeline": "pipelines.pipeline",
    "random_forest": "trees.random_forest",
    "scalers": "preprocessing.scalers",
    # These held the three classes below.
    "_fitted": "_old_pickles",
    "compat._estimator": "_old_pickles",
    "compat._forest": "_old_pickles",
}


class Fitted:
    """Stands in for the old class of this name, and becomes today's as pickle fills it in."""

    successor: type = _fitted.Fitted

    def __setstate__(self, fields: dict[str, Any]) -> None:
        fields.pop("facts", None)  # This was a cache.
        vars(self).update(fields)
        self.__class__ = self.successor


class State(Fitted):
    """The old state of the trees with scikit-learn's names."""

    successor: type = _estimator.EstimatorState

    def __setstate__(self, fields: dict[str, Any]) -> None:
        fields["class_name"] = fields.pop("owner")
        fields["is_categorical"] = fields.pop("categories")
        fields["read_options"] = ReadOptions(fields.pop("picked"), True)
        super().__setstate__(fields)


class ForestState(State):
    """The old state of the forests with scikit-learn's names."""

    successor = _forest.ForestState


def register_old_modules() -> None:
    """Makes each old module name resolve to the module that now has its classes."""
    for old, new in _MOVED.items():
        sys.modules[f"{__package__}.{old}"] = import_module(f".{new}", __package__)
