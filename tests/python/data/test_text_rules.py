"""What a fit makes of plain text, in X and in y."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

import vectorforge_py as vf

pytestmark = pytest.mark.filterwarnings("error")

ROWS = 60
Y = np.random.default_rng(0).normal(size=ROWS)
AMOUNTS = np.arange(ROWS) * 1234.5 + 1000.25
DAYS = pd.date_range("2023-12-01", periods=ROWS, freq="7D")
MARKERS = [" ", "?", "-", ".", "NA", "n/a", "NULL", "None", "nan", "#N/A", "#DIV/0!", "\u00a0"]


def fitted(cells, model=None):
    X = pd.DataFrame({"x": cells})
    return (model or vf.DecisionTree(None, derive=False)).fit(X, Y[: len(X)])


def kind_of(cells):
    return fitted(cells).schema()["kind"][0]


def with_cell(values, cell):
    return np.array([*values[:5], cell, *values[6:]], dtype=object)


@pytest.mark.parametrize("marker", MARKERS)
@pytest.mark.parametrize("values", [AMOUNTS, np.arange(ROWS), DAYS, DAYS - DAYS[0], AMOUNTS > 9000])
def test_a_marker_is_a_gap_among_values_and_among_their_text(values, marker):
    typed = pd.Series(values)
    expected = fitted(with_cell(typed.tolist(), None)).to_bytes()
    assert fitted(with_cell(typed.astype(str).tolist(), marker)).to_bytes() == expected
    assert fitted(with_cell(typed.tolist(), marker)).to_bytes() == expected


@pytest.mark.parametrize(
    "model",
    [
        vf.RandomForest(3, mode="regression"),
        vf.GradientBoosting(3, min_samples_leaf=2),
        vf.AdaBoost(3),
        vf.DecisionTreeRegressor(random_state=0),
        vf.KNN(mode="regression"),
        vf.StandardScaler(),
    ],
    ids=lambda model: type(model).__name__,
)
def test_every_model_reads_text_alike(model):
    expected = fitted(with_cell(AMOUNTS, None), model).to_bytes()
    assert fitted(with_cell([f" {x} " for x in AMOUNTS], "?"), model).to_bytes() == expected
    assert getattr(model, "is_categorical_", None) is None


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["1", "2", "3", None], "category"),
        (["02134", "10001", "?"], "category"),
        (["1", "2", "?"], "number"),
        (["+1.5", "-1e3", "Inf", ".5", "5."], "number"),
        (["T", "F"], "number"),
        (["F", "F"], "category"),
        (["NA", "ZA", "-"], "category"),
        (["2024-01", "2024-02"], "date"),
        (["2024-02-29", "2023-02-29"], "category"),
        (["2024-01-01", "2024-01-01 09:30"], "time"),
        (["08:00", "16:00"], "category"),
        (["1st", "2nd", "3rd"], "category"),
        ([" ", ""], "empty"),
        ([f"N{100 + i}" for i in range(ROWS)], "category"),
        ([f"{i}{'ABCDEF'[i % 6]}" for i in range(ROWS)], "category"),
        ([f"10.0.{i}.1" for i in range(ROWS)], "category"),
        ([f"555-{1000 + i}" for i in range(ROWS)], "category"),
        ([f"{i:05}" for i in range(ROWS)], "category"),
        ([f"{i:05}" for i in range(50)] + ["02134-1234"], "category"),
        ([str(10000 + i) for i in range(ROWS)], "category"),
        ([str(i % 24) for i in range(ROWS)], "category"),
        ([str(100 * (i % 10)) for i in range(ROWS)], "category"),
        ([str(10**15 - 30 + i) for i in range(ROWS)], "category"),
        (pd.Categorical([str(20 + i) for i in range(ROWS)]), "category"),
        ([f"{i} High Street, Leeds" for i in range(ROWS)], "text"),
        ([datetime.time(i % 24, i) for i in range(ROWS)], "duration"),
        (pd.Categorical([str(x) for x in AMOUNTS]), "category"),
        (pd.Categorical([f"{x:,}" for x in AMOUNTS], ordered=True), "ordered"),
    ],
)
def test_the_kind_of_a_column(cells, kind):
    assert kind_of(cells) == kind


def test_a_polars_categorical_is_declared():
    X = pl.DataFrame({"x": ["1.5", "2.5"]}, {"x": pl.Categorical})
    assert vf.DecisionTree().fit(X, [0, 1]).schema()["levels"][0] == ["1.5", "2.5"]


@pytest.mark.parametrize(
    "spell",
    [
        lambda time: time.isoformat(),
        lambda time: time.isoformat(" "),
        lambda time: time.tz_convert("Asia/Kolkata").isoformat(),
        lambda time: time.tz_convert("-08:00").strftime("%Y-%m-%dT%H:%M:%S.%f%z"),
        lambda time: time.strftime("%Y-%m-%d %H:%M:%S.%f UTC"),
        lambda time: time.strftime("%Y%m%dT%H%M%S,%fZ"),
    ],
)
def test_iso_times_are_the_instants_that_pandas_holds(spell):
    microseconds = np.random.default_rng(1).integers(-4e15, 4e15, ROWS)
    times = pd.to_datetime(microseconds, unit="us", utc=True)
    assert fitted([spell(time) for time in times]).to_bytes() == fitted(times).to_bytes()


@pytest.mark.parametrize("spell", [str, pd.Timedelta.isoformat, lambda x: str(x.to_pytimedelta())])
def test_durations_as_text_are_the_durations_that_pandas_holds(spell):
    spans = pd.to_timedelta(np.random.default_rng(2).integers(-3e11, 3e11, ROWS), unit="us")
    assert fitted([spell(span) for span in spans]).to_bytes() == fitted(spans).to_bytes()


@pytest.mark.parametrize(
    "cells",
    [
        *([form.format(x) for x in AMOUNTS] for form in ["<{:,}", "~{} kg", "{}+"]),
        *(DAYS.strftime(form) for form in ["%d/%m/%Y %H:%M CET", "%Y %m %d"]),
    ],
    ids=lambda cells: cells[0],
)
def test_values_that_no_format_reads_are_refused_and_few_of_them_get_a_warning(cells):
    message = r'column "x" looks like numbers or dates.* such as "(.+?)".*convert it.*Categorical'
    with pytest.raises(ValueError, match=message) as refusal:
        fitted(cells)
    assert any(f'"{cell}"' in str(refusal.value) for cell in cells)
    with pytest.warns(UserWarning, match=message):
        assert kind_of(cells[:32]) == "category"


@pytest.mark.parametrize("values", [AMOUNTS, np.arange(ROWS), DAYS.date])
def test_a_stray_word_among_values_is_shown(values):
    with pytest.raises(ValueError, match=r'column "x".*"unknown"'):
        fitted(with_cell([str(value) for value in values], "unknown"))
    with pytest.raises(ValueError, match=r"""column "x" mixes.*'unknown'"""):
        fitted(with_cell(values.tolist(), "unknown"))


@pytest.mark.parametrize(("others", "cell"), [(range(3), ""), (range(3), " 4")])
def test_whole_numbers_that_may_be_text_by_accident_get_a_warning(others, cell):
    with pytest.warns(UserWarning, match=f'column "x" holds whole numbers as text.*"{cell}"'):
        assert kind_of([*map(str, others), cell]) == "category"


@pytest.mark.parametrize(
    "cells", [[*AMOUNTS[:20], *["missing"] * 20], [*AMOUNTS[:34], *AMOUNTS[:20], *"abcde"]]
)
def test_numbers_beside_stray_words_get_a_warning(cells):
    with pytest.warns(UserWarning, match='column "x" looks like numbers'):
        assert kind_of([str(cell) for cell in cells]) == "category"


@pytest.mark.parametrize(
    "values",
    [range(20, 80), range(25, 36), range(1950, 2010), range(-6, 6), range(90_000, 120_000, 500)],
    ids=str,
)
@pytest.mark.parametrize("make", [vf.DecisionTree, vf.GradientBoosting, vf.DecisionTreeRegressor])
def test_whole_numbers_that_may_be_quantities_are_refused(make, values):
    cells = pd.Series([*map(str, values), "?"])
    with pytest.raises(ValueError, match=r'column "x" holds whole.*to numbers.*Categorical'):
        fitted(cells[cells != "?"].tolist(), make())


def test_labels_are_trimmed_and_a_blank_one_is_missing():
    expected = fitted(["a", "b", None, "a"]).to_bytes()
    assert fitted([" a", "b\u00a0", "  ", "a\t"]).to_bytes() == expected


@pytest.mark.parametrize("twins", [["LONDON", "London"], ["e\u0301", "é"], ["É", "é"]])
def test_labels_that_differ_only_in_case_stay_apart_with_a_warning(twins):
    with pytest.warns(UserWarning, match=f'column "x" has both "{twins[0]}" and "{twins[1]}"'):
        assert fitted(twins).schema()["levels"][0] == twins
    assert fitted(pd.Categorical(twins)).schema()["levels"][0] == twins


def test_encoders_take_all_text_for_labels():
    assert vf.LabelEncoder().fit(["1.5", "?", "1.50"]).map_ == {"1.5": 0, "?": 1, "1.50": 2}
    amounts = pd.DataFrame({"x": [f"${x}" for x in AMOUNTS]})
    assert vf.OneHotEncoder().fit_transform(amounts).shape == (ROWS, ROWS)


X = np.arange(ROWS)[:, None]


@pytest.mark.parametrize(
    "model", [vf.DecisionTree(), vf.GradientBoosting(2), vf.LinearRegression()]
)
def test_a_text_y_of_numbers_is_regression(model):
    expected, score = model.fit(X, AMOUNTS).to_bytes(), model.score(X, AMOUNTS)
    text = [str(x) for x in AMOUNTS]
    assert model.fit(X, text).to_bytes() == expected
    assert model.score(X, text) == score


@pytest.mark.parametrize("make", [vf.DecisionTree, vf.RandomForest, vf.GradientBoosting, vf.KNN])
def test_a_text_y_of_a_few_whole_values_is_classes(make):
    y = ["0.0"] * 30 + ["1.0"] * 30
    model = make().fit(X, y)
    assert model.to_bytes() == make(mode="classification").fit(X, y).to_bytes()
    assert model.predict([[0], [59]]).tolist() == ["0.0", "1.0"]


def test_a_text_y_of_many_whole_values_is_numbers():
    y = np.arange(ROWS) % 11 * 1.0
    tree = vf.DecisionTree()
    assert tree.fit(X, y.astype(str)).to_bytes() == tree.fit(X, y).to_bytes()


def test_whole_numbers_and_any_text_under_classification_stay_classes():
    assert vf.DecisionTree().fit(X[:2], ["1", "2"]).classes_.tolist() == ["1", "2"]
    explicit = vf.DecisionTree(mode="classification")
    assert explicit.fit(X[:2], ["1.5", "?"]).classes_.tolist() == ["1.5", "?"]
    assert vf.DecisionTree(mode="regression").fit(X[:2], ["1", "2"]).predict([[1]]) == [2]


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (with_cell([str(x) for x in AMOUNTS], "?"), "y has a missing value in row 6"),
        (with_cell(AMOUNTS.tolist(), "?"), "y has a missing value in row 6"),
        (with_cell(["a", "b"] * 30, " "), "y has a missing value in row 6"),
        ([f"<{x:,}" for x in AMOUNTS], "y looks like numbers or dates"),
        ([f"{1000 + i:,}" for i in range(ROWS)], 'y has "1,059", which may be 1059 or 1.059'),
        (DAYS.strftime("%Y-%m-%d"), "y holds dates"),
        (DAYS.strftime("%d/%m/%Y"), "y holds dates"),
        (["0.0", "1.0", "nan"] * 20, "y has a missing value in row 3"),
        (["0", "1", "1.0"] * 20, 'y has both "1" and "1.0"'),
        ([str(20 + i) for i in range(ROWS)], 'whole numbers as text.*mode="regression"'),
        (["yes", "Yes", "no"] * 20, 'y has both "Yes" and "yes"'),
        (["yes", "yes ", "no"] * 20, 'y has both "yes" and "yes "'),
    ],
)
def test_a_doubtful_y_is_refused(y, message):
    with pytest.raises(ValueError, match=message):
        vf.DecisionTree().fit(X, y)


def test_a_score_refuses_classes_in_another_case():
    tree = vf.DecisionTree().fit(X[:2], ["no", "yes"])
    with pytest.raises(ValueError, match='"NO" and "no"'):
        tree.score(X[:2], ["NO", "YES"])
    assert vf.accuracy_score(["a", "A"], ["A", "A"]) == 0.5


def test_declared_classes_may_differ_only_in_case():
    assert vf.DecisionTree().fit(X[:2], pd.Categorical(["a", "A"])).classes_.tolist() == ["A", "a"]


@pytest.mark.parametrize(
    "model", [vf.DecisionTree(mode="classification"), vf.RandomForest(), vf.KNN(1)]
)
def test_classes_that_one_double_would_merge_are_refused(model):
    with pytest.raises(ValueError, match="too close for a float"):
        model.fit(X[:2], [Decimal(1), Decimal("1.00000000000000000001")])


@pytest.mark.parametrize(
    "y",
    [
        np.arange(ROWS) % 10 * 7,
        np.arange(ROWS) % 12 + 3.0,
        np.arange(ROWS) % 2 == 0,
        [str(i % 30 * 2) for i in range(ROWS)],
        pd.Categorical(np.arange(ROWS) / 2),
    ],
)
@pytest.mark.parametrize("make", [vf.RandomForest, vf.KNN])
def test_a_model_without_a_mode_takes_what_is_clearly_classes(make, y):
    expected = make(2, mode="classification").fit(X, y).to_bytes()
    assert make(2).fit(X, y).to_bytes() == expected


@pytest.mark.parametrize(
    "y",
    [np.arange(ROWS) % 11 * 2, np.arange(ROWS) % 13, Y, Y.astype(str), DAYS, [0.5, 1] * 30],
    ids=["gaps", "few rows each", "fractions", "text", "dates", "two values"],
)
@pytest.mark.parametrize("make", [vf.RandomForest, vf.KNN])
def test_a_model_without_a_mode_refuses_any_other_y(make, y):
    with pytest.raises(ValueError, match=r'mode="regression".*mode="classification"'):
        make(2).fit(X, y)
