"""Whether the workers have the memory for a fit, and for how many trees at once.

The estimate uses only the workers' limits and the survey, so a `max_samples` or a limit that
it suggests is accepted the next time. A booster is checked again if its table proves to have
copies, text to study or derived features, and may then need more.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from functools import partial

from dask.utils import format_bytes

from .. import _core
from ._survey import Survey
from ._workers import Worker, thread_count

_USABLE = 0.75  # Dask pauses a worker at 0.8 of its limit
_LIBRARIES = 256 * 2**20  # The memory of Python with pandas, Arrow, scikit-learn and Dask
_ALLOCATORS = 64 * 2**20
_MOST_ROWS = 10**9
_BYTES_PER_KEY = (
    160  # A row's key as it is received and unpacked, its hash slots and its new weight
)
_SMALLEST_BUCKET, _LARGEST_BUCKET = 2**17, 2**24


def _largest(most: int, fits: Callable[[int], bool]) -> int:
    """The largest count up to `most` that fits, or 0."""
    return bisect_left(range(1, most + 1), True, key=lambda count: not fits(count))


def _overhead(survey: Survey, slots: int) -> int:
    # Each thread may hold a partition as it was read, and as it was converted.
    return _LIBRARIES + 2 * slots * survey.largest


def _limit_for(
    survey: Survey, plan: _core.BoostingPlan, n_jobs: int | None, worker: Worker, rows: range
) -> int:
    shard = plan.shard_bytes(len(rows), thread_count(n_jobs, worker.threads))
    # The sketches that find the bins are gone before the shards are made. A merge holds several.
    sketches = 6 * worker.threads * plan.find_bins().most_bytes(survey.rows)
    # Reading the table many times leaves the allocators holding about as much again.
    fixed = _ALLOCATORS + _overhead(survey, 2 * worker.threads)
    fixed += plan.feature_bytes(worker.threads * survey.longest)
    return math.ceil((fixed + max(shard, sketches)) / _USABLE)


def largest_to_keep(workers: list[Worker], partitions: int) -> float:
    """The size up to which all partitions together take a quarter of the workers' spare memory."""
    spare = sum(worker.memory - _LIBRARIES for worker in workers)
    return spare / 4 / partitions if spare < math.inf else 0


def count_buckets(survey: Survey, plan: _core.TablePlan, workers: list[Worker]) -> int:
    """How many tasks share the search for copies.

    Each thread gets one if the table is large. There are more if the tasks that run at once would
    otherwise take over half of a worker's spare memory.
    """
    spare = min((each.memory - _overhead(survey, each.threads)) / each.threads for each in workers)
    by_memory = min(spare / 2 / _BYTES_PER_KEY, _LARGEST_BUCKET)
    by_threads = plan.population / sum(each.threads for each in workers)
    rows = max(math.ceil(min(by_memory, by_threads)), _SMALLEST_BUCKET)
    return math.ceil(plan.population / rows)


def has_room_for_table(
    survey: Survey, plan: _core.BoostingPlan, shards: list[tuple[Worker, range]], n_jobs: int | None
) -> bool:
    """Whether the workers can easily hold the table as it was read, beside their shards."""
    per_row = sum(each.size for each in survey.summaries.values()) / survey.rows
    return all(
        _limit_for(survey, plan, n_jobs, worker, rows) + 3 * per_row * len(rows) < worker.memory
        for worker, rows in shards
    )


def check_shards(
    survey: Survey, plan: _core.BoostingPlan, shards: list[tuple[Worker, range]], n_jobs: int | None
) -> None:
    """Raises MemoryError unless each worker can hold its rows while it boosts."""
    limit_for = partial(_limit_for, survey, plan, n_jobs)
    worker, rows = max(shards, key=lambda shard: limit_for(*shard) / shard[0].memory)
    if (needed := limit_for(worker, rows)) <= worker.memory:
        return
    more_would_do = plan.alignment < len(rows) and limit_for(worker, rows[:0]) < worker.memory
    raise MemoryError(
        f"boosting on {survey.rows:,} rows gives one worker {len(rows):,} of them, for which it "
        f"needs a memory limit of {math.ceil(needed / 2**20)} MiB, but it has "
        f"{int(worker.memory / 2**20)} MiB; {'add workers, or ' * more_would_do}give the workers "
        f"more memory. The largest partition, of {format_bytes(survey.largest)}, counts four times "
        "for each thread"
    )


def worker_to_gather(
    survey: Survey,
    workers: list[Worker],
    n_jobs: int | None,
    work: str,
    need: Callable[[int], int],
) -> Worker:
    """The best worker for work that is not divided, and takes `need(threads)` bytes.

    Raises:
        MemoryError: No worker has that much. The message begins with `work`.
    """

    def limit_for(worker: Worker) -> int:
        fixed = _ALLOCATORS + _overhead(survey, 2 * worker.threads)
        return math.ceil((fixed + need(thread_count(n_jobs, worker.threads))) / _USABLE)

    if able := [worker for worker in workers if limit_for(worker) <= worker.memory]:
        return max(able, key=lambda worker: (worker.threads, worker.memory))
    worker = max(workers, key=lambda worker: worker.memory / limit_for(worker))
    raise MemoryError(
        f"{work} takes one worker, which needs a memory limit of "
        f"{math.ceil(limit_for(worker) / 2**20)} MiB, but has {int(worker.memory / 2**20)} MiB; "
        f"give a worker more memory. The largest partition, of {format_bytes(survey.largest)}, "
        "counts four times for each thread"
    )


def trees_at_once(
    survey: Survey, plan: _core.ForestPlan, workers: list[Worker], n_jobs: int | None
) -> int:
    """The most trees that one task may grow.

    Raises:
        MemoryError: Not even one tree fits.
    """
    memory = min(worker.memory for worker in workers)
    slots = max(worker.threads for worker in workers)
    threads = thread_count(n_jobs, slots)
    population = plan.population
    fixed = _overhead(survey, slots) + plan.feature_bytes(slots * survey.longest)
    # A cell is held three times as a float64 (gathered, received and concatenated), and once as a
    # 4-byte rank. Each worker also holds the 8-byte row indices that every worker drew.
    per_row = (3 * 8 + 4) * plan.width + 8 * len(workers)

    def need(trees: int, draws: int) -> int:
        rows, leaves = min(trees * draws, population), plan.max_leaves(draws)
        distinct = min(draws, rows)
        growing = 32 * rows + 96 * distinct + 192 * leaves
        # A finished tree is held three times while it is serialized.
        finished = 3 * (96 * leaves + 16 * min(plan.classes * leaves, distinct))
        return fixed + rows * per_row + min(trees, threads) * growing + trees * finished

    def fits(trees: int, draws: int) -> bool:
        return (
            need(trees, draws) <= _USABLE * memory and min(trees * draws, population) <= _MOST_ROWS
        )

    if trees := _largest(plan.ntrees, lambda trees: fits(trees, plan.draws)):
        return trees
    draws = _largest(plan.draws, lambda draws: fits(1, draws))
    advice = (
        f"max_samples={draws} would fit"
        if draws > 1
        else f"no max_samples would fit beside partitions of {format_bytes(survey.largest)}, "
        "so make them smaller or give the workers more memory"
    )
    if min(plan.draws, population) > _MOST_ROWS:
        raise MemoryError(f"a tree can be grown on at most {_MOST_ROWS:,} rows; {advice}")
    raise MemoryError(
        f"a tree on {plan.draws:,} rows needs workers with a memory limit of "
        f"{format_bytes(int(need(1, plan.draws) / _USABLE))}, but the smallest has "
        f"{format_bytes(int(memory))}; {advice}"
    )
