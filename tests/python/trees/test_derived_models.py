"""A model with derived features is ordinary: it saves, explains and keeps its constraints."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from support import featured
from support.featured import derived

import vectorforge_py as vf

X, y = featured.table(1500)
FRESH, FRESH_Y = featured.table(400, seed=1)
MODELS = {
    "tree": vf.DecisionTree(7, ccp_alpha="cv", derive=True),
    "forest": vf.RandomForest(10, 8, 12, "regression", intervals=True, derive=True),
    "plain": vf.GradientBoosting(40, 4, 0.3, intervals=True, derive=True),
    "automatic": vf.GradientBoosting(intervals=True),
}


@pytest.fixture(scope="module", params=MODELS)
def model(request):
    return clone(MODELS[request.param]).fit(X, y)


def error(predictions):
    return np.mean((predictions - FRESH_Y) ** 2)


@pytest.mark.slow
@pytest.mark.parametrize("name", [*MODELS, "adaboost"])
def test_they_pay_on_fresh_rows(name):
    model = clone(MODELS.get(name, vf.AdaBoost(10, 7, derive=True)))
    with_them = error(model.fit(X, y).predict(FRESH))
    assert with_them < (1 if name == "tree" else 0.8) * error(
        model.set_params(derive=False).fit(X, y).predict(FRESH)
    )
    assert derived(model) == {}


@pytest.mark.slow
def test_only_automatic_boosting_derives_by_default_and_only_it_searches(model):
    if getattr(model, "ntrees", None) == "auto":
        assert {"hour", "word", "word_score", "product"} <= set(derived(model).values())
        return
    assert set(derived(model).values()) == {
        "hour",
        "weekday",
        "day",
        "month",
        "day_of_year",
        "word",
    }
    with pytest.warns(UserWarning, match="free text"):
        assert derived(clone(model).set_params(derive="auto").fit(X, y)) == {}


def test_a_loaded_model_is_the_same(model):
    loaded = vf.load_model(model.to_bytes())
    assert loaded.to_bytes() == model.to_bytes()
    assert loaded.derive == model.derive
    pd.testing.assert_frame_equal(loaded.features(), model.features())
    np.testing.assert_array_equal(loaded.predict(FRESH), model.predict(FRESH))


@pytest.mark.slow
def test_threads_change_nothing(model):
    assert clone(model).set_params(n_jobs=3).fit(X, y).to_bytes() == model.to_bytes()


def test_a_record_and_shuffled_columns_predict_as_the_table(model):
    expected = model.predict(FRESH)
    np.testing.assert_array_equal(model.predict(FRESH[FRESH.columns[::-1]]), expected)
    records = FRESH[:40].assign(when=FRESH["when"].astype(str)).to_dict("records")
    assert [model.predict(record)[0] for record in records] == expected[:40].tolist()


def test_splits_name_the_features(model):
    assert set(model.splits()["feature"].dropna()) <= set(model.features()["feature"])
    assert "hour(when)" in set(model.splits()["feature"])


def test_shap_values_add_up_on_the_users_columns(model):
    rows = FRESH[:30].assign(title=[*FRESH["title"][:25], *["Police chief"] * 5])
    explained = model.explain(rows)
    values = np.asarray(explained.values)
    assert values.shape == rows.shape
    np.testing.assert_allclose(
        values.sum(axis=1) + explained.base_values, model.predict(rows), atol=1e-9
    )


def test_importance_is_on_the_users_columns(model):
    for found in (model.importance(), model.importance("permutation", FRESH, FRESH_Y)):
        assert found.index.tolist() == X.columns.tolist()
        assert (found[["when", "review", "title", "debt", "income"]] > 0.02).all()


@pytest.mark.parametrize("column", ["when", "debt", "title", "shop"])
def test_partial_dependence_is_the_mean_prediction(model, column):
    found = model.partial_dependence(FRESH, column, points=3)
    expected = [model.predict(FRESH.assign(**{column: value})).mean() for value in found[column]]
    np.testing.assert_allclose(found.iloc[:, -1], expected)


@pytest.mark.parametrize("model", ["forest", "plain", "automatic"], indirect=True)
def test_intervals_cover_fresh_rows(model):
    low, high = np.asarray(model.predict_interval(FRESH)).T
    assert 0.85 < np.mean((low <= FRESH_Y) & (high >= FRESH_Y)) < 0.97


def test_out_of_bag_importance_shuffles_a_columns_features_together():
    forest = vf.RandomForest(30, 8, 12, "regression", oob_importance=True, derive=True).fit(X, y)
    found = forest.importance("permutation")
    assert found.index.tolist() == X.columns.tolist()
    assert (found[["when", "review"]] > 1).all()


def test_a_monotonic_column_has_no_features_and_holds():
    model = vf.GradientBoosting(monotonic_cst={"debt": 1, "when": -1}).fit(X, y)
    sources = set(model.features().query("kind != 'column'")["columns"].sum())
    assert "review" in sources
    assert not {"debt", "when"} & sources
    rising = [model.predict(FRESH.assign(debt=debt)) for debt in np.linspace(0, 11, 12)]
    assert (np.diff(rising, axis=0) >= 0).all()


def test_a_feature_keeps_to_the_interaction_group_of_its_column():
    model = vf.GradientBoosting(interaction_cst=[["when"], ["review", "debt"]]).fit(X, y)
    assert {"hour", "word"} <= set(derived(model).values())
    change = model.predict(FRESH.assign(when=X["when"][0])) - model.predict(
        FRESH.assign(when=X["when"][1])
    )
    assert np.ptp(change) < 1e-9 < abs(change[0])


@pytest.mark.parametrize("name", ["plain", "forest"])
def test_a_warm_start_gives_the_model_of_one_fit(name):
    whole = clone(MODELS[name]).set_params(intervals=False)
    grown = clone(whole).set_params(ntrees=3, warm_start=True).fit(X, y)
    assert grown.set_params(ntrees=whole.ntrees).fit(X, y).to_bytes() == whole.fit(X, y).to_bytes()


def test_an_automatic_model_goes_on_with_new_labels():
    model = vf.GradientBoosting(warm_start=True).fit(X, y)
    before, rounds = model.predict(FRESH.assign(title=X["title"][0])), model.ntrees_
    more, more_y = featured.table(600, seed=2)
    more.loc[:50, "shop"] = "a new shop"
    model.set_params(ntrees=rounds + 3).fit(more, more_y)
    after = model.predict(FRESH.assign(title=X["title"][0]), ntrees=rounds)
    np.testing.assert_array_equal(after, before)


def test_a_validation_set_gets_the_features():
    model = vf.GradientBoosting(intervals=True).fit(X, y, validation=(FRESH, FRESH_Y))
    assert model.history()["validation"].min() == pytest.approx(error(model.predict(FRESH)), 0.3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("target", "arguments"),
    [
        (pd.qcut(y, 3, ["low", "mid", "high"]), {}),
        (np.exp(y / 4), {"loss": "gamma"}),
        (y, {"quantile": [0.2, 0.8]}),
        (vf.Surv(np.exp(-y / 3), np.arange(1500) % 4 > 0), {}),
        (pd.DataFrame({"y": y, "twice": 2 * y}), {}),
        (y * 1e300, {}),
    ],
    ids=["classes", "gamma", "quantiles", "survival", "several", "huge"],
)
def test_every_kind_of_y_gains(target, arguments):
    fits = [vf.GradientBoosting(derive=flag, **arguments).fit(X, target) for flag in (True, False)]
    raw = [np.asarray(fit.predict_raw(FRESH)).reshape(len(FRESH), -1)[:, 0] for fit in fits]
    with_them, without = (abs(pd.Series(r).corr(pd.Series(FRESH_Y), "spearman")) for r in raw)
    assert with_them > without + 0.05


def test_a_bad_value_is_refused():
    with pytest.raises(ValueError, match='derive must be true, false or "auto", but got "yes"'):
        vf.DecisionTree(derive="yes").fit(X, y)
