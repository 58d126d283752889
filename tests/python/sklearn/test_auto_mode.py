"""In scikit-learn's tools, mode="auto" acts as the explicit mode does, or asks for one."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn import model_selection
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris
from sklearn.ensemble import VotingClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.inspection import partial_dependence
from sklearn.metrics import get_scorer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_html_repr
from support.models import every_model

import vectorforge_py as vf

X, CODES = load_iris(return_X_y=True)
NAMES, NUMBER = np.array(["a", "b", "c"])[CODES], X[:, 0] * X[:, 1]
WRAPPERS = {
    "alone": lambda model: model,
    "our pipeline": lambda model: vf.Pipeline([vf.StandardScaler(), model]),
    "their pipeline": lambda model: make_pipeline(StandardScaler(), model),
}
every_wrapper = pytest.mark.parametrize("wrap", WRAPPERS.values(), ids=WRAPPERS)


def asks_for_mode():
    return pytest.raises(ValueError, match='give mode="classification" or mode="regression"')


@every_model
@every_wrapper
@pytest.mark.parametrize("y", [NAMES, CODES])
def test_tools_that_fit_ask_for_the_mode(make, wrap, y):
    model = wrap(make())
    for tool in (
        model_selection.cross_val_score,
        model_selection.cross_val_predict,
        model_selection.learning_curve,
        lambda model, X, y: model_selection.GridSearchCV(model, {}).fit(X, y),
        lambda model, X, y: VotingClassifier([("only", model)]).fit(X, y),
    ):
        with asks_for_mode():
            tool(model, X, y)


@pytest.mark.slow
@every_model
@every_wrapper
def test_plain_use_needs_no_mode(make, wrap):
    model = wrap(make())
    for y in NAMES, CODES, NUMBER:
        assert type(model).__name__ in repr(clone(model))
        assert type(model).__name__ in estimator_html_repr(model)
        model = pickle.loads(pickle.dumps(model.fit(X, y)))
        assert len(model.predict(X)) == len(X)
        assert model.score(X, y) > 0.8


@pytest.mark.slow
@every_model
@every_wrapper
@pytest.mark.parametrize(
    ("y", "mode", "scoring"),
    [(NAMES, "classification", "roc_auc_ovr"), (NUMBER, "regression", "r2")],
)
def test_a_fitted_model_acts_as_the_explicit_one(make, wrap, y, mode, scoring):
    auto, explicit = wrap(make()).fit(X, y), wrap(make(mode=mode)).fit(X, y)
    assert (is_classifier(auto), is_regressor(auto)) == (y is NAMES, y is NUMBER)
    for tool in (
        lambda model: get_scorer(scoring)(model, X, y),
        lambda model: partial_dependence(model, X, [2], grid_resolution=3)["average"],
        lambda model: model_selection.cross_val_score(model, X, y, cv=2),
    ):
        assert_array_equal(tool(auto), tool(explicit))


@every_wrapper
def test_calibration_of_named_classes_is_the_explicit_one(wrap):
    auto, explicit = (
        CalibratedClassifierCV(wrap(vf.DecisionTree(2, mode=mode))).fit(X, NAMES).predict_proba(X)
        for mode in ("auto", "classification")
    )
    assert_array_equal(auto, explicit)


@every_wrapper
def test_a_regression_on_class_codes_asks_for_the_mode(wrap):
    y = (CODES == 1).astype(int)
    model = wrap(vf.DecisionTree(1)).fit(X, y)
    for tool in (
        lambda: get_scorer("roc_auc")(model, X, y),
        lambda: get_scorer("accuracy")(model, X, y),
        lambda: partial_dependence(model, X, [2]),
        lambda: model_selection.cross_val_score(model, X, y),
        lambda: CalibratedClassifierCV(clone(model)).fit(X, y),
        lambda: CalibratedClassifierCV(FrozenEstimator(model)).fit(X, y),
    ):
        with asks_for_mode():
            tool()


def test_our_pipeline_goes_by_its_own_copy_of_a_shared_step():
    tree = vf.DecisionTree()
    pipeline = vf.Pipeline([tree]).fit(X, NAMES)
    tree.fit(X, NUMBER)
    assert is_classifier(pipeline)


@pytest.mark.slow
@every_model
@every_wrapper
@pytest.mark.parametrize(("first", "then"), [(NUMBER, NAMES), (NAMES, CODES)])
def test_a_model_fitted_to_the_other_kind_of_y_asks_for_the_mode(make, wrap, first, then):
    model = wrap(make()).fit(X, first)
    with asks_for_mode():
        model_selection.cross_val_score(model, X, then, cv=2)
    with asks_for_mode():
        model_selection.GridSearchCV(model, {}, cv=2).fit(X, then)
    assert model.fit(X, then).score(X, then) > 0.8


@pytest.mark.parametrize(
    ("make", "options"),
    [
        (vf.DecisionTree, {"criterion": "gini"}),
        (vf.DecisionTree, {"class_weight": {0: 1, 1: 3}}),
        (vf.RandomForest, {"criterion": "entropy", "mode": "auto"}),
        (vf.AdaBoost, {"class_weight": "balanced"}),
        (vf.GradientBoosting, {"loss": "log_loss"}),
        (vf.GradientBoosting, {"metric": "auc"}),
        (vf.GradientBoosting, {"metric": "accuracy"}),
        (vf.GradientBoosting, {"class_weight": [1, 2]}),
    ],
)
def test_an_argument_for_classes_settles_the_mode(make, options):
    y = (CODES == 1).astype(int)
    model, explicit = make(**options), make(**options | {"mode": "classification"})
    assert is_classifier(model)
    assert model.fit(X, y).to_bytes() == explicit.fit(X, y).to_bytes()
    scores = [
        model_selection.cross_val_score(each, X, y, cv=2, scoring="roc_auc", error_score="raise")
        for each in (model, explicit)
    ]
    assert_array_equal(*scores)
    for mode, labels in ("auto", NUMBER), ("regression", y):
        with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
            make(**options | {"mode": mode}).fit(X, labels)
