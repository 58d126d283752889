"""How many trees a worker has the memory to grow at once.

The estimate uses only the workers' limits and the survey, so a `max_samples` that it suggests is
accepted the next time.
"""

from bisect import bisect_left
from collections.abc import Callable

from dask.utils import format_bytes

from .. import _core
from ._survey import Survey
from ._workers import Worker

_USABLE = 0.75  # Dask pauses a worker at 0.8 of its limit
_LIBRARIES = 256 * 2**20  # The memory of Python with pandas, Arrow, scikit-learn and Dask
_MOST_ROWS = 10**9


def _largest(most: int, fits: Callable[[int], bool]) -> int:
    """The largest count up to `most` that fits, or 0."""
    return bisect_left(range(1, most + 1), True, key=lambda count: not fits(count))


def trees_at_once(survey: Survey, workers: list[Worker], n_jobs: int | None) -> int:
    """The most trees that one task may grow.

    Raises:
        MemoryError: Not even one tree fits.
    """
    plan = survey.plan.core
    memory = min(worker.memory for worker in workers)
    slots = max(worker.threads for worker in workers)
    threads = slots if n_jobs is None else _core.thread_count(n_jobs, slots)
    population = sum(extent.population for extent in survey.extents)
    # Each thread may hold a partition as it was read, and as it was converted.
    fixed = _LIBRARIES + 2 * slots * survey.largest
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
