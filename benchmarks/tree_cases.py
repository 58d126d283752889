"""One tree, away from the main workloads: depth, losses, raw frames, shapes, scale and memory."""

import os
from collections.abc import Iterator
from functools import partial
from unittest.mock import patch

import numpy as np
from rpy2 import robjects
from support import tables

import vectorforge_py as vf
from vectorforge_py import r

from .timing import THREADS, beside_peer, duration, measure_fit, print_table, race, ratio
from .tree import scikit_learn_tree
from .workloads import TREE_WORKLOADS, Workload, friedman, load

Row = dict[str, object]


def _ours(max_depth: int | None = 10, **settings: object) -> vf.DecisionTree:
    return vf.DecisionTree(max_depth, n_jobs=THREADS).set_params(**settings)


def _against(case: str, seconds: dict[str, float], quality: tuple[float, float]) -> Row:
    return {
        "Case": case,
        **beside_peer(seconds),
        "Training R squared, ours and theirs": "{:.4f}, {:.4f}".format(*quality),
    }


def _peer_rows(shrink: int) -> Iterator[Row]:
    for case, data, settings in (
        ("friedman, unlimited depth", load("friedman", shrink), {"max_depth": None}),
        (
            "absolute error, 100,000 x 20, depth 8",
            load("friedman", 10 * shrink),
            {"max_depth": 8, "criterion": "absolute_error"},
        ),
    ):
        ours, theirs = _ours().set_params(**settings), scikit_learn_tree(data, **settings)
        seconds = race({"": partial(ours.fit, *data), "scikit-learn": partial(theirs.fit, *data)})
        yield _against(case, seconds, (ours.score(*data), theirs.score(*data)))

    X, y = (part.iloc[::shrink] for part in tables.flights())
    robjects.globalenv["data"] = r.to_r(X.assign(y=y))
    control = "maxdepth = 10, cp = -1, minsplit = 2, minbucket = 1, xval = 0, maxcompete = 0"
    code = f"theirs <- rpart::rpart(y ~ ., data, {control}, maxsurrogate = 0); NULL"
    ours = _ours()
    seconds = race({"": partial(ours.fit, X, y), "rpart": partial(robjects.r, code)})
    fit = robjects.r("1 - mean(residuals(theirs)^2) / mean((data$y - mean(data$y))^2)")[0]
    yield _against("raw flights frame, depth 10", seconds, (ours.score(X, y), fit))


def _shape_rows(shrink: int) -> Iterator[Row]:
    X, y = load("friedman", 2 * shrink)
    gaps = np.random.default_rng(0).random(X.shape)
    shapes = {
        "uniform": X,
        "skewed": np.exp(40 * X),
        "sorted": np.sort(X, axis=0),
        "duplicated: 1,000 values": X.round(3),
        "duplicated: half zeros": np.where(X < 0.5, 0, X),
        "a fifth missing": np.where(gaps < 0.2, np.nan, X),
    }
    seconds = race({name: partial(_ours().fit, table, y) for name, table in shapes.items()})
    for name, value in seconds.items():
        yield {
            "Columns": name,
            "Fit": duration(value),
            "× uniform": ratio(value / seconds["uniform"]),
        }


def _scale_rows(shrink: int) -> Iterator[Row]:
    before = None
    for rows in (100_000 // shrink, 1_000_000 // shrink, 10_000_000 // shrink):
        data = friedman(rows)
        seconds = race({"": partial(_ours().fit, *data)})[""]
        size = data.X.nbytes
        del data
        peak = measure_fit(_ours(), partial(friedman, rows))[0]
        yield {
            "Rows": f"{rows:,}",
            "Fit": duration(seconds),
            "× a tenth of the rows": ratio(seconds / before) if before else "",
            "Peak extra memory": f"{peak / 1e6:.0f} MB",
            "× the size of X": ratio(peak / size),
        }
        before = seconds


def _fit_capped(cap: str, data: Workload) -> None:
    with patch.dict(os.environ, VECTORFORGE_SIMD=cap):
        _ours(mode=data.mode).fit(*data)


def _instruction_set_rows(shrink: int) -> Iterator[Row]:
    caps = ["portable", "avx2", "avx512"]
    caps = caps[caps.index(vf.instruction_set()) :: -1]
    for name in TREE_WORKLOADS:
        seconds = race({cap: partial(_fit_capped, cap, load(name, shrink)) for cap in caps}, 5)
        yield {"Workload": name} | {cap: duration(value) for cap, value in seconds.items()}


def run(quick: bool) -> None:
    shrink = 10 if quick else 1
    print_table("One tree: other cases", _peer_rows(shrink))
    print_table("One tree: shapes of columns, 500,000 x 20", _shape_rows(shrink))
    print_table("One tree: scale and memory on friedman", _scale_rows(shrink))
    print_table("One tree: each instruction set", _instruction_set_rows(shrink))
