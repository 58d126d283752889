"""AdditiveBoosting beside InterpretML's explainable boosting machine, both at their defaults."""

import statistics
import time
import warnings
from collections.abc import Iterator
from typing import Any

from interpret.glassbox import ExplainableBoostingClassifier, ExplainableBoostingRegressor
from sklearn.metrics import log_loss, mean_squared_error

import vectorforge_py as vf

from .real_tables import DEVELOPMENT, UNSEEN, RealTable, Split
from .timing import duration, print_table, ratio

_NAMES = (
    "concrete credit_data mlc_churn attrition SaratogaHouses HMDA spam7 NMES1988 BEPS deliveries "
    "wa_churn diamonds"
)
TABLES = [table for table in DEVELOPMENT + UNSEEN if table.name in _NAMES.split()]
MOST_ROWS = 5000


def measure(model: Any, table: RealTable, split: Split) -> tuple[float, float]:
    """The held-out log loss or mean squared error, and the processor time of the fit."""
    start = time.process_time()
    with warnings.catch_warnings(action="ignore"):
        model.fit(split.X, split.y)
    seconds = time.process_time() - start
    if table.classifies:
        return log_loss(split.y_test, model.predict_proba(split.X_test)), seconds
    return mean_squared_error(split.y_test, model.predict(split.X_test)), seconds


def peer(table: RealTable) -> Any:
    kind = ExplainableBoostingClassifier if table.classifies else ExplainableBoostingRegressor
    return kind(n_jobs=1)


def _rows(tables: list[RealTable]) -> Iterator[dict[str, object]]:
    losses, speedups = [], []
    for table in tables:
        split = table.split(most_rows=MOST_ROWS)
        ours, theirs = vf.AdditiveBoosting(mode=table.mode, n_jobs=1), peer(table)
        (loss, seconds), (their_loss, their_seconds) = (
            measure(model, table, split) for model in (ours, theirs)
        )
        losses.append(loss / their_loss)
        speedups.append(their_seconds / seconds)
        pairs = ours.terms().dropna(subset="feature2")["term"].nunique()
        yield {
            "Table": f"{table.name}, {len(split.X):,} x {split.X.shape[1]}",
            "Loss, as a multiple of theirs": ratio(losses[-1]),
            "Pairs, ours and theirs": f"{pairs}, {sum(len(t) > 1 for t in theirs.term_features_)}",
            "vectorforge": duration(seconds),
            "InterpretML": duration(their_seconds),
            "× InterpretML": ratio(speedups[-1]),
        }
    yield {
        "Table": "geometric mean",
        "Loss, as a multiple of theirs": ratio(statistics.geometric_mean(losses)),
        "× InterpretML": ratio(statistics.geometric_mean(speedups)),
    }


def run(quick: bool) -> None:
    print_table("Additive models, on one thread", _rows(TABLES[1:2] if quick else TABLES))
