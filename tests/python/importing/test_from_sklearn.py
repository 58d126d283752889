"""An imported scikit-learn model sends every row to scikit-learn's leaf."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble, tree
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from support.peer_models import assert_same_leaves, hard_rows, table, target

import vectorforge_py as vf

pytestmark = pytest.mark.new_peer
FEW = {"n_estimators": 6}


def assert_agrees(ours, theirs, rows):
    if hasattr(theirs, "apply"):
        assert_same_leaves(ours.apply(rows), theirs.apply(rows))
    if hasattr(theirs, "classes_"):
        assert_array_equal(ours.predict(rows), theirs.predict(rows))
        assert_allclose(ours.predict_proba(rows), theirs.predict_proba(rows), atol=1e-12)
    else:
        assert_allclose(ours.predict(rows), theirs.predict(rows), rtol=1e-12, atol=1e-12)


@pytest.mark.filterwarnings("ignore:X has feature names")
@pytest.mark.parametrize(
    ("kind", "model"),
    [
        ("number", tree.DecisionTreeRegressor()),
        ("number", tree.DecisionTreeRegressor(max_leaf_nodes=30, criterion="poisson")),
        ("text", tree.DecisionTreeClassifier(max_depth=6, class_weight="balanced")),
        ("number", ensemble.RandomForestRegressor(**FEW)),
        ("text", ensemble.RandomForestClassifier(**FEW, min_samples_leaf=4)),
        ("two", ensemble.ExtraTreesClassifier(**FEW)),
        ("number", ensemble.GradientBoostingRegressor(**FEW, loss="huber")),
        ("number", ensemble.GradientBoostingRegressor(**FEW, init="zero")),
        ("two", ensemble.GradientBoostingClassifier(**FEW, loss="exponential")),
        ("text", ensemble.GradientBoostingClassifier(**FEW)),
        ("number", ensemble.HistGradientBoostingRegressor(max_iter=8)),
        ("positive", ensemble.HistGradientBoostingRegressor(max_iter=8, loss="gamma")),
        ("two", ensemble.HistGradientBoostingClassifier(max_iter=8)),
        ("text", ensemble.HistGradientBoostingClassifier(max_iter=8)),
    ],
    ids=lambda each: each if isinstance(each, str) else type(each).__name__,
)
def test_hard_rows_reach_the_same_leaves(kind, model):
    name = type(model).__name__
    gaps = not name.startswith("GradientBoosting")
    X, signal = table(0, categories=name.startswith("Hist"), gaps=gaps)
    theirs = (
        clone(model)
        .set_params(random_state=0)
        .fit(X, target(kind, signal + 9 * (kind == "number")))
    )
    ours = vf.import_model(theirs)
    rows = hard_rows(ours, X, gaps=gaps)
    assert_agrees(ours, theirs, rows)
    assert_agrees(ours, theirs, rows.astype(dict.fromkeys(X.columns[:4], np.float32)))
    assert_agrees(vf.load_model(ours.to_bytes()), theirs, rows)


def test_an_unseen_category_is_missing():
    X, signal = table(0)
    theirs = ensemble.HistGradientBoostingRegressor(max_iter=20).fit(X, signal)
    X["town"] = pd.Categorical(X["town"].astype(object).replace("Bern", "Atlantis"))
    assert_agrees(vf.import_model(theirs), theirs, X)


def test_several_outputs():
    X, signal = table(0, categories=False)
    theirs = ensemble.RandomForestRegressor(**FEW).fit(X, np.column_stack([signal, X["plain"]]))
    assert_agrees(vf.import_model(theirs), theirs, X)


def test_shap_values_are_shaps():
    import shap

    X, signal = table(0, categories=False, gaps=False)
    theirs = ensemble.RandomForestRegressor(**FEW, max_depth=5, random_state=0).fit(X, signal)
    expected = shap.TreeExplainer(theirs).shap_values(X[:50])
    assert_allclose(vf.import_model(theirs).explain(X[:50]).values, expected, atol=1e-9)


def test_what_cannot_be_imported_is_named(tmp_path):
    X, signal = table(0, categories=False, gaps=False)
    with pytest.raises(ValueError, match="starts from a Ridge"):
        vf.import_model(ensemble.GradientBoostingRegressor(**FEW, init=Ridge()).fit(X, signal))
    with pytest.raises(ValueError, match="several columns of classes"):
        vf.import_model(tree.DecisionTreeClassifier().fit(X, X > 0))
    with pytest.raises(TypeError, match="got a sklearn Ridge"):
        vf.import_model(Ridge().fit(X, signal))
    with pytest.raises(NotFittedError):
        vf.import_model(tree.DecisionTreeRegressor())
    vf.DecisionTree().fit(X, signal).save(tmp_path / "ours.vf")
    with pytest.raises(ValueError, match="use load_model"):
        vf.import_model(tmp_path / "ours.vf")


def test_more_rounds_keep_the_constraint_of_a_model_without_categories():
    X, signal = table(0)
    X = X.iloc[:, :4]
    theirs = ensemble.HistGradientBoostingRegressor(max_iter=5, monotonic_cst={"plain": -1})
    ours = vf.import_model(theirs.fit(X, signal))
    ours.set_params(warm_start=True, ntrees=40).fit(X, signal)
    assert (ours.predict(X.assign(plain=X["plain"] + 1)) <= ours.predict(X)).all()
