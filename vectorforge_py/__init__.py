"""Fast exact decision trees that come out bit for bit the same in Python and in R."""

from importlib.metadata import version
from pkgutil import extend_path

# Python started in a checkout finds these sources first, and the compiled core only in the install.
__path__ = extend_path(__path__, __name__)

from ._core import instruction_set
from .ada_boost import AdaBoost
from .compat import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from .decision_tree import DecisionTree
from .gradient_boosting import GradientBoosting
from .loading import load_model
from .random_forest import RandomForest

__version__ = version("vectorforge")

__all__ = [
    "AdaBoost",
    "DecisionTree",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "GradientBoosting",
    "RandomForest",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "instruction_set",
    "load_model",
]
