"""splitter="optimal", against a search of every tree."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import datasets
from support.optimal_oracle import leaf_loss, least_loss, messy_table, tree_loss

import vectorforge_py as vf

CRITERIA = ["squared_error", "gini", "entropy", "misclassification"]


def optimal(depth, **settings):
    return vf.DecisionTree(depth, splitter="optimal", **settings)


def targets(rng, criterion, rows):
    if criterion == "squared_error":
        return rng.normal(size=rows).round(rng.integers(0, 3))
    return rng.permutation(np.arange(rows) % rng.integers(2, 5))


@pytest.mark.slow
@pytest.mark.parametrize("criterion", [*CRITERIA, "cost"])
@pytest.mark.parametrize("seed", range(18))
def test_it_has_the_least_loss_of_any_tree(criterion, seed):
    rng = np.random.default_rng(seed)
    depth = (1, 2, 2, 3, 3, 4)[seed % 6]
    rows = (60, 40, 20, 13)[depth - 1]
    X, y = messy_table(rng, rows), targets(rng, criterion, rows)
    weights = (np.ones(rows), rng.integers(1, 5, rows), rng.lognormal(size=rows))[seed // 6]
    least_rows, alpha = rng.choice([1, 1, 2, 4]), rng.choice([0, 0, 0.01, 0.04])
    cost = None
    if criterion == "cost":
        criterion, classes = "misclassification", y.max() + 1
        cost = rng.uniform(0.2, 3, (classes, classes)) * (1 - np.eye(classes))

    def loss_of(rows):
        return leaf_loss(criterion, y[rows], weights[rows], cost)

    tree = optimal(
        depth, criterion=criterion, min_samples_leaf=least_rows, ccp_alpha=alpha, cost=cost
    ).fit(X, y, sample_weight=weights)
    leaf_cost = alpha * weights.sum()
    expected = least_loss(X, loss_of, depth, least_rows, leaf_cost)
    assert tree_loss(tree, X, loss_of, leaf_cost) == pytest.approx(expected, rel=1e-9, abs=1e-9)
    table = tree.splits()
    assert table["depth"].max() <= depth
    assert table["n"].min() >= least_rows


@pytest.mark.parametrize("splitter", ["optimal", "lookahead"])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_row_order_threads_and_instruction_sets_change_no_byte(splitter, criterion, monkeypatch):
    rng = np.random.default_rng(1)
    X, y = messy_table(rng, 150), targets(rng, criterion, 150)
    weights, order = rng.lognormal(size=150), rng.permutation(150)

    def fit(rows, n_jobs):
        tree = vf.DecisionTree(3, splitter=splitter, criterion=criterion, n_jobs=n_jobs)
        return tree.fit(X.iloc[rows], y[rows], sample_weight=weights[rows]).to_bytes()

    expected = fit(slice(None), 1)
    assert fit(order, 3) == expected
    for name in ("portable", "avx2"):
        monkeypatch.setenv("VECTORFORGE_SIMD", name)
        assert fit(order, 2) == expected


@pytest.mark.parametrize("splitter", ["optimal", "lookahead"])
@pytest.mark.parametrize("criterion", CRITERIA)
def test_whole_weights_count_as_repeated_rows(splitter, criterion):
    rng = np.random.default_rng(2)
    X, y = messy_table(rng, 80), targets(rng, criterion, 80)
    counts = rng.integers(0, 4, 80)
    rows = np.repeat(np.arange(80), counts)
    tree = vf.DecisionTree(3, splitter=splitter, criterion=criterion)
    weighted = tree.fit(X, y, sample_weight=counts).splits()
    repeated = tree.fit(X.iloc[rows], y[rows]).splits()
    columns = ["feature", "threshold", "categories", "missing"]
    pd.testing.assert_frame_equal(weighted[columns], repeated[columns])


@pytest.mark.parametrize("splitter", ["optimal", "lookahead"])
@pytest.mark.parametrize(("offset", "scale"), [(0, 1), (1e9, 1), (0, 1e-300), (0, 1e300)])
def test_xor_among_noise_is_fitted_exactly(splitter, offset, scale):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=(200, 4)), rng.integers(0, 2, (200, 2))])
    y = offset + scale * (X[:, 4] != X[:, 5])
    assert not np.array_equal(vf.DecisionTree(2).fit(X, y).predict(X), y)
    tree = vf.DecisionTree(2, splitter=splitter).fit(X, y)
    np.testing.assert_array_equal(tree.predict(X), y)
    again = vf.DecisionTree(2, splitter=splitter).fit(sparse.csr_array(X), y)
    assert again.rules() == tree.rules()


def test_an_outlier_that_is_split_off_costs_the_rest_no_precision():
    x = np.arange(9.0)
    y = np.array([0, 0, 1e-3, 1e-3, 0, 0, 1e-3, 1e-3, 1e15])
    assert optimal(1).fit(x[:, None], y).predict([[8]]) == 1e15
    tree = optimal(2).fit(x[:, None], y)
    assert tree.splits()["threshold"].dropna().tolist() == [7.5, 1.5]


def test_of_equal_trees_the_shallowest_wins():
    X, y = datasets.load_iris(return_X_y=True)
    tree = optimal(4, criterion="misclassification").fit(X, y == 0)
    assert len(tree.splits()) == 3


@pytest.mark.parametrize(
    ("load", "depth", "errors"),
    [
        (datasets.load_iris, 3, 1),
        (datasets.load_iris, 4, 0),
        (datasets.load_wine, 2, 6),
        (datasets.load_breast_cancer, 2, 22),
    ],
)
def test_it_has_the_errors_that_contree_finds(load, depth, errors):
    X, y = load(return_X_y=True)
    tree = optimal(depth, criterion="misclassification").fit(X, y)
    assert (tree.predict(X) != y).sum() == errors


@pytest.mark.parametrize("splitter", ["optimal", "lookahead"])
def test_the_result_is_an_ordinary_tree(splitter, tmp_path):
    rng = np.random.default_rng(3)
    X, y = messy_table(rng, 100), rng.normal(size=100)
    tree = vf.DecisionTree(2, splitter=splitter, ccp_alpha="cv_min", folds=3).fit(X, y + X["tied"])
    tree.save(tmp_path / "tree.vf")
    loaded = vf.load_model(tmp_path / "tree.vf")
    assert (loaded.splitter, loaded.folds) == (splitter, 3)
    np.testing.assert_array_equal(loaded.predict(X), tree.predict(X))
    assert tree.pruning_path()["impurities"].iloc[-1] == pytest.approx(np.var(y + X["tied"]))
    assert tree.importance().idxmax() == "tied"


@pytest.mark.parametrize("splitter", ["optimal", "lookahead"])
def test_tables_with_nothing_to_split_give_one_leaf(splitter):
    tree = vf.DecisionTree(3, splitter=splitter)
    for X, y in (([[1]], [2.0]), ([[1, np.nan]] * 3, [1.0, 2, 3]), ([[1], [2]], ["a", "a"])):
        assert len(tree.fit(X, y).splits()) == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"max_depth": 8}, 'past a max_depth of .*"lookahead"'),
        ({"max_depth": None}, '"lookahead"'),
        ({"criterion": "absolute_error"}, '"lookahead"'),
        ({"max_leaf_nodes": 4}, "max_leaf_nodes"),
        ({"monotonic_cst": [1] * 10}, "monotonic_cst"),
        ({"mtry": 2}, "mtry"),
        ({"min_samples_split": 20}, "min_samples_split"),
        ({"min_impurity_decrease": 1}, "min_impurity_decrease"),
        ({"min_weight_fraction_leaf": 0.1}, "min_weight_fraction_leaf"),
    ],
)
def test_what_it_cannot_serve_is_refused_by_name(settings, message):
    X, y = datasets.load_diabetes(return_X_y=True)
    with pytest.raises(ValueError, match=message):
        optimal(2).set_params(**settings).fit(X, y)


def test_many_categories_are_refused_by_column():
    X = pd.DataFrame({"town": [f"t{k % 25}" for k in range(100)]})
    with pytest.raises(ValueError, match=r'"town" has 25.*"lookahead"'):
        optimal(2).fit(X, np.arange(100.0))


@pytest.mark.parametrize("unset", [0, np.nan])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_a_search_that_is_too_long_is_refused_however_flags_are_written(unset, form):
    rng = np.random.default_rng(0)
    X = np.where(rng.random((2000, 200)) < 0.5, 1 - np.isnan(unset), unset)
    with pytest.raises(ValueError, match="for too long past a max_depth of 3"):
        optimal(6).fit(form(X), rng.normal(size=2000))


def test_only_a_single_tree_plans_and_only_a_plan_counts_errors():
    X, y = datasets.load_iris(return_X_y=True)
    with pytest.raises(ValueError, match='needs splitter="lookahead" or "optimal"'):
        vf.DecisionTree(criterion="misclassification").fit(X, y)
    for settings in ({"splitter": "optimal"}, {"criterion": "misclassification"}):
        with pytest.raises(ValueError, match="must be one of"):
            vf.RandomForest(mode="classification", **settings).fit(X, y)
