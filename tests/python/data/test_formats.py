"""Numbers and dates as people spell them give the model that the clean values give."""

import datetime
import pickle
import re
import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal
from support.fixtures import FOLDERS, read_table
from support.spelled import NUMBERS, SPELLINGS, spelled_table

import vectorforge_py as vf

pytestmark = pytest.mark.filterwarnings("error")


def fitted(cells):
    return vf.DecisionTree(None).fit({"x": cells}, np.arange(len(cells)))


def assert_reads(fit_cells, cells, values):
    """A scaler that was fitted on `fit_cells` takes the new cells for those values."""
    scaler = vf.StandardScaler().fit(pd.DataFrame({"x": fit_cells}))
    found = scaler.transform(pd.DataFrame({"x": pd.Series(cells, dtype=object)}))
    assert_array_equal(found, scaler.transform(pd.DataFrame({"x": values})))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("name", SPELLINGS)
def test_a_spelled_column_gives_the_clean_columns_tree(name, seed):
    clean, spelled, y = spelled_table([name], seed)
    expected, tree = vf.DecisionTree(None).fit(clean, y), vf.DecisionTree(None).fit(spelled, y)
    assert_frame_equal(tree.splits(), expected.splits(), check_exact=True)
    assert_frame_equal(tree.schema(), expected.schema().assign(format=name))
    assert expected.schema()["format"].tolist() == [""]
    assert vf.DecisionTree(None).fit(spelled[::-1], y[::-1]).to_bytes() == tree.to_bytes()

    new_clean, new_spelled, _ = spelled_table([name], seed + 100)
    answers = expected.predict(new_clean)
    for model in (tree, vf.load_model(tree.to_bytes()), pickle.loads(pickle.dumps(tree))):
        assert_array_equal(model.predict(new_spelled), answers)
        assert_array_equal(model.predict(new_clean), answers)
    assert [tree.predict(row)[0] for row in new_spelled.to_dict("records")] == answers.tolist()


@pytest.mark.parametrize(
    "model",
    [
        vf.RandomForest(3, mode="regression"),
        vf.GradientBoosting(3, min_samples_leaf=2),
        vf.AdaBoost(3),
        vf.DecisionTreeRegressor(random_state=0),
        vf.KNN(mode="regression"),
        vf.LinearRegression(),
        vf.Pipeline([vf.StandardScaler(), vf.RidgeRegression()]),
    ],
    ids=lambda model: type(model).__name__,
)
def test_every_model_reads_x_and_y_alike(model):
    clean, spelled, _ = spelled_table(["1.234,5", "1234.5%", "$1,234.5"], 0)
    whole = clean.notna().all(axis=1)
    X, text = (table[whole].iloc[:, :2] for table in (clean, spelled))
    y, y_text = clean["$1,234.5"][whole], spelled["$1,234.5"][whole]
    expected, score = model.fit(X, y).predict(X), model.score(X, y)
    assert_array_equal(model.fit(text, y_text).predict(text), expected)
    assert model.score(text, y_text) == score


@pytest.mark.parametrize(
    ("cells", "values", "name"),
    [
        (["$100,309", "$52,000"], [100309, 52000], "$1,234.5"),
        (["38,2518", "1,018"], [38.2518, 1.018], "1234,5"),
        (["0,125", "1,018"], [0.125, 1.018], "1234,5"),
        (["1,018", "2,000,000"], [1018, 2e6], "1,234.5"),
        (["1.018", "2.000.000"], [1018, 2e6], "1.234,5"),
        (["(1,200)", "3.5"], [-1200, 3.5], "1,234.5"),
        (["45%", "(5)%", "(6%)", "7 %", "0"], [45, -5, -6, 7, 0], "1234%"),
        (["12 kg", "7kg"], [12, 7], "1234 kg"),
        (["1 year", "2 years"], [1, 2], "1234 years"),
        (["$5k", "$7.5k"], [5, 7.5], "$1234.5 k"),
        (["1,5E-03", "2"], [0.0015, 2], "1234,5"),
    ],
)
def test_a_few_numbers(cells, values, name):
    assert_reads(cells, cells, values)
    assert fitted(cells).schema()["format"][0] == name


@pytest.mark.parametrize(
    ("cells", "times", "name"),
    [
        (["1 Aug 2008", "Sept. 2, 2008"], ["2008-08-01", "2008-09-02"], "Mon. DD, YYYY"),
        (["15-AUG-49", "1-aug-50"], ["2049-08-15", "1950-08-01"], "DD-Mon-YY"),
        (["01-Jan-08", "01-Feb-15"], ["2008-01-01", "2015-02-01"], "DD-Mon-YY"),
        (["2008-02-01", "15/05/2008"], ["2008-02-01", "2008-05-15"], "DD/MM/YYYY"),
        (["1/1/2020", "2/2/2021"], ["2020-01-01", "2021-02-02"], "DD/MM/YYYY or MM/DD/YYYY"),
        (
            ["5/13/24 12:05 AM", "5/1/24 12 pm", "5/2/24"],
            ["2024-05-13 00:05", "2024-05-01 12:00", "2024-05-02 00:00"],
            "MM/DD/YY hh:mm AM",
        ),
    ],
)
def test_a_few_dates(cells, times, name):
    tree = fitted(cells)
    assert_frame_equal(tree.splits(), fitted(pd.to_datetime(times)).splits(), check_exact=True)
    assert tree.schema()["format"][0] == name


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["03/04/2024", "05/06/2024"], "2024-04-03 (DD/MM/YYYY) or 2024-03-04 (MM/DD/YYYY)"),
        (["24/05/15", "24/06/28"], "2015-05-24 (DD/MM/YY) or 2024-05-15 (YY/MM/DD)"),
        (["15/05/2008", "05/16/2008"], '"05/16/2008" cannot have the day first, nor "15/05/2008"'),
        (["1,018", "950"], '"1,018", which may be 1018 or 1.018'),
        (["1.018 €", "950 €"], '"1.018 €", which may be 1.018 or 1018'),
        (["$3.459", "$3"], '"$3.459", which may be 3.459 or 3459'),
        ([f"{k} kg" for k in range(11)] + ["5 lb"], 'different units, such as "0 kg" and "5 lb"'),
        ([f"${k}" for k in range(11)] + ["€5"], 'different units, such as "$0" and "€5"'),
        ([f"{k}%" for k in range(11)] + ["0.45"], 'different units, such as "0.45" and "0%"'),
        ([f"{k},5" for k in range(11)] + ["2.5"], '"2.5", which needs the point'),
        ([f"{k} kg" for k in range(40)] + ["heavy"], 'such as "heavy"'),
        ([f"{k}/01/2024" for k in range(1, 32)] + ["1/2/2024", "31/02/2024"], '"31/02/2024"'),
    ],
)
def test_a_doubtful_column_is_refused_unless_it_is_categorical(cells, message):
    with pytest.raises(ValueError, match=f'column "x" .*{re.escape(message)}.*Categorical'):
        fitted(cells)
    assert fitted(pd.Categorical(cells)).schema()["kind"][0] == "category"


@pytest.mark.parametrize(
    "cells",
    [
        ["4 door", "2 door"],
        ["4-door", "2-door"],
        ["1st", "2nd"],
        ["A1", "B2"],
        ["3G", "4G", "5G"],
        ["1", "1-", "2", "2-"],
        ["18-24", "25-34"],
        ["6 months", "1 year", "2 years"],
        ["500 GB", "1 TB"],
        ["10-10-10", "5-10-15"],
        ["1.2.10", "1.3.11"],
        ["2020.1.3", "2021.2.1"],
        ["May", "June"],
        ["Aug-08", "Sep-09"],
        ["1/2", "3/4"],
        ["11/02/2", "10/05/3"],
        ["03/04/2024"],
    ],
    ids=str,
)
def test_a_few_labels_stay_categories(cells):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* looks like numbers")
        schema = fitted(cells).schema()
    assert (schema["levels"][0], schema["format"][0]) == (sorted(cells), "")


def test_a_new_cell_is_read_as_the_fits_column_was():
    assert_reads(["1,018.5", "2"], ["1,018", "1.018", "?"], [1018, 1.018, np.nan])
    assert_reads(["1.018,5 €", "2 €"], ["1,018", "1.018 €", "2.5", "7"], [1.018, 1018, 2.5, 7])
    assert_reads(["1 kg", "2 kg"], ["2,5 kg", "2.5 kg", "1,000,000"], [2.5, 2.5, 1e6])
    assert_reads(["$1", "$2"], ["$1,018", "$2.50"], [1018, 2.5])
    assert_reads(["1.018,5", "2"], [1.018, "1.018", Decimal("2.000")], [1.018, 1018, 2])
    day_first = fitted(["04/03/2024", "03/04/2024", "15/05/2024"])
    month_first = fitted(["03/04/2024", "04/03/2024", "05/15/2024"])
    assert day_first.predict({"x": "03/04/2024"}) == [1]
    assert month_first.predict({"x": "03/04/2024"}) == [0]
    for april_3 in ("2024-04-03", "2024/4/3", "3 April 2024", datetime.date(2024, 4, 3)):
        assert day_first.predict({"x": april_3}) == month_first.predict({"x": april_3}) == [1]


@pytest.mark.parametrize(
    ("cells", "cell"),
    [
        (["1 kg", "2 kg"], "5 lb"),
        (["1 kg", "2 kg"], "1,018 kg"),
        (["$1", "$2"], "€5"),
        (["1,5", "2,5"], "1.018"),
        (["1,018.5", "2"], "1,5"),
        (["1.5", "2.5"], "1,018.5"),
        (["15/05/2024", "16/05/2024"], "05/15/2024"),
        (["1 Aug 2008", "2 Aug 2008"], "03/04/2024"),
        (["Aug 2008", "Sep 2008"], "03/04/2024"),
        (["2008/08/01", "2008/08/02"], "03/04/24"),
        (["1/1/2020", "1/1/2021"], "03/04/2024"),
        (["2008-08-01", "2008-08-02"], "1 Aug 2008"),
    ],
)
def test_a_new_cell_that_the_format_does_not_settle_is_refused(cells, cell):
    tree = fitted(cells)
    ending = re.escape(tree.schema()["format"][0])
    with pytest.raises(ValueError, match=f'column "x".*row 1.*"{re.escape(cell)}".*{ending}$'):
        tree.predict({"x": cell})


def test_a_stored_format_reads_new_rows():
    tree, X = vf.load_model(FOLDERS[3] / "tree-formats.vf"), read_table()
    assert tree.schema()["format"].tolist() == ["1234,5 kg", "DD/MM/YYYY"]
    spelled = X.assign(
        a=[f"{a} kg".replace(".", ",") for a in X["a"]], day=X["day"].dt.strftime("%d/%m/%Y")
    )
    assert_array_equal(tree.predict(spelled), tree.predict(X))


X = np.arange(60.0)[:, None]


def test_a_y_of_a_few_labels_is_classes_unless_the_mode_says_otherwise():
    y = ["10%"] * 30 + ["20%"] * 30
    assert vf.DecisionTree().fit(X, y).predict([[0], [59]]).tolist() == ["10%", "20%"]
    assert vf.DecisionTree(mode="regression").fit(X, y).predict([[0], [59]]).tolist() == [10, 20]


def test_each_target_has_its_own_format():
    y = pd.DataFrame({"a": X[:, 0] * 100.5, "b": X[:, 0] ** 2 / 4})
    text = pd.DataFrame({"a": map(NUMBERS["1.234,5"], y["a"]), "b": map("${:,}".format, y["b"])})
    for model in (vf.DecisionTree(), vf.GradientBoosting(2)):
        assert model.fit(X, text).to_bytes() == model.fit(X, y).to_bytes()


def test_a_validation_set_is_read_as_the_training_rows_were():
    def fit(spell):
        values, later = X[:, 0] * 100.5, [1018, 2500]
        rows, validation = (({"x": spell(v)}, spell(v)) for v in (values, later))
        return vf.GradientBoosting(5, min_samples_leaf=2).fit(*rows, validation=validation)

    booster = fit(lambda values: [NUMBERS["1.234,5"](value) for value in values])
    assert_frame_equal(booster.history(), fit(np.array).history(), check_exact=True)


def test_times_are_read_as_a_column_is():
    days = pd.date_range("2024-01-01", periods=60)
    booster = vf.GradientBoosting(5, min_samples_leaf=2, early_stopping_rounds=2)
    expected = booster.fit(X, X[:, 0], time=days).to_bytes()
    assert booster.fit(X, X[:, 0], time=days.strftime("%d.%m.%Y")).to_bytes() == expected


@pytest.mark.parametrize(
    "values",
    [range(52_000, 61_500, 250), np.random.default_rng(0).integers(30_000, 99_000, 60)],
    ids=["round", "spread"],
)
def test_salaries_of_five_digits_do_not_pass_for_postcodes(values):
    with pytest.raises(ValueError, match='column "x" holds whole numbers as text'):
        fitted([str(value) for value in values])


@pytest.mark.parametrize(
    "values",
    [range(90_001, 96_000, 97), range(10_000, 14_000), range(20_000_001, 90_000_000, 1_234_567)],
    ids=["one state's postcodes", "serial numbers", "long ids"],
)
def test_codes_of_one_length_stay_categories(values):
    assert fitted([str(value) for value in values]).schema()["kind"][0] == "category"
