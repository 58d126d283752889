"""A Dask table with its y and weights, as a list of lazy partitions."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask.dataframe.utils import make_meta
from dask.delayed import Delayed, delayed
from dask.highlevelgraph import HighLevelGraph
from dask.sizeof import sizeof
from dask.task_spec import Alias
from dask.tokenize import tokenize

from .._data.alignment import check_row_order
from .._data.labels import Examples, read_examples
from .._data.outcomes import RowArguments
from ._workers import setting


@dataclass(frozen=True)
class Partition:
    """Some rows of the arguments of `fit`."""

    X: Any
    rows: RowArguments

    def __sizeof__(self) -> int:
        return int(sizeof([self.X, *self.rows]))

    def read(self, as_classes: bool) -> Examples:
        rows = self.rows
        check_row_order(self.X, rows._asdict())
        return rows.complete(read_examples(self.X, rows.y, rows.sample_weight, as_classes))


def _make_partition(fields: tuple[str, ...], X: Any, *values: Any) -> Partition:
    return Partition(X, RowArguments(**dict(zip(fields, values, strict=True))))


@contextmanager
def naming_partition(index: int) -> Iterator[None]:
    """Adds the partition's number to an error, whose row numbers count within the partition."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"in partition {index}: {error}") from error


def whole_rows(X: Any) -> Any:
    """A Dask DataFrame as it is, and a Dask array in chunks that have all columns."""
    if isinstance(X, dd.DataFrame):
        return X
    if not isinstance(X, da.Array) or X.ndim != 2:
        given = f"{X.ndim}-dimensional " if isinstance(X, da.Array) else ""
        raise TypeError(
            "X must be a Dask DataFrame or a 2-dimensional Dask array, "
            f"but is a {given}{type(X).__name__}"
        )
    return X.rechunk({1: -1})


def partitioned_like(X: Any, values: Any, subject: str) -> Any:
    """A Dask collection of one column with as many partitions as X, or else an error."""
    if isinstance(values, da.Array) and values.ndim > 0:
        known = isinstance(X, da.Array) and values.shape[0] == X.shape[0]
        values = values.rechunk({0: X.chunks[0]} if known else {})
        values = values.rechunk(dict.fromkeys(range(1, values.ndim), -1))
    elif not isinstance(values, dd.Series | dd.DataFrame):
        raise TypeError(
            f"X is a Dask collection, so {subject} must be a Dask Series or array, or the name of "
            f"a column of a Dask DataFrame as text, but is a {type(values).__name__}"
        )
    if values.ndim > 1 and values.shape[1] != 1:
        raise ValueError(f"{subject} has several columns, but a Dask X takes only one")
    if values.npartitions != X.npartitions:
        raise ValueError(
            f"X has {X.npartitions} partitions, but {subject} has {values.npartitions}; "
            "partition them alike, or pass a DataFrame and the name of a column"
        )
    return values


def _with_named_aliases(blocks: list[Delayed]) -> list[Delayed]:
    """`from_delayed(verify_meta=False)` misnames its aliases, which an array's optimizer loses."""
    graph = dict(blocks[0].dask)
    renamed = {
        key: Alias(key, node.target)
        for key, node in graph.items()
        if isinstance(node, Alias) and node.key != key
    }
    if not renamed:
        return blocks
    name = f"blocks-{tokenize([block.key for block in blocks])}"
    mended = HighLevelGraph.from_collections(name, graph | renamed)
    return [Delayed(block.key, mended, layer=name) for block in blocks]


def blocks_of(collection: Any) -> list[Delayed]:
    """A task for each partition."""
    # Dask's tuning merges the partitions of a narrow Parquet read, so y's would not match X's.
    with setting("optimization.tune.active", False):
        blocks = collection.to_delayed()
    return _with_named_aliases(list(blocks.ravel() if isinstance(collection, da.Array) else blocks))


def list_partitions(X: Any, rows: RowArguments) -> tuple[list[Delayed], Any]:
    """A lazy `Partition` for each of X's, and an empty table with the partitions' columns.

    Those leave out any column that `rows` names, except that of `time`. Rows are matched by
    position, as in a local fit.
    """
    X = table = whole_rows(X)
    given = {}
    for subject, values in rows._asdict().items():
        if isinstance(values, str) and isinstance(X, dd.DataFrame):
            if values not in table.columns:
                raise ValueError(f'{subject} names the column "{values}", which X does not have')
            if subject != "time":
                X = X.drop(columns=values, errors="ignore")
            values = table[values]
        if subject == "y" or values is not None:
            given[subject] = partitioned_like(X, values, subject)
    empty = (
        pd.DataFrame(columns=X.columns, dtype=float)
        if isinstance(X, dd.DataFrame)
        else np.empty((0, X.shape[1]))
    )
    make, collections = partial(_make_partition, tuple(given)), [X, *given.values()]
    if any(isinstance(each, da.Array) for each in collections):
        columns = map(blocks_of, collections)
        return [delayed(make)(*blocks) for blocks in zip(*columns, strict=True)], empty
    # X and y go into one expression, so a shuffle behind both runs once and keeps them aligned.
    together = dd.map_partitions(
        make, *collections, meta=make_meta(X), enforce_metadata=False, clear_divisions=True
    )
    return blocks_of(together), empty
