"""scikit-learn's names, arguments and defaults, over the same trees and forests."""

from .forests import RandomForestClassifier, RandomForestRegressor
from .trees import DecisionTreeClassifier, DecisionTreeRegressor

__all__ = [
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "RandomForestClassifier",
    "RandomForestRegressor",
]
