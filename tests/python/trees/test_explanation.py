"""SHAP values against Shapley's definition, and in shap's plots."""

from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.tree import DecisionTreeRegressor
from support import tables
from support.boosting_oracle import LOSSES, node_rows, problem_for
from support.generated import WEIGHTS, mixed_problem
from support.oracle import goes_left
from support.shapley import coalitions, raw, shapley_interactions, shapley_values

import vectorforge_py as vf

EXPLAINED = {
    "tree": partial(vf.DecisionTree, max_depth=6),
    "forest": partial(vf.RandomForest, 3, 4, 2, bootstrap=False),
    "boosting": partial(vf.GradientBoosting, 2, 4, min_samples_leaf=3),
}
every_explained_model = pytest.mark.parametrize("make", EXPLAINED.values(), ids=EXPLAINED)


def assert_adds_up(model, X):
    explanation = model.explain(X)
    total = explanation.base_values + explanation.values.sum(axis=1)
    assert_allclose(total, raw(model, X), rtol=0, atol=1e-9, strict=True)
    pairs = model.explain_interactions(X[:40])
    assert_allclose(pairs.sum(axis=2), explanation.values[:40], rtol=0, atol=1e-9, strict=True)
    assert_array_equal(pairs, pairs.swapaxes(1, 2))
    against = model.explain(X[:70], background=X[-70:])
    total = against.base_values + against.values.sum(axis=1)
    assert_allclose(total, raw(model, X[:70]), rtol=0, atol=1e-9, strict=True)


def expectation(model, X, y, weights, rows, known, ordered):
    """The raw prediction less any constant, where an unknown column goes both ways by weight."""
    boosted, outputs = isinstance(model, vf.GradientBoosting), raw(model, X[:1]).size
    trees = model.splits().assign(tree=lambda nodes: nodes.get("tree", 0)).groupby("tree")
    total = np.zeros((len(known), len(rows), outputs))
    for tree, nodes in trees:
        masks, reach = node_rows(nodes, X), {0: np.ones(total.shape[:2])}
        for node in nodes.itertuples():
            here = masks[node.node]
            if pd.notna(node.feature):
                column = rows[node.feature]
                follows = goes_left(node, column.to_numpy())
                share = weights[masks[node.left]].sum() / weights[here].sum()
                if node.categories is not None and not ordered:
                    seen = column.isna() | column.isin(X[node.feature][here & (weights > 0)])
                    follows = np.where(seen, follows, share >= 0.5)
                left = np.where(known[:, [X.columns.get_loc(node.feature)]], follows, share)
                reach[node.left] = reach[node.node] * left
                reach[node.right] = reach[node.node] * (1 - left)
                continue
            if boosted:
                value = node.value * (np.arange(outputs) == tree % outputs)
            elif outputs > 1:
                value = np.bincount(y[here], weights[here], outputs) / weights[here].sum()
            else:
                value = node.value
            total += reach[node.node][..., None] * value / (1 if boosted else len(trees))
    return total


@every_explained_model
@pytest.mark.parametrize("loss", ["squared_error", "two classes", "three classes"])
@pytest.mark.parametrize("weighting", WEIGHTS)
def test_values_are_shapleys(make, loss, weighting):
    X, y, options = problem_for(loss, 300)
    X = X.assign(unused=1.0)
    given = WEIGHTS[weighting](np.random.default_rng(0), len(y))
    weights = np.ones(len(y)) if given is None else given
    ordered = weighting == "whole"
    fitted_on = X.astype({"text": pd.CategoricalDtype(ordered=ordered)})
    model = make(mode=options.get("mode", "regression")).fit(fitted_on, y, given)
    assert (model.splits()["feature"] == "text").any()
    rows = X[weights > 0][:40]

    known = coalitions(X.shape[1])
    worth = expectation(model, X, y, weights, rows, known, ordered)
    expected, pairs = shapley_values(worth, known), shapley_interactions(worth, known)
    assert_allclose(model.explain_interactions(rows).reshape(pairs.shape), pairs, atol=1e-10)
    values = model.explain(rows).values.reshape(expected.shape)
    assert_allclose(values, expected, atol=1e-10)
    assert not values[:, -1].any()
    assert_adds_up(model, X.assign(text=X["text"].replace("a", "never seen")))


@pytest.mark.new_peer
def test_values_are_those_of_the_shap_package():
    import shap

    X, y = tables.air_time()
    options = {"max_depth": 7, "min_samples_leaf": 30}
    theirs = shap.TreeExplainer(DecisionTreeRegressor(**options).fit(X, y))(X[:200])
    ours = vf.DecisionTree(**options).fit(X, y).explain(X[:200])
    assert_allclose(ours.values, theirs.values, atol=1e-9)
    assert_allclose(ours.base_values, theirs.base_values.ravel())


@pytest.mark.parametrize("loss", LOSSES)
def test_sampled_boosting_adds_up(loss):
    X, y, options = problem_for(loss)
    assert_adds_up(vf.GradientBoosting(20, max_samples=0.5, **options).fit(X, y), X)


@pytest.mark.parametrize("criterion", ["gini", "absolute_error"])
@pytest.mark.parametrize(
    "make",
    [
        partial(vf.DecisionTree, 0),
        partial(vf.DecisionTree, None, ccp_alpha=0.003),
        partial(vf.DecisionTree, None, monotonic_cst={"normal": 1}),
        partial(vf.RandomForest, 9, None, mode="auto"),
        partial(vf.RandomForest, 9, None, mode="auto", monotonic_cst={"normal": 1}),
    ],
)
def test_other_trees_add_up(make, criterion):
    X, y = mixed_problem(criterion)
    assert_adds_up(make(criterion=criterion).fit(X, y > 0 if criterion == "gini" else y), X)


@pytest.mark.parametrize("columns", [1, 30, 200])
def test_values_add_up_at_depth_150(columns):
    """Each split peels off one row, by one of `columns` columns."""
    rows = np.arange(151)
    X = np.where(rows[:, None] % columns == np.arange(columns), 151 - rows[:, None], 0)
    # The weights pick the order of the splits, and a heavy last row keeps the shares close to 1.
    X, y = np.r_[X, np.zeros((1, columns))], np.r_[(-1.0) ** (rows // columns), 0]
    tree = vf.DecisionTree(150).fit(X, y, np.r_[0.8**rows, 10])
    assert tree.splits()["depth"].max() == 150
    assert_adds_up(tree, np.r_[X, np.random.default_rng(1).integers(0, 151, (30, columns))])


@every_explained_model
def test_weights_that_dwarf_the_rest(make):
    X, y = mixed_problem()
    weights = 10.0 ** np.random.default_rng(0).integers(-150, 150, len(y))
    assert_adds_up(make(mode="regression").fit(X, y, weights), X)


@every_explained_model
def test_values_depend_on_neither_threads_nor_batch_nor_file(make, monkeypatch):
    X, y = mixed_problem("gini", 3000)
    model = make(mode="classification", n_jobs=3).fit(X, y)
    whole = model.explain(X).values
    monkeypatch.setenv("VECTORFORGE_SIMD", "portable")
    loaded = vf.load_model(model.to_bytes()).set_params(n_jobs=1)
    for size in (0, 1, 17, 3000):
        assert_array_equal(loaded.explain(X[3000 - size :]).values, whole[3000 - size :])


def test_the_cells_are_in_the_models_column_order():
    X = pd.DataFrame(
        {
            "size": pd.array([1, None], dtype="Int64"),
            "flag": pd.array([True, None]),
            "town": pd.Categorical(["Oslo", None]),
            "day": pd.to_datetime(["2020-01-01", None]).as_unit("ns"),
        }
    )
    model = vf.DecisionTree().fit(X, ["no", "yes"])
    for table in (X.iloc[:, ::-1].assign(extra=0), pl.from_pandas(X)):
        explanation = model.explain(table)
        assert explanation.feature_names == list(X)
        assert explanation.output_names == ["no", "yes"]
        assert explanation.data[0].tolist() == [1, True, "Oslo", pd.Timestamp("2020-01-01")]
        assert np.isnan(explanation.data[1].astype(float)).all()


@pytest.mark.parametrize("method", ["explain", "explain_interactions", "reasons"])
def test_adaboost_has_none(method):
    with pytest.raises(ValueError, match=f"{method} needs .* AdaBoost"):
        getattr(vf.AdaBoost().fit(*tables.iris()), method)(tables.iris()[0])


@pytest.mark.filterwarnings("ignore:::shap")
@pytest.mark.parametrize("target", ["body_mass_g", "species"])
@pytest.mark.new_peer
def test_the_result_draws_in_shaps_plots(target):
    import shap

    X, species = tables.penguins()
    X = X.assign(species=species).dropna(subset=target)
    y = X.pop(target)
    explanation = vf.GradientBoosting(10).fit(X, y).explain(X).to_shap()
    if target == "species":
        explanation = explanation[:, :, "Gentoo"]
    plt.switch_backend("agg")
    for draw, part in [
        (shap.plots.beeswarm, explanation),
        (shap.plots.bar, explanation),
        (shap.plots.waterfall, explanation[3]),
        (shap.plots.scatter, explanation[:, "flipper_length_mm"]),
        (shap.plots.scatter, explanation[:, "island"]),
    ]:
        draw(part, show=False)
        ax = plt.gcf().axes[0]
        texts = [ax.get_xlabel(), *(label.get_text() for label in ax.get_yticklabels())]
        assert any("flipper_length_mm" in text or "island" in text for text in texts)
        plt.close("all")
