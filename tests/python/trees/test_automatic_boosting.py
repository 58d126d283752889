"""Gradient boosting with nothing set."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import log_loss, mean_poisson_deviance, mean_squared_error
from support import tables
from support.boosting_oracle import LOSSES, problem_for, row_losses
from support.generated import mixed_problem

import vectorforge_py as vf

OPEN = [
    "max_depth",
    "learning_rate",
    "min_samples_leaf",
    "l2_regularization",
    "max_samples",
    "mtry",
]


def test_a_number_of_rounds_gives_the_plain_booster():
    X, y = mixed_problem()
    spelled = vf.GradientBoosting(
        9, 6, 0.1, min_samples_leaf=20, l2_regularization=0, max_samples=None, mtry=None
    )
    assert vf.GradientBoosting(9).fit(X, y).to_bytes() == spelled.fit(X, y).to_bytes()


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("weighted", [False, True])
def test_it_is_one_ordinary_model(loss, weighted):
    X, y, options = problem_for(loss)
    weights = np.random.default_rng(0).integers(0, 4, len(y)) if weighted else None
    model = vf.GradientBoosting(**options).fit(X, y, weights)
    explanation = model.explain(X)
    total = explanation.base_values + explanation.values.sum(axis=1)
    assert_allclose(total, model.predict_raw(X), atol=1e-9)

    history = model.history()
    assert len(history) == model.ntrees_ + 1
    for rounds in (1, model.ntrees_ // 2, model.ntrees_):
        losses = row_losses(loss, y, model.predict_raw(X, ntrees=rounds))
        assert history["training"][rounds] == pytest.approx(np.average(losses, weights=weights))
    assert history["validation"].iloc[-1] < 0.95 * history["validation"][0]

    loaded = vf.load_model(model.to_bytes())
    assert str(loaded) == str(model)
    assert loaded.set_params(n_jobs=3).fit(X, y, weights).to_bytes() == model.to_bytes()


def printed_boosters(model):
    """A line for each booster. Those that are alike are printed once, after their number."""
    found = re.findall(r"^  (?:(\d+) with )?(.*)", str(model), re.M)
    assert len(set(found)) == len(found)
    return [line for count, line in found for _ in range(int(count or 1))]


def test_printing_says_what_was_chosen():
    model = vf.GradientBoosting().fit(*tables.diabetes())
    lines = printed_boosters(model)
    assert len(lines) == 4
    assert sum(int(line.split()[0]) for line in lines) == model.ntrees_
    assert all(name in line for line in lines for name in OPEN)


def test_what_is_given_is_kept():
    X, y = mixed_problem(rows=600)
    given = {"max_depth": 2, "min_samples_leaf": 40, "max_samples": None, "mtry": None}
    model = vf.GradientBoosting(**given, learning_rate=0.25, l2_regularization=7).fit(X, y)
    nodes = model.splits()
    assert nodes["depth"].max() == 2
    assert nodes["n"].min() >= 40
    assert (nodes.loc[nodes["depth"] == 0, "n"] == 600).all()
    printed = "\n".join(printed_boosters(model))
    assert printed.count("learning_rate 0.25, min_samples_leaf 40, l2_regularization 7,") == 4
    assert vf.load_model(model.to_bytes()).fit(X, y).to_bytes() == model.to_bytes()


def test_a_validation_set_makes_the_choices():
    X, y = mixed_problem(rows=600)
    model = vf.GradientBoosting().fit(X[:400], y[:400], validation=(X[400:], y[400:]))
    losses = model.history()["validation"]
    assert losses.idxmin() == model.ntrees_
    assert losses.min() == pytest.approx(mean_squared_error(y[400:], model.predict(X[400:])))
    model.fit(X[:400], y[:400], validation=(X[400:], -y[400:]))
    assert np.ptp(model.predict(X)) == 0
    assert "It is a constant" in str(model)


@pytest.mark.parametrize("options", [{}, {"loss": "huber"}, {"quantile": 0.9}])
def test_a_validation_set_that_has_drifted_neither_stops_nor_shifts_the_fit(options):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1300, 4))
    y = 2 * X[:, 0] + rng.normal(size=1300)
    model = vf.GradientBoosting(**options)
    found = model.fit(X[:1000], y[:1000], validation=(X[1000:], y[1000:] + 2)).predict(X)
    assert np.corrcoef(found, X[:, 0])[0, 1] > 0.8
    assert "quantile" in options or abs(found.mean()) < 0.3


NOISE = {
    "normal": (lambda rng, n: rng.normal(size=n), {}, mean_squared_error),
    "skewed": (lambda rng, n: rng.lognormal(size=n), {}, mean_squared_error),
    "rare counts": (
        lambda rng, n: rng.poisson(0.02, n),
        {"loss": "poisson"},
        mean_poisson_deviance,
    ),
    "rare class": (lambda rng, n: rng.random(n) < 0.03, {}, log_loss),
}


@pytest.mark.parametrize("kind", NOISE)
def test_noise_is_no_worse_than_a_constant(kind):
    draw, options, loss = NOISE[kind]
    ratios = []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        X, y = rng.normal(size=(5500, 6)), draw(rng, 5500)
        model = vf.GradientBoosting(**options).fit(X[:500], y[:500])
        found = model.predict_proba(X[500:])[:, 1] if y.dtype == bool else model.predict(X[500:])
        ratios.append(loss(y[500:], found) / loss(y[500:], np.full(5000, y[:500].mean())))
    assert np.mean(ratios) < 1.005
    assert max(ratios) < 1.03


@pytest.mark.parametrize("rows", [1, 2, 3, 5])
def test_the_fewest_rows(rows):
    y = np.arange(rows, dtype=float)
    model = vf.GradientBoosting().fit(y[:, None], y)
    assert model.predict(y[:, None]).mean() == pytest.approx(y.mean(), abs=0.2)


def test_a_table_of_thirty_rows_is_learned_and_its_ids_are_not():
    X, y = tables.iris()
    X = X[::5].assign(id=[f"flower {i}" for i in range(30)])
    model = vf.GradientBoosting().fit(X, y[::5])
    assert model.score(tables.iris()[0].assign(id="flower 0"), y) > 0.9
    assert model.importance()["id"] == 0


def test_a_class_of_two_rows():
    X = np.random.default_rng(0).normal(size=(100, 3))
    y = np.where(X[:, 0] > 0, "a", "b")
    X[:2, 1], y[:2] = 9, "rare"
    assert vf.GradientBoosting().fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("loss", ["squared_error", "huber", "quantile", "poisson"])
def test_a_monotonic_constraint_holds(loss):
    rng = np.random.default_rng(0)
    X = rng.random((500, 2))
    y = 3 + 3 * X[:, 0] + np.sin(12 * X[:, 0]) + X[:, 1] + rng.random(500)
    model = vf.GradientBoosting(loss=loss, monotonic_cst=[1, 0]).fit(X, y)
    for other in (0.1, 0.8):
        along = model.predict(np.c_[np.linspace(0, 1, 300), np.full(300, other)])
        assert np.diff(along).min() >= 0
        assert np.ptp(along) > 1


@pytest.mark.parametrize("loss", ["squared_error", "absolute_error", "poisson"])
def test_the_units_of_y_and_of_the_weights_do_not_matter(loss):
    X, y = mixed_problem(loss)
    weights = np.random.default_rng(0).random(len(y))
    model = vf.GradientBoosting(loss=loss)
    expected = model.fit(X, y, weights).predict(X)
    assert_array_equal(model.fit(X, y, weights * 2.0**40).predict(X), expected)
    scaled = model.fit(X, y * 2.0**-30, weights).predict(X) * 2.0**30
    assert np.corrcoef(scaled, expected)[0, 1] > 0.99
    assert scaled.std() == pytest.approx(expected.std(), rel=0.05)


def test_rows_of_weight_zero_are_absent():
    X, y = mixed_problem(rows=400)
    kept = np.arange(400) % 3 > 0
    weighted = vf.GradientBoosting().fit(X, np.where(kept, y, 1e6), kept * 1.0)
    assert_allclose(weighted.predict(X), vf.GradientBoosting().fit(X[kept], y[kept]).predict(X))


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "boosters"), [(40_000, 2), (120_000, 1)])
def test_a_larger_table_gets_fewer_boosters(rows, boosters):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.random((rows + 5000, 3)))
    y = ((X[0] > 0.5) ^ (X[1] > 0.3)) + np.sin(6 * X[2]) + rng.normal(size=len(X))
    model = vf.GradientBoosting().fit(X[:rows], y[:rows])
    assert len(printed_boosters(model)) == boosters
    assert mean_squared_error(y[rows:], model.predict(X[rows:])) < 1.05
