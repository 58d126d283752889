"""Offsets, and the Gamma and Tweedie losses. R's tests compare them with glm and rpart."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import mean_tweedie_deviance
from support import tables

import vectorforge_py as vf

POWERS = {"poisson": 1, "tweedie": 1.5, "gamma": 2}


def claims(rows=2000, seed=0):
    """X, positive amounts, and the logarithm of an exposure that depends on X."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"age": rng.random(rows), "area": rng.choice(list("abc"), rows)})
    offset = rng.normal(size=rows) + 2 * (X["area"] == "a").to_numpy()
    return X, rng.gamma(3, np.exp(offset + X["age"]) / 3), offset


@pytest.mark.slow
@pytest.mark.parametrize("loss", POWERS)
@pytest.mark.new_peer
def test_deviance_on_medical_costs_is_lightgbms(loss):
    import lightgbm

    X, y = tables.medical_costs()
    X, y = (X[y > 0], y[y > 0]) if loss == "gamma" else (X, y)
    held = np.random.default_rng(0).random(len(y)) < 0.3
    ours = vf.GradientBoosting(100, 3, 0.05, loss=loss, min_samples_leaf=100)
    theirs = lightgbm.LGBMRegressor(
        objective=loss, max_depth=3, learning_rate=0.05, min_child_samples=100, verbose=-1
    )
    ours, theirs = (
        mean_tweedie_deviance(
            y[held], model.fit(X[~held], y[~held]).predict(X[held]), power=POWERS[loss]
        )
        for model in (ours, theirs)
    )
    assert ours < 1.01 * theirs


@pytest.mark.parametrize("power", [1, 1.01, 1.3, 1.99, 2])
@pytest.mark.parametrize("unit", [1, 1e-100, 1e100])
def test_the_history_is_half_the_deviance(power, unit):
    X, y, offset = claims(300)
    y = unit * (y if power == 2 else y * (y > 1))
    model = vf.GradientBoosting(5, loss="tweedie", tweedie_power=power).fit(X, y, offset=offset)
    means = model.predict(X, offset=offset) / unit
    expected = mean_tweedie_deviance(y / unit, means, power=power) / 2 * unit ** (2 - power)
    assert model.history()["training"].iloc[-1] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("loss", ["squared_error", "absolute_error", "huber", "quantile"])
def test_an_offset_is_a_shift_of_y_under_the_identity_link(loss):
    X, y, offset = claims(400)
    model = vf.GradientBoosting(5, 2, loss=loss)
    y, offset = np.round(y), np.round(offset)
    shifted = model.fit(X, y - offset).predict(X)
    assert_allclose(model.fit(X, y, offset=offset).predict(X, offset=0), shifted, atol=1e-9)


@pytest.mark.parametrize("levels", [["no", "yes"], ["yes", "no"]])
def test_an_offset_is_in_the_log_odds_of_the_positive_class(levels):
    rng = np.random.default_rng(0)
    offset = 2 * rng.normal(size=4000)
    y = pd.Categorical.from_codes(1 * (rng.logistic(size=4000) < offset + 1), levels)
    X = np.zeros((4000, 1))
    model = vf.GradientBoosting(1).fit(X, y, offset=offset)
    assert model.predict_raw(X[:1], offset=0) == pytest.approx(1, abs=0.15)
    positive = list(model.classes_).index(levels[1])
    assert model.predict_proba(X, offset=offset)[:, positive].sum() == pytest.approx(y.codes.sum())


@pytest.mark.parametrize(
    "model",
    [
        *(vf.GradientBoosting(loss=loss) for loss in POWERS),
        vf.GradientBoosting(200, 2, loss="gamma", early_stopping_rounds=5),
        vf.DecisionTree(None, criterion="poisson", ccp_alpha="cv", min_samples_leaf=30),
        vf.RandomForest(mode="regression", criterion="poisson", min_samples_leaf=50),
    ],
    ids=repr,
)
def test_the_rate_is_learned_apart_from_the_exposure(model):
    X, y, offset = claims()
    model.fit(X, y, offset=offset)
    rates = model.predict(X, offset=0)
    assert np.abs(np.log(rates) - X["age"]).mean() < 0.15
    assert_allclose(model.predict(X, offset=offset), rates * np.exp(offset))
    assert model.score(X, y, offset=offset) > 0.4
    loaded = vf.load_model(model.to_bytes())
    assert_array_equal(
        loaded.predict(X.iloc[[3]], offset=offset[3]), model.predict(X, offset=offset)[3]
    )
    explanation = model.explain(X[:5])
    raw = np.log(rates) if isinstance(model, vf.GradientBoosting) else rates
    assert_allclose(explanation.base_values + explanation.values.sum(axis=1), raw[:5], atol=1e-9)
    for call in (loaded.predict, lambda X: loaded.predict(X.iloc[0].to_dict())):
        with pytest.raises(ValueError, match="fitted with an offset"):
            call(X)


def test_an_offset_alone_leaves_automatic_boosting_a_constant():
    X, _, offset = claims()
    y = np.random.default_rng(1).poisson(np.exp(offset))
    rates = vf.GradientBoosting(loss="poisson").fit(X, y, offset=offset).predict(X, offset=0)
    assert_allclose(rates, y.sum() / np.exp(offset).sum(), rtol=0.02)


def test_out_of_bag_predictions_are_counts():
    X, y, offset = claims()
    forest = vf.RandomForest(mode="regression", criterion="poisson", oob_score=True)
    forest.fit(X, y, offset=offset)
    assert forest.oob_prediction_.sum() == pytest.approx(y.sum(), rel=0.02)
    assert forest.oob_score_ == pytest.approx(vf.r2_score(y, forest.oob_prediction_))


def test_a_validation_set_has_its_own_offset():
    (X, y, offset), (X2, y2, offset2) = claims(), claims(300, 1)
    model = vf.GradientBoosting(5, loss="poisson")
    model.fit(X, y, offset=offset, validation=(X2, y2, None, offset2))
    expected = mean_tweedie_deviance(y2, model.predict(X2, offset=offset2), power=1) / 2
    assert model.history()["validation"].iloc[-1] == pytest.approx(expected)
    with pytest.raises(ValueError, match="validation set, there must be an offset"):
        model.fit(X, y, offset=offset, validation=(X2, y2))


@pytest.mark.parametrize(
    ("model", "y", "offset", "message"),
    [
        (vf.GradientBoosting(1, loss="gamma"), [1, 0, 2], None, "above 0.* has 0 in row 2"),
        (vf.GradientBoosting(1, loss="tweedie"), [1, 0, -2], None, "has -2 in row 3"),
        (vf.DecisionTree(criterion="poisson"), [1, -1, 2], [0, 0, 0], "has -1 in row 2"),
        (vf.GradientBoosting(1, loss="tweedie"), [0, 0, 0], None, "all are 0"),
        (vf.GradientBoosting(1, tweedie_power=1.2), [1, 2, 3], None, "tweedie_power must be left"),
        (vf.GradientBoosting(1, loss="tweedie", tweedie_power=3), [1, 2, 3], None, "from 1 to 2"),
        (vf.GradientBoosting(1), [1, 2, 3], [0, -np.inf, 0], "finite, but row 2"),
        (vf.GradientBoosting(1), [1, 2, 3], [0, None, 0], "row 2.* missing"),
        (vf.GradientBoosting(1), [1, 2, 3], [0, 0], "offset has 2 values"),
        (vf.GradientBoosting(1), list("abc"), [0, 0, 0], "has 3 classes"),
        (
            vf.GradientBoosting(1, loss="poisson"),
            [1, 2, 3],
            [1, 1, 365],
            r"log\(exposure\).* row 3",
        ),
        (vf.GradientBoosting(1, intervals=True), [1, 2, 3], [0, 0, 0], "intervals .* an offset"),
        (vf.DecisionTree(), [1, 2, 3.5], [0, 0, 0], 'criterion="poisson"'),
    ],
)
def test_bad_input_is_named(model, y, offset, message):
    with pytest.raises(ValueError, match=message):
        model.fit([[1], [2], [3]], y, offset=offset)


def test_a_model_without_an_offset_refuses_one():
    with pytest.raises(ValueError, match="without an offset"):
        vf.DecisionTree().fit([[1], [2]], [1, 2]).predict([[1]], offset=0)


@pytest.mark.parametrize(
    "model", [vf.GradientBoosting(5), vf.DecisionTree(), vf.RandomForest(5, mode="regression")]
)
def test_counts_with_an_offset_get_the_poisson_loss(model):
    exposure = np.linspace(0.01, 3, 300)
    X, y = np.zeros((300, 1)), np.random.default_rng(0).poisson(2 * exposure)
    predicted = model.fit(X, y, offset=np.log(exposure)).predict(X, offset=np.log(exposure))
    assert_allclose(predicted, exposure * y.sum() / exposure.sum(), rtol=0.03)


def test_other_numbers_with_an_offset_need_their_loss_named():
    X, y = np.zeros((4, 1)), np.array([1, 2, 3, 4.5])
    for other in y, y.astype(str), -np.floor(y):
        with pytest.raises(ValueError, match="y is not counts, so an offset needs its loss named"):
            vf.GradientBoosting(2).fit(X, other, offset=np.ones(4))
    with pytest.raises(ValueError, match='if it adds to y, give loss="squared_error"'):
        vf.GradientBoosting(2).fit(X, 200 * y, offset=200 * y)
    model = vf.GradientBoosting(2, loss="squared_error", warm_start=True).fit(X, y, offset=y - 1)
    model.set_params(ntrees=3, loss=None).fit(X, y, offset=y - 1)
    assert_allclose(model.predict(X, offset=10), 11)
