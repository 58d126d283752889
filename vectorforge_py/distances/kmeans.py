"""k-means clustering."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .._base.array_model import ArrayModel, Arrays
from .._base.model import resolve_seed
from .._data.table import read_table


class KMeans(ArrayModel):
    """The best of several runs of Lloyd's algorithm, each from k-means++ starts.

    Clusters are numbered from 0, in the order of their first rows.

    Args:
        k: The number of clusters, at most the number of distinct rows.
        n_init: The number of runs.
        max_iter: The most iterations in a run.
        tol: A run ends when the centres' total squared movement is at most this share of the
            columns' mean variance. With 0 it goes on until no row changes its cluster.
        seed: None draws one from numpy's global generator.
        n_jobs: Threads. None is every core that the process may use.
    """

    _type = "KMeans"

    def __init__(
        self,
        k: int = 3,
        *,
        n_init: int = 10,
        max_iter: int = 300,
        tol: float = 1e-4,
        seed: int | None = 42,
        n_jobs: int | None = None,
    ) -> None:
        self.k = k
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.seed = seed
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Finds the clusters, and ignores y. A fit that fails leaves the previous one."""
        self.fit_predict(X)
        return self

    def fit_predict(self, X: Any, y: Any = None) -> NDArray[np.intp]:
        """Finds the clusters, and returns each row's."""
        parameters = self._parameters() | {"seed": resolve_seed(self.seed)}
        state = Arrays.learn(self._type, read_table(X), **parameters)
        self._fitted = state.finished()
        return np.asarray(state.found["labels"], dtype=np.intp)

    def predict(self, X: Any) -> NDArray[np.intp]:
        """Each row's nearest centre. A tie goes to the first."""
        return self._state.query(X, self.n_jobs)[:, 0].astype(np.intp)

    @property
    def centers_(self) -> NDArray[np.float64]:
        """A row for each cluster."""
        return self._state.matrix("centers").copy()

    @property
    def inertia_(self) -> float:
        """The sum of the squared distances from the rows of the fit to their centres."""
        return float(self._array("inertia")[0])

    @property
    def n_iter_(self) -> int:
        """The number of iterations in the best run."""
        return int(self._array("iterations")[0])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "clusterer"
        return tags
