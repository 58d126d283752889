"""Arguments, their errors, and the state of a model."""

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from support import tables
from support.generated import mixed_problem
from support.models import every_model, with_options

import vectorforge_py as vf

BAD_VALUES = {
    "max_depth": [-1, 2.5, "deep", np.nan, [1, 2], object()],
    "mode": ["classify", 1, None],
    "criterion": ["gini", "mse", 3],
    "min_samples_split": [1, 0.5, None],
    "min_samples_leaf": [0, 0.1, np.inf],
    "min_impurity_decrease": [-1, np.nan],
    "min_weight_fraction_leaf": [-0.1, 0.6],
    "max_leaf_nodes": [0, 1, 2.5],
    "ccp_alpha": [-0.1, "best", np.nan],
    "class_weight": ["balanced"],
    "monotonic_cst": [[1], [2, 0, 0, 0], {"absent": 1}, {"text": 1}, "up"],
    "threshold": ["middle", 0.5],
    "splitter": ["worst"],
    "mtry": [0, -1, 1.5, "all"],
    "seed": [1.5, "one", 2**70],
    "n_jobs": [0, 1.5, "many"],
}
BAD_FOR_FORESTS = {
    "ntrees": [0, 1.5, None, 10**12],
    "max_samples": [0, -1, 2.5],
    "bootstrap": ["yes", 2],
    "oob_score": ["yes"],
    "ccp_alpha": ["cv"],
}
BAD_FOR_BOOSTING = {
    "ntrees": [0, 1.5, None],
    "learning_rate": [0, -1, np.nan, np.inf, None],
    "loss": ["log_loss", "hinge", 1],
    "max_bins": [1, 256, 2.5],
    "l2_regularization": [-1, np.nan],
    "max_samples": [0, 2.5, 10**6],
    "early_stopping_rounds": [0, 1.5],
    "validation_fraction": [0, 1, None],
}


@every_model
@pytest.mark.parametrize("name", BAD_VALUES)
def test_a_bad_value_names_its_argument_and_leaves_the_model(make, name):
    model = make().fit(*mixed_problem())
    before = model.to_bytes()
    if name not in model.get_params():
        with pytest.raises(TypeError, match=name):
            type(model)(**{name: None})
        return
    for value in BAD_VALUES[name]:
        with pytest.raises((ValueError, TypeError), match=name):
            model.set_params(**{name: value}).fit(*mixed_problem())
        assert model.to_bytes() == before


@pytest.mark.parametrize("name", BAD_FOR_FORESTS)
def test_a_bad_value_for_a_forest(name):
    for value in BAD_FOR_FORESTS[name]:
        with pytest.raises(ValueError, match=name):
            vf.RandomForest(**{name: value}).fit(*tables.iris())


@pytest.mark.parametrize("name", BAD_FOR_BOOSTING)
def test_a_bad_value_for_boosting(name):
    models = [vf.GradientBoosting(early_stopping_rounds=2), vf.AdaBoost()]
    for model in [model for model in models if name in model.get_params()]:
        for value in BAD_FOR_BOOSTING[name]:
            with pytest.raises(ValueError, match=name):
                model.set_params(**{name: value}).fit(*mixed_problem())


@pytest.mark.parametrize(
    "options",
    [
        {"class_weight": {"rose": 2}},
        {"class_weight": [1, 2]},
        {"class_weight": [1, -1, 1]},
        {"class_weight": [0, 0, 0]},
        {"criterion": "poisson"},
        {"monotonic_cst": [1, 0, 0, 0]},
    ],
    ids=str,
)
def test_a_bad_value_for_three_classes(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        vf.DecisionTree(**options).fit(*tables.iris())


@pytest.mark.parametrize("quantile", [0, 1, 50, np.nan])
def test_a_bad_quantile(quantile):
    with pytest.raises(ValueError, match="quantile"):
        vf.DecisionTree(criterion="quantile", quantile=quantile).fit(*mixed_problem())


@pytest.mark.parametrize("y", [[1, -1], [0, 0]])
def test_targets_that_are_not_counts(y):
    with pytest.raises(ValueError, match="Poisson"):
        vf.DecisionTree(criterion="poisson").fit([[1], [2]], y)


@every_model
def test_the_type_of_a_number_does_not_matter(make):
    X, y = tables.iris()
    depths = [3, 3.0, np.int8(3), np.float32(3)]
    assert len({make(max_depth=depth).fit(X, y).to_bytes() for depth in depths}) == 1
    assert make(max_depth=np.inf).fit(X, y).to_bytes() == make(max_depth=None).fit(X, y).to_bytes()


@pytest.mark.parametrize("depth", [0, 1, 5])
def test_max_depth(depth):
    assert vf.DecisionTree(depth).fit(*mixed_problem()).splits()["depth"].max() == depth


@every_model
def test_a_model_that_is_not_fitted(make):
    model = make()
    assert "not fitted" in str(model)
    for method in (model.predict, model.predict_proba, model.apply):
        with pytest.raises(NotFittedError):
            method([[1]])
    for method in (model.splits, model.rules, model.importance, model.to_bytes):
        with pytest.raises(NotFittedError):
            method()


@every_model
def test_regression_has_no_probabilities(make):
    X, y = mixed_problem()
    with pytest.raises(ValueError, match="regression"):
        make().fit(X, y).predict_proba(X)


def test_only_a_seed_of_none_draws_from_numpy(monkeypatch):
    draws = []
    monkeypatch.setattr(np.random, "randint", lambda high: draws.append(high) or 7)
    seeded = vf.RandomForest(seed=7).fit(*tables.iris())
    assert not draws
    assert vf.RandomForest(seed=None).fit(*tables.iris()).to_bytes() == seeded.to_bytes()


@pytest.mark.slow
@every_model
@pytest.mark.parametrize("criterion", ["gini", "squared_error", "absolute_error", "poisson"])
@pytest.mark.parametrize("ccp_alpha", [0, 0.002])
def test_monotonic_constraints_hold_everywhere(make, criterion, ccp_alpha):
    X, y = mixed_problem(criterion, 600)
    y = y > 0 if criterion == "gini" else y
    signs = {"normal": 1, "gaps": -1}
    model = with_options(
        make, max_depth=9, criterion=criterion, monotonic_cst=signs, ccp_alpha=ccp_alpha
    )
    model.fit(X, y)
    predict = (lambda X: model.predict_proba(X)[:, 1]) if criterion == "gini" else model.predict
    for name, sign in signs.items():
        curves = [predict(X.assign(**{name: value})) for value in np.linspace(-3, 3, 25)]
        assert (sign * np.diff(curves, axis=0)).min() >= -1e-12
    assert np.ptp(predict(X)) > 0


@pytest.mark.parametrize(
    "model",
    [
        vf.DecisionTree(criterion="gini"),
        vf.DecisionTree(class_weight="balanced"),
        vf.GradientBoosting(loss="log_loss"),
    ],
)
def test_an_option_for_classes_on_zeros_and_ones_makes_them_classes(model):
    assert model.fit([[0], [1]], [0, 1]).classes_.tolist() == [0, 1]
