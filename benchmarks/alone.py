"""vectorforge's own timings, with no peers: a quick way to compare two builds."""

import json
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from support import tables

import vectorforge_py as vf

from .other_models import cases as other_cases
from .peers import InR
from .timing import THREADS, duration, looped, print_table, race, ratio
from .workloads import ENSEMBLE_WORKLOADS, TREE_WORKLOADS, Workload, load, load_split

Case = tuple[str, Callable[[], object]]


def _fit_and_predict(name: str, model: Any, data: Workload, new: Any) -> Iterator[Case]:
    yield f"{name}: fit", partial(model.fit, *data)
    yield f"{name}: predict", partial(model.predict, new)
    yield f"{name}: predict one row", partial(model.predict, new[:1])


def _cases(shrink: int) -> Iterator[Case]:
    """Each case must be run before the next is asked for, since a prediction needs its fit."""
    tree = partial(vf.DecisionTree, n_jobs=THREADS)
    for name in TREE_WORKLOADS:
        data = load(name, shrink)
        yield from _fit_and_predict(f"tree, {name}", tree(10, mode=data.mode), data, data.X)
        in_r = InR(data).ours(f"DecisionTree$new(10, n_jobs = {THREADS})")
        yield f"tree, {name}: fit from R", in_r.fit
    yield "tree, unlimited depth: fit", partial(tree(None).fit, *load("friedman", shrink))
    median = tree(8, criterion="absolute_error")
    yield "tree, absolute error: fit", partial(median.fit, *load("friedman", 10 * shrink))
    X, y = (part.iloc[::shrink] for part in tables.flights())
    yield "tree, raw flights frame: fit", partial(tree(10).fit, X, y)

    for name in ENSEMBLE_WORKLOADS:
        data, held_out = load_split(name, shrink)
        forest = vf.RandomForest(50, None, mode=data.mode, n_jobs=THREADS)
        yield from _fit_and_predict(f"forest, {name}", forest, data, held_out.X)
        boosting = vf.GradientBoosting(100, mode=data.mode, n_jobs=THREADS)
        yield from _fit_and_predict(f"boosting, {name}", boosting, data, held_out.X)
        yield f"boosting, {name}: explain 64 rows", partial(boosting.explain, held_out.X[:64])

    for name, ours, _ in other_cases(100_000 // shrink):
        yield name, ours


def _seconds(call: Callable[[], object]) -> float:
    """The median time of a call. A quick call is repeated until it can be timed."""
    count = max(1, int(0.02 / race({"": call}, 1)[""]))
    return race({"": looped(call, count)}, 5, 2)[""] / count


def run(quick: bool, save: Path | None, against: Path | None) -> None:
    """Prints the times and writes them to `save`. `against` holds those of another build."""
    before: dict[str, float] = json.loads(against.read_text()) if against else {}
    times: dict[str, float] = {}

    def rows() -> Iterator[dict[str, object]]:
        for name, call in _cases(10 if quick else 1):
            times[name] = _seconds(call)
            row: dict[str, object] = {"Case": name, "Time": duration(times[name])}
            if name in before:
                row["Other build"] = duration(before[name])
                row["Share of its time"] = ratio(times[name] / before[name])
            yield row
        if shares := [times[name] / before[name] for name in times if name in before]:
            mean = statistics.geometric_mean(shares)
            yield {"Case": "geometric mean", "Share of its time": ratio(mean)}

    print_table("vectorforge alone", rows())
    if save:
        save.write_text(json.dumps(times, indent=1))
