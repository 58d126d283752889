"""What boosting and `explain` report, bit for bit in both languages."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from support.parity_cases import CASES, random_table

import vectorforge_py as vf
from vectorforge_py import r

EXPLAINED = [
    "penguins",
    "number seed 1",
    "weighted entropy",
    "forest out of bag",
    "weighted forest",
    *(name for name in CASES if name.startswith("boosted")),
]


@pytest.mark.parametrize("name", EXPLAINED)
def test_shap_values_agree(name):
    X, y, weights = CASES[name].data()
    model, rows = clone(CASES[name].model).fit(X, y, weights), X.head(100)
    values, base_values = r.run(
        "unname(lapply(model$explain(X)[c('values', 'base_values')], as.vector))",
        model=model,
        X=rows,
    )
    ours = model.explain(rows)
    assert np.asarray(values).tobytes() == ours.values.tobytes(order="F")
    assert np.asarray(base_values).tobytes() == ours.base_values.tobytes(order="F")


@pytest.mark.parametrize("name", EXPLAINED)
def test_backgrounds_interactions_and_reasons_agree(name):
    X, y, weights = CASES[name].data()
    model, rows, others = clone(CASES[name].model).fit(X, y, weights), X.head(30), X.tail(70)
    code = """
    against <- model$explain(X, B)
    reasons <- model$reasons(X, 3, B)
    list(
      as.vector(against$values), as.vector(against$base_values),
      as.vector(model$explain_interactions(X)), reasons$contribution, reasons$row - 1
    )
    """
    against, reasons = (
        model.explain(rows, background=others),
        model.reasons(rows, 3, background=others),
    )
    ours = [*against[:2], model.explain_interactions(rows), reasons["contribution"], reasons["row"]]
    for theirs, own in zip(r.run(code, model=model, X=rows, B=others), ours, strict=True):
        assert np.asarray(theirs).tobytes() == np.asarray(own, float).tobytes(order="F")


@pytest.mark.parametrize("target", ["number", "boolean", "text"])
def test_early_stopping_on_a_validation_set_agrees(target):
    (X, y), (held_X, held_y) = random_table(target), random_table(target, seed=1)
    weights = np.arange(len(held_y)) % 3
    ours = vf.GradientBoosting(40, learning_rate=0.6, early_stopping_rounds=2)
    ours.fit(X, y, validation=(held_X, held_y, weights))
    theirs, history, rounds, scores = r.run(
        """
        model <- GradientBoosting$new(40, learning_rate = 0.6, early_stopping_rounds = 2)
        model$fit(X, y, validation = list(rev(held_X), held_y, weights))
        list(model, model$history(), model$rounds, unname(model$predict_raw(held_X, ntrees = 2)))
        """,
        X=X,
        y=y,
        held_X=held_X,
        held_y=held_y,
        weights=weights,
    )
    assert theirs.to_bytes() == ours.to_bytes()
    assert history.to_dict("list") == ours.history().to_dict("list")
    assert rounds == ours.ntrees_ < 40
    assert_array_equal(scores, ours.predict_raw(held_X, ntrees=2))


def test_adaboosts_says_and_errors_agree():
    X, y = random_table("text")
    says, errors = r.run(
        "model <- AdaBoost$new(9)$fit(X, y); list(model$tree_weights, model$tree_errors)", X=X, y=y
    )
    ours = vf.AdaBoost(9).fit(X, y)
    assert_array_equal(says, ours.tree_weights_)
    assert_array_equal(errors, ours.tree_errors_)
