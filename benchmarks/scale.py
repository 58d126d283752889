"""Boosting on millions of rows: fit, memory and prediction."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import catboost
import daal4py
import daal4py.sklearn.ensemble
import numpy as np
from sklearn.base import clone

import vectorforge_py as vf

from .boosting import OURS, contenders, fastest_peers, held_out_loss
from .timing import THREADS, duration, measure_fit, print_table, race, ratio
from .workloads import Workload, friedman

Row = dict[str, object]


SAMPLED = OURS + ", `max_samples=0.2`"


def _models(mode: str) -> dict[str, Any]:
    daal4py.daalinit(THREADS)
    kind = "Regressor" if mode == "regression" else "Classifier"
    models = contenders(mode)
    return {
        OURS: models[OURS],
        SAMPLED: clone(models[OURS]).set_params(max_samples=0.2),
        **models,
        "LightGBM, a fifth of the rows": clone(models["LightGBM"]).set_params(
            subsample=0.2, subsample_freq=1
        ),
        "CatBoost": getattr(catboost, "CatBoost" + kind)(
            iterations=100,
            learning_rate=0.1,
            thread_count=THREADS,
            verbose=0,
            allow_writing_files=False,
        ),
        "oneDAL": getattr(daal4py.sklearn.ensemble, "GBTDAAL" + kind)(
            max_iterations=100, shrinkage=0.1, max_bins=255, min_observations_in_leaf_node=20
        ),
    }


def _fit(models: dict[str, Any], rows: int) -> list[str]:
    """Prints the race, and returns the peers by speed. Classes are friedman's y, cut in half."""
    X, y = friedman(rows + 100_000)
    mode = models[OURS].mode
    y = y if mode == "regression" else (y > np.median(y)).astype(int)
    data, held_out = Workload(X[:rows], y[:rows]), Workload(X[rows:], y[rows:])
    seconds = race({who: partial(model.fit, *data) for who, model in models.items()}, 3, 4)
    losses = {who: held_out_loss(model, held_out) for who, model in models.items()}
    table = (
        {
            "Library": who,
            "Fit": duration(seconds[who]),
            "× vectorforge's time": ratio(seconds[who] / seconds[OURS]),
            "Held-out loss": f"{losses[who]:.4g}",
        }
        for who in models
    )
    print_table(f"Boosting on friedman, {rows:,} rows, {mode}", table)
    return fastest_peers(seconds, losses)


def _other_rows(models: dict[str, Any], rows: int) -> Iterator[Row]:
    """`models` have been fitted on friedman."""
    data = friedman(rows)
    peers = {who: models[who] for who in ("LightGBM", "XGBoost")}
    peers["oneDAL, on LightGBM's trees"] = daal4py.mb.convert_model(models["LightGBM"])
    field = {OURS: models[OURS]} | peers
    seconds = race({who: partial(model.predict, data.X) for who, model in field.items()}, 5, 2)
    ours = seconds.pop(OURS)
    for who, theirs in seconds.items():
        yield {"Work": "prediction", OURS: duration(ours), "Against": f"{who}: {duration(theirs)}"}

    ours, theirs = (
        measure_fit(clone(models[who]).set_params(**few), partial(friedman, rows))[0] / 1e6
        for who, few in ((OURS, {"ntrees": 5}), ("LightGBM", {"n_estimators": 5}))
    )
    yield {
        "Work": "peak extra memory",
        OURS: f"{ours:.0f} MB",
        "Against": f"LightGBM: {theirs:.0f} MB",
    }

    automatic = vf.GradientBoosting(n_jobs=THREADS)
    seconds = race(
        {who: partial(m.fit, *data) for who, m in (("a", automatic), ("b", models[OURS]))}, 1
    )
    yield {
        "Work": f"an automatic fit, which kept {automatic.ntrees_} rounds",
        OURS: duration(seconds["a"]),
        "Against": f"100 plain rounds: {duration(seconds['b'])}",
    }
    pair = {"a": automatic, "b": models[OURS]}
    seconds = race({who: partial(model.predict, data.X) for who, model in pair.items()}, 3)
    yield {
        "Work": "prediction by that automatic model",
        OURS: duration(seconds["a"]),
        "Against": f"100 plain rounds: {duration(seconds['b'])}",
    }


def run(quick: bool) -> None:
    rows = 50_000 if quick else 1_000_000
    for mode in ("regression", "classification"):
        models = _models(mode)
        peers = [who for who in _fit(models, rows) if "a fifth" not in who]
        if mode == "regression":
            print_table(f"Other work on {rows:,} rows", _other_rows(models, rows))
        _fit({who: models[who] for who in (OURS, SAMPLED, peers[0])}, 10 * rows)
