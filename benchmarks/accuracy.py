"""Held-out loss and CPU time at default settings, beside CatBoost, LightGBM and XGBoost."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import catboost
import lightgbm
import numpy as np
import pandas as pd
import xgboost
from sklearn.metrics import log_loss, mean_squared_error

import vectorforge_py as vf

from .chart import draw_loss_against_time
from .real_tables import DEVELOPMENT, MOST_ROWS, UNSEEN, RealTable
from .timing import duration, print_table

OURS, PLAIN, ANCHOR = "vectorforge", "vectorforge, 100 rounds", "CatBoost"


class Result(NamedTuple):
    loss: float
    seconds: float


def _models(table: RealTable, text: list[str]) -> dict[str, Any]:
    kind = "Classifier" if table.classifies else "Regressor"
    # CatBoost's 1,000 rounds would take over ten minutes on this table.
    rounds = {"iterations": 300} if table.name == "birds" else {}
    return {
        OURS: vf.GradientBoosting(mode=table.mode, n_jobs=1),
        PLAIN: vf.GradientBoosting(100, mode=table.mode, n_jobs=1),
        ANCHOR: getattr(catboost, "CatBoost" + kind)(
            cat_features=text, thread_count=1, verbose=0, allow_writing_files=False, **rounds
        ),
        "LightGBM": getattr(lightgbm, "LGBM" + kind)(n_jobs=1, verbose=-1),
        "XGBoost": getattr(xgboost, "XGB" + kind)(n_jobs=1, enable_categorical=True),
    }


def _as_needed(who: str, X: pd.DataFrame, training: pd.DataFrame, text: list[str]) -> pd.DataFrame:
    """The table in the form in which that library takes categories."""
    if who == ANCHOR:
        return X.fillna(dict.fromkeys(text, "")).astype(dict.fromkeys(text, str))
    if who in (OURS, PLAIN):
        return X
    known = {name: X[name].where(X[name].isin(training[name])) for name in text}
    types = {name: training[name].astype("category").dtype for name in text}
    return X.assign(**known).astype(types)


def measure(table: RealTable, most_rows: int) -> dict[str, Result]:
    X, X_test, y, y_test = table.split(most_rows=most_rows)
    text = [name for name in X if X[name].dtype.kind not in "fiub"]
    if table.classifies:
        classes = np.unique(y)
        y, y_test = np.searchsorted(classes, y), np.searchsorted(classes, y_test)
    results = {}
    for who, model in _models(table, text).items():
        training, test = (_as_needed(who, part, X, text) for part in (X, X_test))
        start = time.process_time()
        model.fit(training, y)
        seconds = time.process_time() - start
        if table.classifies:
            loss = log_loss(y_test, model.predict_proba(test), labels=np.unique(y))
        else:
            loss = mean_squared_error(y_test, model.predict(test))
        results[who] = Result(float(loss), seconds)
    return results


def _rows(
    tables: list[RealTable], most_rows: int, means: dict[str, Result]
) -> Iterator[dict[str, object]]:
    """A row for each table. Fills in `means`, each library's geometric means against CatBoost."""
    shares: list[dict[str, Result]] = []
    for table in tables:
        results = measure(table, most_rows)
        anchor = results.pop(ANCHOR)
        shares.append({who: Result(*np.divide(result, anchor)) for who, result in results.items()})
        yield (
            {"Table": table.name, "CatBoost's time": duration(anchor.seconds)}
            | {"Our time / CatBoost's": f"{shares[-1][OURS].seconds:.3f}"}
            | {who: f"{share.loss:.3f}" for who, share in shares[-1].items()}
        )
    for who in shares[0]:
        columns = zip(*(share[who] for share in shares), strict=True)
        means[who] = Result(*map(statistics.geometric_mean, columns))
    yield {"Table": "geometric mean", "Our time / CatBoost's": f"{means[OURS].seconds:.3f}"} | {
        who: f"{mean.loss:.3f}" for who, mean in means.items()
    }
    means[ANCHOR] = Result(1, 1)


def run(quick: bool) -> None:
    means: dict[str, dict[str, Result]] = {"Development tables": {}, "Unseen tables": {}}
    for (title, found), tables in zip(means.items(), (DEVELOPMENT, UNSEEN), strict=True):
        rows = _rows(tables[2:5], 2000, found) if quick else _rows(tables, MOST_ROWS, found)
        print_table(f"{title}: held-out loss / CatBoost's", rows)
    draw_loss_against_time(means, Path("build/accuracy.png"))
