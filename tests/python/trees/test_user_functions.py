"""A loss, a metric and callbacks that the user wrote."""

import pickle
import threading

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn import metrics
from sklearn.datasets import make_classification, make_friedman1

import vectorforge_py as vf

X, Y = make_friedman1(1600, noise=1, random_state=0)
NEW, NEW_Y = make_friedman1(3000, noise=1, random_state=1)
both_kinds = pytest.mark.parametrize("ntrees", [30, "auto"])


def squared_error(y, raw):
    return raw - y, np.ones_like(y)


def logistic(y, raw):
    share = expit(raw)
    return share - y, share * (1 - share)


def poisson(y, raw):
    return np.exp(raw) - y, np.exp(raw)


@pytest.mark.parametrize("weights", [None, np.arange(len(Y)) % 3])
@pytest.mark.parametrize("options", [{}, {"max_samples": 0.5}, {"early_stopping_rounds": 3}])
def test_squared_error_by_hand_is_the_built_in_one(options, weights):
    ours, built_in = (
        vf.GradientBoosting(30, loss=loss, **options).fit(X, Y, weights)
        for loss in (squared_error, None)
    )
    assert_allclose(ours.predict(NEW), built_in.predict(NEW), rtol=1e-9)
    assert_allclose(2 * ours.history()["training"], built_in.history()["training"], rtol=1e-6)


def test_an_automatic_fit_chooses_as_for_the_built_in_loss():
    ours, built_in = (vf.GradientBoosting(loss=loss).fit(X, Y) for loss in (squared_error, None))
    assert ours.chosen_params_ == pytest.approx(built_in.chosen_params_)
    assert_allclose(ours.predict(NEW), built_in.predict(NEW), rtol=1e-6)


@pytest.mark.slow
@both_kinds
@pytest.mark.parametrize("common", [0.5, 0.97])
def test_a_logistic_loss_is_as_good_as_the_built_in_one(ntrees, common):
    X, y = make_classification(12_000, weights=[common], flip_y=0.01, random_state=0)
    ours, built_in = (
        vf.GradientBoosting(ntrees, loss=loss).fit(X[:3000], labels[:3000])
        for loss, labels in ((logistic, y), (None, y == 1))
    )
    loss = metrics.log_loss(y[3000:], expit(ours.predict(X[3000:])))
    assert loss < 1.05 * metrics.log_loss(y[3000:], built_in.predict_proba(X[3000:]))


def test_the_start_is_the_best_constant_even_where_a_newton_step_would_overflow():
    counts = np.round(Y * 1000)
    model = vf.GradientBoosting(1, loss=poisson, learning_rate=1e-12).fit(X, counts)
    assert_allclose(np.exp(model.predict(X[:1])), counts.mean(), rtol=1e-5)


def test_the_function_gets_the_offset_in_its_scores():
    offset = X[:, 0] * 5
    ours, built_in = (
        vf.GradientBoosting(10, loss=loss).fit(X, Y, offset=offset).predict(X, offset=offset)
        for loss in (squared_error, "squared_error")
    )
    assert_allclose(ours, built_in, rtol=1e-9)


@both_kinds
def test_it_is_called_with_all_rows_on_the_callers_thread_at_any_thread_count(ntrees):
    def watched(y, raw):
        calls.add((threading.get_ident(), len(y), len(raw)))
        return squared_error(y, raw)

    calls = set()
    one, several = (vf.GradientBoosting(ntrees, loss=watched, n_jobs=n).fit(X, Y) for n in (1, 3))
    assert calls == {(threading.get_ident(), len(Y), len(Y))}
    assert one.to_bytes() == several.to_bytes()


def test_a_function_that_changes_or_keeps_its_arguments_does_no_harm():
    def spoiling(y, raw):
        kept.append(raw)
        result = squared_error(y, raw)
        y[:], raw[:] = 0, 0
        return result

    kept = []
    ours, clean = (vf.GradientBoosting(5, loss=f).fit(X, Y) for f in (spoiling, squared_error))
    assert ours.to_bytes() == clean.to_bytes()
    assert not np.concatenate(kept).any()


def test_a_saved_model_needs_no_function_until_it_is_refitted():
    model = vf.GradientBoosting(5, loss=lambda y, raw: squared_error(y, raw)).fit(X, Y)
    loaded = vf.load_model(model.to_bytes())
    assert_array_equal(loaded.predict(NEW), model.predict(NEW))
    values, base = loaded.explain(NEW[:20])[:2]
    assert_allclose(values.sum(axis=1) + base, model.predict(NEW[:20]))
    with pytest.raises(ValueError, match="loss was a function"):
        loaded.fit(X, Y)
    assert loaded.set_params(loss=squared_error).fit(X, Y).to_bytes() == model.to_bytes()
    assert_array_equal(pickle.loads(pickle.dumps(loaded)).predict(NEW), model.predict(NEW))


def at_row_3(values, value):
    return np.where(np.arange(len(values)) == 3, value, values)


FAULTS = {
    "returned 1599 gradients and 1600 hessians for 1600 rows": lambda g, h: (g[1:], h),
    "did not return two flat vectors": lambda g, h: g,
    "did not return two flat": lambda g, h: (g[:, None], h[:, None]),
    "did not return two": lambda g, h: None,
    "returned NaN as the gradient": lambda g, h: (at_row_3(g, np.nan), h),
    "returned NaN as the hessian": lambda g, h: (g, at_row_3(h, np.nan)),
    "returned -1 as the hessian": lambda g, h: (g, at_row_3(h, -1)),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_bad_result_names_its_round_and_leaves_the_previous_model(message):
    def faulty(y, raw):
        result = squared_error(y, raw)
        return FAULTS[message](*result) if np.allclose(raw, after_two) else result

    model = vf.GradientBoosting(9, loss=squared_error).fit(X, Y)
    after_two, before = model.predict(X, ntrees=2), model.to_bytes()
    with pytest.raises(ValueError, match=f"in round 3, the loss function {message}"):
        model.set_params(loss=faulty).fit(X, Y)
    assert model.to_bytes() == before


@both_kinds
@pytest.mark.parametrize("role", ["loss", "metric", "callbacks"])
def test_an_exception_reaches_the_caller_unchanged(ntrees, role):
    def failing(*arguments):
        raise error

    error = ZeroDivisionError("of the user's")
    model = vf.GradientBoosting(3).fit(X, Y)
    before = model.predict(NEW)
    model.set_params(ntrees=ntrees, n_jobs=2, **({} if role == "callbacks" else {role: failing}))
    with pytest.raises(ZeroDivisionError) as caught:
        model.fit(X, Y, callbacks=[failing] * (role == "callbacks"))
    assert caught.value is error
    assert_array_equal(model.predict(NEW), before)


@both_kinds
def test_a_metric_by_hand_stops_where_the_named_one_does(ntrees):
    ours, named = (
        vf.GradientBoosting(ntrees, learning_rate=0.7, metric=metric, early_stopping_rounds=2).fit(
            X, Y, validation=(NEW, NEW_Y)
        )
        for metric in (metrics.mean_absolute_error, "mae")
    )
    assert_allclose(ours.predict(NEW), named.predict(NEW))
    assert_allclose(ours.history()["validation_metric"], named.history()["validation_mae"])


@pytest.mark.parametrize("labels", [["no", "yes"], ["a", "b", "c"]])
def test_a_metric_of_classes_gets_their_labels_and_probabilities(labels):
    y = np.array(labels)[np.digitize(Y, [13, 17][: len(labels) - 1])]
    history = vf.GradientBoosting(5, metric=metrics.log_loss).fit(X, y).history()
    assert_allclose(history["training_metric"], history["training"])


@pytest.mark.parametrize("levels", [["low", "high"], ["high", "low"], ["low", "mid", "high"]])
def test_a_metric_gets_the_probabilities_of_a_categorical_in_sorted_order(levels):
    y = pd.Categorical.from_codes(np.digitize(Y, [13, 17][: len(levels) - 1]), levels)
    history = vf.GradientBoosting(5, metric=metrics.log_loss).fit(X, y).history()
    assert_allclose(history["training_metric"], history["training"])


@pytest.mark.parametrize("result", [np.nan, None, "low", [1, 2]])
def test_a_metric_must_return_one_number(result):
    with pytest.raises(ValueError, match="in round 0, the metric function did not return one"):
        vf.GradientBoosting(5, metric=lambda y, prediction: result).fit(X, Y)


@pytest.mark.parametrize("weights", [None, np.arange(len(Y)) % 4])
def test_average_precision_is_scikit_learns(weights):
    y = Y > 20
    model = vf.GradientBoosting(3, 2, metric="average_precision").fit(X, y, weights)
    shares = model.predict_proba(X)[:, 1]
    expected = metrics.average_precision_score(y, shares, sample_weight=weights)
    assert model.history()["training_average_precision"].iloc[-1] == pytest.approx(expected)


@both_kinds
def test_callbacks_see_each_row_of_the_history_and_change_nothing(ntrees):
    states = []
    watched, plain = (
        vf.GradientBoosting(ntrees, metric="mae").fit(X, Y, validation=(NEW, NEW_Y), callbacks=each)
        for each in ([states.append], None)
    )
    assert watched.to_bytes() == plain.to_bytes()
    assert [state.round for state in states] == list(range(1, len(states) + 1))
    assert len(states) >= watched.ntrees_ / watched.chosen_params_.get("boosters", 1) > 9
    if ntrees != "auto":
        assert [dict(state) for state in states] == plain.history()[1:].to_dict("records")


@pytest.mark.parametrize("options", [{}, {"early_stopping_rounds": 50}])
def test_true_stops_the_fit_and_keeps_the_rounds_so_far(options):
    stopped = vf.GradientBoosting(30, **options)
    stopped.fit(X, Y, callbacks=[lambda state: state.round == 7, lambda state: "not True"])
    assert stopped.ntrees_ == 7
    assert_array_equal(
        stopped.predict(NEW), vf.GradientBoosting(7, **options).fit(X, Y).predict(NEW)
    )


def test_a_callback_stops_an_automatic_fit():
    rounds = []
    model = vf.GradientBoosting()
    model.fit(X, Y, callbacks=[lambda state: rounds.append(state.round) or state.round == 7])
    assert rounds == [1, 2, 3, 4, 5, 6, 7]
    assert 0 < model.score(NEW, NEW_Y) < vf.GradientBoosting().fit(X, Y).score(NEW, NEW_Y)


def test_a_callback_must_be_a_function():
    with pytest.raises(TypeError, match="callbacks must be a list of functions"):
        vf.GradientBoosting(3).fit(X, Y, callbacks=["verbose"])


def test_raw_scores_on_another_scale_have_no_score_and_no_probabilities():
    def logistic(y, raw):
        p = 1 / (1 + np.exp(-raw))
        return p - y, p * (1 - p)

    y = np.median(Y) < Y
    model = vf.GradientBoosting(5, loss=logistic).fit(X, y)
    with pytest.raises(ValueError, match="another scale"):
        model.score(X, y * 1.0)
    with pytest.raises(ValueError, match="apply that loss's link"):
        model.predict_proba(X)
    squared = vf.GradientBoosting(5, loss=lambda y, raw: (raw - y, np.ones_like(y))).fit(X, Y)
    assert squared.score(X, Y) == vf.GradientBoosting(5).fit(X, Y).score(X, Y)
