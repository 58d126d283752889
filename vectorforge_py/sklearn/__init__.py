"""scikit-learn's names, arguments and defaults, over the same trees, forests and boosters."""

from .extra_trees import ExtraTreesClassifier, ExtraTreesRegressor
from .forests import RandomForestClassifier, RandomForestRegressor
from .gradient_boosting import GradientBoostingClassifier, GradientBoostingRegressor
from .histogram_boosting import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from .trees import DecisionTreeClassifier, DecisionTreeRegressor

__all__ = [
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "ExtraTreesClassifier",
    "ExtraTreesRegressor",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "HistGradientBoostingClassifier",
    "HistGradientBoostingRegressor",
    "RandomForestClassifier",
    "RandomForestRegressor",
]
