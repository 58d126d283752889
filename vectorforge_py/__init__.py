"""Fast exact decision trees that come out bit for bit the same in Python and in R.

Every model has `fit(X, y)` and `predict(X)`, and takes a table as it is, with its missing values,
categories, dates and text. `help(vf.GradientBoosting)` and its like explain the arguments.

    GradientBoosting   the most accurate; it chooses its own settings
    RandomForest       many trees, with out-of-bag scores
    DecisionTree       one tree, to read with `rules()` or `plot()`
    AdditiveBoosting   a small table for each column, or a scorecard
    load_model         opens what `model.save(path)` wrote, in Python or in R
    import_model       converts a model of LightGBM, XGBoost or scikit-learn

Example:
    >>> import vectorforge_py as vf
    >>> X = {"town": ["Bern", "Oslo", "Bern", None], "age": [31, None, 45, 52]}
    >>> vf.DecisionTree().fit(X, ["yes", "no", "yes", "no"]).predict(X).tolist()
    ['yes', 'no', 'yes', 'no']
"""

from importlib.metadata import version
from pkgutil import extend_path

# Python started in a checkout finds these sources first, and the compiled core only in the install.
__path__ = extend_path(__path__, __name__)

from ._core import instruction_set
from ._data.survival import Surv
from ._old_pickles import register_old_modules as _register_old_modules
from .distances import KNN, KMeans, find_best_k
from .importing import import_model
from .linear import (
    PCA,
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
    confusion_stats,
    f1_score,
    macro_f1,
    macro_precision,
    macro_recall,
    mse,
    plot_confusion_matrix,
    precision_score,
    r2_score,
    recall_score,
    rmse,
)
from .pipelines import ColumnTransformer, Pipeline
from .preprocessing import (
    LabelEncoder,
    MinMaxScaler,
    OneHotEncoder,
    StandardScaler,
    drop_constant_columns,
    train_test_split,
)
from .sklearn import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from .trees import AdaBoost, AdditiveBoosting, DecisionTree, GradientBoosting, RandomForest

_register_old_modules()

__version__ = version("vectorforge")

__all__ = [
    "KNN",
    "PCA",
    "AdaBoost",
    "AdditiveBoosting",
    "ColumnTransformer",
    "DecisionTree",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "ExtraTreesClassifier",
    "ExtraTreesRegressor",
    "GradientBoosting",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "HistGradientBoostingClassifier",
    "HistGradientBoostingRegressor",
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
    "Surv",
    "accuracy_score",
    "confusion_matrix",
    "confusion_stats",
    "drop_constant_columns",
    "f1_score",
    "find_best_k",
    "fit_linear_model",
    "import_model",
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
