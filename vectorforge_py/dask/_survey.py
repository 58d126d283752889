"""The first pass over a Dask table, which finds its columns, its classes and its row counts.

Trees draw their rows from the population: the rows of positive weight, numbered in table order.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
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
from .._data.columns import Column
from .._data.labels import Examples, Vector, may_classify, read_examples
from ._partitions import Partition, naming_partition
from ._workers import Core, Portable, cancelling, let_go, reduce_in_groups

_SCHEMAS_PER_MERGE = 16

Columns = tuple[_core.Schema, _core.TextTallies]
"""What some partitions show of the columns."""


class PartitionSummary(NamedTuple):
    """A partition's rows and size in bytes, and a few representative rows of its y.

    `counts` says how many rows each one represents. See cpp/core/distributed/survey.hpp.
    """

    rows: int
    size: int
    labels: Vector
    weights: NDArray[np.float64] | None
    counts: list[float]
    has_offset: bool
    has_groups: bool
    has_times: bool
    grouping: _core.Schema
    """The types of the groups and the times, on which all partitions must agree."""


class Extent(NamedTuple):
    """Where a partition starts in the table and in the population, and its size in each."""

    number: int
    first_row: int
    rows: int
    first_index: int
    population: int

    def for_core(
        self, new_weights: NDArray[np.uint64] | None
    ) -> tuple[int, int, NDArray[np.uint64] | None, int]:
        return self.rows, self.population, new_weights, self.first_row


@dataclass(frozen=True)
class Survey:
    """`summaries` is by partition, and leaves out the empty ones."""

    schema: _core.Schema
    representatives: Examples
    summaries: dict[int, PartitionSummary]

    @property
    def rows(self) -> int:
        return sum(each.rows for each in self.summaries.values())

    @property
    def largest(self) -> int:
        """The size in bytes of the largest partition."""
        return max(each.size for each in self.summaries.values())

    @property
    def longest(self) -> int:
        """The most rows in a partition."""
        return max(each.rows for each in self.summaries.values())

    def plan(
        self, make: Callable[..., Core], parameters: dict[str, Any], *others: Any
    ) -> Portable[Core]:
        """Makes a `TablePlan` of the core, which checks the labels and the parameters."""
        counts = [count for each in self.summaries.values() for count in each.counts]
        plan = Portable(make, parameters, self.schema, self.representatives, counts, *others)
        try:
            _ = plan.core
        except ValueError as error:
            # A row's number among the representatives would mean nothing to the user.
            raise ValueError(re.sub(r" in row \d+ \(counting from 1\)", "", str(error))) from None
        return plan

    def extents(self, plan: _core.TablePlan, copies: dict[int, int] | None = None) -> list[Extent]:
        """`copies` says how many rows of each partition have left the population as copies."""
        extents, row, index, first = [], 0, 0, 0
        places = plan.places_of_representatives
        for number, each in self.summaries.items():
            last = first + len(each.counts)
            population = int(sum(places[first:last])) - (copies[number] if copies else 0)
            extents.append(Extent(number, row, each.rows, index, population))
            row, index, first = row + each.rows, index + population, last
        return extents


def _summarize(
    partition: Partition, index: int, mode: str | None, limit: float, spelled_out: Sequence[int]
) -> tuple[Columns | None, PartitionSummary | None, Partition | None]:
    if issparse(partition.X):
        raise TypeError("X is a Dask array of sparse chunks; pass one scipy matrix in memory")
    if len(partition.X) == len(partition.rows.y) == 0:
        return None, None, None
    with naming_partition(index):
        examples = partition.read(may_classify(mode))
        schema, tallies, grouping, rows, counts = _core.survey(
            {"mode": mode}, examples, spelled_out
        )
    labels, weights = examples.labels, examples.weights
    summary = PartitionSummary(
        len(labels),
        sizeof([partition.X, labels, weights]),
        labels[rows] if isinstance(labels, np.ndarray) else labels.iloc[rows],
        None if weights is None else weights[rows],
        counts,
        examples.offsets is not None,
        examples.groups is not None,
        examples.times is not None,
        grouping,
    )
    return (schema, tallies), summary, partition if summary.size <= limit else None


def _merge(*parts: Columns | None) -> Columns | None:
    if not (found := [each for each in parts if each is not None]):
        return None
    schemas, tallies = zip(*found, strict=True)
    return reduce(_core.Schema.merge, schemas), reduce(_core.TextTallies.merge, tallies)


def _settle(merged: Columns | None) -> tuple[_core.Schema, _core.TextTallies, list[int]] | None:
    """A task, so that the client is not sent a hash of every cell of free text."""
    return None if merged is None else merged[1].settle(merged[0])


def _concatenate(vectors: list[Any]) -> Any:
    if vectors[0] is None:
        return None
    if isinstance(vectors[0].dtype, pd.CategoricalDtype):
        # Partitions that differ in their categories declare no order, so the union is sorted.
        first = vectors[0].dtype.categories
        differ = not all(vector.dtype.categories.equals(first) for vector in vectors)
        return pd.Series(union_categoricals(vectors, sort_categories=differ))
    return pd.concat(vectors) if isinstance(vectors[0], pd.Series) else np.concatenate(vectors)


def survey(
    client: Client,
    partitions: list[Delayed],
    mode: str | None,
    kept: list[Any] | None = None,
    limit: float = 0,
    spelled_out: Sequence[int] = (),
) -> Survey:
    """Reads every partition once, and checks the data.

    A list for `kept` gets a future for each partition. That holds the partition if it has at most
    `limit` bytes, and else None.

    Partitions send no cells that look like free text. If a column of those proves to be categories,
    the table is read once more, with that column `spelled_out`.
    """
    summarize = delayed(_summarize, nout=3)
    schemas, summaries, copies = zip(
        *(
            summarize(each, index, mode, limit, spelled_out)
            for index, each in enumerate(partitions)
        ),
        strict=True,
    )
    tasks = [delayed(_settle)(reduce_in_groups(_merge, schemas, _SCHEMAS_PER_MERGE)), *summaries]
    with cancelling(client) as futures:
        futures += client.compute(tasks if kept is None else [*tasks, *copies])
        if kept is not None:
            kept += futures[len(tasks) :]
            del futures[len(tasks) :]
        settled, *results = client.gather(futures)
    if settled is None:
        raise ValueError("X has no rows; fitting needs at least one")
    schema, tallies, undecided = settled
    if undecided:
        let_go(kept or [])
        return survey(client, partitions, mode, kept, limit, [*spelled_out, *undecided])

    found = {index: each for index, each in enumerate(results) if each is not None}
    # This refuses types that do not agree.
    grouping = reduce(_core.Schema.merge, (each.grouping for each in found.values())).resolve()
    labels = _concatenate([each.labels for each in found.values()])
    weights = _concatenate([each.weights for each in found.values()])
    representatives = read_examples(np.empty((len(labels), 0)), labels, weights, may_classify(mode))
    # A plan needs to know only which of these labels the table has, so their values are made up.
    distinct = Column(np.arange(len(labels), dtype=np.float64))
    if any(each.has_groups for each in found.values()):
        representatives = representatives._replace(groups=distinct)
    if any(each.has_times for each in found.values()):
        representatives = representatives._replace(
            times=distinct, time_format=grouping.formats["time"]
        )
    if any(each.has_offset for each in found.values()):
        representatives = representatives._replace(offsets=np.zeros(len(labels)))
    return Survey(tallies.resolve(schema), representatives, found)
