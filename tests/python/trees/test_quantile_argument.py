"""`quantile` chooses the quantile loss, and is refused with any other."""

import copy
import pickle
from functools import partial

import numpy as np
import pytest
from sklearn.base import clone
from support.fixtures import PICKLES
from support.generated import mixed_problem

import vectorforge_py as vf

every_learner = pytest.mark.parametrize(
    ("make", "loss"),
    [
        (vf.DecisionTree, "criterion"),
        (partial(vf.RandomForest, 3, mode="regression"), "criterion"),
        (partial(vf.AdaBoost, 3), "criterion"),
        (partial(vf.GradientBoosting, 3), "loss"),
    ],
    ids=["tree", "forest", "adaboost", "boosting"],
)


@pytest.mark.parametrize("make", [vf.DecisionTree, vf.GradientBoosting])
def test_quantile_alone_predicts_that_quantile(make):
    assert make(quantile=0.9).fit(np.zeros((101, 1)), np.arange(101)).predict([[0]]) == [90]


@every_learner
def test_either_argument_implies_the_other(make, loss):
    X, y = mixed_problem()
    median = make(quantile=0.5, **{loss: "quantile"}).fit(X, y).to_bytes()
    assert make(**{loss: "quantile"}).fit(X, y).to_bytes() == median
    alone = make(quantile=0.5)
    for model in (alone, clone(alone), copy.copy(alone), pickle.loads(pickle.dumps(alone))):
        assert model.fit(X, y).to_bytes() == median


@every_learner
def test_quantile_is_refused_with_another_loss_or_with_classes(make, loss):
    X, y = mixed_problem()
    with pytest.raises(ValueError, match=f'quantile must be left out when {loss} is "squared_e'):
        make(quantile=0.5, **{loss: "squared_error"}).fit(X, y)
    with pytest.raises(ValueError, match="quantile must be left out for classification"):
        make(quantile=0.9, mode="classification").fit(X, y > 0)


def test_the_default_in_a_released_pickle_chooses_no_loss():
    cases = pickle.loads((PICKLES / "0.1.0.pickle").read_bytes())
    quantiles = [model.quantile for model, _, _ in cases.values() if hasattr(model, "quantile")]
    assert len(quantiles) >= 4
    assert set(quantiles) == {None}
