"""The columns that raise each row's score most, as a long table."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse

from .._data.columns import as_series
from .._data.table import open_table
from ._fitted import Fitted
from .explanation import compute_terms, output_names, query_against


def _given_cells(fitted: Fitted, X: Any, rows: NDArray[Any], columns: NDArray[Any]) -> Any:
    """Some cells of X. They are objects unless all of the model's columns have one type."""
    if issparse(X):
        return csr_array(X)[rows, columns] if len(rows) else np.empty(0, X.dtype)
    source = open_table(X)
    if source.matrix is not None:
        return source.matrix[rows, columns]
    positions = fitted.locate(source.names, source.width)
    given: list[Any] = [as_series(each, exact_integers=True) for each in source.columns(positions)]
    if fitted.facts["terms"][0] and source.names:
        compute_terms(fitted, given, [source.names[j] for j in positions])
    kind = given[0].dtype
    is_plain = isinstance(kind, np.dtype) and all(each.dtype == kind for each in given)
    cells = np.empty(len(rows), kind if is_plain else object)
    for j in np.unique(columns).tolist():
        lines = np.flatnonzero(columns == j)
        cells[lines] = pd.Series(given[j]).take(rows[lines]).to_numpy(cells.dtype)
    return cells


def reasons_frame(
    fitted: Fitted, X: Any, top: int, background: Any, n_jobs: int | None
) -> pd.DataFrame:
    """Lays out the core's lists of reasons, which cpp/core/explain/reasons.hpp describes."""
    source = X if issparse(X) else open_table(X)
    flat = query_against(fitted, "reasons", source, background, n_jobs, top=top)
    count = max(fitted.outputs, len(fitted.facts["quantiles"]))
    lists = flat.reshape(len(flat), count, flat.shape[1] // count)
    rows, which, places = np.nonzero(lists[:, :, 1::2] >= 0)
    columns = lists[rows, which, 1 + 2 * places].astype(np.intp)
    cells = _given_cells(fitted, source, rows, columns)
    table: dict[str, Any] = {"row": rows}
    if fitted.classifies or count > 1:
        names = fitted.classes if len(fitted.classes) else np.array(output_names(fitted), object)
        table["output"] = names.take(lists[rows, which, 0].astype(np.intp))
    table["rank"] = places + 1
    table["column"] = np.array(fitted.columns, object)[columns]
    table["value"] = pd.Series(cells, dtype=cells.dtype)
    table["contribution"] = lists[rows, which, 2 + 2 * places]
    frame = pd.DataFrame(table)
    return frame.set_axis(X.index[rows]) if isinstance(X, pd.DataFrame) else frame
