"""The tree classes against scikit-learn's, on values that float32 holds and with large leaves."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn.tree
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.inspection import partial_dependence

import vectorforge_py as vf

RNG = np.random.default_rng(0)
X = RNG.normal(size=(900, 5)).astype(np.float32).astype(np.float64)
NUMBERS = np.exp((X[:, 0] + X[:, 1] * X[:, 2] + RNG.normal(size=900)) / 3)
LABELS = np.array(["c", "a", "b"])[np.digitize(NUMBERS, [0.8, 1.5])]
WEIGHTS = RNG.uniform(0.2, 3, size=900)
SHARED_OPTIONS = [
    {},
    {"min_samples_leaf": 0.061},
    {"min_samples_split": 0.3},
    {"min_weight_fraction_leaf": 0.1},
    {"min_impurity_decrease": 0.004},
    {"ccp_alpha": 0.005},
]
CASES = [(task, options) for task in ("Classifier", "Regressor") for options in SHARED_OPTIONS] + [
    ("Classifier", {"criterion": "entropy"}),
    ("Classifier", {"criterion": "log_loss"}),
    ("Classifier", {"class_weight": "balanced"}),
    ("Classifier", {"class_weight": {"b": 2.3}}),
    ("Classifier", {"class_weight": {"a": 1, "b": 2.3, "c": 0.7, "absent": 9}}),
    ("Regressor", {"criterion": "poisson"}),
]


def fit_both(task, x=X, weights=None, **options):
    options = {"max_depth": 4, "min_samples_leaf": 40, "random_state": 0} | options
    y = LABELS if task == "Classifier" else NUMBERS
    return [
        getattr(library, "DecisionTree" + task)(**options).fit(x, y, weights)
        for library in (vf, sklearn.tree)
    ]


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["unweighted", "weighted"])
@pytest.mark.parametrize(("task", "options"), CASES, ids=str)
def test_the_same_tree(task, options, weights):
    ours, theirs = fit_both(task, weights=weights, **options)
    assert theirs.get_n_leaves() > 2
    assert ours.get_depth() == theirs.get_depth()
    for name in (
        *("node_count", "max_depth", "n_leaves", "n_features", "n_classes", "n_outputs"),
        *("children_left", "children_right", "feature", "threshold", "value", "impurity"),
        *("n_node_samples", "weighted_n_node_samples"),
    ):
        mine, expected = getattr(ours.tree_, name), getattr(theirs.tree_, name)
        assert_allclose(mine, expected, atol=1e-9, err_msg=name)
        assert np.shape(mine) == np.shape(expected)
    assert_array_equal(ours.apply(X), theirs.apply(X))
    assert_array_equal(ours.decision_path(X).toarray(), theirs.decision_path(X).toarray())
    assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-9)


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["unweighted", "weighted"])
def test_monotonic_numbers(weights):
    ours, theirs = fit_both("Regressor", weights=weights, monotonic_cst=[1, 0, 0, 0, 0])
    assert_array_equal(ours.apply(X), theirs.apply(X))
    assert_allclose(ours.predict(X), theirs.predict(X))
    assert_allclose(ours.tree_.impurity, theirs.tree_.impurity)


def test_monotonic_classes():
    options = {"max_depth": 3, "min_samples_leaf": 40, "monotonic_cst": [1, 0, 0, 0, 0]}
    ours, theirs = (
        library.DecisionTreeClassifier(random_state=0, **options).fit(X, NUMBERS > 1, WEIGHTS)
        for library in (vf, sklearn.tree)
    )
    assert_array_equal(ours.apply(X), theirs.apply(X))
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X))


@pytest.mark.new_peer
def test_absolute_error():
    # Without weights, this loss ties often, and scikit-learn breaks ties at random.
    ours, theirs = fit_both("Regressor", weights=WEIGHTS, criterion="absolute_error")
    assert_allclose(ours.tree_.value, theirs.tree_.value)
    assert_allclose(ours.tree_.impurity, theirs.tree_.impurity)


def test_missing_values_and_log_probabilities():
    x = np.where(np.random.default_rng(1).random(X.shape) < 0.2, np.nan, X)
    ours, theirs = fit_both("Classifier", x, max_depth=3)
    splits = theirs.tree_.feature >= 0
    assert_array_equal(
        ours.tree_.missing_go_to_left[splits], theirs.tree_.missing_go_to_left[splits]
    )
    assert_array_equal(ours.predict(x), theirs.predict(x))
    with np.errstate(divide="ignore"):
        assert_allclose(ours.predict_log_proba(x), theirs.predict_log_proba(x))


def test_best_first_growth_differs_only_in_node_numbers():
    ours, theirs = fit_both("Regressor", max_leaf_nodes=7)
    assert ours.get_n_leaves() == 7
    assert_allclose(ours.predict(X), theirs.predict(X))


def test_the_pruning_path_ignores_ccp_alpha_and_leaves_the_fit():
    ours, theirs = fit_both("Regressor", ccp_alpha=0.01)
    before = ours.to_bytes()
    mine, expected = (m.cost_complexity_pruning_path(X, NUMBERS, WEIGHTS) for m in (ours, theirs))
    assert_allclose(mine.ccp_alphas, expected.ccp_alphas)
    assert_allclose(mine.impurities, expected.impurities)
    assert ours.to_bytes() == before


@pytest.mark.parametrize("max_features", [None, "sqrt", "log2", 1, 3, 0.01, 0.5, 1.0])
def test_max_features(max_features):
    ours, theirs = fit_both("Regressor", np.tile(X, 7), max_features=max_features)
    assert ours.max_features_ == theirs.max_features_


@pytest.mark.parametrize("task", ["Classifier", "Regressor"])
def test_scikit_learns_exporters(task):
    def drawn(model):
        return [box.get_text() for box in sklearn.tree.plot_tree(model, filled=True, ax=axes)]

    axes = FigureCanvasAgg(Figure()).figure.subplots()
    ours, theirs = fit_both(task, max_depth=2)
    assert sklearn.tree.export_text(ours) == sklearn.tree.export_text(theirs)
    assert sklearn.tree.export_graphviz(ours) == sklearn.tree.export_graphviz(theirs)
    assert drawn(ours) == drawn(theirs)


def test_partial_dependence():
    mine, expected = (
        partial_dependence(m, X, [0, 2], grid_resolution=9) for m in fit_both("Regressor")
    )
    assert_allclose(mine.average, expected.average)


def test_paths_of_a_single_leaf_and_of_no_rows():
    leaf = vf.DecisionTreeRegressor().fit(X, np.ones(900))
    assert_array_equal(leaf.decision_path(X[:2]).toarray(), [[1], [1]])
    assert leaf.decision_path(X[:0]).shape == (0, 1)


@pytest.mark.parametrize("dtype", [np.int16, np.int64, np.float64])
def test_any_number_of_whole_classes(dtype):
    y = (np.arange(900) % 300).astype(dtype)
    model = vf.DecisionTreeClassifier().fit(X, y)
    assert model.n_classes_ == 300
    assert_array_equal(model.predict(X), y, strict=True)


def test_labels_that_cannot_be_classes():
    with pytest.raises(ValueError, match="continuous"):
        vf.DecisionTreeClassifier().fit(X, NUMBERS)
    for y in ([0, 1, np.nan], ["a", "b", None]):
        with pytest.raises(ValueError, match="missing value in row 3"):
            vf.DecisionTreeClassifier(class_weight="balanced").fit(X[:3], y)


def test_class_weight_follows_labels_and_not_their_declared_order():
    declared = pd.Categorical(LABELS, ["unused", "c", "b", "a"])
    model = vf.DecisionTreeClassifier(max_depth=3, class_weight={"b": 5})
    expected = vf.DecisionTreeClassifier(max_depth=3).fit(X, LABELS, np.where(LABELS == "b", 5, 1))
    assert model.fit(X, declared).to_bytes() == expected.to_bytes()


@pytest.mark.parametrize("class_weight", [{"B": 2}, {"b": -1}, "balanced_subsample", [1, 2, 3]])
def test_a_bad_class_weight(class_weight):
    with pytest.raises(ValueError, match="class_weight"):
        vf.DecisionTreeClassifier(class_weight=class_weight).fit(X, LABELS)


CODES = np.arange(60) % 6
IS_ODD = CODES % 2
FRAME = pd.DataFrame({"noise": X[:60, 0], "code": CODES})


@pytest.mark.parametrize(
    ("table", "declared"),
    [
        (FRAME.to_numpy(), [1]),
        (FRAME.to_numpy(), [False, True]),
        (FRAME, ["code"]),
        (FRAME, FRAME.columns[1:]),
        (pl.from_pandas(FRAME), ["code"]),
        (FRAME.astype({"code": "category"}), "from_dtype"),
        (FRAME.astype({"code": pd.CategoricalDtype(ordered=True)}), "from_dtype"),
        (FRAME.astype({"code": str}), None),
    ],
)
def test_categorical_features_split_by_subset(table, declared):
    model = vf.DecisionTreeClassifier(max_depth=1, categorical_features=declared).fit(table, IS_ODD)
    assert model.is_categorical_.tolist() == [False, True]
    assert model.splits()["categories"][0] == ["0", "2", "4"]
    for same_values in (table, table[["code", "noise"]] if declared is None else FRAME):
        assert_array_equal(model.predict(same_values), IS_ODD)


@pytest.mark.parametrize("declared", [None, []])
def test_an_undeclared_categorical_of_numbers_is_numbers(declared):
    model = vf.DecisionTreeClassifier(categorical_features=declared)
    table = FRAME.astype({"code": "category"})
    assert model.fit(FRAME, IS_ODD).to_bytes() == model.fit(table, IS_ODD).to_bytes()
    assert model.is_categorical_ is None
    assert_array_equal(model.predict(table), IS_ODD)
