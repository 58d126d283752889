"""Costs, survival and several outputs."""

import statistics
from collections.abc import Iterator
from functools import partial
from typing import Any

import lightgbm
import numpy as np
import sklearn.ensemble
from rpy2 import robjects
from sklearn.datasets import make_multilabel_classification, make_regression
from sklearn.metrics import mean_tweedie_deviance
from support import tables

import vectorforge_py as vf
from vectorforge_py import r

from .timing import THREADS, beside_peer, print_table, race

Row = dict[str, object]

# R code for some tables of the package survival, with the columns `time` and `event`.
_SURVIVAL_TABLES = {
    "lung": "transform(lung, event = status == 2, status = NULL, inst = NULL)",
    "veteran": "transform(veteran, event = status == 1, status = NULL)",
    "pbc": "transform(pbc, event = status == 2, status = NULL, id = NULL)",
    "gbsg": "with(gbsg, data.frame(gbsg[2:9], time = rfstime, event = status == 1))",
    "colon": "with(subset(colon, etype == 2), data.frame(rx, sex, age, obstruct, perfor, adhere, "
    "nodes, differ, extent, surg, time, event = status == 1))",
    "rotterdam": "with(rotterdam, data.frame(rotterdam[2:11], time = dtime, event = death == 1))",
    "mgus2": "with(mgus2, data.frame(age, sex, hgb, creat, mspike, time = futime, event = death))",
    "nwtco": "with(nwtco, data.frame(nwtco[c(2:5, 8)], time = edrel, event = rel == 1))",
}
_RANGER = f"""
function(data, trees) ranger::ranger(
  survival::Surv(time, event) ~ ., data, num.trees = trees, num.threads = {THREADS}, seed = 1,
  oob.error = FALSE, verbose = FALSE
)
"""


def _timed(work: str, fits: dict[str, Any], quality: list[float]) -> Row:
    return {
        "Fit": work,
        **beside_peer(race(fits, 5, 4)),
        "Held-out quality, ours and theirs": "{:.4g}, {:.4g}".format(*quality),
    }


def _cost_rows() -> Iterator[Row]:
    for loss, power in (("tweedie", 1.5), ("gamma", 2)):
        X, y = tables.medical_costs()
        X, y = (X[y > 0], y[y > 0]) if loss == "gamma" else (X, y)
        held = np.random.default_rng(0).random(len(y)) < 0.3
        shared: dict[str, Any] = {"max_depth": 3, "learning_rate": 0.05, "n_jobs": THREADS}
        models = {
            "": vf.GradientBoosting(100, loss=loss, min_samples_leaf=100, **shared),
            "LightGBM": lightgbm.LGBMRegressor(
                objective=loss, min_child_samples=100, verbose=-1, **shared
            ),
        }
        fits = {who: partial(model.fit, X[~held], y[~held]) for who, model in models.items()}
        predictions = (fit().predict(X[held]) for fit in fits.values())
        deviances = [mean_tweedie_deviance(y[held], each, power=power) for each in predictions]
        yield _timed(f"{loss} boosting of medical costs (deviance)", fits, deviances)


def _output_rows(rows: int) -> Iterator[Row]:
    numbers = make_regression(rows + 2000, 20, n_targets=5, noise=30, random_state=0)
    labels = make_multilabel_classification(rows + 2000, 40, n_classes=10, random_state=0)
    for work, kind, (X, Y) in (
        ("50 trees of 5 numbers (R squared)", "RandomForestRegressor", numbers),
        ("50 trees of 10 labels (all right)", "RandomForestClassifier", labels),
    ):
        fits = {}
        for who, library in (("", vf), ("scikit-learn", sklearn.ensemble)):
            model = getattr(library, kind)(50, max_features=6, n_jobs=THREADS, random_state=0)
            fits[who] = partial(model.fit, X[:rows], Y[:rows])
        yield _timed(work, fits, [fit().score(X[rows:], Y[rows:]) for fit in fits.values()])


def _ranger_concordance(forest: Any, new: Any) -> float:
    code = """
    risk <- rowSums(predict(forest, new, verbose = FALSE)$chf)
    survival::concordance(survival::Surv(new$time, new$event) ~ risk, reverse = TRUE)$concordance
    """
    return float(r.run(code, forest=forest, new=new)[0])


def _as_arguments(table: Any) -> tuple[Any, Any]:
    return table.drop(columns=["time", "event"]), vf.Surv(table["time"], table["event"])


def _survival_row(rows: int) -> Row:
    code = """
    set.seed(1)
    X <- matrix(runif(rows * 10), rows)
    death <- rexp(rows, exp(2 * X[, 1] + sin(6 * X[, 2]) + 2 * X[, 3] * X[, 4] - 2) / 100)
    lost <- runif(rows, 0, 365)
    data.frame(X, time = ceiling(pmin(death, lost)), event = death <= lost)
    """
    table = r.run(code, rows=rows + 2000)
    data, new = table[:rows], table[rows:]
    trees = 4  # ranger takes seconds for each
    ours = vf.RandomForest(trees, None, min_samples_leaf=3, n_jobs=THREADS)
    fits = {
        "": partial(ours.fit, *_as_arguments(data)),
        "ranger": partial(robjects.r(_RANGER), r.to_r(data), trees),
    }
    quality = [fits[""]().score(*_as_arguments(new)), _ranger_concordance(fits["ranger"](), new)]
    return _timed(f"{trees} survival trees (concordance)", fits, quality)


def _concordance_rows(trees: int) -> Iterator[Row]:
    models = {
        "leaves of 3": vf.RandomForest(trees, None, min_samples_leaf=3, n_jobs=THREADS),
        "leaves of 10": vf.RandomForest(trees, None, min_samples_leaf=10, n_jobs=THREADS),
        "default forest": vf.RandomForest(n_jobs=THREADS),
        "automatic boosting": vf.GradientBoosting(n_jobs=THREADS),
    }
    means: dict[str, list[float]] = {who: [] for who in (*models, "ranger")}
    for name, code in _SURVIVAL_TABLES.items():
        table = r.run(f"library(survival); na.omit({code})")
        folds = np.random.default_rng(0).permutation(len(table)) % 5
        scores: dict[str, list[float]] = {who: [] for who in means}
        for fold in range(5):
            data, new = table[folds != fold], table[folds == fold]
            for who, model in models.items():
                scores[who].append(model.fit(*_as_arguments(data)).score(*_as_arguments(new)))
            scores["ranger"].append(
                _ranger_concordance(robjects.r(_RANGER)(r.to_r(data), trees), new)
            )
        for who, values in scores.items():
            means[who].append(statistics.mean(values))
        yield {"Table": name, "Rows": len(table)} | {
            who: f"{v[-1]:.3f}" for who, v in means.items()
        }
    yield {"Table": "mean"} | {who: f"{statistics.mean(v):.3f}" for who, v in means.items()}


def run(quick: bool) -> None:
    rows = 2000 if quick else 20_000
    timings = [*_cost_rows(), _survival_row(rows), *_output_rows(rows)]
    print_table(f"Other outcomes, on about {rows:,} rows", timings)
    print_table("Cross-validated concordance", _concordance_rows(20 if quick else 200))
