"""A user's functions, rankings and imported models, bit for bit in both languages."""

import lightgbm
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support.parity_cases import random_table
from support.peer_models import hard_rows, table, target
from support.queries import generate

import vectorforge_py as vf
from vectorforge_py import r

both_kinds = pytest.mark.parametrize("ntrees", [12, "auto"])


def lopsided(y, raw):
    weight = np.where(raw < y, 4.0, 1.0)
    return weight * (raw - y), weight


@both_kinds
def test_the_same_loss_metric_and_callback_give_the_same_bytes(ntrees):
    X, y = random_table("number")
    ours = vf.GradientBoosting(ntrees, loss=lopsided, metric=lambda y, p: np.abs(y - p).max())
    ours.fit(X, y, callbacks=[lambda state: state.round == 9])
    code = """
    lopsided <- function(y, raw) {
      weight <- ifelse(raw < y, 4, 1)
      list(weight * (raw - y), weight)
    }
    model <- GradientBoosting$new(ntrees, loss = lopsided, metric = \\(y, p) max(abs(y - p)))
    model$fit(X, y, callbacks = list(\\(state) state$round == 9))$to_bytes()
    """
    assert bytes(r.run(code, ntrees=ntrees, X=X, y=y)) == ours.to_bytes()


@both_kinds
def test_a_ranking_gives_the_same_bytes_and_score(ntrees):
    X, y, query = generate(60, 20, 10, seed=0)
    X = pd.DataFrame(X).add_prefix("x")
    ours = vf.GradientBoosting(ntrees, loss="lambdarank").fit(X, y, groups=query)
    code = """
    model <- GradientBoosting$new(ntrees, loss = "lambdarank")$fit(X, y, groups = query)
    list(model, model$score(X, y, groups = query))
    """
    theirs, score = r.run(code, ntrees=ntrees, X=X, y=y, query=query)
    assert theirs.to_bytes() == ours.to_bytes()
    assert score == ours.score(X, y, groups=query)


def test_a_lightgbm_model_predicts_in_r():
    X, signal = table(0)
    peer = lightgbm.LGBMRegressor(n_estimators=10, n_jobs=1, verbose=-1)
    model = vf.import_model(peer.fit(X, target("number", signal)))
    rows = hard_rows(model, X)
    found = r.run("model$predict(X)", model=model, X=rows)
    assert_array_equal(found, model.predict(rows))
    assert_allclose(found, peer.predict(rows), atol=1e-12)


@pytest.mark.parametrize(
    ("peer", "prediction"),
    [
        ("rpart::rpart(y ~ ., table, cp = 0.001)", "predict(peer, table)"),
        (
            "ranger::ranger(y ~ ., table, num.trees = 5, seed = 1, "
            "respect.unordered.factors = 'order')",
            "predict(peer, table)$predictions",
        ),
    ],
)
def test_an_r_model_predicts_in_python(peer, prediction):
    X, y = table(0, gaps="rpart" in peer)
    X = X.drop(columns=["wide range", "town"])
    code = (
        f"table <- cbind(X, y = y); peer <- {peer}; list(import_model(peer), unname({prediction}))"
    )
    model, expected = r.run(code, X=X, y=y)
    assert_allclose(model.predict(X), expected, rtol=1e-12)
