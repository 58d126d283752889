"""Exports of an additive model and of its scorecard."""

from support.exported import assert_agrees
from support.generated import related_columns

import vectorforge_py as vf


def test_a_model_and_its_scorecard(engine):
    X, y = related_columns(0, 1000, 0.1)
    X["c"] = X["c"].fillna(0)
    new = related_columns(1, 300, 0.3)[0].astype({"grade": object})
    new.loc[::7, ["label", "grade"]] = "unseen"
    model = vf.AdditiveBoosting(3).fit(X, (y > 0) != (X["a"] * X["b"] > 0.5))
    assert model.terms()["feature2"].notna().any()
    assert_agrees(engine, model, new)
    assert_agrees(engine, model.scorecard(), new)
