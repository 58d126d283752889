"""Principal components."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._base.array_model import Arrays, Transformer
from .._data.table import read_table
from ._dense import Matrix, gram_axes, principal_axes


class PCA(Transformer):
    """Rotates the centred, unscaled columns onto the axes of greatest variance.

    Each component's largest loading is positive (the first of them, on a tie).

    Args:
        n_components: The number of axes to keep, at most the number of rows or columns.
    """

    _type = "PCA"

    def __init__(self, n_components: int = 2) -> None:
        self.n_components = n_components

    def fit(self, X: Any, y: Any = None) -> Self:
        """Finds the axes, and ignores y. A fit that fails leaves the previous one."""
        self._fit(X)
        return self

    def transform(self, X: Any) -> Any:
        """The scores, named PC1, PC2, ... if the columns of the fit had names."""
        state = self._state
        return self._result(state, state.query(X) @ state.matrix("components").T, X)

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """`fit`, and then `transform`."""
        state, values, mean = self._fit(X)
        axes = state.matrix("components")
        return self._result(state, (axes @ values.T - (axes @ mean)[:, None]).T, X)

    @property
    def ncomp_(self) -> int:
        """The number of components."""
        return len(self._array("variance"))

    @property
    def mean_(self) -> NDArray[np.float64]:
        """Each column's mean."""
        return self._array("mean")

    @property
    def components_(self) -> NDArray[np.float64]:
        """The loadings, with a row for each component."""
        return self._state.matrix("components").copy()

    @property
    def explained_variance_(self) -> NDArray[np.float64]:
        """The variance of each component's scores, with n - 1."""
        return self._array("variance")

    @property
    def explained_variance_ratio_(self) -> NDArray[np.float64]:
        """Each component's share of the total variance."""
        return self._array("variance_ratio")

    def _output_names(self, state: Arrays, inputs: list[str]) -> list[str]:
        return [f"PC{i + 1}" for i in range(len(state.stored["variance"]))]

    def _fit(self, X: Any) -> tuple[Arrays, Matrix, Matrix]:
        """The new state, and the values with the means that are left in them."""
        table = read_table(X)
        state = Arrays.learn(self._type, table, n_components=self.n_components)
        mean, count, found = state.stored["mean"], int(self.n_components), None
        # A centred copy takes longer than all the rest, and only large means need one.
        if isinstance(table, np.ndarray) and table.dtype == np.float64:
            values, found = table, gram_axes(table, mean, count)
        if not found:
            values, mean = _core.query_arrays(state.stored, table, False, None), np.zeros_like(mean)
        singular, axes = found or principal_axes(values, count)
        axes, sizes = axes[:count], np.abs(axes[:count])
        largest = np.argmax(sizes >= sizes.max(axis=1, keepdims=True) * (1 - 1e-6), axis=1)
        shares = (singular / (singular[0] or 1)) ** 2
        self._fitted = state = state.finished(
            components=axes * np.sign(axes[np.arange(count), largest])[:, None],
            variance=(singular[:count] / np.sqrt(max(len(values) - 1, 1))) ** 2,
            variance_ratio=shares[:count] / max(shares.sum(), 1),
        )
        return state, values, mean
