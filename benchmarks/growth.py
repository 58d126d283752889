"""How each method's time and memory grow from a usual table to one of ten times the rows."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
from support.queries import generate

import vectorforge_py as vf

from .timing import THREADS, duration, measure, print_table, ratio
from .workloads import friedman, squared_error

Call = Callable[[], object]
ROUNDS = 100


def _booster(**options: Any) -> vf.GradientBoosting:
    return vf.GradientBoosting(ROUNDS, n_jobs=THREADS, **options)


def _classes(rows: int) -> tuple[Any, Any]:
    X, y = friedman(rows)
    return X, np.where(y > np.median(y), "high", "low")


def _panel(rows: int) -> tuple[pd.DataFrame, Any]:
    """Ten dated notes for each person, with the dates and an amount written as text."""
    X, y = friedman(rows)
    rng = np.random.default_rng(0)
    words = np.array([f"word{k}" for k in range(5000)])[rng.zipf(1.3, (rows, 8)) % 5000]
    day = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(1500, size=rows), "D")
    frame = pd.DataFrame(X[:, :5], columns=list("abcde")).assign(
        person=[f"p{k // 10}" for k in range(rows)],
        day=day.strftime("%d %b %Y"),
        amount=[f"${value:,.2f}" for value in 5000 * X[:, 5]],
        note=[" ".join(row) for row in words],
    )
    return frame, y + 3 * (day.dayofweek > 4) + 3 * (words == "word7").any(axis=1)


def _panel_fit(rows: int, **roles: str) -> Call:
    return partial(_booster(derive=True).fit, *_panel(rows), **roles)


def _tree_fit(rows: int, **options: Any) -> Call:
    return partial(vf.DecisionTree(n_jobs=THREADS, **options).fit, *_classes(rows))


def _additive_fit(rows: int) -> Call:
    return partial(vf.AdditiveBoosting(n_jobs=THREADS).fit, *_classes(rows))


def _scorecard(rows: int) -> Call:
    return vf.AdditiveBoosting(pairs=0, n_jobs=THREADS).fit(*_classes(rows)).scorecard


def _ranking_fit(rows: int) -> Call:
    data = generate(rows // 20, 20, 20, seed=0)
    return partial(_booster(loss="lambdarank").fit, data.X, data.y, groups=data.query)


def _own_loss_fit(rows: int) -> Call:
    model = _booster(loss=squared_error)
    return partial(model.fit, *friedman(rows), callbacks=[lambda state: None])


def _explanation(rows: int, method: str, background: bool = False) -> Call:
    X = friedman(rows).X
    explain = getattr(_booster().fit(*friedman(10_000)), method)
    return partial(explain, X, **({"background": X} if background else {}))


def _out_of_bag_curves(rows: int) -> Call:
    X, y = friedman(rows)
    rng = np.random.default_rng(0)
    lifetime = vf.Surv(rng.exponential(np.exp(y / 10)), rng.random(rows) < 0.7)
    forest = vf.RandomForest(oob_score=True, n_jobs=THREADS).fit(X, lifetime)
    return partial(forest.oob_survival, X, [1, 2, 5])


def _import(trees: int) -> Call:
    theirs = lightgbm.LGBMRegressor(n_estimators=trees, n_jobs=THREADS, verbose=-1)
    # The first call also loads Treelite.
    vf.import_model(lightgbm.LGBMRegressor(n_estimators=1, verbose=-1).fit(*friedman(100)))
    return partial(vf.import_model, theirs.fit(*friedman(5000)))


# Each method has its usual size, and a function that prepares the call for a size.
METHODS: dict[str, tuple[int, Callable[[int], Call]]] = {
    "boosting with dates, words and `groups`": (50_000, partial(_panel_fit, groups="person")),
    "the same with `time`": (50_000, partial(_panel_fit, time="day")),
    "an optimal tree of depth 2": (5000, partial(_tree_fit, max_depth=2, splitter="optimal")),
    "a lookahead tree of depth 4": (20_000, partial(_tree_fit, max_depth=4, splitter="lookahead")),
    "a tree with `surrogates` and `cost`": (
        100_000,
        partial(_tree_fit, surrogates=5, cost=[[0, 1], [4, 0]]),
    ),
    "an additive model": (20_000, _additive_fit),
    "`scorecard`": (20_000, _scorecard),
    "a ranker": (100_000, _ranking_fit),
    "your own loss, with a callback": (100_000, _own_loss_fit),
    "`reasons`": (20_000, partial(_explanation, method="reasons")),
    "`explain`, with X as background": (
        20_000,
        partial(_explanation, method="explain", background=True),
    ),
    "`explain_interactions`": (5000, partial(_explanation, method="explain_interactions")),
    "`oob_survival`": (10_000, _out_of_bag_curves),
    "`import_model`, of that many trees": (500, _import),
}


def _rows(shrink: int) -> Iterator[dict[str, object]]:
    for name, (usual, prepare) in METHODS.items():
        size = usual // shrink
        small, large = (measure(partial(prepare, each)) for each in (size, 10 * size))
        yield {
            "Method": name,
            "Rows": f"{size:,}",
            "Time": duration(small.seconds),
            "With ten times the rows": duration(large.seconds),
            "Growth": ratio(large.seconds / small.seconds),
            "Peak extra memory": f"{small.bytes / 1e6:.0f} and {large.bytes / 1e6:.0f} MB",
        }


def run(quick: bool) -> None:
    print_table("Ten times the rows", _rows(10 if quick else 1))
