"""What trees, forests and boosted trees have in common."""

import sys
from numbers import Real
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.exceptions import NotFittedError
from sklearn.utils import ClassifierTags, RegressorTags

from .. import _core
from .._base.model import resolve_seed
from .._base.supervised import Supervised
from .._data.labels import Examples, own_labels, read_examples
from .._data.spelling import label_text
from ._fitted import Fitted
from ._splits import splits_frame
from .explanation import Explanation, explain

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FLAGS = ("bootstrap", "oob_score", "oob_importance", "keep_targets")
_LISTS = ("class_weight", "monotonic_cst")


def _as_argument(name: str, stored: Any) -> Any:
    if isinstance(stored, list):
        return stored[0] if stored else None
    values = [int(value) if value.is_integer() else value for value in stored.tolist()]
    if name in _LISTS or len(values) != 1:
        return values
    return bool(values[0]) if name in _FLAGS else values[0]


def _keyed(value: Any) -> Any:
    """A Series or any mapping as a dict, with keys spelled as labels are."""
    if not hasattr(value, "items"):
        return value
    return {label_text(key): entry for key, entry in value.items()}


def _is_interactive() -> bool:
    return hasattr(sys, "ps1") or "ipykernel" in sys.modules


class TreeModel(Supervised):
    """The methods of every tree model.

    X may be a numpy array, nested lists, or a pandas, polars or Arrow table. It may hold numbers,
    booleans, dates, text, categories and missing values. Named columns are matched by name.
    """

    _type: ClassVar[str]
    mode: str
    n_jobs: int | None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fits the model. A fit that fails or is interrupted leaves the previous one.

        Args:
            X: The table to learn from.
            y: Numbers, or labels of any type. None may be missing.
            sample_weight: A weight for each row. Whole weights count as repeated rows.
        """
        return self._fit(read_examples(X, y, sample_weight, self.mode == "classification"))

    def predict(self, X: Any) -> NDArray[Any]:
        """A number for each row, or a class in y's own type. A tie goes to the first class."""
        return self._state.predict(X, self.n_jobs)

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The probability of each class, with columns in the order of `classes_`."""
        return self._state.query("probability", X, self.n_jobs)

    def apply(self, X: Any) -> NDArray[np.intp]:
        """The `node` of `splits()` that each row ends in. Ensembles have a column a tree."""
        leaves = self._state.query("leaf", X, self.n_jobs)
        return leaves[:, 0] if self._type == "DecisionTree" else leaves

    def splits(self) -> pd.DataFrame:
        """The model as a table, with a row for each node in preorder.

        The columns are `tree` (ensembles only), `node`, `depth`, `feature`, `threshold`,
        `categories` (a list of those that go left), `missing` ("left" or "right"), `left`, `right`,
        `n` and `value`. A row goes left when its value is at most the threshold.
        """
        return splits_frame(self._state)

    def rules(self, *, max_depth: int | None = None, tree: int = 0) -> str:
        """One tree as text, with a line for each node down to `max_depth`. A star marks a leaf."""
        return str(self._state.core.inspect("rules", max_depth=max_depth, tree=tree)["text"][0])

    def plot(self, *, max_depth: int | None = 5, tree: int = 0, ax: "Axes | None" = None) -> "Axes":
        """Draws one tree down to `max_depth`, in `ax` or a new figure. Needs the `plot` extra."""
        from ..plots.tree import plot_tree

        return plot_tree(self._state.core.inspect("diagram", max_depth=max_depth, tree=tree), ax)

    def importance(self, kind: str = "impurity") -> "pd.Series[float]":
        """The importance of each column, by name.

        Args:
            kind: "impurity" is the column's share of the loss that splits removed. "permutation"
                is the rise in out-of-bag error when the column is shuffled, for a forest that was
                fitted with `oob_importance=True`.
        """
        state = self._state
        values = state.core.inspect("importance", kind=kind)["importance"]
        return pd.Series(values, index=state.columns, name="importance")

    def explain(self, X: Any) -> Explanation:
        """Exact path-dependent SHAP values, which add up to the raw prediction.

        That is the number or the class probabilities of a tree or forest, and `predict_raw` of
        gradient boosting. AdaBoost has none.
        """
        return explain(self._state, X, self.n_jobs)

    def to_bytes(self) -> bytes:
        """The contents of the model file. `load_model` reads them, in Python or in R."""
        return self._state.core.to_bytes()

    @property
    def n_features_in_(self) -> int:
        """The number of columns in the fit."""
        return len(self._state.facts["columns"])

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        """The names of the columns in the fit, if they had any."""
        state = self._state
        if not state.facts["named"][0]:
            raise AttributeError("the columns that this model was fitted on had no names")
        return np.array(state.columns, dtype=object)

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """`importance()` as an array."""
        return np.array(self.importance(), dtype=np.float64)

    def __str__(self) -> str:
        if not self.__sklearn_is_fitted__():
            return f"{self!r}, not fitted"
        return str(self._state.core.inspect("summary")["text"][0])

    def __sklearn_is_fitted__(self) -> bool:
        return "_fitted" in self.__dict__

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.allow_nan = tags.input_tags.string = True
        if self.mode == "classification":
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        elif self.mode == "regression":
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        return tags

    @property
    def _state(self) -> Fitted:
        """Read it once in a method: another thread may refit the model at any time."""
        try:
            return self._fitted
        except AttributeError:
            name = type(self).__name__
            raise NotFittedError(f"this {name} is not fitted yet; call fit first") from None

    def _grows_on(self, warm_start: object) -> bool:
        if not isinstance(warm_start, Real | np.bool_) or warm_start not in (0, 1):
            raise ValueError(f"warm_start must be True or False, but is {warm_start!r}")
        return bool(warm_start) and self.__sklearn_is_fitted__()

    def _core_parameters(self, training: Examples) -> dict[str, Any]:
        """The parameters, by the core's names."""
        parameters = {key: _keyed(value) for key, value in vars(self).items() if key[0] != "_"}
        return parameters | {"seed": resolve_seed(parameters["seed"])}

    def _fit(
        self, training: Examples, validation: Examples | None = None, earlier: Fitted | None = None
    ) -> Self:
        parameters = self._core_parameters(training)
        if earlier and vars(self)["seed"] is None:
            parameters["seed"] = earlier.core.inspect("parameters")["seed"][0]
        core, example_rows = _core.fit(
            self._type,
            parameters,
            training,
            validation,
            earlier.core if earlier else None,
            self.n_jobs,
            _is_interactive(),
        )
        dtype = training.labels.dtype
        declared = dtype if isinstance(dtype, pd.CategoricalDtype) else None
        self._fitted = Fitted(core, own_labels(training.labels, example_rows), declared)
        return self

    @classmethod
    def _from_bytes(cls, stored: bytes) -> Self:
        fitted = Fitted.from_bytes(stored)
        kept = fitted.core.inspect("parameters")
        arguments = {
            name: _as_argument(name, kept[name]) for name in cls._get_param_names() if name in kept
        }
        # An unlimited depth or number of bins is not stored, and is not the default.
        unlimited = dict.fromkeys({"max_depth", "max_bins"} & set(cls._get_param_names()))
        model = cls(**unlimited | arguments)
        model._fitted = fitted
        return model
