"""A pandas frame of sparse columns gives the dense frame's model, and is not made dense."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from support.models import every_model

import vectorforge_py as vf


def frames(rows=200, labels=12):
    rng = np.random.default_rng(0)
    codes = rng.integers(0, labels, rows)
    sparse = pd.get_dummies(pd.Series(codes), prefix="is", sparse=True)
    sparse["gaps"] = pd.arrays.SparseArray(rng.choice([0, 0, -1.5, np.nan], rows), fill_value=0)
    sparse["mostly missing"] = pd.arrays.SparseArray(rng.choice([np.nan, 0, 2], rows))
    sparse["dense"] = rng.normal(size=rows)
    return sparse, codes % 3 + sparse["dense"].to_numpy()


def densified(frame):
    return pd.DataFrame({name: np.asarray(column) for name, column in frame.items()})


@every_model
def test_the_model_is_that_of_the_dense_frame(make):
    sparse, y = frames()
    dense = densified(sparse)
    model = make().fit(sparse, y)
    assert model.to_bytes() == make().fit(dense, y).to_bytes()
    assert_array_equal(model.predict(sparse.iloc[:, ::-1].assign(extra="a")), model.predict(dense))


def test_explanations_and_validation_sets():
    sparse, y = frames()
    dense = densified(sparse)
    model = vf.GradientBoosting(5).fit(sparse, y, validation=(sparse.iloc[:, ::-1], y))
    assert (
        model.to_bytes() == vf.GradientBoosting(5).fit(dense, y, validation=(dense, y)).to_bytes()
    )
    assert_array_equal(model.explain(sparse).values, model.explain(dense).values)
    assert model.partial_dependence(sparse, "gaps").equals(model.partial_dependence(dense, "gaps"))


def test_a_model_with_categories_reads_a_sparse_frame():
    sparse, y = frames()
    dense = densified(sparse)
    model = vf.DecisionTreeRegressor(categorical_features=["is_1"]).fit(sparse, y)
    assert_array_equal(model.predict(sparse), model.predict(dense))


@pytest.mark.parametrize("make", [vf.DecisionTree, vf.DecisionTreeRegressor])
def test_memory_follows_the_stored_cells(make):
    sparse, y = frames(10_000, 300)
    tracemalloc.start()
    try:
        make(max_depth=2).fit(sparse, y).predict(sparse)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2 * sparse.size
