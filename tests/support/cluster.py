"""Clusters of worker processes on this machine's loopback interface."""

import logging
import os
import signal
from contextlib import contextmanager
from itertools import pairwise

import dask.config
import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client, LocalCluster, WorkerPlugin
from sklearn.base import clone

import vectorforge_py.dask as vfd


@contextmanager
def local_client(workers=2, threads=1, memory_limit="2GB"):
    with (
        # Dask gives up on a killed worker after 15 s, which a busy machine may need to restart it.
        dask.config.set({"distributed.deploy.lost-worker-timeout": "10 minutes"}),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=threads,
            memory_limit=memory_limit,
            host="127.0.0.1",
            dashboard_address=None,
            # Without a dashboard the scheduler still serves a few pages, by default on port 8787.
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def partitioned(values, cuts):
    """A Dask DataFrame or Series whose partitions start and end at those rows."""
    values = pd.Series(values) if isinstance(values, np.ndarray) else values
    pieces = [dask.delayed(values.iloc[first:last]) for first, last in pairwise(cuts)]
    return dd.from_delayed(pieces, meta=values.iloc[:0], verify_meta=False)


def assert_fits_as_local(model, X, y, *, cuts, validation=None, **columns):
    """Fits the model on those partitions, checks its bytes against a local fit, and returns it."""
    columns = {name: values for name, values in columns.items() if values is not None}
    others = {} if validation is None else {"validation": validation}
    local = clone(model).fit(X, y, **columns, **others)
    lazy = {name: partitioned(values, cuts) for name, values in columns.items()}
    vfd.fit(model, partitioned(X, cuts), partitioned(y, cuts), **lazy, **others)
    assert model.to_bytes() == local.to_bytes()
    return model


class DieOnce(WorkerPlugin):
    """Kills the first worker that starts a task with that name, and leaves the file `marker`."""

    def __init__(self, task, marker):
        self.task, self.marker = task, marker

    def transition(self, key, start, finish, **_):
        if finish != "executing" or not str(key).startswith(f"{self.task}-"):
            return
        try:
            self.marker.touch(exist_ok=False)
        except FileExistsError:
            return
        os.kill(os.getpid(), signal.SIGKILL)
