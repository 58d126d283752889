"""Partial dependence, against its definition and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.inspection import partial_dependence
from support import tables
from support.generated import mixed_problem
from support.models import every_model

import vectorforge_py as vf


def by_definition(predict, X, grid):
    return np.array(
        [np.mean(predict(X.assign(**point)), axis=0) for point in grid.to_dict("records")]
    )


@every_model
@pytest.mark.parametrize("criterion", ["squared_error", "gini"])
@pytest.mark.parametrize("columns", [["gaps"], ["text", "normal"]], ids=str)
def test_it_is_the_mean_prediction(make, criterion, columns):
    X, y = mixed_problem(criterion)
    classifies = criterion == "gini"
    model = make().fit(X, np.array(["b", "c", "a"])[y] if classifies else y)
    table = model.partial_dependence(X.iloc[:, ::-1], columns, points=5)
    outputs = ["probability_a", "probability_b", "probability_c"] if classifies else ["prediction"]
    assert table.columns.tolist() == columns + outputs
    assert len(table) == 5 ** len(columns)
    expected = by_definition(
        model.predict_proba if classifies else model.predict, X, table[columns]
    )
    assert_allclose(table[outputs].squeeze(), expected, rtol=1e-12, atol=1e-14)


@pytest.mark.slow
@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("columns", [["a"], ["day"], ["shop"], ["b", "a"]], ids=str)
def test_a_booster_follows_derived_features_and_fallbacks_over_many_rows(classes, columns):
    def table(rows, shops):
        rng = np.random.default_rng(rows)
        a, b, shop = *rng.lognormal(size=(2, rows)), rng.integers(shops, size=rows)
        day = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(300, size=rows), "D")
        X = pd.DataFrame({"a": a, "b": b, "day": day, "shop": [f"s{k}" for k in shop]})
        return X, np.tanh(a / b) * 3 + shop % 3 + (day.day_of_week > 4) + rng.normal(size=rows) / 4

    (X, y), new = table(1200, 40), table(12_000, 42)[0]
    y = pd.qcut(y, classes, list("abc")[:classes]) if classes else y
    model = vf.GradientBoosting(learning_rate=0.8).fit(X, y)
    assert len(model.features()) > 4
    found = model.partial_dependence(new, columns, points=9)
    expected = by_definition(model.predict_proba if classes else model.predict, new, found[columns])
    assert_allclose(found.drop(columns=columns).squeeze(), expected, rtol=1e-11)


def test_a_huge_prediction_at_one_point_does_not_blur_the_next():
    X = pd.DataFrame(np.random.default_rng(0).integers(50, size=(2000, 2)), columns=["a", "b"])
    y = np.where(X["a"] < 5, 1e12, X["a"] / 1000)
    model = vf.GradientBoosting(100, loss="absolute_error").fit(X, y)
    found = model.partial_dependence(X, "a")
    assert_allclose(found["prediction"], by_definition(model.predict, X, found[["a"]]), rtol=1e-9)


@pytest.mark.new_peer
def test_scikit_learn_agrees():
    X, y = tables.diabetes()
    model = vf.RandomForestRegressor(10, random_state=0).fit(X, y)
    ours = model.partial_dependence(X, "bmi")
    theirs = partial_dependence(
        model, X, ["bmi"], custom_values={"bmi": ours["bmi"]}, method="brute"
    )
    assert_allclose(ours["prediction"], theirs["average"][0], rtol=1e-12)


def test_the_grid_has_the_type_of_its_column():
    days = pd.date_range("1945-05-01", periods=9)
    X = pd.DataFrame(
        {
            "day": days,
            "wait": days - days[0],
            "x": [-np.inf, np.nan, *range(7)],
            "size": pd.Categorical(list("SML") * 3, list("SML"), ordered=True),
            "town": list("abbcccddd"),
        }
    )
    tree = vf.DecisionTree().fit(X, np.arange(9))

    def grid(column, points=None):
        return tree.partial_dependence(X, column, points=points)[column].tolist()

    assert grid("day", 3) == days[::4].tolist()
    assert grid("wait") == X["wait"].tolist()
    assert grid("x") == list(range(7))
    assert grid("size") == ["S", "M", "L"]
    assert grid("town", 2) == ["c", "d"]


def test_sparse_dense_and_threads_give_the_same():
    X = scipy.sparse.random(3000, 30, 0.2, "csr", random_state=0)
    model = vf.RandomForest(20, mode="regression").fit(X, X.toarray()[:, :3].sum(axis=1))
    expected = model.set_params(n_jobs=1).partial_dependence(X.toarray(), [2, 0])
    assert expected["prediction"].std() > 0.01
    assert_array_equal(model.set_params(n_jobs=2).partial_dependence(X, ["x3", "x1"]), expected)


def test_other_outcomes():
    X, y = mixed_problem("poisson")
    rates = vf.GradientBoosting(5, loss="poisson").fit(X, y, offset=X["normal"] / 9)
    table = rates.partial_dependence(X, "few")
    assert_allclose(
        table["prediction"], by_definition(lambda X: rates.predict(X, offset=0), X, table[["few"]])
    )
    both = vf.DecisionTree().fit(X, pd.DataFrame({"p": y, "q": -y}))
    table = both.partial_dependence(X, "few")
    assert_allclose(
        table[["prediction_p", "prediction_q"]], by_definition(both.predict, X, table[["few"]])
    )


def test_a_column_that_is_named_as_the_result():
    X = pd.DataFrame({"prediction": [1.0, 2.0]})
    table = vf.DecisionTree().fit(X, [5, 7]).partial_dependence(X, "prediction")
    assert table.to_dict("list") == {"prediction": [1, 2], "prediction_": [5, 7]}


@pytest.mark.parametrize(
    ("rows", "columns", "message"),
    [
        (slice(9), "size", 'no column "size"'),
        (slice(9), 4, "not one of the model's 4 columns"),
        (slice(9), ["few", "few"], "two different ones"),
        (slice(9), ["few", "gaps", "text"], "two different ones"),
        (slice(0), "few", "no rows"),
    ],
)
def test_refusals(rows, columns, message):
    X, y = mixed_problem()
    with pytest.raises(ValueError, match=message):
        vf.DecisionTree().fit(X, y).partial_dependence(X[rows], columns)


@pytest.mark.parametrize("step", ["D", "5h"])
def test_a_weekly_cycle_does_not_pass_for_swings_over_the_years(step):
    times = pd.Series(pd.date_range("2015-01-01", "2019-01-01", freq=step))
    X, y = times.to_frame("at"), 10.0 * (times.dt.day_of_week < 5) + (times.dt.year >= 2017)
    tree = vf.DecisionTree(derive=True).fit(X, y)
    curve = tree.partial_dependence(X, "at")
    assert len(curve) == 50
    assert curve["at"].between(times.min(), times.max()).all()
    assert (curve["prediction"] == 10 + (curve["at"].dt.year >= 2017)).all()
    week = X[X["at"] < "2015-01-08"]
    assert set(tree.partial_dependence(week, "at")["prediction"]) == {0, 10}
