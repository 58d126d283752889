"""Held-out loss and CPU time at default settings, beside the best of five peers on each table."""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import catboost
import chimeraboost
import lightgbm
import numpy as np
import pandas as pd
import skrub
import xgboost
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

import vectorforge_py as vf

from .chart import draw_loss_against_time
from .real_tables import DEVELOPMENT, MOST_ROWS, UNSEEN, RealTable
from .timing import duration, print_table

OURS, UNDERIVED = "vectorforge", "vectorforge, derive=False"
ANCHOR, CHIMERA, SKRUB = "CatBoost", "ChimeraBoost", "skrub and CatBoost"


class Result(NamedTuple):
    loss: float
    seconds: float


def _models(table: RealTable, text: list[str], has_more_to_read: bool) -> dict[str, Any]:
    kind = "Classifier" if table.classifies else "Regressor"
    quiet = {"thread_count": 1, "verbose": 0, "allow_writing_files": False}
    # CatBoost's 1,000 rounds would take over ten minutes on this table.
    quiet |= {"iterations": 300} if table.name == "birds" else {}
    cat = getattr(catboost, "CatBoost" + kind)
    models = {
        OURS: vf.GradientBoosting(mode=table.mode, n_jobs=1),
        UNDERIVED: vf.GradientBoosting(mode=table.mode, n_jobs=1, derive=False),
        ANCHOR: cat(cat_features=text, **quiet),
        CHIMERA: getattr(chimeraboost, "ChimeraBoost" + kind)(thread_count=1, random_state=0),
        "LightGBM": getattr(lightgbm, "LGBM" + kind)(n_jobs=1, verbose=-1),
        "XGBoost": getattr(xgboost, "XGB" + kind)(n_jobs=1, enable_categorical=True),
    }
    if has_more_to_read:
        vectorizer = skrub.TableVectorizer(
            datetime=skrub.DatetimeEncoder(add_weekday=True),
            high_cardinality=skrub.StringEncoder(random_state=0),
        )
        models[SKRUB] = make_pipeline(vectorizer, cat(**quiet))
    return models


def _as_needed(who: str, X: pd.DataFrame, training: pd.DataFrame, text: list[str]) -> pd.DataFrame:
    """The table in the form in which that library takes dates and categories."""
    if who in (OURS, UNDERIVED, SKRUB):
        return X
    dates = [name for name in X if X[name].dtype.kind not in "fiub" and name not in text]
    times = {name: pd.to_datetime(X[name], format="ISO8601", utc=True) for name in dates}
    epoch = pd.Timestamp(0, tz="UTC")
    X = X.assign(**{name: (each - epoch).dt.total_seconds() for name, each in times.items()})
    if who in (ANCHOR, CHIMERA):
        return X.fillna(dict.fromkeys(text, "")).astype(dict.fromkeys(text, str))
    known = {name: X[name].where(X[name].isin(training[name])) for name in text}
    types = {name: training[name].astype("category").dtype for name in text}
    return X.assign(**known).astype(types)


def measure(table: RealTable, most_rows: int) -> dict[str, Result]:
    X, X_test, y, y_test = table.split(most_rows=most_rows)
    others = [name for name in X if X[name].dtype.kind not in "fiub"]
    text = [name for name in others if not X[name].astype(str).str.match(r"\d{4}-\d\d-").any()]
    has_more_to_read = text != others or any(X[name].nunique() > 40 for name in text)
    if table.classifies:
        classes = np.unique(y)
        y, y_test = np.searchsorted(classes, y), np.searchsorted(classes, y_test)
    results = {}
    for who, model in _models(table, text, has_more_to_read).items():
        training, test = (_as_needed(who, part, X, text) for part in (X, X_test))
        named = {"cat_features": [list(X).index(name) for name in text]}
        start = time.process_time()
        with threadpool_limits(1):
            model.fit(training, y, **named if who == CHIMERA and text else {})
        seconds = time.process_time() - start
        if table.classifies:
            loss = log_loss(y_test, model.predict_proba(test), labels=np.unique(y))
        else:
            loss = mean_squared_error(y_test, model.predict(test))
        results[who] = Result(float(loss), seconds)
    return results


def _rows(
    tables: list[RealTable], most_rows: int, medians: dict[str, Result]
) -> Iterator[dict[str, object]]:
    """A row for each table, and summaries. Fills in the `medians` of each library."""
    shares: list[dict[str, Result]] = []
    names = [OURS, UNDERIVED, ANCHOR, CHIMERA, SKRUB, "LightGBM", "XGBoost"]
    for table in tables:
        results = measure(table, most_rows)
        best = min(result.loss for who, result in results.items() if who not in (OURS, UNDERIVED))
        unit = Result(best, results[ANCHOR].seconds)
        own = {who: Result(*np.divide(result, unit)) for who, result in results.items()}
        shares.append({SKRUB: own[ANCHOR]} | own)
        yield (
            {"Table": table.name, "CatBoost's time": duration(unit.seconds)}
            | {"Our time / CatBoost's": f"{own[OURS].seconds:.2f}"}
            | {who: f"{own[who].loss:.3f}" if who in own else "" for who in names}
        )
    for average in statistics.geometric_mean, statistics.median:
        found = {
            who: Result(*map(average, zip(*(share[who] for share in shares), strict=True)))
            for who in names
        }
        title = average.__name__.replace("_", " ")
        yield {"Table": title, "Our time / CatBoost's": f"{found[OURS].seconds:.2f}"} | {
            who: f"{each.loss:.3f}" for who, each in found.items()
        }
    medians.update(found)


def run(quick: bool) -> None:
    # ChimeraBoost compiles its code in its first fits.
    for table in DEVELOPMENT[3:5] + DEVELOPMENT[7:8]:
        measure(table, 300)
    medians: dict[str, Result] = {}
    for title, tables in ("Development tables", DEVELOPMENT), ("Unseen tables", UNSEEN):
        rows = _rows(tables[2:5] if quick else tables, 2000 if quick else MOST_ROWS, medians)
        print_table(f"{title}: held-out loss / the best peer's", rows)
    del medians[UNDERIVED]
    draw_loss_against_time(medians, Path("build/accuracy.png"))
