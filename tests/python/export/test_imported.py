"""Exports of another library's models."""

import lightgbm
import pytest
import xgboost
from support.exported import assert_agrees
from support.peer_models import hard_rows, table, target

import vectorforge_py as vf

PEERS = {
    "LightGBM": lightgbm.LGBMClassifier(n_estimators=5, n_jobs=1, verbose=-1),
    "XGBoost": xgboost.XGBClassifier(n_estimators=5, enable_categorical=True, n_jobs=1),
}


@pytest.mark.parametrize("peer", PEERS)
def test_an_imported_booster(engine, peer):
    X, signal = table(0)
    X.columns = X.columns.str.replace(" ", "_")
    model = vf.import_model(PEERS[peer].fit(X, target("two", signal)), X=X)
    rows = hard_rows(model, X)[:500].astype({"town": object})
    rows["shop"] = rows["shop"].cat.rename_categories(str).astype(object)
    rows.loc[::7, "town"] = "unseen"
    assert_agrees(engine, model, rows)
