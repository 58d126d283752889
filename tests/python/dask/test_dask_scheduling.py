"""A fit gets workers for its tasks: from inside a task, and on a cluster that has none yet."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from support.cluster import local_client

import vectorforge_py as vf
import vectorforge_py.dask as vfd

pytestmark = pytest.mark.slow

X = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 2)), columns=["a", "b"])
Y = X["a"] * X["b"]
FOREST = vf.RandomForest(4, mode="regression")
CASES = [(FOREST, X, Y)] + [
    (model, dd.from_pandas(X.assign(y=Y), npartitions=3), "y")
    for model in (FOREST, vf.GradientBoosting(4))
]


def test_a_fit_inside_a_task_on_a_worker_of_one_thread():
    with local_client(workers=1) as client:
        for model, table, y in CASES:
            fit = client.submit(lambda model=model, table=table, y=y: vfd.fit(model, table, y))
            assert fit.result(timeout=120).to_bytes() == clone(model).fit(X, Y).to_bytes()


@pytest.mark.parametrize(("model", "table", "y"), CASES, ids=["in memory", "forest", "booster"])
def test_an_adaptive_cluster_scales_up_from_no_workers(model, table, y):
    with local_client(workers=0) as client:
        client.cluster.adapt(minimum=0, maximum=1)
        assert vfd.fit(clone(model), table, y).to_bytes() == clone(model).fit(X, Y).to_bytes()
