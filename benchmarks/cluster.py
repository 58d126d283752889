"""A forest on worker processes of this machine, against a local fit with as many threads."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client, LocalCluster
from sklearn.base import clone

import vectorforge_py as vf
import vectorforge_py.dask as vfd

from .timing import THREADS, duration, print_table, race

FILES = 20


def write_table(rows: int, folder: Path) -> tuple[pd.DataFrame, pd.Series]:
    """Writes X and y as Parquet files, and returns them too."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(rows, 20))).add_prefix("x")
    y = X["x0"] * X["x1"] + np.sin(2 * X["x2"]) + rng.normal(size=rows) > 0
    for index, part in enumerate(np.array_split(np.arange(rows), FILES)):
        X.iloc[part].assign(y=y.iloc[part]).to_parquet(folder / f"{index:02}.parquet")
    return X, y


def fit_from_parquet(model: vf.RandomForest | vf.GradientBoosting, folder: Path) -> None:
    table = pd.read_parquet(folder)
    model.fit(table.drop(columns="y"), table["y"])


@contextmanager
def local_cluster() -> Iterator[Client]:
    with (
        LocalCluster(
            n_workers=THREADS,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def _row(case: str, times: dict[str, float]) -> dict[str, object]:
    return {
        "Case": case,
        f"Local, {THREADS} threads": duration(times["local"]),
        f"{THREADS} workers": duration(times["cluster"]),
        "Ratio": f"{times['cluster'] / times['local']:.2f}",
    }


def _rows(rows: int, folder: Path) -> Iterator[dict[str, object]]:
    X, y = write_table(rows, folder)
    table = dd.read_parquet(folder)

    spread = vf.RandomForest(100, 12)
    local = clone(spread).set_params(n_jobs=THREADS)
    for case, max_samples, fit_here, arguments in [
        ("fit, X in memory", None, partial(local.fit, X, y), (X, y)),
        (
            "fit from Parquet, `max_samples=0.01`",
            0.01,
            partial(fit_from_parquet, local, folder),
            (table, "y"),
        ),
    ]:
        local.max_samples = spread.max_samples = max_samples
        times = race({"local": fit_here, "cluster": partial(vfd.fit, spread, *arguments)}, 3, 20)
        if spread.to_bytes() != local.to_bytes():
            raise AssertionError(f"{case}: the cluster's forest differs from the local one")
        yield _row(case, times)

    predictions = {
        "local": lambda: local.predict(pd.read_parquet(folder)),
        "cluster": lambda: vfd.predict(spread, table).compute(),
    }
    yield _row("predict from Parquet", race(predictions, 3, 20))


def run(quick: bool) -> None:
    rows = 50_000 if quick else 1_000_000
    with tempfile.TemporaryDirectory() as folder, local_cluster():
        title = f"Dask: 100 trees of depth 12 on {rows:,} x 20"
        print_table(title, _rows(rows, Path(folder)))
