"""Pipelines and column transformers, alone and inside scikit-learn."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import is_classifier
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from support.array_models import CASES, case, numeric_table

import vectorforge_py as vf
from vectorforge_py.sklearn import HistGradientBoostingRegressor

X, CLASSES, NUMBER = numeric_table()
RAW = pd.DataFrame({"town": ["b", "a", "b"], "id": 0, "size": [1, 3, 5]}, index=[7, 7, 2])


class Centre:
    def fit(self, X):
        self.mean = np.mean(X, axis=0)

    def transform(self, X):
        return np.asarray(X - self.mean)


def test_blocks_are_transformed_and_joined():
    numbers = vf.Pipeline([vf.StandardScaler(), vf.MinMaxScaler()])
    columns = vf.ColumnTransformer(["size"], ["town"], numbers, vf.OneHotEncoder())
    assert not columns.trained
    joined = columns.fit_transform(RAW)
    assert joined.to_dict("list") == {"size": [0, 0.5, 1], "town_b": [1, 0, 1], "town_a": [0, 1, 0]}
    assert joined.index.equals(RAW.index)
    assert columns.trained
    assert numbers.trained


def test_a_block_without_a_pipeline_passes_through():
    assert vf.ColumnTransformer(["size"], "town").fit_transform(RAW).equals(RAW[["size", "town"]])
    only = vf.ColumnTransformer(["size"], [], Centre(), vf.OneHotEncoder())
    assert only.fit_transform(RAW).to_dict("list") == {"num1": [-2, 0, 2]}
    with pytest.raises(ValueError, match='"size" more than once'):
        vf.ColumnTransformer(["size"], ["size"]).fit(RAW)


def test_a_pipeline_equals_its_steps_and_fits_them_in_place():
    scaler, model = vf.StandardScaler(), vf.KNN()
    pipeline = vf.Pipeline([scaler, model]).fit(X, CLASSES)
    expected = model.predict_proba(scaler.transform(X))
    scaler.fit(X * 100)
    assert_array_equal(pipeline.predict_proba(X), expected)


def test_a_pipeline_may_end_in_clusters_or_a_transformer():
    scaled = vf.StandardScaler().fit_transform(X)
    clusters = vf.Pipeline([vf.StandardScaler(), vf.KMeans()]).fit(X)
    assert_array_equal(clusters.predict(X), vf.KMeans().fit_predict(scaled))
    rotation = vf.Pipeline([vf.StandardScaler(), vf.PCA()]).fit(X)
    assert_allclose(rotation.transform(X), vf.PCA().fit_transform(scaled))
    with pytest.raises(TypeError, match="KMeans has no predict_proba"):
        clusters.predict_proba(X)
    with pytest.raises(TypeError, match="step 1 of the pipeline"):
        vf.Pipeline([vf.KMeans(), vf.KNN()]).fit(X, CLASSES)


def test_a_failure_in_the_last_step_leaves_the_earlier_ones():
    pipeline = vf.Pipeline([vf.StandardScaler(), Centre(), vf.LinearRegression()]).fit(X, NUMBER)
    expected, mean = pipeline.predict(X), pipeline.steps[0].mean_
    with pytest.raises(ValueError, match="numeric y"):
        pipeline.fit(X**2, CLASSES)
    assert_array_equal(pipeline.predict(X), expected)
    assert_array_equal(pipeline.steps[0].mean_, mean)


def test_a_foreign_step_pickles_but_is_not_saved(tmp_path):
    pipeline = vf.Pipeline([SelectKBest(k=2), vf.SoftmaxRegression()]).fit(X, CLASSES)
    assert_array_equal(pickle.loads(pickle.dumps(pipeline)).predict(X), pipeline.predict(X))
    with pytest.raises(TypeError, match="cannot hold a SelectKBest"):
        pipeline.save(tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_a_grid_reaches_the_parameters_of_steps():
    pipeline = vf.Pipeline([vf.StandardScaler(), vf.PCA(), vf.KNN()])
    grid = {"knn__k": [1, 9], "pca__n_components": [1, 4], "standardscaler": [vf.MinMaxScaler()]}
    search = GridSearchCV(pipeline, grid, cv=3, scoring="roc_auc_ovr", error_score="raise")
    assert len(set(search.fit(X, CLASSES).cv_results_["mean_test_score"])) == 4
    assert is_classifier(pipeline)
    assert isinstance(search.best_estimator_.steps[0], vf.MinMaxScaler)


@pytest.mark.parametrize("name", [name for name in CASES if name != "KMeans"])
def test_every_model_works_in_scikit_learns_pipeline(name):
    model, x, y = case(name)
    steps, y = ([model, vf.KNN()], CLASSES) if y is None else ([model], y)
    search = GridSearchCV(make_pipeline(*steps), {}, cv=2, error_score="raise").fit(x, y)
    assert_array_equal(search.predict(x), vf.Pipeline(steps).fit(x, y).predict(x))


@pytest.mark.parametrize("nested", [False, True])
def test_validation_rows_pass_through_the_fitted_steps(nested):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"a": rng.normal(100, 10, 400), "id": np.arange(400) // 4})
    y = table["a"].to_numpy() + rng.normal(size=400)
    last = vf.GradientBoosting(20)
    steps = [vf.StandardScaler(), last]
    if nested:
        steps = [vf.Pipeline([vf.MinMaxScaler()]), vf.Pipeline(steps)]
    model = vf.Pipeline(steps)
    model.fit(table[:300], y[:300], validation=(table[300:], y[300:]), groups="id")

    history = last.history()
    errors = [
        np.mean((model.predict(table[rows]) - y[rows]) ** 2)
        for rows in (slice(300), slice(300, None))
    ]
    ratio = history["validation"].iloc[-1] / history["training"].iloc[-1]
    assert ratio == pytest.approx(errors[1] / errors[0])
    with pytest.raises(ValueError, match=r'in the validation set, .*"a"'):
        model.fit(table, y, validation=(table[["id"]], y))


def test_a_drop_in_gets_its_validation_rows_transformed():
    shifted = np.random.default_rng(0).normal(100, 10, (200, 1))
    y = shifted[:, 0]
    last = HistGradientBoostingRegressor(max_iter=20, early_stopping=True)
    vf.Pipeline([vf.StandardScaler(), last]).fit(shifted, y, X_val=shifted, y_val=y)
    assert_allclose(last.validation_score_, last.train_score_)
