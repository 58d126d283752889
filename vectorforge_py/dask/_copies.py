"""The pass over a Dask table that finds copies of rows, which a fit merges into weights.

The rows' keys and their new weights stay on the workers. The client sees only a sample of the keys
and a few counts. See cpp/core/distributed/copy_finder.hpp.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import getitem
from typing import Any, Generic, TypeVar

import numpy as np
from dask.delayed import Delayed, delayed
from distributed import Client
from numpy.typing import NDArray

from .. import _core
from ._budget import count_buckets
from ._partitions import Partition, naming_partition
from ._survey import Extent, Survey
from ._workers import Portable, holding, let_go, list_workers, reduce_in_groups, share

Plan = TypeVar("Plan", bound=_core.TablePlan)
Packed = NDArray[np.uint64]
"""Keys, a sample of them, or new weights, in a form that only the core reads."""
Rule = tuple[bool, bool]
Merged = tuple[int, float]
"""The number of copies that were merged, and the heaviest weight that this gave."""
Source = tuple[Any, Extent, Any]
"""What a task needs to read a partition: it, its extent, and its new weights or None."""

NO_COPIES: Merged = (0, 0.0)
_SAMPLES_PER_MERGE = 16


@dataclass(frozen=True)
class MergedTable(Generic[Plan]):
    """A table whose copies are merged. `new_weights` has a future for each partition with any."""

    plan: Portable[Plan]
    extents: list[Extent]
    new_weights: dict[int, Any]

    def sources(self, partitions: Sequence[Any]) -> list[Source]:
        return [
            (partitions[each.number], each, self.new_weights.get(each.number))
            for each in self.extents
        ]


def _key_rows(
    partition: Partition, extent: Extent, plan: Portable[_core.TablePlan]
) -> tuple[Packed, Packed]:
    with naming_partition(extent.number):
        return plan.core.key_partition(partition.read(plan.core.classes > 0), extent.for_core(None))


def _merge_samples(*samples: Packed) -> Packed:
    return _core.merge_samples(samples)


def _deal_keys(keys: Packed, rule: Rule, buckets: int) -> list[Packed]:
    return _core.deal_keys(keys, rule, buckets)


def _merge_bucket(rule: Rule, *pieces: Packed) -> tuple[list[Merged], list[Packed]]:
    return _core.merge_bucket(pieces, rule)


def _join_weights(*pieces: Packed) -> Packed:
    return np.concatenate(pieces)


def _search_buckets(keys: list[Any], rule: Rule, count: int) -> list[Delayed]:
    """A task for what each bucket finds in each partition, then one for each's new weights."""
    deal, merge = delayed(_deal_keys, nout=count), delayed(_merge_bucket, nout=2)
    dealt = [[each] if count == 1 else deal(each, rule, count) for each in keys]
    buckets = [merge(rule, *pieces) for pieces in zip(*dealt, strict=True)]
    return [bucket[part] for part in (0, 1) for bucket in buckets]


def merge_copies(
    client: Client,
    found: Survey,
    plan: Portable[Plan],
    plan_again: Callable[[Merged], Portable[Plan]],
    partitions: Sequence[Any],
    held: list[Any],
) -> MergedTable[Plan]:
    """Finds the copies that a local fit would merge. It reads the table only if the plan asks to.

    Args:
        client: The cluster's.
        found: The table's survey.
        plan: The plan for a table without copies.
        plan_again: Makes the plan for one that has some.
        partitions: Lazy ones, or futures. The new weights depend on them, so that Dask can make a
            lost one again. So use `let_go` on such futures, and do not cancel them.
        held: Gets the futures that must be let go of once the fit is over.
    """
    extents = found.extents(plan.core)
    unchanged = MergedTable(plan, extents, {})
    if not plan.core.merges_copies:
        return unchanged

    count = count_buckets(found, plan.core, list_workers(client))
    with holding() as shared, holding() as keyed, holding() as searched:
        shared.append(share(client, plan))
        key_rows = delayed(_key_rows, nout=2)
        keys, samples = zip(
            *(key_rows(partitions[each.number], each, shared[0]) for each in extents), strict=True
        )
        sample = reduce_in_groups(_merge_samples, samples, _SAMPLES_PER_MERGE)
        keyed += client.compute([sample, *keys])
        rule = plan.core.copy_rule(keyed[0].result())
        if rule is None:
            return unchanged

        searched += client.compute(_search_buckets(keyed[1:], rule, count))
        let_go(keyed)
        by_partition = list(zip(*client.gather(searched[:count]), strict=True))
        copies, joined = {}, {}
        for index, (extent, pieces) in enumerate(zip(extents, by_partition, strict=True)):
            copies[extent.number] = sum(merged[0] for merged in pieces)
            changes = [
                delayed(getitem)(bucket, index)
                for bucket, merged in zip(searched[count:], pieces, strict=True)
                if merged != NO_COPIES
            ]
            if changes:
                joined[extent.number] = delayed(_join_weights)(*changes)
        if not plan.core.copies_matter(sum(copies.values())):
            return unchanged
        held += (new_weights := client.compute(list(joined.values())))

    heaviest = max(merged[1] for pieces in by_partition for merged in pieces)
    plan = plan_again((sum(copies.values()), heaviest))
    by_number = dict(zip(joined, new_weights, strict=True))
    return MergedTable(plan, found.extents(plan.core, copies), by_number)
