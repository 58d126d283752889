"""The base class of the trees and forests that take scikit-learn's arguments."""

from typing import Any

from .._data.labels import Examples
from ._arguments import criterion_name, feature_count, row_count
from ._estimator import Estimator

# These arguments have the same name and meaning in the core.
_UNCHANGED = (
    "max_depth",
    "max_leaf_nodes",
    "min_weight_fraction_leaf",
    "min_impurity_decrease",
    "ccp_alpha",
    "monotonic_cst",
)


class Cart(Estimator):
    """A model whose trees each predict all of y."""

    _takes_several_outputs = True
    criterion: str
    min_samples_split: float
    min_samples_leaf: float
    max_features: float | str | None

    @property
    def n_outputs_(self) -> int:
        """The number of columns of y."""
        return self._state.outputs

    def _core_parameters(self, training: Examples) -> dict[str, Any]:
        rows, width = training.table.shape
        return {
            **super()._core_parameters(training),
            **{name: getattr(self, name) for name in _UNCHANGED},
            "criterion": criterion_name(self.criterion),
            "min_samples_split": row_count("min_samples_split", self.min_samples_split, rows, 2),
            "min_samples_leaf": row_count("min_samples_leaf", self.min_samples_leaf, rows, 1),
            "mtry": feature_count(self.max_features, width),
        }
