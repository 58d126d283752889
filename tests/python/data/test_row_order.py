"""A pandas argument whose index has X's labels in another order is never matched in silence."""

import numpy as np
import pandas as pd
import pytest
from support.models import every_model

import vectorforge_py as vf

pytestmark = pytest.mark.filterwarnings("error")

X = pd.DataFrame({"x": np.arange(60.0)})
Y = X["x"] // 30


def refused(name, subject="X"):
    return pytest.raises(ValueError, match=rf"{name}\.loc\[{subject}\.index\].*{name}\.to_numpy")


def scaled(model):
    return vf.Pipeline([vf.StandardScaler(), model])


@pytest.mark.parametrize("wrap", [lambda model: model, scaled])
@pytest.mark.parametrize(
    "make",
    [
        vf.DecisionTree,
        vf.RandomForest,
        vf.GradientBoosting,
        vf.AdaBoost,
        vf.KNN,
        vf.LinearRegression,
        vf.RidgeRegression,
        vf.LogisticRegression,
        vf.SoftmaxRegression,
    ],
)
def test_every_model_refuses_a_reordered_y(make, wrap):
    with refused("y"):
        wrap(make()).fit(X, Y[::-1])
    model = wrap(make()).fit(X, Y[::-1].loc[X.index])
    with refused("y"):
        model.score(X, Y[::-1])
    with refused("sample_weight"):
        model.score(X, Y, sample_weight=Y[::-1])


@every_model
@pytest.mark.parametrize("name", ["sample_weight", "groups", "time"])
def test_the_other_arguments_of_a_fit(make, name):
    for model in make(), scaled(make()):
        with refused(name):
            model.fit(X, Y, **{name: X["x"][::-1]})


@pytest.mark.parametrize("wrap", [lambda model: model, scaled])
def test_offsets_and_validation_sets(wrap):
    model = wrap(vf.GradientBoosting(2, loss="poisson"))
    with refused("offset"):
        model.fit(X, Y, offset=Y[::-1])
    with refused("y") as refusal:
        model.fit(X, Y, validation=(X, Y[::-1]))
    assert "in the validation set" in str(refusal.value)
    with refused("offset"):
        model.fit(X, Y, offset=Y).predict(X, offset=Y[::-1])


def test_the_functions_that_pair_rows():
    with refused("y"):
        vf.train_test_split(X, Y[::-1])
    with refused("y"):
        vf.DecisionTree().fit(X, Y).importance("permutation", X, Y[::-1])
    with refused("event", "time"):
        vf.Surv(X["x"], Y[::-1])
    for metric in vf.rmse, vf.accuracy_score, vf.confusion_matrix:
        with refused("y_pred", "y_true"):
            metric(Y, Y[::-1])


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([f"row {i}" for i in range(60)]),
        pd.Index(np.arange(60) // 2),
        pd.Index([None, "a", *range(58)]),
        pd.date_range("2024-01-01", periods=60, tz="UTC"),
        pd.MultiIndex.from_product([range(30), ["a", "b"]]),
    ],
    ids=["text", "repeats", "mixed", "times", "levels"],
)
def test_any_kind_of_index(index):
    table, y = X.set_axis(index), Y.set_axis(index)
    with refused("y"):
        vf.DecisionTree().fit(table, y[::-1].to_frame())
    expected = vf.DecisionTree().fit(X, Y).to_bytes()
    for labels in y, Y:
        assert vf.DecisionTree().fit(table, labels).to_bytes() == expected


@pytest.mark.parametrize("wrap", [lambda model: model, scaled])
@pytest.mark.parametrize(
    "make",
    [vf.DecisionTreeRegressor, vf.RandomForestClassifier, vf.HistGradientBoostingRegressor],
)
def test_the_drop_in_classes_warn_and_go_by_position(make, wrap):
    expected = wrap(make(random_state=0)).fit(X, Y.to_numpy()[::-1])
    with pytest.warns(UserWarning, match="another order") as caught:
        model = wrap(make(random_state=0)).fit(X, Y[::-1])
    assert caught[0].filename == __file__
    with pytest.warns(UserWarning, match="another order"):
        assert model.score(X, Y[::-1]) == expected.score(X, Y.to_numpy()[::-1])
