"""The first pass over a Dask table, which finds its columns, its classes and its row counts.

Trees draw their rows from the population: the rows of positive weight, numbered in table order.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from dask.delayed import Delayed, delayed
from dask.sizeof import sizeof
from distributed import Client
from numpy.typing import NDArray
from pandas.api.types import union_categoricals
from scipy.sparse import issparse

from .. import _core
from .._data.labels import Examples, Vector, may_classify, read_examples
from ._partitions import Partition, naming_partition

_SCHEMAS_PER_MERGE = 16


class PartitionSummary(NamedTuple):
    """A partition's rows and size in bytes, and a few representative rows of its y.

    `counts` says how many rows each one represents. See cpp/core/distributed/survey.hpp.
    """

    rows: int
    size: int
    labels: Vector
    weights: NDArray[np.float64] | None
    counts: list[float]


@dataclass(frozen=True)
class Plan:
    """The core's `ForestPlan` in a form that can be pickled. Each worker rebuilds it once."""

    parameters: dict[str, Any]
    schema: _core.Schema
    representatives: Examples
    counts: list[float]

    @cached_property
    def core(self) -> _core.ForestPlan:
        return _core.ForestPlan(self.parameters, self.schema, self.representatives, self.counts)

    def __reduce__(self) -> tuple[Any, ...]:
        return Plan, (self.parameters, self.schema, self.representatives, self.counts)


class Extent(NamedTuple):
    """Where a partition starts in the table and in the population, and its population's size."""

    number: int
    first_row: int
    first_index: int
    population: int


class Survey(NamedTuple):
    """`extents` leaves out empty partitions. `largest` is a partition's size in bytes."""

    plan: Plan
    extents: list[Extent]
    largest: int


def as_classes(parameters: dict[str, Any]) -> bool:
    return may_classify(parameters["mode"])


def _summarize(
    partition: Partition, index: int, mode: str | None
) -> tuple[_core.Schema, PartitionSummary] | tuple[None, None]:
    if issparse(partition.X):
        raise TypeError("X is a Dask array of sparse chunks; pass one scipy matrix in memory")
    if len(partition.X) == len(partition.y) == 0:
        return None, None
    with naming_partition(index):
        examples = partition.read(may_classify(mode))
        schema, rows, counts = _core.survey({"mode": mode}, examples)
    labels, weights = examples.labels, examples.weights
    return schema, PartitionSummary(
        len(labels),
        sizeof([partition.X, labels, weights]),
        labels[rows] if isinstance(labels, np.ndarray) else labels.iloc[rows],
        None if weights is None else weights[rows],
        counts,
    )


def _merge(*schemas: _core.Schema | None) -> _core.Schema | None:
    found = [schema for schema in schemas if schema is not None]
    return reduce(_core.Schema.merge, found) if found else None


def _concatenate(vectors: list[Any]) -> Any:
    if vectors[0] is None:
        return None
    if isinstance(vectors[0].dtype, pd.CategoricalDtype):
        # Partitions that differ in their categories declare no order, so the union is sorted.
        first = vectors[0].dtype.categories
        differ = not all(vector.dtype.categories.equals(first) for vector in vectors)
        return pd.Series(union_categoricals(vectors, sort_categories=differ))
    return pd.concat(vectors) if isinstance(vectors[0], pd.Series) else np.concatenate(vectors)


def survey(client: Client, partitions: list[Delayed], parameters: dict[str, Any]) -> Survey:
    """Reads every partition once, and checks the data and the parameters."""
    summarize = delayed(_summarize, nout=2)
    mode = parameters["mode"]
    schemas, summaries = zip(
        *(summarize(each, index, mode) for index, each in enumerate(partitions)), strict=True
    )
    while len(schemas) > 1:
        starts = range(0, len(schemas), _SCHEMAS_PER_MERGE)
        schemas = tuple(delayed(_merge)(*schemas[i : i + _SCHEMAS_PER_MERGE]) for i in starts)
    schema, *results = client.gather(client.compute([*schemas, *summaries]))
    if schema is None:
        raise ValueError("X has no rows; fitting needs at least one")

    found = {index: each for index, each in enumerate(results) if each is not None}
    labels = _concatenate([each.labels for each in found.values()])
    weights = _concatenate([each.weights for each in found.values()])
    representatives = read_examples(
        np.empty((len(labels), 0)), labels, weights, as_classes(parameters)
    )
    counts = [count for each in found.values() for count in each.counts]
    plan = Plan(parameters, schema.resolve(), representatives, counts)

    extents, first_row, first_index = [], 0, 0
    represented = iter(plan.core.places_of_representatives)
    for index, each in found.items():
        population = sum(int(next(represented)) for _ in each.counts)
        extents.append(Extent(index, first_row, first_index, population))
        first_row, first_index = first_row + each.rows, first_index + population
    return Survey(plan, extents, max(each.size for each in found.values()))
