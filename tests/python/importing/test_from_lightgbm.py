"""An imported LightGBM model sends every row to LightGBM's leaf."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support.peer_models import assert_same_leaves, hard_rows, table, target

import vectorforge_py as vf

pytestmark = pytest.mark.new_peer
X, SIGNAL = table(0)


def fitted(kind="number", X=X, fit=None, **options):
    import lightgbm

    make = lightgbm.LGBMRegressor if kind in ("number", "positive") else lightgbm.LGBMClassifier
    model = make(n_estimators=12, min_data_per_group=5, n_jobs=1, verbose=-1, **options)
    return model.fit(X, target(kind, SIGNAL), **fit or {})


def assert_agrees(ours, theirs, rows):
    assert_same_leaves(ours.apply(rows), theirs.predict(rows, pred_leaf=True))
    if hasattr(theirs, "classes_"):
        assert_array_equal(ours.predict(rows), theirs.predict(rows))
        assert_allclose(ours.predict_proba(rows), theirs.predict_proba(rows), atol=1e-12)
    else:
        assert_allclose(ours.predict(rows), theirs.predict(rows), rtol=1e-12, atol=1e-12)


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("number", {}),
        ("number", {"objective": "quantile", "alpha": 0.8}),
        ("number", {"objective": lambda y, raw: (raw - y, np.ones_like(y))}),
        ("number", {"boosting_type": "dart"}),
        ("number", {"boosting_type": "rf", "subsample": 0.5, "subsample_freq": 1}),
        ("number", {"use_missing": False}),
        ("number", {"min_child_samples": 5000}),
        ("positive", {"objective": "tweedie"}),
        ("two", {}),
        ("two", {"sigmoid": 0.5}),
        ("text", {}),
        ("three", {"boosting_type": "rf", "subsample": 0.5, "subsample_freq": 1}),
    ],
)
def test_hard_rows_reach_the_same_leaves(kind, options):
    theirs = fitted(kind, **options)
    ours = vf.import_model(theirs)
    rows = hard_rows(ours, X)
    assert_agrees(ours, theirs, rows)
    assert_agrees(ours, theirs, rows.astype(dict.fromkeys(X.columns[:4], np.float32)))
    assert_agrees(vf.load_model(ours.to_bytes()), theirs, rows)


def test_unseen_categories_and_other_orders_of_them():
    theirs, rows = fitted(), table(1)[0]
    rows["town"] = pd.Categorical(rows["town"].astype(object).replace("Bern", "Atlantis"))
    rows["shop"] = pd.Categorical(rows["shop"].astype(int) + np.arange(len(rows)) % 2)
    assert_agrees(vf.import_model(theirs), theirs, rows)


def test_codes_of_categories_in_an_array():
    codes = X.assign(town=X["town"].cat.codes, shop=X["shop"].astype(int)).to_numpy(float)
    theirs = fitted(X=codes, fit={"categorical_feature": [4, 5]})
    codes[::5, 4], codes[::7, 5] = np.nan, 1000
    assert_agrees(vf.import_model(theirs), theirs, codes)


def test_an_ordered_categorical_needs_a_frame_to_say_which_column_it_was():
    ordered = X.assign(town=X["town"].cat.as_ordered())
    theirs = fitted(X=ordered)
    with pytest.raises(ValueError, match="give import_model a data frame"):
        vf.import_model(theirs)
    assert_agrees(vf.import_model(theirs, X=ordered[:0]), theirs, ordered)
    assert_agrees(vf.import_model(theirs, X=ordered.iloc[:0, ::-1]), theirs, ordered)


def test_a_booster_its_file_and_early_stopping(tmp_path):
    import lightgbm

    training = lightgbm.Dataset(X[:1000], SIGNAL[:1000])
    booster = lightgbm.train(
        {"learning_rate": 0.9, "verbose": -1, "num_threads": 1},
        training,
        valid_sets=[training.create_valid(X[1000:], SIGNAL[1000:])],
        callbacks=[lightgbm.early_stopping(3, verbose=False)],
        keep_training_booster=True,
    )
    assert booster.best_iteration < booster.current_iteration()
    booster.save_model(tmp_path / "model.txt")
    for source in booster, tmp_path / "model.txt":
        assert_agrees(vf.import_model(source), booster, X)


def test_a_ranker():
    import lightgbm

    theirs = lightgbm.LGBMRanker(n_estimators=5, n_jobs=1, verbose=-1)
    theirs.fit(X, target("three", SIGNAL), group=[15] * 100)
    assert_agrees(vf.import_model(theirs), theirs, X)


def test_shap_values_are_lightgbms():
    theirs = fitted("two")
    values, base = vf.import_model(theirs).explain(X[:50])[:2]
    expected = theirs.predict(X[:50], pred_contrib=True)
    assert_allclose(np.column_stack([values, base]), expected, atol=1e-9)


def test_an_imported_model_can_be_continued():
    model = vf.import_model(theirs := fitted())
    model.set_params(warm_start=True, ntrees=40).fit(X, SIGNAL)
    new, signal = table(1)
    assert_allclose(model.predict(new, ntrees=12), theirs.predict(new))
    assert model.score(new, signal) > theirs.score(new, signal) + 0.05


@pytest.mark.parametrize(
    ("kind", "options", "cause"),
    [
        ("number", {"linear_tree": True}, "linear_tree"),
        ("number", {"zero_as_missing": True}, "zero_as_missing"),
        ("number", {"reg_sqrt": True}, "sqrt"),
        ("three", {"objective": "multiclassova"}, "multiclassova"),
    ],
)
def test_what_cannot_be_imported_exactly_is_named(kind, options, cause):
    with pytest.raises(ValueError, match=f"cannot be imported exactly: .*{cause}"):
        vf.import_model(fitted(kind, **options))


def test_lightgbms_own_callbacks_are_named():
    import lightgbm

    with pytest.raises(TypeError, match="use early_stopping_rounds"):
        vf.GradientBoosting(3).fit(X, SIGNAL, callbacks=[lightgbm.early_stopping(3)])


def test_another_spelling_of_a_label_is_unseen():
    theirs = fitted()
    rows = X.assign(town=X["town"].cat.rename_categories({"Bern": "BERN", "Oslo": " Oslo"}))
    assert_agrees(vf.load_model(vf.import_model(theirs).to_bytes()), theirs, rows)


def test_a_frame_restores_the_spaces_in_names():
    assert vf.import_model(fitted(), X=X).feature_names_in_.tolist() == list(X)


def test_an_init_score_becomes_an_offset():
    start = X["plain"].to_numpy()
    theirs = fitted("positive", fit={"init_score": start}, objective="poisson")
    ours = vf.import_model(theirs, offset=True)
    assert_allclose(ours.predict(X, offset=start), theirs.predict(X) * np.exp(start))


def test_more_rounds_keep_a_monotonic_constraint():
    ours = vf.import_model(fitted(monotone_constraints=[-1, 0, 0, 0, 0, 0]))
    ours.set_params(warm_start=True, ntrees=40).fit(X, SIGNAL)
    assert (ours.predict(X.assign(plain=X["plain"] + 1)) <= ours.predict(X)).all()


def test_a_model_that_is_not_fitted_is_named():
    with pytest.raises(ValueError, match="LGBMRegressor is not fitted"):
        vf.import_model(type(fitted())())
