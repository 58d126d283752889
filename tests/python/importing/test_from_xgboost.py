"""An imported XGBoost model sends every row to XGBoost's leaf."""

import json
from importlib.metadata import version

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from support.peer_models import assert_same_leaves, hard_rows, table, target

import vectorforge_py as vf

pytestmark = pytest.mark.new_peer
X, SIGNAL = table(0)
NUMBERS = X.iloc[:, :4]


def fitted(kind="number", X=X, fit=None, **options):
    import xgboost

    make = xgboost.XGBRegressor if kind in ("number", "positive") else xgboost.XGBClassifier
    is_binned = options.get("tree_method") != "exact"
    model = make(n_estimators=12, enable_categorical=is_binned, n_jobs=1, **options)
    return model.fit(X, target(kind, SIGNAL), **fit or {})


def assert_agrees(ours, theirs, rows, their_rows=None):
    """XGBoost adds up its leaves in single precision."""
    their_rows = rows if their_rows is None else their_rows
    assert_same_leaves(ours.apply(rows), theirs.apply(their_rows))
    method = "predict_proba" if hasattr(ours, "classes_") else "predict"
    assert_allclose(
        getattr(ours, method)(rows), getattr(theirs, method)(their_rows), rtol=1e-5, atol=1e-5
    )


@pytest.mark.parametrize(
    ("kind", "X", "options"),
    [
        ("number", X, {}),
        ("number", X, {"max_cat_to_onehot": 100}),
        ("number", X, {"num_parallel_tree": 3, "subsample": 0.6}),
        ("number", NUMBERS, {"tree_method": "exact", "gamma": 20}),
        ("number", NUMBERS, {"booster": "dart", "rate_drop": 0.3}),
        ("number", NUMBERS, {"objective": "reg:absoluteerror"}),
        ("positive", X, {"objective": "count:poisson"}),
        ("two", X, {}),
        ("three", X, {}),
    ],
)
def test_hard_rows_reach_the_same_leaves(kind, X, options):
    theirs = fitted(kind, X, **options)
    # Before version 3.4, XGBoost garbles the names of the towns.
    needs_frame = version("xgboost-cpu").startswith(("3.1.", "3.2.", "3.3.")) and "town" in X
    ours = vf.import_model(theirs, X=X if needs_frame else None)
    rows = hard_rows(ours, X)
    assert_agrees(ours, theirs, rows)
    assert_agrees(ours, theirs, rows.astype(dict.fromkeys(NUMBERS, np.float32)))
    assert_agrees(vf.load_model(ours.to_bytes()), theirs, rows)


def test_unseen_codes_of_categories():
    codes = X.assign(town=X["town"].cat.codes + 1, shop=X["shop"].astype(int)).to_numpy(float)
    theirs = fitted(X=codes, feature_types=[*"qqqqcc"])
    codes[::5, 4], codes[::7, 5], codes[1::7, 5] = np.nan, 1000, 1
    assert_agrees(vf.import_model(theirs), theirs, codes)


def test_labels_are_matched_by_value():
    theirs = fitted()
    rows = X.assign(town=X["town"].astype(object), shop=X["shop"].astype(int))
    assert_agrees(vf.import_model(theirs, X=X), theirs, rows, X)


def test_a_frame_with_other_categories_or_another_order_changes_nothing():
    theirs = fitted()
    other = X.assign(shop=X["shop"].cat.remove_categories([0, 3]), extra=1).iloc[:, ::-1]
    assert_agrees(vf.import_model(theirs, X=other), theirs, X)
    with pytest.raises(ValueError, match='lacks "tied"'):
        vf.import_model(theirs, X=X.drop(columns="tied"))


@pytest.mark.parametrize("size", [len, lambda text: len(text.encode())], ids=["3.3", "3.4"])
def test_labels_of_a_file_that_are_not_ascii_come_from_the_frame(size, tmp_path):
    towns = ["Bern", "Köln", "Oslo", "Rome", "Split", "Wien"]
    rows = X.assign(town=X["town"].cat.rename_categories(towns))
    theirs, path = fitted(X=rows), tmp_path / "model.json"
    stored = json.loads(theirs.get_booster().save_raw("json"))
    offsets = np.cumsum([0, *map(size, towns)]).tolist()
    values = np.frombuffer("".join(towns).encode(), np.int8)[: offsets[-1]].tolist()
    encodings = stored["learner"]["gradient_booster"]["model"]["cats"]["enc"]
    encodings[4] = {"offsets": offsets, "values": values}
    path.write_text(json.dumps(stored))
    assert_agrees(vf.import_model(path, X=rows), theirs, rows)
    for frame in (None, X):
        with pytest.raises(ValueError, match="labels of its categories"):
            vf.import_model(path, X=frame)


@pytest.mark.parametrize("name", ["model.json", "model.ubj"])
def test_a_booster_and_its_file(tmp_path, name):
    theirs = fitted("two", NUMBERS)
    theirs.get_booster().save_model(tmp_path / name)
    for source in theirs.get_booster(), tmp_path / name:
        assert_agrees(vf.import_model(source), theirs, NUMBERS)


def test_an_estimator_that_stopped_early_keeps_its_best_rounds(tmp_path):
    new, signal = table(1)
    fit = {"eval_set": [(new.iloc[:, :4], signal)], "verbose": False}
    theirs = fitted(X=NUMBERS, fit=fit, learning_rate=1, early_stopping_rounds=2)
    ours = vf.import_model(theirs)
    assert ours.ntrees_ < theirs.get_booster().num_boosted_rounds()
    assert_agrees(ours, theirs, NUMBERS)
    theirs.save_model(tmp_path / "model.json")
    assert_agrees(vf.import_model(tmp_path / "model.json"), theirs, NUMBERS)


@pytest.mark.parametrize("kind", ["positive", "two"])
def test_a_base_margin_becomes_an_offset(kind):
    margin = NUMBERS["plain"].to_numpy()
    options = {"objective": "count:poisson"} if kind == "positive" else {}
    theirs = fitted(kind, NUMBERS, {"base_margin": margin}, **options)
    expected = theirs.predict(NUMBERS, base_margin=margin, output_margin=True)
    found = vf.import_model(theirs, offset=True).predict_raw(NUMBERS, offset=margin)
    assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("is_file", [False, True])
def test_more_rounds_keep_a_monotonic_constraint(is_file, tmp_path):
    theirs = fitted(X=NUMBERS, monotone_constraints={"plain": -1})
    theirs.save_model(tmp_path / "model.json")
    ours = vf.import_model(tmp_path / "model.json" if is_file else theirs)
    ours.set_params(
        warm_start=True, ntrees=40, **{"monotonic_cst": {"plain": -1}} if is_file else {}
    )
    ours.fit(NUMBERS, SIGNAL)
    higher = NUMBERS.assign(plain=NUMBERS["plain"] + 1)
    assert (ours.predict(higher) <= ours.predict(NUMBERS)).all()


def test_shap_values_are_xgboosts():
    import xgboost

    theirs = fitted("two", NUMBERS)
    values, base = vf.import_model(theirs).explain(NUMBERS[:50])[:2]
    expected = theirs.get_booster().predict(xgboost.DMatrix(NUMBERS[:50]), pred_contribs=True)
    assert_allclose(np.column_stack([values, base]), expected, atol=1e-4)


def test_a_sparse_table_is_refused_since_xgboost_takes_its_zeros_for_missing():
    rows = np.nan_to_num(NUMBERS.to_numpy())
    with pytest.raises(ValueError, match="absent cells of a sparse X"):
        vf.import_model(fitted(X=rows)).predict(sparse.csr_array(rows))


@pytest.mark.parametrize(
    ("options", "cause"), [({"booster": "gblinear"}, "gblinear"), ({"missing": -999}, "-999")]
)
def test_what_cannot_be_imported_exactly_is_named(options, cause):
    with pytest.raises(ValueError, match=f"cannot be imported exactly: .*{cause}"):
        vf.import_model(fitted(X=NUMBERS, **options))


def test_several_labels_for_each_row_are_refused():
    import xgboost

    labels = pd.DataFrame({"high": SIGNAL > 2, "low": SIGNAL < 0}).astype(int)
    with pytest.raises(ValueError, match="several labels"):
        vf.import_model(xgboost.XGBClassifier(n_estimators=2, n_jobs=1).fit(NUMBERS, labels))
