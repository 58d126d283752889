"""Fits when workers die, the user interrupts, or memory is short."""

import os
import re
import shutil
import signal
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from itertools import count
from pathlib import Path

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from support.cluster import DieOnce, local_client
from support.generated import mixed_problem

import vectorforge_py as vf
import vectorforge_py.dask as vfd
from vectorforge_py.dask import _attempt, _boosting, _relay
from vectorforge_py.dask._workers import list_workers

pytestmark = pytest.mark.slow

LIMIT = 800_000_000
X, Y = mixed_problem("squared_error", 10_000)


@pytest.fixture(scope="module")
def client():
    with local_client(memory_limit=LIMIT) as client:
        yield client


@pytest.fixture
def table(client):
    client.wait_for_workers(2, timeout=300)
    return dd.from_pandas(X.assign(y=Y), npartitions=5)


@contextmanager
def in_the_rounds(client, process, signal_number):
    """Has the worker that relays send a signal to that process of this test, at message 25."""

    def arm(marker):
        counter, combine = count(), _relay.combine

        def counted(*arguments):
            if next(counter) == 25:
                with suppress(OSError):  # Another worker has sent it, or the test is over.
                    marker.touch(exist_ok=False)
                    os.kill(process, signal_number)
            return combine(*arguments)

        _relay.combine = counted

    with tempfile.TemporaryDirectory() as folder:
        client.run(arm, Path(folder) / "sent")
        yield


def assert_a_loss_changes_nothing(client, table):
    before = set(client.nthreads())
    model = vfd.fit(vf.GradientBoosting(6, 3), table, "y")
    assert model.to_bytes() == clone(model).fit(X, Y).to_bytes()
    assert len(before - set(client.nthreads())) == 1


@pytest.mark.parametrize("task", ["_sketch", "load", "occupy"])
def test_a_worker_killed_as_a_task_starts(client, table, tmp_path, task):
    client.register_plugin(DieOnce(task, tmp_path / "died"), name="die")
    assert_a_loss_changes_nothing(client, table)
    client.wait_for_workers(2, timeout=300)
    client.unregister_worker_plugin("die")


@pytest.mark.parametrize("task", ["_bundle", "_fit_gathered"])
def test_a_worker_killed_in_a_fit_that_cross_validates(client, table, tmp_path, task):
    client.register_plugin(DieOnce(task, tmp_path / "died"), name="die")
    few = dd.from_pandas(X.assign(y=Y)[:300], npartitions=3)
    model = vfd.fit(vf.GradientBoosting(learning_rate=0.9), few, "y")
    assert model.to_bytes() == clone(model).fit(X[:300], Y[:300]).to_bytes()
    assert (tmp_path / "died").exists()
    client.wait_for_workers(2, timeout=300)
    client.unregister_worker_plugin("die")


def test_ctrl_c_ends_a_fit_that_cross_validates(client, table):
    def is_running():
        tasks = client.run(lambda dask_worker: [task.key for task in dask_worker.state.executing])
        return "_fit_gathered" in str(tasks)

    def interrupt():
        while not is_running():
            time.sleep(0.05)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    endless = vf.GradientBoosting(learning_rate=1e-4, early_stopping_rounds=10**4)
    with pytest.raises(KeyboardInterrupt):
        vfd.fit(endless, table, "y")
    deadline = time.monotonic() + 60
    while is_running():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.parametrize("victim", [0, 1], ids=["the one that relays", "the other"])
def test_a_worker_killed_during_the_rounds(client, table, victim):
    process = client.run(os.getpid)[list_workers(client)[victim].address]
    with in_the_rounds(client, process, signal.SIGKILL):
        assert_a_loss_changes_nothing(client, table)


@pytest.mark.parametrize("when", ["at once", "in the rounds"])
def test_ctrl_c_leaves_nothing_on_the_cluster(client, table, when):
    def leftovers(dask_worker):
        from vectorforge_py.dask import _shard

        threads = [each for each in threading.enumerate() if each.name == "vectorforge-shard"]
        return [*map(repr, threads), *_shard._fits, *dask_worker.state.tasks]

    timer = threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT])
    if when == "at once":
        timer.start()
    model = vf.GradientBoosting(10**5, 3)
    with (
        nullcontext() if when == "at once" else in_the_rounds(client, os.getpid(), signal.SIGINT),
        pytest.raises(KeyboardInterrupt) as kept,  # Its traceback stays, as in a notebook.
    ):
        vfd.fit(model, table, "y")
    scheduler, deadline = client.cluster.scheduler, time.monotonic() + 60
    while scheduler.tasks or any(client.run(leftovers).values()):
        assert time.monotonic() < deadline, (kept, scheduler.tasks, client.run(leftovers))
        time.sleep(0.1)
    assert not model.__sklearn_is_fitted__()


@pytest.mark.parametrize("in_memory", [True, False])
def test_ctrl_c_leaves_nothing_of_a_forest(client, table, in_memory):
    def interrupt():
        while not any("_grow" in str(key) for key in list(scheduler.tasks)):
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    scheduler, forest = client.cluster.scheduler, vf.RandomForest(1000, 8, mode="regression")
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt) as kept:
        vfd.fit(forest, *((X, Y) if in_memory else (table, "y")))
    deadline = time.monotonic() + 60
    while scheduler.tasks:
        assert time.monotonic() < deadline, (kept, scheduler.tasks)
        time.sleep(0.1)


def test_the_scheduler_sees_every_worker_busy_during_the_rounds(client, table):
    """Otherwise an idle timeout or an adaptive cluster would end the fit."""
    with ThreadPoolExecutor(1) as pool:
        fit, busy = pool.submit(vfd.fit, vf.GradientBoosting(60, 3), table, "y", client=client), 0
        while not fit.done():
            tasks = client.processing().values()
            busy = max(
                busy, sum(any(str(key).startswith("occupy") for key in keys) for keys in tasks)
            )
            time.sleep(0.02)
    assert (busy, fit.result().ntrees_) == (2, 60)


def test_a_shard_that_lost_its_rows_does_not_start(client, table, monkeypatch):
    load, calls = _attempt.Attempt._load, count()
    monkeypatch.setattr(
        _attempt.Attempt, "_load", lambda self, coded: load(self, coded[next(calls) == 0 :])
    )
    model = vfd.fit(vf.GradientBoosting(2, 3), table, "y")
    assert (next(calls), model.to_bytes()) == (2, clone(model).fit(X, Y).to_bytes())


def test_too_little_memory_is_an_early_error(client, table, monkeypatch):
    monkeypatch.setattr(_boosting, "find_bins", None)
    wide = da.zeros((12_000_000, 4), chunks=(500_000, 4))
    with pytest.raises(MemoryError, match=r"12,000,000 rows .* \d+ MiB, but it has 762 MiB; add"):
        vfd.fit(vf.GradientBoosting(), wide, wide[:, 0])


@pytest.mark.big
@pytest.mark.parametrize("options", [{}, {"early_stopping_rounds": 5}], ids=str)
def test_a_table_over_twice_a_workers_memory(tmp_path, options):
    rng = np.random.default_rng(0)
    for index in range(110):
        frame = pd.DataFrame(rng.random((60, 50_000)).T).add_prefix("x")
        frame["y"] = frame["x0"] + frame["x1"] > 1
        frame.to_parquet(tmp_path / f"{index:03}.parquet", compression=None, use_dictionary=False)
    table, model = dd.read_parquet(tmp_path), vf.GradientBoosting(5, **options)

    # Workers with just the limit that the error asks for are enough.
    with local_client(4, memory_limit="600MB"), pytest.raises(MemoryError) as refusal:
        vfd.fit(model, table, "y")
    limit = int(re.search(r"limit of (\d+) MiB", str(refusal.value))[1]) * 2**20
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) > 2 * limit
    with local_client(4, memory_limit=limit) as client:
        before = set(client.nthreads())
        vfd.fit(model, table, "y")
        assert set(client.nthreads()) == before  # None ran out of memory and was replaced.

    whole = pd.read_parquet(tmp_path)
    shutil.rmtree(tmp_path)
    y = whole.pop("y")
    assert model.to_bytes() == clone(model).fit(whole, y).to_bytes()
