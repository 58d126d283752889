"""Fast exact decision trees that come out bit for bit the same in Python and in R."""

from importlib.metadata import version
from pkgutil import extend_path

# Python started in a checkout finds these sources first, and the compiled core only in the install.
__path__ = extend_path(__path__, __name__)

from ._core import instruction_set
from .ada_boost import AdaBoost
from .column_transformer import ColumnTransformer
from .compat import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from .confusion import confusion_stats, plot_confusion_matrix
from .decision_tree import DecisionTree
from .encoders import LabelEncoder, OneHotEncoder
from .gradient_boosting import GradientBoosting
from .kmeans import KMeans
from .knn import KNN, find_best_k
from .linear import (
    LinearRegression,
    LogisticRegression,
    RidgeRegression,
    SoftmaxRegression,
    fit_linear_model,
    predict_linear_model,
)
from .loading import load_model
from .metrics import (
    accuracy_score,
    confusion_matrix,
    f1_score,
    macro_f1,
    macro_precision,
    macro_recall,
    mse,
    precision_score,
    r2_score,
    recall_score,
    rmse,
)
from .pca import PCA
from .pipeline import Pipeline
from .random_forest import RandomForest
from .scalers import MinMaxScaler, StandardScaler, drop_constant_columns
from .split import train_test_split

__version__ = version("vectorforge")

__all__ = [
    "KNN",
    "PCA",
    "AdaBoost",
    "ColumnTransformer",
    "DecisionTree",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "GradientBoosting",
    "KMeans",
    "LabelEncoder",
    "LinearRegression",
    "LogisticRegression",
    "MinMaxScaler",
    "OneHotEncoder",
    "Pipeline",
    "RandomForest",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "RidgeRegression",
    "SoftmaxRegression",
    "StandardScaler",
    "accuracy_score",
    "confusion_matrix",
    "confusion_stats",
    "drop_constant_columns",
    "f1_score",
    "find_best_k",
    "fit_linear_model",
    "instruction_set",
    "load_model",
    "macro_f1",
    "macro_precision",
    "macro_recall",
    "mse",
    "plot_confusion_matrix",
    "precision_score",
    "predict_linear_model",
    "r2_score",
    "recall_score",
    "rmse",
    "train_test_split",
]
