"""Nearest neighbours."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._base.array_model import Arrays
from .._base.predictor import Predictor
from .._data.labels import may_classify, read_examples


class KNN(Predictor):
    """The vote or the mean of the k nearest rows, by exact Euclidean distance.

    A tied distance goes to the earlier row, and a tied vote to the first class. A coordinate that
    either row lacks is skipped, and the distance is scaled up to make up for it.

    Args:
        k: The number of neighbours, at most the number of rows in the fit.
        mode: "classification" or "regression". None takes only a y that is clearly classes, as
            `RandomForest` does.
        n_jobs: Threads. None is every core that the process may use.
    """

    _type = "KNN"

    def __init__(self, k: int = 5, mode: str | None = None, *, n_jobs: int | None = None) -> None:
        self.k = k
        self.mode = mode
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        """Keeps a copy of the rows. A fit that fails leaves the previous one."""
        self._check_row_order(X, y=y)
        examples = read_examples(X, y, None, self._classifies())
        self._fitted = Arrays.learn(self._type, examples, self.n_jobs, k=self.k, mode=self.mode)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """A number for each row, or a class in y's own type."""
        state = self._state
        values = state.query(X, self.n_jobs)[:, 0]
        return state.classes[values.astype(np.intp)] if len(state.classes) else values

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Each class's share of the neighbours, with columns in the order of `classes_`."""
        return self._state.query(X, self.n_jobs, probabilities=True)

    def _classifies(self) -> bool:
        return may_classify(self.mode)


def find_best_k(
    X: Any, y: Any, k_values: Iterable[int] = range(1, 16, 2), *, n_jobs: int | None = None
) -> int:
    """The first of `k_values` with the best accuracy on `train_test_split(X, y, 0.2, 42)`.

    Values above the number of training rows are skipped. Neighbours are searched for once.
    """
    given = list(k_values) if np.iterable(k_values) else k_values
    return int(_core.find_best_k(read_examples(X, y, None, True), {"k_values": given}, n_jobs))
