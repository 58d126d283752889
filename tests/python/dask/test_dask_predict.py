"""Lazy predictions equal those of the model itself."""

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from support.cluster import local_client
from support.generated import mixed_problem

import vectorforge_py as vf
import vectorforge_py.dask as vfd

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", autouse=True)
def client():
    with local_client() as client:
        yield client


@pytest.mark.parametrize(
    "model",
    [
        vf.DecisionTree(),
        vf.RandomForest(5),
        vf.GradientBoosting(5),
        vf.AdaBoost(5),
        vf.RandomForestClassifier(5, random_state=0),
    ],
    ids=repr,
)
def test_frames(model):
    X, y = mixed_problem("gini")
    model.fit(X, np.array(["c", "a", "b"])[y])
    lazy = dd.from_pandas(X, npartitions=4)
    lazy, X = lazy.query("index > 60"), X.query("index > 60")  # the first partition is left empty
    labels, shares = vfd.predict(model, lazy), vfd.predict_proba(model, lazy)
    pd.testing.assert_series_equal(
        labels.compute(), pd.Series(model.predict(X), X.index, labels.dtype, "prediction")
    )
    pd.testing.assert_frame_equal(
        shares.compute(), pd.DataFrame(model.predict_proba(X), X.index, ["a", "b", "c"])
    )
    assert list(shares.columns) == ["a", "b", "c"]


def test_arrays_in_any_chunks():
    X = np.random.default_rng(0).normal(size=(100, 4))
    model = vf.DecisionTree().fit(X, X[:, 0] > X[:, 3])
    for method in ("predict", "predict_proba"):
        lazy = getattr(vfd, method)(model, da.from_array(X, (30, 3)))
        expected = getattr(model, method)(X)
        assert (lazy.shape, lazy.dtype) == (expected.shape, expected.dtype)
        np.testing.assert_array_equal(lazy.compute(), expected, strict=True)


def test_nothing_is_read_until_compute_and_a_refit_changes_nothing(tmp_path):
    X, y = mixed_problem()
    X = X.drop(columns="text")
    path = tmp_path / "later.parquet"
    model = vf.DecisionTree().fit(X, y)
    expected = model.predict(X)
    lazy = vfd.predict(model, dd.from_delayed([dask.delayed(pd.read_parquet)(path)], meta=X[:0]))
    assert model.n_jobs is None
    model.fit(X, -y)
    X.to_parquet(path)
    np.testing.assert_array_equal(lazy.compute(), expected)


def test_mistakes_are_reported_at_once():
    X, y = mixed_problem()
    lazy = dd.from_pandas(X, npartitions=2)
    with pytest.raises(NotFittedError):
        vfd.predict(vf.DecisionTree(), lazy)
    model = vf.DecisionTree().fit(X, y)
    with pytest.raises(ValueError, match='no column "few"'):
        vfd.predict(model, lazy.drop(columns="few"))
    with pytest.raises(TypeError, match="X must be a Dask DataFrame"):
        vfd.predict(model, X)


@pytest.mark.parametrize(
    ("last", "method"),
    [
        (vf.RandomForest(5), "predict"),
        (vf.KNN(3), "predict"),
        (vf.KMeans(3), "predict"),
        (vf.LinearRegression(), "predict"),
        (vf.SoftmaxRegression(), "predict_proba"),
        (vf.PCA(2), "transform"),
    ],
    ids=str,
)
def test_pipelines(last, method):
    X, y = mixed_problem("gini")
    columns = vf.ColumnTransformer(
        ["normal", "few"], ["text"], vf.StandardScaler(), vf.OneHotEncoder()
    )
    model = vf.Pipeline([columns, last]).fit(X, y)
    lazy = getattr(vfd, method)(model, dd.from_pandas(X, npartitions=3))
    result = lazy.compute()
    assert result.index.equals(X.index)
    assert np.all(result.dtypes == lazy.dtypes)
    # Matrix products round differently in blocks of another size.
    np.testing.assert_allclose(result, getattr(model, method)(X), atol=1e-12)


@pytest.mark.parametrize("kind", [np.array, pd.Categorical, lambda y: np.array(y, object)])
def test_text_predictions_go_to_parquet(kind, tmp_path):
    X = pd.DataFrame({"x": np.arange(12.0)})
    labels = ["low"] * 6 + ["high"] * 6
    model = vf.DecisionTree().fit(X, kind(labels))
    lazy = dd.from_pandas(X, npartitions=3).query("x > 3")  # The first partition is left empty.
    lazy.assign(predicted=vfd.predict(model, lazy)).to_parquet(tmp_path)
    assert pd.read_parquet(tmp_path)["predicted"].tolist() == labels[4:]


@pytest.mark.parametrize(
    ("model", "method"),
    [
        (make_pipeline(OneHotEncoder(), LogisticRegression()), "predict"),
        (make_pipeline(OneHotEncoder(), LogisticRegression()), "predict_proba"),
        (make_pipeline(OneHotEncoder(sparse_output=False), vf.DecisionTree()), "predict"),
        (vf.Pipeline([vf.OneHotEncoder(), LogisticRegression()]), "predict"),
    ],
)
def test_scikit_learns_models_on_a_frame_with_an_empty_partition(model, method):
    X = pd.DataFrame({"town": ["a", "b", "c"] * 4, "x": [1, 2] * 6})
    expected = getattr(model.fit(X, ["no", "no", "yes"] * 4), method)(X[4:])
    lazy = getattr(vfd, method)(model, dd.from_pandas(X, npartitions=3).query("index > 3"))
    result = lazy.compute()
    assert np.all(result.dtypes == lazy.dtypes)
    np.testing.assert_array_equal(result.to_numpy(), expected)


def test_scikit_learns_models_on_an_array_with_an_empty_chunk():
    X = np.array([[0.0], [1], [2], [1]])
    lazy = da.from_array(X, ((0, 3, 1), 1))
    encoder, line = OneHotEncoder().fit(X), LinearRegression().fit(X, X * [1, 2])
    np.testing.assert_array_equal(vfd.transform(encoder, lazy), np.eye(3)[[0, 1, 2, 1]])
    np.testing.assert_allclose(vfd.predict(line, lazy), X * [1, 2], atol=1e-12)
