"""Decision trees, random forests and boosted trees."""

from .ada_boost import AdaBoost
from .additive_boosting import AdditiveBoosting
from .decision_tree import DecisionTree
from .gradient_boosting import GradientBoosting
from .random_forest import RandomForest

__all__ = ["AdaBoost", "AdditiveBoosting", "DecisionTree", "GradientBoosting", "RandomForest"]
