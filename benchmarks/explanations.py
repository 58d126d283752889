"""SHAP values, beside shap on a scikit-learn forest and Woodelf on a LightGBM booster."""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from copy import copy
from functools import partial
from io import StringIO
from typing import Any

import lightgbm
import pandas as pd
import shap
from sklearn import ensemble
from threadpoolctl import threadpool_limits
from woodelf import WoodelfExplainer

import vectorforge_py as vf

from .boosting import OURS, contenders
from .timing import THREADS, beside_peer, duration, print_table, race, ratio
from .workloads import load, load_split


def _rows(count: int) -> Iterator[dict[str, object]]:
    for name, depth in (("friedman", 6), ("friedman", 12), ("letter", None)):
        data, held_out = load_split(name, 10)
        kind = "Regressor" if data.mode == "regression" else "Classifier"
        ours = vf.RandomForest(50, depth, 4, data.mode, n_jobs=THREADS).fit(*data)
        make = getattr(ensemble, "RandomForest" + kind)
        theirs = make(50, max_depth=depth, max_features=4, random_state=0).fit(*data)
        rows = held_out.X[: count * (16 if depth == 6 else 1)]
        their_nodes = sum(tree.tree_.node_count for tree in theirs)
        explainer = shap.TreeExplainer(theirs)
        seconds = race(
            {"ours": partial(ours.explain, rows), "shap": partial(explainer.shap_values, rows)},
            3,
            2,
        )
        yield {
            "Forest of 50": f"{name}, {len(data.y):,} rows, depth {depth or 'unlimited'}",
            "Rows explained": len(rows),
            "Nodes, ours / theirs": f"{len(ours.splits()) / their_nodes:.2f}",
            "vectorforge": duration(seconds["ours"]),
            "shap": duration(seconds["shap"]),
            "× shap": ratio(seconds["shap"] / seconds["ours"]),
        }


def _booster_rows(shrink: int) -> Iterator[dict[str, object]]:
    for name in ("friedman", "synth"):
        data, _ = load_split(name, shrink)
        models = contenders(data.mode)
        ours, theirs = (models[who].fit(*data) for who in (OURS, "LightGBM"))
        rows = pd.DataFrame(load(name, shrink).X[:100_000], columns=theirs.feature_name_)
        explainer = WoodelfExplainer(theirs, feature_perturbation="tree_path_dependent")
        calls = {OURS: partial(ours.explain, rows), "Woodelf": partial(explainer.shap_values, rows)}
        with redirect_stdout(None), redirect_stderr(StringIO()):
            seconds = race(calls, 3, 2)
        yield {"100 boosted trees": name, "Rows explained": len(rows), **beside_peer(seconds)}


def _cpu_seconds(call: Callable[[], object]) -> float:
    """The median processor time of up to five calls, or of as many as take two seconds."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 2:
        with redirect_stdout(None), redirect_stderr(StringIO()), threadpool_limits(1):
            start = time.process_time()
            call()
            times.append(time.process_time() - start)
    return statistics.median(times)


def _like_models(shrink: int) -> Iterator[tuple[str, Any, Any, int]]:
    """A name, our model, a peer's of the same size, and how many rows to explain."""
    data, _ = load_split("friedman", 10)
    light = partial(lightgbm.LGBMRegressor, n_jobs=1, verbose=-1)
    ours, theirs = vf.GradientBoosting(100, n_jobs=1), light(max_depth=6, num_leaves=64)
    yield "100 boosted trees, depth 6", ours.fit(*data), theirs.fit(*data), 10_000 // shrink
    ours = vf.GradientBoosting(n_jobs=1).fit(*data)
    nodes = ours.splits()
    trees, depth = nodes["tree"].nunique(), int(nodes["depth"].max())
    leaves = round(nodes["feature"].isna().sum() / trees)
    theirs = light(n_estimators=trees, max_depth=depth, num_leaves=leaves, learning_rate=0.02)
    yield (
        f"automatic: {trees:,} trees of {leaves} leaves",
        ours,
        theirs.fit(*data),
        10_000 // shrink,
    )
    for limit, rows in ((6, 10_000), (12, 1000), (None, 1000)):
        ours = vf.RandomForest(50, limit, 4, "regression", n_jobs=1).fit(*data)
        theirs = ensemble.RandomForestRegressor(50, max_depth=limit, max_features=4, random_state=0)
        yield f"forest of 50, depth {limit or 'unlimited'}", ours, theirs.fit(*data), rows // shrink


def _shap_seconds(theirs: Any, X: pd.DataFrame, B: pd.DataFrame | None) -> float:
    """shap takes the rows one at a time, and would need hours, so its time for a few is scaled."""
    if B is None:
        call = shap.TreeExplainer(theirs).shap_interaction_values
    else:
        explainer = shap.TreeExplainer(theirs, shap.maskers.Independent(B, len(B)))
        call = partial(explainer.shap_values, check_additivity=False)
    some = X[: 32 if B is not None and len(B) <= 100 else 4]
    return _cpu_seconds(partial(call, some)) * len(X) / len(some)


def _woodelf_seconds(theirs: Any, X: pd.DataFrame, B: pd.DataFrame | None) -> float | None:
    """Of a deep forest, the time for one tree is scaled. None if even that would take minutes."""
    scale = 1
    if theirs.max_depth is None and B is None:
        return None
    if hasattr(theirs, "estimators_") and theirs.max_depth != 6:
        scale, theirs = len(theirs), copy(theirs)
        theirs.estimators_, theirs.n_estimators = theirs.estimators_[:1], 1

    def call() -> object:
        if B is None:
            explainer = WoodelfExplainer(theirs, feature_perturbation="tree_path_dependent")
            return explainer.shap_interaction_values(X)
        return WoodelfExplainer(theirs, B, feature_perturbation="interventional").shap_values(X)

    return scale * _cpu_seconds(call)


def _background_rows(shrink: int) -> Iterator[dict[str, object]]:
    table = pd.DataFrame(load("friedman", 10).X).add_prefix("Column_")
    for name, ours, theirs, count in _like_models(shrink):
        X = table[:count]
        for B in (table[-100:], table[-10_000 // shrink :], None):
            if B is None:
                asked, call = "interactions", ours.explain_interactions
            else:
                asked, call = f"background of {len(B):,}", partial(ours.explain, background=B)
            seconds = _cpu_seconds(partial(call, X))
            row: dict[str, object] = {"Model": name, "Rows": f"{count:,}", "Asked for": asked}
            row[OURS] = duration(seconds)
            for peer, measure in (("shap", _shap_seconds), ("Woodelf", _woodelf_seconds)):
                if taken := measure(theirs, X, B):
                    row[peer] = duration(taken) if taken < 999 else f"{taken / 60:.0f} min"
                    row[f"× {peer}"] = f"{float(ratio(taken / seconds)):,g}"
            yield row


def run(quick: bool) -> None:
    print_table("Explanations of a booster", _booster_rows(10 if quick else 1))
    print_table("Explanations", _rows(16 if quick else 64))
    print_table("Backgrounds and interactions", _background_rows(10 if quick else 1))
