"""Exported tree models give the model's own bits, on the real engines."""

import numpy as np
import pandas as pd
import pytest
from support import tables
from support.exported import assert_agrees, on_thresholds
from support.generated import COLUMNS, random_table, random_target
from support.models import MODELS, every_model

import vectorforge_py as vf

LEVELS = ["low", "mid", "high", "top"]


def raw_table(rng, rows, is_new=False):
    """Every kind of column, with gaps and infinities. New rows have unseen labels too."""
    X = random_table(rng, rows, [kind for kind in COLUMNS if kind != "many_texts"])
    start = pd.Timestamp("1969-12-01")
    micros = pd.to_timedelta(rng.integers(0, 10**13, rows), "us")
    X = X.assign(
        infinite=rng.choice([-np.inf, -1, 0, 1, np.inf, np.nan], rows),
        towns=rng.choice([f"town {k}" for k in range(90 if is_new else 80)], rows),
        grade=rng.choice(np.array([*LEVELS, None, *["other"] * is_new]), rows),
        day=(start + micros).floor("D"),
        time=(start + micros).tz_localize("UTC").tz_convert("Asia/Kolkata"),
        wait=micros,
        flag=rng.random(rows) < 0.5,
        count=rng.integers(0, 9, rows),
    )
    for name in ("day", "time", "wait", *(["towns", "normal", "few"] if is_new else [])):
        X[name] = X[name].mask(rng.random(rows) < 0.1)
    return X if is_new else X.astype({"grade": pd.CategoricalDtype(LEVELS, ordered=True)})


def problem(seed, criterion="squared_error", classes=3):
    rng = np.random.default_rng(seed)
    X = raw_table(rng, 250)
    y = random_target(rng, X.astype({"text": str, "grade": str}), criterion, classes)
    return rng, X, y, raw_table(rng, 150, is_new=True)


def hard_rows(model, X, new, rng):
    plain = X.astype({"grade": object})
    return pd.concat([plain, new, on_thresholds(model, plain, rng, 60)], ignore_index=True)


@pytest.mark.slow
@every_model
@pytest.mark.parametrize(
    "labels", [None, ["no", "yes"], ["b", "c", "a"]], ids=["numbers", "two", "three"]
)
def test_every_model_on_a_raw_table(engine, make, labels):
    rng, X, y, new = problem(
        len(labels or ()), "gini" if labels else "squared_error", len(labels or ())
    )
    model = make().fit(X, np.array(labels)[y] if labels else y, rng.uniform(0.5, 2, len(X)))
    assert_agrees(engine, model, hard_rows(model, X, new, rng))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_every_row_reaches_the_same_leaf(engine, seed):
    """Each leaf has a value of its own. A few columns at a time make the tree use every kind."""
    rng, X, _, new = problem(10 + seed)
    columns = [*X.columns[seed::6], "grade"][: 5 - seed % 2]
    tree = vf.DecisionTree(None, threshold=["midpoint", "observed"][seed % 2])
    tree.fit(X[list(dict.fromkeys(columns))], rng.normal(size=len(X)))
    leaves = tree.splits().query("feature.isna()")
    assert leaves["value"].is_unique
    assert_agrees(engine, tree, hard_rows(tree, X, new, rng))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["forest", "automatic boosting"])
@pytest.mark.parametrize("table", [tables.penguins, tables.air_time])
def test_real_tables(engine, name, table):
    X, y = (part[:2000] for part in table())
    model = MODELS[name]().fit(X[::2], y[::2])
    assert_agrees(
        engine, model, pd.concat([X, on_thresholds(model, X, np.random.default_rng(0), 40)])
    )


@pytest.mark.slow
def test_tied_votes_of_a_large_forest(engine):
    """Shares such as thirds add up to ties that only the order of the additions breaks."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((60, 3)), columns=list("abc"))
    forest = vf.RandomForest(90, None, 1, min_samples_leaf=3, bootstrap=False).fit(
        X, rng.integers(0, 2, 60)
    )
    new = pd.DataFrame(rng.random((300_000, 3)), columns=list("abc"))
    tied = new[np.abs(forest.predict_proba(new)[:, 0] - 0.5) < 1e-12]
    assert len(set(forest.predict(tied))) == 2
    assert_agrees(engine, forest, tied)


CASES = {
    "pure votes": (vf.RandomForest(9, None), "gini", None),
    "booleans": (vf.RandomForest(3), "squared_error", lambda y: y > 0),
    "fractions as classes": (
        vf.DecisionTree(mode="classification"),
        "gini",
        lambda y: pd.Categorical(y / 3),
    ),
    "one class": (vf.RandomForest(2), "gini", lambda y: y * 0),
    "no split": (vf.RandomForest(2, 0, mode="regression"), "squared_error", None),
    "reversed levels": (
        vf.GradientBoosting(5),
        "squared_error",
        lambda y: pd.Categorical(np.where(y > 0, "high", "low"), ["low", "high"]),
    ),
    "sure classes": (
        vf.GradientBoosting(300, 2, 1, min_samples_leaf=1),
        "squared_error",
        lambda y: y > 0,
    ),
    "huge": (
        vf.RandomForest(4, mode="regression"),
        "squared_error",
        lambda y: np.tanh(y) * 2e307,
    ),
    "tiny": (vf.RandomForest(4, mode="regression"), "squared_error", lambda y: y * 1e-290),
    "poisson": (vf.GradientBoosting(5, loss="poisson"), "poisson", None),
    "quantiles": (vf.GradientBoosting(9, 3, 1, quantile=[0.6, 0.4, 0.5, 0.45]), "quantile", None),
    "survival": (vf.RandomForest(3), "squared_error", lambda y: vf.Surv(np.exp(y), y < 1)),
    "cox": (vf.GradientBoosting(3), "squared_error", lambda y: vf.Surv(np.exp(y), y < 1)),
    "outputs": (vf.RandomForest(3, mode="regression"), "squared_error", lambda y: np.c_[y, y > 0]),
    "boosted outputs": (vf.GradientBoosting(3), "squared_error", lambda y: np.c_[y, y**2]),
    "outputs of classes": (vf.RandomForest(3), "gini", lambda y: np.c_[y, y == 1]),
    "drop-in": (vf.ExtraTreesClassifier(3, random_state=0), "gini", None),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_every_kind_of_outcome(engine, name):
    model, criterion, convert = CASES[name]
    _, X, y, new = problem(1, criterion)
    columns = ["normal", "gaps", "text", "few"]
    model.fit(X[columns], convert(y) if convert else y)
    assert_agrees(engine, model, new[columns])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "criterion"),
    [
        (vf.RandomForest(3, mode="regression", criterion="poisson"), "poisson"),
        (vf.GradientBoosting(5, loss="poisson"), "poisson"),
        (vf.GradientBoosting(5, loss="squared_error"), "squared_error"),
        (vf.GradientBoosting(5, mode="classification"), "gini"),
    ],
)
def test_offsets(engine, model, criterion):
    rng, X, y, new = problem(2, criterion, 2)
    model.fit(X[["normal", "text"]], y, offset=rng.normal(size=len(X)))
    offsets = np.r_[0, 1e-200, -90, 90, rng.normal(size=len(new) - 4)]
    assert_agrees(engine, model, new[["normal", "text"]].assign(offset=offsets))
    assert (
        engine(model, new[["normal", "text"]][:2].assign(offset=[np.nan, 0])).iloc[0].isna().all()
    )


def test_columns_without_names(engine):
    X = np.random.default_rng(0).normal(size=(99, 5))
    forest = vf.RandomForest(3).fit(X, X[:, 3] > X[:, 1])
    assert_agrees(engine, forest, pd.DataFrame(X, columns=[f"x{j + 1}" for j in range(5)]))
