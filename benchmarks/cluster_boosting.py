"""Boosting on worker processes of this machine, against a local fit and the peers' Dask versions.

Every fit starts from the same Parquet files. LightGBM's own listener cannot be bound to one
address, so on a shared network run this in a namespace that has only the loopback interface.
"""

import logging
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import dask.dataframe as dd
import lightgbm
import xgboost.collective
import xgboost.dask
from distributed import Client
from sklearn.base import clone

import vectorforge_py as vf
import vectorforge_py.dask as vfd

from .cluster import fit_from_parquet, local_cluster, write_table
from .timing import THREADS, duration, print_table, race, ratio


def _fit_peer(model: Any, table: Any) -> None:
    # Otherwise Dask reads y on its own, in fewer partitions than X, which the peers refuse.
    table = table.persist()
    model.fit(table.drop(columns="y"), table["y"].astype("int8"))


def _peers(client: Client, table: Any) -> dict[str, Callable[[], object]]:
    shared = {"n_estimators": 100, "max_depth": 6, "learning_rate": 0.1}
    tracker = xgboost.collective.Config(tracker_host_ip="127.0.0.1")
    models = {
        "XGBoost on Dask": xgboost.dask.DaskXGBClassifier(max_bin=255, coll_cfg=tracker, **shared),
        "LightGBM on Dask": lightgbm.DaskLGBMClassifier(
            num_leaves=64, verbose=-1, client=client, **shared
        ),
    }
    return {name: partial(_fit_peer, model, table) for name, model in models.items()}


def _traffic(model: vf.GradientBoosting, table: Any) -> dict[str, object]:
    """What one worker sends and receives for each tree."""
    with patch.object(logging.getLogger("vectorforge_py.dask"), "info") as log:
        vfd.fit(model, table, "y")
    traffic = log.call_args.args[-1]
    return {
        "Depth": model.max_depth,
        "Round trips": f"{traffic.round_trips / model.ntrees_:.1f}",
        "Sent": f"{traffic.sent / model.ntrees_ / 1e6:.2f} MB",
        "Received": f"{traffic.received / model.ntrees_ / 1e6:.2f} MB",
    }


def run(quick: bool) -> None:
    rows = 200_000 if quick else 5_000_000
    with tempfile.TemporaryDirectory() as name, local_cluster() as client:
        folder = Path(name)
        write_table(rows, folder)
        table = dd.read_parquet(folder)
        spread = vf.GradientBoosting(100)
        local = clone(spread).set_params(n_jobs=THREADS)
        ours = {
            f"vectorforge, local on {THREADS} threads": partial(fit_from_parquet, local, folder),
            "vectorforge on Dask": partial(vfd.fit, spread, table, "y"),
        }
        seconds = race(ours | _peers(client, table), 3, 60)
        if spread.to_bytes() != local.to_bytes():
            raise AssertionError("the cluster's booster differs from the local one")
        first = next(iter(seconds.values()))
        print_table(
            f"Dask: 100 boosted trees on {rows:,} x 20, with {THREADS} workers",
            (
                {"Fit": who, "Time": duration(value), "/ local": ratio(value / first)}
                for who, value in seconds.items()
            ),
        )
        print_table(
            "Dask: one worker's messages for each boosted tree",
            (_traffic(vf.GradientBoosting(20, depth), table) for depth in (6, 8)),
        )
