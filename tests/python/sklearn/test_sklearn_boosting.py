"""The drop-in boosters and extra trees, beside scikit-learn's own."""

import inspect

import numpy as np
import pandas as pd
import pytest
import sklearn.ensemble
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets
from sklearn.base import clone, is_classifier
from sklearn.inspection import partial_dependence
from sklearn.metrics import log_loss
from sklearn.model_selection import train_test_split
from sklearn.utils.estimator_checks import parametrize_with_checks

import vectorforge_py as vf

BOOSTERS = [
    vf.GradientBoostingClassifier(n_estimators=12, learning_rate=0.3, random_state=0),
    vf.GradientBoostingRegressor(n_estimators=12, learning_rate=0.3, random_state=0),
    vf.HistGradientBoostingClassifier(max_iter=12, learning_rate=0.3, random_state=0),
    vf.HistGradientBoostingRegressor(max_iter=12, learning_rate=0.3, random_state=0),
]
X, Y = datasets.load_iris(return_X_y=True)


@pytest.fixture(params=BOOSTERS, ids=lambda model: type(model).__name__)
def model(request):
    return clone(request.param)


def peer(model):
    return getattr(sklearn.ensemble, type(model).__name__)(**model.get_params())


def rounds(model, count):
    return {"max_iter" if "Hist" in type(model).__name__ else "n_estimators": count}


@pytest.mark.slow
@parametrize_with_checks(BOOSTERS)
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.new_peer
def test_arguments_and_attributes_are_scikit_learns(model):
    def arguments(estimator):
        parameters = inspect.signature(type(estimator)).parameters.values()
        return [(each.name, each.kind, repr(each.default)) for each in parameters]

    theirs = peer(model).fit(X, Y)
    assert arguments(model.fit(X, Y)) == arguments(theirs)
    public = [name for name in dir(theirs) if name[0] != "_" and hasattr(theirs, name)]
    assert {name for name in public if not hasattr(model, name)} <= {
        "init_",
        "alpha",
        "class_weight",
    }


@pytest.mark.parametrize("classes", [2, 3])
def test_stages_are_the_shorter_models(model, classes):
    y = Y % classes
    methods = (
        ["predict", "predict_proba", "decision_function"] if is_classifier(model) else ["predict"]
    )
    shorter = clone(model).set_params(**rounds(model, 5)).fit(X, y)
    for method in methods:
        stages = list(getattr(model.fit(X, y), "staged_" + method)(X))
        assert len(stages) == 12
        assert_array_equal(stages[4], getattr(shorter, method)(X))
        assert_array_equal(stages[-1], getattr(model, method)(X))
    shorter.set_params(warm_start=True, **rounds(model, 12))
    assert shorter.fit(X, y).to_bytes() == model.to_bytes()


@pytest.mark.parametrize("loss", ["squared_error", "absolute_error", "huber", "quantile"])
@pytest.mark.new_peer
def test_exact_regression_is_scikit_learns(loss):
    x, y = datasets.make_friedman1(500, noise=1, random_state=0)
    x = x.astype(np.float32)
    ours = vf.GradientBoostingRegressor(loss=loss, alpha=0.8, n_estimators=30, min_samples_split=60)
    ours.set_params(min_samples_leaf=10)
    theirs = peer(ours).fit(x, y)
    assert ours.fit(x, y).score(x, y) == pytest.approx(theirs.score(x, y), abs=0.04)
    if loss == "squared_error":
        assert_allclose(ours.predict(x), theirs.predict(x))
        assert_allclose(ours.train_score_, theirs.train_score_)
        assert_array_equal(ours.apply(x), theirs.apply(x))
        assert_allclose(ours.estimators_[3, 0].predict(x), theirs.estimators_[3, 0].predict(x))
        assert np.isnan(ours.estimators_[3, 0].tree_.impurity).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    "ours",
    [
        vf.GradientBoostingClassifier(
            subsample=0.5, max_features=2, max_leaf_nodes=4, max_depth=None
        ),
        vf.GradientBoostingClassifier(n_estimators=300, learning_rate=0.5, n_iter_no_change=15),
        vf.HistGradientBoostingClassifier(early_stopping=True, class_weight="balanced"),
        vf.HistGradientBoostingClassifier(interaction_cst="pairwise", max_features=0.5),
        vf.ExtraTreesClassifier(50),
    ],
    ids=repr,
)
@pytest.mark.new_peer
def test_held_out_loss_is_near_scikit_learns(ours):
    x, new, y, new_y = train_test_split(
        *datasets.make_hastie_10_2(3000, random_state=0), random_state=0
    )
    losses = np.zeros(2)
    for seed in range(3):
        pair = ours.set_params(random_state=seed), peer(ours)
        losses += [log_loss(new_y, each.fit(x, y).predict_proba(new)) for each in pair]
    assert losses[0] < 1.15 * losses[1]


@pytest.mark.new_peer
def test_out_of_bag_improvements_are_steps_of_the_scores():
    x, y = datasets.make_classification(400, flip_y=0.3, random_state=0)
    model = vf.GradientBoostingClassifier(subsample=0.5, random_state=0).fit(x, y)
    theirs = peer(model).fit(x, y)
    for each in (model, theirs):
        assert_allclose(each.oob_improvement_[1:], -np.diff(each.oob_scores_))
    assert model.oob_improvement_.sum() == pytest.approx(theirs.oob_improvement_.sum(), abs=0.2)
    assert model.oob_score_ == model.oob_scores_[-1]


@pytest.mark.parametrize("scoring", ["loss", "neg_root_mean_squared_error"])
@pytest.mark.new_peer
def test_early_stopping_scores_are_scikit_learns(scoring):
    x, y = datasets.make_friedman1(600, noise=3, random_state=0)
    ours = vf.HistGradientBoostingRegressor(scoring=scoring, max_iter=500)
    ours, theirs = (
        m.fit(x[:400], y[:400], X_val=x[400:], y_val=y[400:]) for m in (ours, peer(ours))
    )
    assert ours.do_early_stopping_
    assert len(ours.validation_score_) == ours.n_iter_ + 1 < 500
    assert_allclose(ours.validation_score_[:5], theirs.validation_score_[:5], rtol=0.03)
    assert_allclose(ours.train_score_[:5], theirs.train_score_[:5], rtol=0.03)
    assert ours.set_params(early_stopping=True, tol=100).fit(x, y).n_iter_ == 10


def test_categories_and_constraints_by_name():
    rng = np.random.default_rng(0)
    x = pd.DataFrame({"size": rng.random(900), "shop": pd.Categorical(rng.integers(9, size=900))})
    y = x["size"] + x["shop"].cat.codes % 2 + rng.normal(0, 0.3, 900)
    model = vf.HistGradientBoostingRegressor(monotonic_cst={"size": 1}).fit(x, y)
    assert model.is_categorical_.tolist() == [False, True]
    assert (np.diff(partial_dependence(model, x, ["size"])["average"]) >= 0).all()


@pytest.mark.parametrize(
    ("model", "name", "value"),
    [
        *((BOOSTERS[0], name, 0.1) for name in ("ccp_alpha", "min_impurity_decrease")),
        (BOOSTERS[0], "min_weight_fraction_leaf", 0.1),
        (BOOSTERS[0], "loss", "exponential"),
        (BOOSTERS[0], "n_estimators", 0),
        (BOOSTERS[1], "init", "zero"),
        (BOOSTERS[1], "subsample", 2),
        (BOOSTERS[1], "alpha", 1),
        (BOOSTERS[1], "criterion", "absolute_error"),
        (BOOSTERS[2], "max_features", 2),
        (BOOSTERS[2], "interaction_cst", "triples"),
        (BOOSTERS[2], "early_stopping", "yes"),
        (clone(BOOSTERS[3]).set_params(early_stopping=True), "scoring", "r2"),
        (clone(BOOSTERS[3]).set_params(loss="quantile"), "quantile", None),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(model, name, value):
    with pytest.raises(ValueError, match=name):
        clone(model).set_params(**{name: value}).fit(X, Y)


def test_a_monitor_is_refused():
    with pytest.raises(ValueError, match="monitor"):
        clone(BOOSTERS[0]).fit(X, Y, monitor=print)


@pytest.mark.parametrize("l2", [0, 3])
def test_binned_boosting_of_three_classes_takes_scikit_learns_steps(l2):
    X, y = datasets.make_classification(600, 5, n_informative=3, n_classes=3, random_state=0)
    X, options = X.round(1), {"max_iter": 5, "max_depth": 2, "l2_regularization": l2}
    ours = vf.HistGradientBoostingClassifier(**options).fit(X, y)
    theirs = sklearn.ensemble.HistGradientBoostingClassifier(**options).fit(X, y)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-4)


@pytest.mark.new_peer
def test_binned_boosting_keeps_the_rounds_that_scikit_learn_keeps():
    X, y = datasets.make_regression(600, 3, noise=80, random_state=0)
    X, options = X.round(1), {"max_depth": 2, "learning_rate": 0.5, "early_stopping": True}
    ours, theirs = (
        module.HistGradientBoostingRegressor(**options).fit(
            X[:400], y[:400], X_val=X[400:], y_val=y[400:]
        )
        for module in (vf, sklearn.ensemble)
    )
    assert ours.n_iter_ == theirs.n_iter_ < 100
    assert_allclose(ours.predict(X[:400]), theirs.predict(X[:400]), atol=1e-2)
