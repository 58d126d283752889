"""A y of several columns."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn.tree
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.metrics import r2_score
from support import tables

import vectorforge_py as vf


def problem(rows, seed, criterion):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 5)).astype(np.float32).astype(float)
    Y = X[:, :3] @ rng.normal(size=(3, 4)) + rng.normal(size=(rows, 4))
    if criterion != "squared_error":
        Y = np.column_stack([np.digitize(y, np.linspace(-1, 1, j + 1)) for j, y in enumerate(Y.T)])
    return X, Y, "regression" if criterion == "squared_error" else "classification"


def penguins():
    X, species = tables.penguins()
    frame = X.assign(species=species).dropna(subset=["sex", "body_mass_g"])
    numbers, classes = ["bill_length_mm", "body_mass_g"], ["species", "sex"]
    return frame.drop(columns=numbers + classes), frame[numbers], frame[classes]


@pytest.mark.parametrize("criterion", ["squared_error", "gini", "entropy"])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("rows", [200, 6000])
def test_a_tree_is_scikit_learns_on_its_training_rows(criterion, weighted, rows):
    X, Y, mode = problem(rows, rows, criterion)
    weights = np.random.default_rng(0).random(rows) if weighted else None
    name = "DecisionTreeRegressor" if mode == "regression" else "DecisionTreeClassifier"
    options = {"max_depth": 4, "criterion": criterion, "min_samples_leaf": 12}
    ours, theirs = (
        getattr(library, name)(**options).fit(X, Y, weights) for library in (vf, sklearn.tree)
    )
    assert_allclose(ours.predict(X), theirs.predict(X))
    for array in ("value", "impurity", "n_classes"):
        assert_allclose(getattr(ours.tree_, array), getattr(theirs.tree_, array), atol=1e-9)
    assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-9)
    assert_allclose(ours.tree_.predict(X), theirs.tree_.predict(X.astype(np.float32)))
    alpha = {
        "ccp_alpha": np.mean(theirs.cost_complexity_pruning_path(X, Y, weights).ccp_alphas[4:6])
    }
    ours, theirs = (tree.set_params(**alpha).fit(X, Y, weights) for tree in (ours, theirs))
    assert_allclose(ours.tree_.value, theirs.tree_.value, atol=1e-9)


@pytest.mark.parametrize("criterion", ["squared_error", "gini", "entropy"])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_same_bytes_by_any_search_order_and_storage(criterion, weighted, monkeypatch):
    X, Y, mode = problem(20_000, 0, criterion)
    rng = np.random.default_rng(0)
    X[X < 0], X[rng.random(X.shape) < 0.05] = 0, np.nan
    weights = rng.random(len(X)) if weighted else np.ones(len(X))
    tree = vf.DecisionTree(7, mode=mode, criterion=criterion)
    expected = tree.fit(X, Y, weights).to_bytes()
    assert tree.fit(sparse.csr_array(X), Y, weights).to_bytes() == expected
    for search in ("sort", "histogram"):
        monkeypatch.setenv("VECTORFORGE_SEARCH", search)
        rows = rng.permutation(len(X))
        assert tree.set_params(n_jobs=1).fit(X[rows], Y[rows], weights[rows]).to_bytes() == expected


@pytest.mark.parametrize("levels", [6, 20, 60])
@pytest.mark.parametrize("mode", ["regression", "classification"])
def test_categories_split_on_any_output(levels, mode):
    codes = np.random.default_rng(0).integers(levels, size=3000)
    X, Y = (
        pd.DataFrame({"shop": pd.Categorical(codes)}),
        np.column_stack([codes % 2, codes % 3 == 0]),
    )
    assert_array_equal(vf.DecisionTree(2, mode=mode).fit(X, Y).predict(X), Y)


@pytest.mark.parametrize("scale", [1e-300, 1e-9, 1e300])
@pytest.mark.parametrize(
    "model", [vf.DecisionTree(), vf.RandomForest(3, mode="auto", bootstrap=False)]
)
def test_extreme_numbers_are_fitted_exactly(scale, model):
    Y = np.column_stack([np.repeat([0, scale], 4), np.full(8, 0.1 * scale)])
    assert_array_equal(model.fit(np.arange(8.0)[:, None], Y).predict(np.arange(8.0)[:, None]), Y)


@pytest.mark.parametrize(
    "model",
    [
        vf.DecisionTree(None, ccp_alpha="cv"),
        vf.RandomForest(mode="auto", oob_score=True, oob_importance=True),
        vf.GradientBoosting(),
    ],
    ids=repr,
)
def test_numbers_keep_their_names_and_have_what_one_output_has(model):
    X, Y, _ = penguins()
    predicted = model.fit(X, Y).predict(X)
    assert (list(predicted), list(predicted.index)) == (list(Y), list(X.index))
    assert model.score(X, Y[Y.columns[::-1]]) == pytest.approx(r2_score(Y, predicted))
    assert model.score(X, Y) > 0.6
    pd.testing.assert_frame_equal(vf.load_model(model.to_bytes()).predict(X), predicted)
    assert model.to_bytes() == model.fit(X, pl.from_pandas(Y)).to_bytes()
    explanation = model.explain(X[:7])
    assert explanation.output_names == list(Y)
    assert_allclose(explanation.base_values + explanation.values.sum(axis=1), predicted[:7])
    assert "2 outputs" in str(model)
    assert model.predict(X[:0]).shape == (0, 2)
    assert type(model.fit(X, Y.to_numpy()).predict(X)) is np.ndarray


@pytest.mark.parametrize("model", [vf.DecisionTree(), vf.RandomForest(oob_score=True)], ids=repr)
def test_classes_keep_their_labels(model):
    X, _, Y = penguins()
    Y = Y.assign(late=X["year"] > 2007)
    predicted = model.fit(X, Y).predict(X)
    assert predicted["late"].dtype == bool
    assert model.score(X, Y) == pytest.approx((predicted == Y).all(axis=1).mean())
    assert model.score(X, Y) > 0.6
    for name, classes, shares in zip(Y, model.classes_, model.predict_proba(X), strict=True):
        assert list(classes) == sorted(set(Y[name]))
        assert_allclose(shares.sum(axis=1), 1)
        assert_array_equal(classes[shares.argmax(axis=1)], predicted[name])
    assert (vf.load_model(model.to_bytes()).predict(X) == predicted).all(axis=None)
    explanation = model.explain(X[:7])
    assert explanation.output_names[3:5] == ["sex=female", "sex=male"]
    shares = np.hstack(model.predict_proba(X[:7]))
    assert_allclose(explanation.base_values + explanation.values.sum(axis=1), shares, atol=1e-12)


def test_splits_and_rules_show_each_output():
    X, Y, classes = penguins()
    tree = vf.DecisionTree(2).fit(X, Y)
    table = tree.splits().filter(like="value_")
    assert_allclose(table.iloc[0], Y.mean())
    assert_array_equal(table.iloc[tree.apply(X)], tree.predict(X))
    assert "bill_length_mm = 43.99, body_mass_g = 4207.1 (333 rows)" in tree.rules()
    assert "species = Adelie, sex = male" in tree.fit(X, classes).rules()
    assert tree.splits()["value_species"][0] == "Adelie"


def test_out_of_bag_results():
    X, Y, classes = penguins()
    forest = vf.RandomForest(mode="auto", oob_score=True, oob_importance=True).fit(X, Y)
    assert forest.oob_score_ == pytest.approx(r2_score(Y, forest.oob_prediction_))
    assert forest.importance("permutation").idxmax() == "flipper_length_mm"
    forest.fit(X, classes)
    votes = [
        c[p.argmax(axis=1)] for c, p in zip(forest.classes_, forest.oob_prediction_, strict=True)
    ]
    assert forest.oob_score_ == pytest.approx(
        (np.column_stack(votes) == classes).all(axis=1).mean()
    )


@pytest.mark.parametrize(
    "options",
    [{"derive": False}, {"ntrees": 9, "loss": "gamma"}, {"ntrees": 99, "early_stopping_rounds": 2}],
)
def test_boosting_gives_each_output_its_own_booster(options):
    X, Y, _ = penguins()
    model = vf.GradientBoosting(**options)
    alone = {
        name: model.fit(X[50:], Y[name][50:], validation=(X[:50], Y[name][:50])).predict(X)
        for name in Y
    }
    model.fit(X[50:], Y[50:], validation=(X[:50], Y[Y.columns[::-1]][:50]))
    assert_array_equal(model.predict(X), pd.DataFrame(alone))
    assert len(model.history()) == model.ntrees_ + 1


@pytest.mark.parametrize(
    ("model", "y", "message"),
    [
        (vf.DecisionTree(), {"a": [1, 2], "b": [1, None]}, 'column "b", y has a missing .* row 2'),
        (vf.DecisionTree(), {"a": [1, 2], "b": ["x", "y"]}, 'numbers and classes.* "a" and "b"'),
        (vf.DecisionTree(criterion="poisson"), np.ones((2, 2)), "criterion must be"),
        (vf.DecisionTree(monotonic_cst=[1]), np.ones((2, 2)), "monotonic_cst must be left out"),
        (vf.RandomForest(class_weight="balanced"), np.eye(2), "class_weight must be left out"),
        (vf.RandomForest(mode="auto", intervals=True), np.eye(2), "intervals .* several columns"),
        (vf.GradientBoosting(mode="classification"), np.eye(2), "only if they are numbers"),
        (vf.GradientBoosting(1, loss="gamma"), {"a": [1, 2], "b": [1, 0]}, 'column "b".* row 2'),
        (vf.AdaBoost(), np.eye(2), "one column of y"),
        (vf.DecisionTree(), np.ones((2, 10_001)), "the limit is 10000"),
    ],
)
def test_bad_input_is_named(model, y, message):
    with pytest.raises(ValueError, match=message):
        model.fit([[1], [2]], pd.DataFrame(y))
