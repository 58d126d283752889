"""Decision trees, random forests and boosted trees."""

from .ada_boost import AdaBoost
from .decision_tree import DecisionTree
from .gradient_boosting import GradientBoosting
from .random_forest import RandomForest

__all__ = ["AdaBoost", "DecisionTree", "GradientBoosting", "RandomForest"]
