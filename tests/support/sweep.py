"""Jobs with random options of every kind, on a table with dates, text, categories and gaps."""

import os
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import vectorforge_py as vf
from support import featured

SEEDS = int(os.environ.get("VECTORFORGE_TEST_SEEDS", "30"))


class Job(NamedTuple):
    model: Any
    X: pd.DataFrame
    y: Any
    fit_arguments: dict
    new: pd.DataFrame


def _pick(rng, values):
    return values[rng.integers(len(values))]


def _some(rng, **choices):
    """About a third of the options, each with one of its values."""
    return {name: _pick(rng, values) for name, values in choices.items() if rng.random() < 0.35}


def _tree(rng, kind):
    splitter = _pick(rng, ["best", "best", "random", "lookahead", "optimal"])
    options = _some(
        rng, surrogates=[1, 3], ccp_alpha=["cv", "cv_min", 0.01], folds=[3], threshold=["observed"]
    )
    depth = {"optimal": 2, "lookahead": 3}.get(splitter, 6)
    return vf.DecisionTree(depth, splitter=splitter, mode="auto", **options)


def _forest(rng, kind):
    options = _some(rng, mtry=[0.5, 2], max_samples=[0.6], oob_score=[True], splitter=["random"])
    return vf.RandomForest(5, mode="auto", intervals=kind == "number", **options)


def _losses(kind):
    return {
        "number": ["huber", "absolute_error", "quantile"],
        "count": ["poisson", "tweedie"],
    }.get(kind, [None])


def _booster(rng, kind):
    options = _some(
        rng,
        loss=_losses(kind),
        mtry=[0.5, 2],
        max_samples=[0.6],
        max_bins=[None, 16],
        max_leaf_nodes=[5],
        interaction_cst=[[["debt"]]],
        intervals=[kind == "number"],
        metric=[{"two": "average_precision", "number": "mae"}.get(kind)],
    )
    if kind == "grade":
        options["loss"] = "lambdarank"
    ntrees = _pick(rng, [8, "auto"])
    stopping = 1 if ntrees == "auto" else _pick(rng, [None, 2])
    return vf.GradientBoosting(ntrees, learning_rate=0.5, early_stopping_rounds=stopping, **options)


def _additive(rng, kind):
    return vf.AdditiveBoosting(**_some(rng, pairs=[0, 2], max_bins=[16], loss=_losses(kind)))


def _ada_boost(rng, kind):
    return vf.AdaBoost(5, 2, **_some(rng, mtry=[0.5]))


def _target(rng, kind, signal):
    scaled = (signal - signal.mean()) / signal.std()
    return {
        "number": signal,
        "count": rng.poisson(np.exp(scaled)) * 1.0,
        "grade": np.digitize(scaled, [0, 0.7, 1.5]) * 1.0,
        "two": scaled > 0.5,
        "three": np.array(["low", "mid", "high"])[np.digitize(scaled, [-0.5, 0.5])],
        "survival": vf.Surv(np.exp(-scaled), rng.random(len(signal)) < 0.7),
        "several": pd.DataFrame({"u": signal, "v": scaled**2}),
    }[kind]


def draw(seed):
    """The job of that seed. The library may refuse its options together."""
    rng = np.random.default_rng(seed)
    rows = _pick(rng, [120, 400, 1200])
    table, signal = featured.table(rows + 60, seed)
    table = table[["debt", *rng.permutation(table.columns.drop("debt"))[: rng.integers(2, 7)]]]
    table = table.mask(rng.random(table.shape) < _pick(rng, [0, 0.1]))

    make = _pick(rng, [_tree, _tree, _forest, _booster, _booster, _booster, _additive, _ada_boost])
    kinds = ["number", "number", "count", "two", "two", "three", "survival", "several"]
    kind = _pick(rng, kinds + ["grade"] * (make is _booster))
    options = _some(rng, derive=[True, False], seed=[seed])
    if kind in ("number", "count", "two", "grade"):
        options |= _some(rng, monotonic_cst=[{"debt": 1}])
    if kind == "two":
        options |= _some(rng, cost=[[[0, 1], [3, 0]]], class_weight=["balanced"])

    values = {
        "sample_weight": [rng.exponential(size=rows), rng.integers(0, 3, rows)],
        "groups": [rng.integers(0, rows // 6, rows)],
        "time": [rng.permutation(rows) // 3],
    }
    arguments = _some(rng, **values) | ({"groups": values["groups"][0]} if kind == "grade" else {})
    model = make(rng, kind).set_params(**options)
    return Job(model, table[:rows], _target(rng, kind, signal[:rows]), arguments, table[rows:])
