"""SHAP values."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse

from .._data.columns import as_series
from .._data.frames import as_record
from .._data.spelling import label_texts
from .._data.table import open_table
from ._fitted import Fitted

if TYPE_CHECKING:
    import shap


class Explanation(NamedTuple):
    """What each column adds to each prediction. `to_shap()` hands it to shap's plots.

    `base_values + values.sum(axis=1)` is the raw prediction. Where that has a column for each
    class, quantile or output, both have a last axis for those.
    """

    values: NDArray[np.float64]
    """Rows by columns."""
    base_values: NDArray[np.float64]
    """The mean raw prediction in training or of the background, repeated for each row."""
    data: NDArray[Any]
    """The cells that were explained, in the model's column order."""
    feature_names: list[str]
    output_names: list[str] | None
    """The classes, quantiles or outputs along the last axis, if there is one."""

    def to_shap(self) -> "shap.Explanation":
        """The same as a `shap.Explanation`. It needs the shap package."""
        try:
            import shap
        except ModuleNotFoundError as error:
            if error.name != "shap":
                raise
            raise ImportError("to_shap needs the shap package; run `pip install shap`") from error
        return shap.Explanation(**self._asdict())


def _cells(columns: list[NDArray[Any]]) -> NDArray[Any]:
    """The columns as one matrix, of floats if possible. shap needs NaN for a missing cell."""
    if all(column.dtype.kind in "fiub" for column in columns):
        return np.stack(columns, axis=1, dtype=np.float64)
    cells = np.column_stack([pd.Series(column).to_numpy(object) for column in columns])
    return np.where(pd.isna(cells), np.nan, cells)


def output_names(fitted: Fitted) -> list[str]:
    """The classes, quantiles or columns of y, as text. One number has no name."""
    targets: list[str] = list(fitted.facts["targets"])
    if fitted.target_classes:
        pairs = zip(targets, fitted.target_classes, strict=True)
        return [f"{name}={label}" for name, classes in pairs for label in label_texts(classes)]
    labels = fitted.classes if len(fitted.classes) else fitted.facts["quantiles"]
    return targets or label_texts(labels)


def compute_terms(fitted: Fitted, columns: list[NDArray[Any]], names: list[str]) -> None:
    """Replaces each column that is the source of a term, such as log(x), by the term's values."""
    schema = fitted.schema_arrays
    for j in schema["terms.column"][schema["terms.steps"] > 0].astype(int):
        if names[j] != fitted.columns[j]:
            values = np.asarray(pd.to_numeric(columns[j], errors="coerce"), np.float64)
            columns[j] = fitted.core.inspect("term", column=j, values=values)["values"]


def _record_cells(fitted: Fitted, X: Any) -> NDArray[Any] | None:
    """The cells of one record of plain values, which need no table to be made."""
    record = as_record(X)
    if record is None or not fitted.named or fitted.facts["terms"][0]:
        return None
    cells = [record.get(name, ...) for name in fitted.columns]
    types = set(map(type, cells))
    if types <= {float, int, bool}:
        return np.array([cells], np.float64)
    if types <= {float, int, bool, str, type(None)}:
        return np.array([[np.nan if cell is None else cell for cell in cells]], object)
    return None


def _explained_cells(fitted: Fitted, X: Any) -> NDArray[Any]:
    if issparse(X):
        # It is no larger than the values, and shap's plots need it dense.
        return np.asarray(X.toarray())
    if (cells := _record_cells(fitted, X)) is not None:
        return cells
    source = open_table(X)
    if source.matrix is not None:
        return source.matrix.astype(np.float64)
    positions = fitted.locate(source.names, source.width)
    given = source.columns(positions)
    columns = [each if type(each) is np.ndarray else np.asarray(as_series(each)) for each in given]
    if fitted.facts["terms"][0] and source.names:
        compute_terms(fitted, columns, [source.names[j] for j in positions])
    return _cells(columns)


def query_against(
    fitted: Fitted, name: str, X: Any, background: Any, n_jobs: int | None, **arguments: object
) -> NDArray[Any]:
    """`fitted.query`, with a background table unless that is None."""
    if background is None:
        return fitted.query(name, X, n_jobs, **arguments)
    rows = fitted.read(open_table(X, accept_sparse=True))
    try:
        others = fitted.read(open_table(background, accept_sparse=True))
    except ValueError as error:
        raise ValueError(f"in background: {error}") from None
    return fitted.core.query_against(name, rows, others, n_jobs, **arguments)


def _split_outputs(fitted: Fitted, flat: NDArray[Any], width: int) -> NDArray[Any]:
    """Gives the core's rows, of `width` numbers for each output, a last axis if they need one."""
    outputs = flat.shape[1] // width
    if outputs > 1 or fitted.facts["trees_have_classes"][0]:
        return flat.reshape(len(flat), width, outputs)
    return flat


def explain(fitted: Fitted, X: Any, n_jobs: int | None, background: Any = None) -> Explanation:
    """Computes SHAP values in the core, and reshapes them as the shap package expects."""
    flat = query_against(fitted, "explanation", X, background, n_jobs)
    shaped = _split_outputs(fitted, flat, len(fitted.columns) + 1)
    names = output_names(fitted) if shaped.ndim == 3 else None
    return Explanation(
        shaped[:, :-1], shaped[:, -1], _explained_cells(fitted, X), fitted.columns, names
    )


def explain_interactions(fitted: Fitted, X: Any, n_jobs: int | None) -> NDArray[np.float64]:
    """The same for interaction values, which leave out the base value."""
    count = len(fitted.columns)
    shaped = _split_outputs(fitted, fitted.query("interactions", X, n_jobs), count * count + 1)
    return shaped[:, :-1].reshape(len(shaped), count, count, *shaped.shape[2:])
