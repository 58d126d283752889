"""The loss history, early stopping, and prediction from the first rounds."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from support import boosting_oracle as oracle
from support import tables
from support.boosting_oracle import LOSSES, problem_for

import vectorforge_py as vf

every_loss = pytest.mark.parametrize("loss", LOSSES)
OVERFITTING = {"ntrees": 300, "learning_rate": 0.5, "min_samples_leaf": 2}


@every_loss
@pytest.mark.parametrize("max_samples", [None, 0.5])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_history_is_the_mean_loss_of_the_first_rounds(loss, max_samples, weighted):
    X, y, options = problem_for(loss)
    weights = np.random.default_rng(0).integers(0, 9, len(y)) / 3 if weighted else np.ones(len(y))
    parts = {
        "training": (X[:300], y[:300], weights[:300]),
        "validation": (X[300:], y[300:], weights[300:]),
    }
    model = vf.GradientBoosting(5, max_samples=max_samples, **options)
    history = model.fit(*parts["training"], validation=parts["validation"]).history()
    assert list(history) == ["round", *parts]
    assert history["round"].tolist() == list(range(6))
    start = oracle.initial_scores(loss, *parts["training"][1:])
    for name, (rows, target, weight) in parts.items():
        scores = [np.tile(start, (len(rows), 1)).squeeze()]
        scores += [model.predict_raw(rows, ntrees=k) for k in range(1, 6)]
        expected = [np.average(oracle.row_losses(loss, target, s), weights=weight) for s in scores]
        assert_allclose(history[name], expected, rtol=1e-10)


@every_loss
def test_the_first_rounds_are_a_shorter_fit(loss):
    X, y, options = problem_for(loss)
    long, short = (
        vf.GradientBoosting(count, max_samples=0.7, mtry=2, **options).fit(X, y) for count in (9, 4)
    )
    assert_array_equal(long.predict_raw(X, ntrees=4), short.predict_raw(X))
    assert_array_equal(long.predict(X, ntrees=4), short.predict(X))
    if loss.endswith("classes"):
        assert_array_equal(long.predict_proba(X, ntrees=4), short.predict_proba(X))
    for ntrees in (0, 10, 1.5, "all"):
        with pytest.raises(ValueError, match="ntrees"):
            long.predict(X, ntrees=ntrees)


@every_loss
def test_early_stopping_keeps_the_best_round(loss):
    X, y, options = problem_for(loss)
    model = vf.GradientBoosting(early_stopping_rounds=4, **OVERFITTING, **options)
    model.fit(X[:300], y[:300], validation=(X[300:], y[300:]))
    losses = model.history()["validation"]
    assert model.ntrees_ == losses[1:].idxmin() == len(losses) - 1 - 4
    plain = vf.GradientBoosting(**OVERFITTING | options | {"ntrees": model.ntrees_})
    assert_frame_equal(model.splits(), plain.fit(X[:300], y[:300]).splits(), check_exact=True)
    loaded = vf.load_model(model.to_bytes())
    assert loaded.ntrees_ == model.ntrees_
    assert_frame_equal(loaded.history(), model.history())


@every_loss
def test_early_stopping_on_a_seeded_fraction(loss):
    X, y, options = problem_for(loss)
    options |= OVERFITTING | {"early_stopping_rounds": 4, "validation_fraction": 0.25}
    model, again, other = (
        vf.GradientBoosting(**{"ntrees": 100} | options, seed=s).fit(X, y) for s in (1, 1, 2)
    )
    losses = model.history()["validation"]
    assert model.ntrees_ == losses[1:].idxmin() == len(losses) - 1 - 4
    assert model.splits()["n"][0] == pytest.approx(300, abs=1)
    assert model.to_bytes() == again.to_bytes()
    assert not model.history().equals(other.history())
    # The two parts make up the table.
    share, kept = model.splits()["n"][0] / len(y), model.history().iloc[model.ntrees_]
    whole = oracle.row_losses(loss, y, model.predict_raw(X)).mean()
    assert share * kept["training"] + (1 - share) * kept["validation"] == pytest.approx(whole)


def test_the_held_out_rows_leave_every_class_to_learn_from():
    X, y = np.arange(41.0)[:, None], ["a"] * 20 + ["b"] * 20 + ["rare"]
    options = {"early_stopping_rounds": 50, "validation_fraction": 0.6, "min_samples_leaf": 1}
    for seed in range(5):
        model = vf.GradientBoosting(100, seed=seed, max_depth=0, **options).fit(X, y)
        assert_allclose(model.predict_proba(X[:1]), np.array([[8, 8, 1]]) / 17)


def test_a_validation_set_is_matched_by_name_and_label():
    X, y = tables.penguins()
    held_X, held_y = X[y != "Adelie"], y[y != "Adelie"]
    model = vf.GradientBoosting(5)
    history = model.fit(X, y, validation=(held_X, held_y)).history()
    given = model.predict_proba(held_X)[held_y.to_numpy()[:, None] == model.classes_]
    assert history["validation"].iloc[-1] == pytest.approx(-np.log(given).mean())
    recoded = held_X.iloc[:, ::-1].assign(extra=1j).astype({"island": "category"})
    numbered = held_X.set_axis(range(X.shape[1]), axis=1)
    for table in (recoded, numbered, held_X.to_numpy()):
        validation = table, pd.Categorical(held_y, ["Gentoo", "other", "Chinstrap"])
        assert_frame_equal(model.fit(X, y, validation=validation).history(), history)


@pytest.mark.parametrize("labels", [[3, 5, 10], [False, True]], ids=str)
def test_a_validation_set_of_one_class(labels):
    X, y = np.arange(90.0)[:, None], np.repeat(labels, 90 // len(labels))
    model = vf.GradientBoosting(3, mode="classification").fit(X, y, validation=(X[-5:], y[-5:]))
    expected = -np.log(model.predict_proba(X[-5:])[:, -1]).mean()
    assert model.history()["validation"].iloc[-1] == pytest.approx(expected)


def test_class_weights_count_in_the_validation_loss():
    X, y, options = problem_for("three classes")
    model = vf.GradientBoosting(3, class_weight={0: 5}, **options).fit(X, y, validation=(X, y))
    assert_allclose(model.history()["validation"], model.history()["training"])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda X, y: (X,), r"validation must be \(X, y\)"),
        (lambda X, y: X, r"validation must be \(X, y\)"),
        (lambda X, y: (X[:0], y[:0]), "validation set.*no rows"),
        (lambda X, y: (X, y[1:]), "validation set"),
        (lambda X, y: (X, None), "validation set"),
        (lambda X, y: (X, y.replace("Gentoo", "Emperor")), "validation set.*Emperor"),
        (lambda X, y: (X, y.mask(y == "Gentoo")), "validation set.*missing"),
        (lambda X, y: (X.drop(columns="island"), y), "validation set.*island"),
        (lambda X, y: (X.assign(year="soon"), y), "validation set.*year"),
        (lambda X, y: (X, y, -np.ones(len(y))), "validation set.*sample_weight"),
    ],
)
def test_a_bad_validation_set(change, words):
    X, y = tables.penguins()
    with pytest.raises(ValueError, match=words):
        vf.GradientBoosting(2).fit(X, y, validation=change(X, y))


def test_too_few_rows_to_hold_out():
    with pytest.raises(ValueError, match="validation_fraction"):
        vf.GradientBoosting(9, early_stopping_rounds=3).fit([[1], [2]], [1.0, 2.0])


def test_the_plot_shows_the_history():
    model = vf.GradientBoosting(early_stopping_rounds=3, **OVERFITTING).fit(*tables.diabetes())
    training, validation, kept = model.plot_history(Figure().subplots()).lines
    assert_array_equal(training.get_ydata(), model.history()["training"])
    assert_array_equal(validation.get_ydata(), model.history()["validation"])
    assert kept.get_xdata()[0] == model.ntrees_
