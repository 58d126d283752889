"""Opening model files."""

import os
from pathlib import Path
from typing import Any

from . import _core
from ._base.table_model import TableModel
from .distances.kmeans import KMeans
from .distances.knn import KNN
from .linear.models import LinearRegression, LogisticRegression, RidgeRegression, SoftmaxRegression
from .linear.pca import PCA
from .pipelines.column_transformer import ColumnTransformer
from .pipelines.composite import Composite
from .pipelines.pipeline import Pipeline
from .preprocessing.encoders import LabelEncoder, OneHotEncoder
from .preprocessing.scalers import MinMaxScaler, StandardScaler
from .trees.ada_boost import AdaBoost
from .trees.additive_boosting import AdditiveBoosting
from .trees.decision_tree import DecisionTree
from .trees.gradient_boosting import GradientBoosting
from .trees.random_forest import RandomForest

_MODELS: list[type[TableModel | Composite]] = [
    DecisionTree,
    RandomForest,
    GradientBoosting,
    AdaBoost,
    AdditiveBoosting,
    ColumnTransformer,
    LabelEncoder,
    OneHotEncoder,
    KMeans,
    KNN,
    LinearRegression,
    LogisticRegression,
    RidgeRegression,
    SoftmaxRegression,
    PCA,
    Pipeline,
    MinMaxScaler,
    StandardScaler,
]
_TYPES = {model.__name__: model for model in _MODELS}


def load_model(path_or_bytes: str | os.PathLike[str] | bytes | bytearray | memoryview) -> Any:
    """Opens a model that `save` or `to_bytes` wrote, in Python or in R.

    Loading checks every length and index, and runs no code from the file.

    Raises:
        ValueError: The file is truncated, corrupt, or from a newer format.
    """
    if isinstance(path_or_bytes, bytes | bytearray | memoryview):
        stored = bytes(path_or_bytes)
    else:
        stored = Path(path_or_bytes).expanduser().read_bytes()
    name = _core.stored_type(stored)
    if name not in _TYPES:
        raise ValueError(f"the model file holds a {name!r}, which this vectorforge does not have")
    kind = _TYPES[name]
    if issubclass(kind, Composite):
        return kind._from_nested_bytes(stored, load_model)
    return kind._from_bytes(stored)
