"""The trees and forests as scikit-learn's own checks and tools see them."""

import inspect
import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import sklearn.ensemble
import sklearn.tree
from numpy.testing import assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_diabetes, load_iris
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils.estimator_checks import parametrize_with_checks

import vectorforge_py as vf

MODELS = [
    vf.DecisionTreeClassifier(random_state=0),
    vf.DecisionTreeRegressor(random_state=0),
    vf.RandomForestClassifier(10, random_state=0),
    vf.RandomForestRegressor(10, random_state=0),
    vf.ExtraTreesClassifier(10, random_state=0),
    vf.ExtraTreesRegressor(10, random_state=0),
]
X, Y = load_iris(return_X_y=True)


@pytest.fixture(params=MODELS, ids=lambda model: type(model).__name__)
def model(request):
    return clone(request.param)


def peer_class(model):
    name = type(model).__name__
    return getattr(sklearn.tree if "Decision" in name else sklearn.ensemble, name)


def checks_that_its_forests_fail(model):
    reason = "a weighted bootstrap equals repeated rows in distribution only"
    checks = [f"check_sample_weight_equivalence_on_{form}_data" for form in ("dense", "sparse")]
    return dict.fromkeys(checks, reason) if getattr(model, "bootstrap", False) else {}


@pytest.mark.slow
@parametrize_with_checks(MODELS, expected_failed_checks=checks_that_its_forests_fail)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_arguments_and_defaults_are_scikit_learns(model):
    def arguments(cls):
        return [
            (p.name, p.kind, repr(p.default)) for p in inspect.signature(cls).parameters.values()
        ]

    theirs = arguments(peer_class(model))
    assert arguments(type(model))[: len(theirs)] == theirs


def test_public_attributes_and_methods_are_there(model):
    options = {"oob_score": True, "bootstrap": True, "n_estimators": 40}
    options = options if hasattr(model, "bootstrap") else {}
    theirs = peer_class(model)(random_state=0, **options).fit(X, Y)
    model.set_params(**options).fit(X, Y)
    public = [name for name in dir(theirs) if name[0] != "_" and hasattr(theirs, name)]
    routing = [name for name in public if name.startswith("set_") and name.endswith("_request")]
    absent = {name for name in public if not hasattr(model, name)}
    assert absent - set(routing) <= {"estimator", "estimator_params"}
    assert "set_fit_request" not in absent


def test_fitted_attributes_wait_for_a_fit(model):
    for name in ("tree_", "estimators_", "n_outputs_", "classes_", "is_categorical_", "oob_score_"):
        assert not hasattr(model, name)
    with pytest.raises(NotFittedError):
        model.decision_path(X)


def test_grid_search_over_a_pipeline_with_sparse_output(model):
    kind = np.random.default_rng(0).integers(12, size=300)
    frame, y = pd.DataFrame({"kind": kind.astype(str)}), kind % 2
    encoder = make_column_transformer((OneHotEncoder(), ["kind"]))
    assert scipy.sparse.issparse(encoder.fit_transform(frame))
    depth = f"{type(model).__name__.lower()}__max_depth"
    search = GridSearchCV(make_pipeline(encoder, model), {depth: [1, None]}, cv=3).fit(frame, y)
    assert search.best_params_ == {depth: None}
    assert search.best_score_ > 0.99


def test_cross_val_score(model):
    order = np.random.default_rng(0).permutation(len(Y))
    assert cross_val_score(model, X[order], Y[order], cv=3).mean() > 0.85


@pytest.mark.parametrize("ensemble", ["Bagging", "AdaBoost"])
@pytest.mark.parametrize("task", ["Classifier", "Regressor"])
def test_as_the_base_of_scikit_learns_ensembles(ensemble, task):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(600, 4)).astype(np.float32)
    y = x[:, 0] + x[:, 1] ** 2 + rng.normal(size=600)
    y = np.where(y > 1, "high", "low") if task == "Classifier" else y

    def score(library):
        tree = getattr(library, "DecisionTree" + task)(max_depth=2, min_samples_leaf=30)
        wrapper = getattr(sklearn.ensemble, ensemble + task)(tree, n_estimators=8, random_state=0)
        return wrapper.fit(x, y).score(x, y)

    assert score(vf) == pytest.approx(score(sklearn.tree))


def test_sparse_input_gives_the_dense_model(model):
    x = scipy.sparse.random_array((80, 600), density=0.05, random_state=0)
    y = np.arange(80) % 3
    assert clone(model).fit(x, y).to_bytes() == model.fit(x.toarray(), y).to_bytes()
    several_blocks = scipy.sparse.vstack([x] * 100)
    assert_array_equal(model.predict(several_blocks), np.tile(model.predict(x.toarray()), 100))


@pytest.mark.new_peer
def test_several_outputs_have_scikit_learns_shapes(model):
    two = np.column_stack([Y == 1, Y == 2]).astype(int)
    options = {"oob_score": True, "bootstrap": True, "n_estimators": 40}
    model.set_params(**options if hasattr(model, "bootstrap") else {})
    if is_classifier(model):
        model.set_params(class_weight=[{0: 2}, {1: 3}])
    theirs = peer_class(model)(**model.get_params()).fit(X, two)
    for y in (two, two.tolist(), pd.DataFrame(two)):
        assert type(model.fit(X, y).predict(X)) is np.ndarray
        assert model.score(X, y) > 0.95
    names = ["n_outputs_", "n_classes_", "classes_", "oob_decision_function_", "oob_prediction_"]
    for name in filter(partial(hasattr, theirs), names):
        assert np.shape(getattr(model, name)) == np.shape(getattr(theirs, name))


def test_the_file_is_an_ordinary_model(model, tmp_path):
    model.fit(X, Y).save(tmp_path / "model.vf")
    loaded = vf.load_model(tmp_path / "model.vf")
    assert type(loaded) is (vf.RandomForest if hasattr(model, "bootstrap") else vf.DecisionTree)
    assert_array_equal(loaded.predict(X), model.predict(X))


def test_the_bytes_are_those_of_the_native_classes():
    x, y = load_diabetes(return_X_y=True, as_frame=True)
    tree = vf.DecisionTreeRegressor(max_depth=5).fit(x, y)
    assert tree.to_bytes() == vf.DecisionTree(mtry=10).fit(x, y).to_bytes()
    forest = vf.RandomForestClassifier(5, random_state=7).fit(X, Y)
    assert forest.to_bytes() == vf.RandomForest(5, None, 2, seed=7).fit(X, Y).to_bytes()


def test_looking_at_the_trees_does_not_grow_a_pickle(model):
    before = len(pickle.dumps(model.fit(X, Y)))
    assert getattr(model, "estimators_", [model])[0].tree_.node_count > 1
    assert len(pickle.dumps(model)) == before


def test_random_state(model):
    def stored(random_state):
        return model.set_params(max_features=1, random_state=random_state).fit(X, Y).to_bytes()

    assert stored(1) == stored(np.int64(1)) != stored(2)
    shared = np.random.RandomState(1)
    assert stored(np.random.RandomState(1)) == stored(shared) != stored(shared)
    assert stored(None) != stored(None)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("criterion", "gain"),
        ("max_depth", -1),
        ("max_features", "auto"),
        ("max_features", 0),
        ("max_features", 1.5),
        ("min_samples_leaf", 1.0),
        ("min_samples_split", 1),
        ("min_samples_split", 2.0),
        ("random_state", -1),
        ("categorical_features", [4]),
        ("categorical_features", ["petal"]),
        ("categorical_features", [True, False]),
        ("categorical_features", "all"),
    ],
)
def test_a_bad_argument_is_named_and_leaves_the_previous_fit(model, name, value):
    before = model.fit(X, Y).to_bytes()
    with pytest.raises(ValueError, match=name):
        model.set_params(**{name: value}).fit(X, Y)
    assert model.to_bytes() == before
