"""One tree of depth 10, beside every peer."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import lightgbm
import xgboost
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import vectorforge_py as vf

from . import peers
from .chart import draw_speedups
from .timing import THREADS, duration, looped, print_table, race, ratio
from .workloads import TREE_WORKLOADS, Workload, load

EXACT_PEERS = ("scikit-learn", "rpart", "YDF", "XGBoost")
OURS = "vectorforge"


def scikit_learn_tree(data: Workload, **settings: Any) -> Any:
    make = DecisionTreeRegressor if data.mode == "regression" else DecisionTreeClassifier
    return make(random_state=0, **settings)


def _contenders(data: Workload) -> dict[str, peers.Contender]:
    in_r = peers.InR(data)
    unpruned = "cp = -1, minsplit = 2, minbucket = 1, xval = 0, maxcompete = 0, maxsurrogate = 0"
    kind = "vector" if data.mode == "regression" else "class"
    field = {
        OURS: peers.estimator(vf.DecisionTree(10, mode=data.mode, n_jobs=THREADS), data),
        "from R": in_r.ours(f"DecisionTree$new(10, n_jobs = {THREADS})"),
        "scikit-learn": peers.estimator(scikit_learn_tree(data, max_depth=10), data),
        "rpart": in_r.contender(
            "theirs",
            f"rpart::rpart(y ~ ., data, maxdepth = 10, {unpruned})",
            f"predict(theirs, data.frame(new), type = '{kind}')",
        ),
        # YDF counts the root as depth 1.
        "YDF": peers.ydf("CartLearner", data, max_depth=11, validation_ratio=0.0),
    }
    if data.mode == "classification" and data.y.max() > 1:
        return field  # a booster would grow a tree for each class
    plain: dict[str, Any] = {
        "n_estimators": 1,
        "learning_rate": 1,
        "max_depth": 10,
        "reg_lambda": 0,
    }
    exact = xgboost.XGBRegressor(tree_method="exact", n_jobs=THREADS, **plain)
    binned = lightgbm.LGBMRegressor(
        num_leaves=1024, min_child_samples=1, n_jobs=THREADS, verbose=-1, **plain
    )
    return field | {
        "XGBoost": peers.one_boosted_tree(exact, data),
        "LightGBM (binned)": peers.one_boosted_tree(binned, data),
    }


def run(quick: bool) -> None:
    times, qualities, others = {}, [], []

    def fit_rows() -> Iterator[dict[str, object]]:
        for name in TREE_WORKLOADS:
            data = load(name, 10 if quick else 1)
            field = _contenders(data)
            count = {"small": 20, "letter": 3}.get(name, 1)
            raced = race({who: looped(entry.fit, count) for who, entry in field.items()})
            seconds = times[name] = {who: total / count for who, total in raced.items()}
            fastest = min(seconds[who] for who in EXACT_PEERS if who in seconds) / seconds[OURS]
            qualities.append(
                {"Workload": name}
                | {
                    who: f"{data.quality(entry.predict(data.X)):.4f}"
                    for who, entry in field.items()
                }
            )
            others.append({"Workload": name} | _prediction_row(field, data))
            yield (
                {"Workload": name}
                | {who: duration(value) for who, value in seconds.items()}
                | {
                    "× scikit-learn": ratio(seconds["scikit-learn"] / seconds[OURS]),
                    "× fastest exact": ratio(fastest),
                    "R / Python": ratio(seconds["from R"] / seconds[OURS]),
                }
            )

    print_table("One tree of depth 10: fit", fit_rows())
    print_table("One tree: training R squared or accuracy", qualities)
    print_table("One tree: prediction", others)
    if not quick:
        draw_speedups(times, Path("build/speed.png"))


def _prediction_row(field: dict[str, peers.Contender], data: Workload) -> dict[str, object]:
    pair = {who: field[who].predict for who in (OURS, "scikit-learn")}
    count = max(1, 100_000 // len(data.y))
    batch = race({who: looped(partial(call, data.X), count) for who, call in pair.items()})
    one = race({who: looped(partial(call, data.X[:1]), 1000) for who, call in pair.items()})
    return {
        "All rows": duration(batch[OURS] / count),
        "× scikit-learn": ratio(batch["scikit-learn"] / batch[OURS]),
        "One row": duration(one[OURS] / 1000),
        "One row, × scikit-learn": ratio(one["scikit-learn"] / one[OURS]),
    }
