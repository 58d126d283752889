"""Exported models beside vectorforge's own predict."""

import ctypes
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import duckdb
import onnxruntime
import pandas as pd
from sklearn.datasets import make_friedman1
from support import engines, tables

import vectorforge_py as vf

from .timing import THREADS, looped, print_table, race

_C_LOOP = """
void model_rows(size_t rows, const double *numbers, const char *const *labels, double *out);
void model_rows(size_t rows, const double *numbers, const char *const *labels, double *out) {
  for (size_t i = 0; i < rows; ++i)
    out[i] = model_predict(numbers + i * model_column_count, labels + i * model_column_count, NULL);
}
"""


def _cases(rows: int) -> Iterator[tuple[str, Any, pd.DataFrame]]:
    numbers, y = make_friedman1(rows, 20, noise=1, random_state=0)
    X = pd.DataFrame(numbers).add_prefix("x")
    few = slice(20_000)
    yield "a tree of depth 10", vf.DecisionTree(10).fit(X[few], y[few]), X
    yield "100 boosted trees of depth 6", vf.GradientBoosting(100, 6).fit(X[few], y[few]), X
    yield "50 trees of depth 6, two classes", vf.RandomForest().fit(X[few], y[few] > 14), X
    X, y = tables.air_time()
    model = vf.GradientBoosting(100, 6).fit(X, y)
    yield "100 boosted trees on raw flights", model, X.sample(rows, replace=True, random_state=0)


def _timed(make: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return make(), time.perf_counter() - start


def _row(name: str, model: Any, X: pd.DataFrame, folder: Path) -> dict[str, object]:
    model.set_params(n_jobs=THREADS)
    library, compiling = _timed(
        lambda: engines.compile_c(model.to_c("model") + _C_LOOP, folder, "-O2")
    )
    numbers, labels = engines.c_arguments(library, X)
    out = (ctypes.c_double * len(X))()

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    session = onnxruntime.InferenceSession(model.to_onnx().SerializeToString(), options)
    feed = engines.onnx_feed(session, X)
    batches = [
        {name: cells[i : i + 10_000] for name, cells in feed.items()}
        for i in range(0, len(X), 10_000)
    ]
    one, record = {name: cells[:1] for name, cells in feed.items()}, X.iloc[0].to_dict()

    connection = duckdb.connect(config={"threads": THREADS})
    connection.from_df(X).create("given")
    query = f"CREATE OR REPLACE TABLE scored AS {model.to_sql('given', 'duckdb')}"
    times = race(
        {
            "predict": lambda: model.predict(X),
            "C, one thread": lambda: library.model_rows(
                ctypes.c_size_t(len(X)), numbers.ctypes, labels, out
            ),
            "onnxruntime": lambda: [session.run(None, batch) for batch in batches],
            "DuckDB": lambda: connection.execute(query),
        },
        3,
    )
    single = race(
        {
            "predict": looped(lambda: model.predict(record), 1000),
            "ONNX": looped(lambda: session.run(None, one), 1000),
        }
    )
    return {
        "Model": name,
        **{who: f"{seconds:.2f} s" for who, seconds in times.items()},
        "One row: predict, onnxruntime": ", ".join(
            f"{1000 * each:.0f} µs" for each in single.values()
        ),
        "Export and compile C": f"{compiling:.1f} s",
    }


def run(quick: bool) -> None:
    rows, results = 100_000 if quick else 1_000_000, []
    for case in _cases(rows):
        with tempfile.TemporaryDirectory() as folder:
            results.append(_row(*case, Path(folder)))
    print_table(f"Exported models, on {rows:,} rows", results)
