"""Of a column of many categories, a model keeps only the labels that its predictions need."""

import pickle
import re
import warnings
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import vectorforge_py as vf

MODELS = {
    "tree": partial(vf.DecisionTree, 4),
    "pruned tree": partial(vf.DecisionTree, 6, ccp_alpha="cv"),
    "forest": partial(vf.RandomForest, 20, 5, mode="regression", intervals=True),
    "boosting": partial(vf.GradientBoosting, 40, 2, intervals=True),
    "adaboost": partial(vf.AdaBoost, 5, 4),
    "drop-in": partial(vf.HistGradientBoostingRegressor, max_iter=10),
}
every_model = pytest.mark.parametrize("make", MODELS.values(), ids=MODELS)


def customers(effect=1.0, rows=2000):
    """y depends on x, and a little on ten of 60 shops. Each row has its own address."""
    rng = np.random.default_rng(0)
    shop, x = rng.integers(60, size=rows), rng.normal(size=rows)
    X = pd.DataFrame(
        {
            "x": x,
            "shop": [f"shop{each:02}" for each in shop],
            "email": [f"person{row}@example.com" for row in range(rows)],
        }
    )
    return X, 3 * (x > 0) + effect * (shop < 10) + 0.1 * rng.normal(size=rows)


X, Y = customers()


def shops_in(stored):
    return {shop.decode() for shop in re.findall(rb"shop\d\d", stored)}


def written_forms(model):
    texts = [model.to_sql("t", "duckdb").encode(), model.to_c("m").encode()]
    return [model.to_bytes(), pickle.dumps(model), model.to_onnx().SerializeToString(), *texts]


@every_model
def test_no_label_of_an_unused_column_is_written(make):
    model = make().fit(X, Y)
    assert not any(b"example.com" in stored for stored in written_forms(model))
    schema = vf.load_model(model.to_bytes()).schema().set_index("column")
    assert schema.loc["email"].tolist() == ["category", [], len(X), ""]
    assert len(schema["levels"]["shop"]) + schema["omitted"]["shop"] == 60


@pytest.mark.parametrize("make", [MODELS["tree"], partial(vf.GradientBoosting, 40, 1)])
def test_only_labels_that_differ_from_an_unseen_one_are_written(make):
    model = make().set_params(max_depth=2).fit(*customers(effect=0.5))
    splits = model.splits().query("feature == 'shop'")
    lighter = np.where(splits["unseen"] == "left", splits["right_categories"], splits["categories"])
    needed = set().union(*lighter)
    assert {f"shop0{k}" for k in range(10)} <= needed
    assert len(needed) < 60
    for stored in written_forms(model):
        assert shops_in(stored) == needed


def test_rules_name_the_side_that_takes_all_other_labels():
    tree = vf.DecisionTree(1).fit(X[["shop"]], X["shop"] < "shop02")
    assert "shop in {shop00, shop01}: true" in tree.rules()
    assert "shop not in {shop00, shop01}" in tree.rules()


@pytest.mark.parametrize("share", [0.2, 0.8])
def test_rules_of_a_split_on_gaps(share):
    is_gap = np.arange(len(X)) < share * len(X)
    gapped = X[["shop"]].mask(is_gap[:, None])
    tree = vf.DecisionTree(1).fit(gapped, 5.0 * is_gap + 0.5)
    assert_array_equal(tree.predict(gapped), 5.0 * is_gap + 0.5)
    assert ("shop is missing: 5.5" if share < 0.5 else "} or missing: 5.5") in tree.rules()


@pytest.mark.parametrize(
    ("needed", "twin"), [("ab", "AB"), ("é", "É"), ("ab", " ab"), ("7", "7.0"), ("ab", " ")]
)
def test_a_label_is_not_taken_for_another_spelling_of_a_needed_one(needed, twin):
    labels = [needed, twin, None, *(f"other{k}" for k in range(40))] * 20
    table = pd.DataFrame({"label": pd.Categorical(labels)})
    y = (table["label"].isna() | (table["label"] == needed)) + 0.5
    tree = vf.DecisionTree().fit(table, y)
    assert_array_equal(tree.predict(table), y)
    assert tree.schema()["levels"][0] == sorted([needed, twin])


def test_a_column_with_a_fallback_keeps_every_label():
    table, y = customers(effect=5)
    model = vf.GradientBoosting(20).fit(table, y)
    assert 'unseen label in "shop"' in " ".join(str(model).split())
    assert model.schema()["omitted"].tolist() == [0, 0, len(table)]


def test_a_pruned_tree_can_still_grow_back():
    whole = vf.DecisionTree(3).fit(X, Y)
    pruned = vf.load_model(vf.DecisionTree(3, ccp_alpha=0.5).fit(X, Y).to_bytes())
    assert "shop" not in pruned.rules()
    assert_array_equal(pruned.prune(1e-12).predict(X), whole.predict(X))


@pytest.mark.parametrize("effect", [1, 5], ids=["no fallback", "fallback"])
@pytest.mark.parametrize("first", [1, 12])
@pytest.mark.parametrize(
    "make", [partial(vf.RandomForest, mode="regression", oob_score=True), vf.GradientBoosting]
)
def test_a_warm_start_gives_the_bytes_of_one_fit(make, first, effect):
    table, y = customers(effect)
    model = vf.load_model(make(first, 2, seed=1).fit(table, y).to_bytes())
    model.set_params(ntrees=30, warm_start=True).fit(table, y)
    assert model.to_bytes() == make(30, 2, seed=1).fit(table, y).to_bytes()


def test_partial_dependence_shows_labels_that_were_left_out():
    tree = vf.DecisionTree(2).fit(X, Y)
    table = tree.partial_dependence(X, "shop", points=60)
    assert table["shop"].tolist() == sorted(set(X["shop"]))
    expected = [tree.predict(X.assign(shop=shop)).mean() for shop in table["shop"]]
    assert_allclose(table.iloc[:, -1], expected)


def test_only_labels_that_cannot_all_have_been_seen_give_a_warning():
    tree = vf.DecisionTree(2).fit(X, Y)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        tree.predict(X[X["shop"] >= "shop10"])
    with pytest.warns(UserWarning, match='"shop" has no label that the model knows'):
        tree.predict(X.assign(shop=X["shop"] + "!"))
