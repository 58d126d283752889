"""Workers that die, and tables that no worker can hold."""

import re
import shutil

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

pytestmark = pytest.mark.slow

LIMIT = 500_000_000
FILES, ROWS, COLUMNS = 100, 100_000, 20


@pytest.fixture(scope="module")
def client():
    with local_client(memory_limit=LIMIT) as client:
        yield client


@pytest.fixture(scope="module")
def parquet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("table")
    rng = np.random.default_rng(0)
    for index in range(FILES):
        frame = pd.DataFrame(rng.random((COLUMNS, ROWS)).T).add_prefix("x")
        frame["y"] = frame["x0"] + frame["x1"] > 1
        frame.to_parquet(folder / f"{index:03}.parquet", compression=None, use_dictionary=False)
    assert sum(path.stat().st_size for path in folder.iterdir()) > 3 * LIMIT
    yield folder
    shutil.rmtree(folder)


def addresses(client):
    return set(client.scheduler_info(n_workers=-1)["workers"])


@pytest.mark.parametrize("task", ["_grow_part", "_gather", "_grow"])
def test_a_killed_worker_changes_nothing(client, tmp_path, task):
    X, y = mixed_problem("gini", 2000)
    model = vf.RandomForest(8, None, max_samples=100)
    local = clone(model).fit(X, y)
    if task != "_grow_part":
        X, y = dd.from_pandas(X.assign(y=y), npartitions=6), "y"
    client.wait_for_workers(2, timeout=300)
    before = addresses(client)
    client.register_plugin(DieOnce(task, tmp_path / "died"), name="die")
    assert vfd.fit(model, X, y).to_bytes() == local.to_bytes()
    assert len(before - addresses(client)) == 1
    client.wait_for_workers(2, timeout=300)
    client.unregister_worker_plugin("die")


@pytest.mark.big
def test_a_table_several_times_a_workers_memory(client, parquet):
    table = dd.read_parquet(parquet)
    before = addresses(client)
    with pytest.raises(MemoryError, match=r"a tree on 10,000,000 rows needs") as refusal:
        vfd.fit(vf.RandomForest(2, 10), table, "y")
    suggested = int(re.search(r"max_samples=(\d+) would fit", str(refusal.value))[1])
    assert 10_000 < suggested < FILES * ROWS

    model = vfd.fit(vf.RandomForest(2, 10, max_samples=suggested), table, "y")
    scored = table.assign(predicted=vfd.predict(model, table))
    assert scored.eval("predicted == y").mean().compute() > 0.9  # guessing gives 0.5
    assert addresses(client) == before  # none ran out of memory and was replaced

    whole = pd.read_parquet(parquet)
    y = whole.pop("y")
    assert model.to_bytes() == clone(model).fit(whole, y).to_bytes()


def test_partitions_too_large_for_any_sample(client):
    X = da.random.default_rng(0).random((1_000_000, 10), chunks=-1)
    with pytest.raises(MemoryError, match="no max_samples would fit beside partitions of"):
        vfd.fit(vf.RandomForest(max_samples=10), X, da.zeros(1_000_000))
