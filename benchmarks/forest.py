"""Forests of 50 full-depth trees."""

import math
import pickle
from collections.abc import Iterator
from functools import partial
from typing import Any

import sklearn.ensemble
import sklearnex.ensemble
from sklearn.base import clone

import vectorforge_py as vf

from . import peers
from .timing import THREADS, duration, looped, measure_fit, print_table, race, ratio
from .workloads import ENSEMBLE_WORKLOADS, Workload, load_split, load_training

OURS, SKLEARN, ONEDAL = "vectorforge", "scikit-learn", "oneDAL (binned)"
Row = dict[str, object]


def _models(data: Workload, mtry: int) -> dict[str, Any]:
    name = "RandomForestRegressor" if data.mode == "regression" else "RandomForestClassifier"
    settings = {"n_estimators": 50, "max_features": mtry, "n_jobs": THREADS, "random_state": 0}
    return {
        OURS: vf.RandomForest(50, None, mtry, data.mode, n_jobs=THREADS),
        "one thread": vf.RandomForest(50, None, mtry, data.mode, n_jobs=1),
        SKLEARN: getattr(sklearn.ensemble, name)(**settings),
        ONEDAL: getattr(sklearnex.ensemble, name)(**settings),
    }


def _other_contenders(data: Workload, mtry: int) -> dict[str, peers.Contender]:
    in_r = peers.InR(data)
    ours = f"RandomForest$new(50, NULL, {mtry}, '{data.mode}', n_jobs = {THREADS})"
    ranger = f"num.trees = 50, mtry = {mtry}, min.node.size = 1, num.threads = {THREADS}, seed = 1"
    return {
        "from R": in_r.ours(ours),
        "ranger": in_r.contender(
            "theirs",
            f"ranger::ranger(x = X, y = y, {ranger}, oob.error = FALSE, verbose = FALSE)",
            "predict(theirs, new, verbose = FALSE)$predictions",
        ),
        "YDF": peers.ydf(
            "RandomForestLearner",
            data,
            num_trees=50,
            max_depth=-1,
            num_candidate_attributes=mtry,
            compute_oob_performances=False,
        ),
    }


def _prediction_row(models: dict[str, Any], held_out: Workload) -> Row:
    batch = race({who: partial(models[who].predict, held_out.X) for who in (OURS, SKLEARN, ONEDAL)})
    row = held_out.X[:1]
    one = race({who: looped(partial(models[who].predict, row), 20) for who in (OURS, SKLEARN)})
    return {
        "Held-out rows": duration(batch[OURS]),
        "× scikit-learn": ratio(batch[SKLEARN] / batch[OURS]),
        "× oneDAL": ratio(batch[ONEDAL] / batch[OURS]),
        "One row": duration(one[OURS] / 20),
        "One row, × scikit-learn": ratio(one[SKLEARN] / one[OURS]),
    }


def _size_row(models: dict[str, Any], name: str, shrink: int) -> Row:
    stored, pickled = len(models[OURS].to_bytes()), len(pickle.dumps(models[SKLEARN]))
    load = partial(load_training, name, shrink)
    ours, theirs = (measure_fit(clone(models[who]), load)[0] for who in (OURS, SKLEARN))
    return {
        "File": f"{stored / 1e6:.1f} MB",
        "× scikit-learn's pickle": ratio(stored / pickled),
        "Peak extra memory": f"{ours / 1e6:.0f} MB",
        "× scikit-learn's": ratio(ours / theirs),
    }


def run(quick: bool) -> None:
    shrink = 10 if quick else 1
    qualities, predictions, sizes = [], [], []

    def fit_rows() -> Iterator[Row]:
        for name in ENSEMBLE_WORKLOADS[:: 3 if quick else 1]:
            data, held_out = load_split(name, shrink)
            width = data.X.shape[1]
            mtry = width // 3 if data.mode == "regression" else math.isqrt(width)
            models = _models(data, mtry)
            field = {who: peers.estimator(model, data) for who, model in models.items()}
            field |= _other_contenders(data, mtry)
            seconds = race({who: entry.fit for who, entry in field.items()}, 5, 6)
            label: Row = {"Workload": name}
            scores = {
                who: held_out.quality(entry.predict(held_out.X)) for who, entry in field.items()
            }
            qualities.append(
                label
                | {who: f"{score:.4f}" for who, score in scores.items() if who != "one thread"}
            )
            predictions.append(label | _prediction_row(models, held_out))
            sizes.append(label | _size_row(models, name, shrink))
            speedup = seconds.pop("one thread") / seconds[OURS]
            yield (
                label
                | {who: duration(value) for who, value in seconds.items()}
                | {
                    "× scikit-learn": ratio(seconds[SKLEARN] / seconds[OURS]),
                    "× oneDAL": ratio(seconds[ONEDAL] / seconds[OURS]),
                    "× one thread": ratio(speedup),
                }
            )

    print_table("Forest: fit", fit_rows())
    print_table("Forest: held-out R squared or accuracy", qualities)
    print_table("Forest: prediction", predictions)
    print_table("Forest: size", sizes)
