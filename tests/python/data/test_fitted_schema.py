"""At prediction the fitted schema decides how a column is read."""

import io
import json
import sqlite3
from contextlib import closing

import narwhals as nw
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from support import fixtures

import vectorforge_py as vf

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

UNSEEN = -1


def lookup(labels):
    """A tree that predicts each label's position. An unseen label follows the heaviest one."""
    X = pd.DataFrame({"x": pd.Categorical([*map(str, labels), "other"])})
    weights = [1] * len(labels) + [100]
    return vf.DecisionTree(None).fit(X, [*range(len(labels)), UNSEEN], weights)


@pytest.mark.parametrize(
    ("known", "given", "expected"),
    [
        ([7, 100000], [7, 100000, 8], [0, 1, UNSEEN]),
        ([7, 100000], [7.0, 1e5], [0, 1]),
        ([7, 100000], ["7.0", "1e+05", "007"], [0, 1, UNSEEN]),
        (["1e+05", "1e-04"], [1e5, 1e-4], [0, 1]),
        ([0.1, 1 / 3], np.float32([0.1]), [0]),
        ([0.1, 1 / 3], [0.333333333333333], [1]),
        ([0.1, 1 / 3], pd.array([0.1], "Float32"), [0]),
        ([float(np.float32(0.1))], np.float32([0.1]), [0]),
        (["02134", "10001"], [2134, 10001], [0, 1]),
        (["02134", "002134"], [2134], [UNSEEN]),
        (["02134", "2134"], [2134], [1]),
        (["TRUE", "FALSE"], [True, False], [0, 1]),
        (["TRUE", "FALSE"], [1, 0], [0, 1]),
        (["TRUE", "1"], [True], [0]),
        (["F", "M"], [0], [UNSEEN]),
        (["London", "Leeds"], ["london ", "LONDON", "Londo"], [0, 0, UNSEEN]),
        (["é", "Straße"], ["e\u0301", "É", "STRASSE"], [0, 0, 1]),
        (["ab", "AB"], ["ab", " AB", "Ab"], [0, 1, UNSEEN]),
        (["a", "7"], np.array(["a", 7], dtype=object), [0, 1]),
        (["2024-01-05"], pd.to_datetime(["2024-01-05"]), [0]),
        (["2024-01-05"], ["2024-01-05T00:00:00.000"], [0]),
        ([2**60 + 1, 2**61 + 1], [2**61 + 1], [1]),
        ([2**60 + 1], [str(2**60 + 2)], [UNSEEN]),
    ],
)
def test_a_value_finds_its_category(known, given, expected):
    assert lookup(known).predict(pd.DataFrame({"x": given})).tolist() == expected


def test_a_number_that_several_long_ids_round_to_is_refused():
    with pytest.raises(ValueError, match=r'column "x".*too many digits'):
        lookup([2**60, 2**60 + 1]).predict({"x": 2**60 + 1})


@pytest.mark.parametrize(
    "model", [vf.DecisionTree(), vf.GradientBoosting(3, min_samples_leaf=1), vf.AdaBoost(3)]
)
def test_a_categorical_of_integers_takes_any_form_of_those_integers(model):
    codes = np.arange(30) % 5 * 10
    X = pd.DataFrame({"x": pd.Categorical(codes)})
    expected = model.fit(X, codes % 20).predict(X)
    records = [{"x": int(code)} for code in codes]
    for given in codes[:, None], codes[:, None] * 1.0, records, pl.DataFrame({"x": codes}):
        assert_array_equal(model.predict(given), expected)


def test_a_loaded_drop_in_reads_columns_as_its_fit_did():
    X = pd.DataFrame({"picked": np.arange(40) % 4, "left": pd.Categorical(np.arange(40) % 5)})
    y = X["picked"] % 2 + X["left"].astype(int)
    model = vf.DecisionTreeRegressor(categorical_features=["picked"]).fit(X, y)
    assert_array_equal(vf.load_model(model.to_bytes()).predict(X), y)
    assert model.predict([{"picked": "1", "left": 0}, {"picked": 2, "left": 3}]).tolist() == [1, 3]


DAYS = pd.to_datetime(["2024-01-01", "2024-06-01"])


@pytest.mark.parametrize(
    ("trained", "given", "shown"),
    [
        ([1, 2], ["1", "two"], '"two"'),
        ([1, 2], np.array([1, "1,5"], dtype=object), '"1,5"'),
        ([1, 2], pd.to_timedelta([None, "1s"]), "1"),
        (DAYS, ["2024-01-01", "01/02/2024"], '"01/02/2024"'),
        (DAYS, [None, 45000], "45000"),
        (DAYS - DAYS[0], [None, 3], "3"),
    ],
)
@pytest.mark.parametrize("model", [vf.DecisionTree(), vf.KNN(1)], ids=["tree", "knn"])
def test_a_value_that_cannot_be_converted_is_named(model, trained, given, shown):
    model.fit(pd.DataFrame({"x": trained}), [0, 1])
    with pytest.raises(ValueError, match=rf'column "x" held .* row 2 \(.*\) has {shown};'):
        model.predict(pd.DataFrame({"x": given}))


def test_a_batch_without_a_known_label_gets_a_warning_if_the_column_is_used():
    X = pd.DataFrame({"unused": ["u", "u"], "town": ["Bern", "Oslo"]})
    tree = vf.DecisionTree().fit(X, [0, 1])
    new = pd.DataFrame({"unused": ["v"] * 20, "town": "CH"})
    with pytest.warns(UserWarning, match='column "town" has no label.*"CH".*"Bern"') as caught:
        tree.predict(new)
    assert [warning.filename for warning in caught] == [__file__]
    for quiet in new[:19], new.assign(town=["CH"] * 19 + ["bern"]), new.assign(town=None):
        assert len(tree.predict(quiet)) == len(quiet)


def typed_table(rows=200):
    rng = np.random.default_rng(0)
    start = pd.Timestamp("2020-01-01")
    X = pd.DataFrame(
        {
            "amount": rng.normal(size=rows).round(3),
            "count": pd.array(rng.integers(0, 9, rows), "Int64"),
            "flag": pd.array(rng.random(rows) < 0.5, "boolean"),
            "day": start + pd.to_timedelta(rng.integers(0, 900, rows), "D"),
            "time": start.tz_localize("Europe/Oslo")
            + pd.to_timedelta(rng.integers(0, 1e10, rows), "ms"),
            "town": rng.choice(["Köln", "Oslo", "日本"], rows),
            "postcode": rng.choice(["02134", "10001", "00501"], rows),
            "code": pd.Categorical(rng.choice([3, 20, 100000], rows)),
            "dose": pd.Categorical(rng.choice([0.1, 0.25, 2.0], rows)),
            "answer": pd.Categorical(rng.random(rows) < 0.5),
            "grade": pd.Categorical(rng.choice(["low", "high"], rows), ["low", "high"], True),
            "wait": pd.to_timedelta(rng.integers(-1e5, 1e6, rows), "s"),
        }
    )
    return X.mask(rng.random(X.shape) < 0.1), rng.normal(size=rows)


def through_sqlite(X):
    with closing(sqlite3.connect(":memory:")) as database:
        # SQLite has no type for durations, and pandas would store them as numbers without a unit.
        X.assign(wait=X["wait"].astype("string")).to_sql("rows", database, index=False)
        return pd.read_sql("SELECT * FROM rows", database)


def as_json(X):
    return X.to_json(orient="records", date_format="iso")


ROUND_TRIPS = {
    "csv": lambda X: pd.read_csv(io.StringIO(X.to_csv(index=False))),
    "csv as text": lambda X: pd.read_csv(io.StringIO(X.to_csv(na_rep="")), dtype=str),
    "csv by polars": lambda X: pl.read_csv(X.to_csv(index=False).encode()),
    "json records": lambda X: json.loads(as_json(X)),
    "json frame": lambda X: pd.read_json(io.StringIO(as_json(X))),
    "dicts": lambda X: X.to_dict("records"),
    "parquet": lambda X: pd.read_parquet(io.BytesIO(X.to_parquet())),
    "parquet by polars": lambda X: pl.read_parquet(X.to_parquet()),
    "sqlite": through_sqlite,
}


@pytest.fixture(scope="module")
def forest():
    model = vf.RandomForest(10, None, mode="regression").fit(*typed_table())
    assert (model.importance() > 0).all()
    return model


@pytest.mark.parametrize("trip", ROUND_TRIPS)
def test_a_round_trip_keeps_the_predictions(forest, trip):
    X, _ = typed_table()
    assert_array_equal(forest.predict(ROUND_TRIPS[trip](X)), forest.predict(X))


def test_each_record_alone_gives_its_prediction(forest):
    X = typed_table()[0][:40]
    for records in json.loads(as_json(X)), X.to_dict("records"):
        assert [forest.predict(record)[0] for record in records] == forest.predict(X).tolist()


def test_a_key_that_some_records_lack_is_missing_and_one_that_all_lack_is_an_error(forest):
    X, _ = typed_table()
    sparse = [{k: v for k, v in row.items() if v is not None} for row in json.loads(as_json(X))]
    assert_array_equal(forest.predict(sparse), forest.predict(X))
    with pytest.raises(ValueError, match='X has no column "town"'):
        forest.predict(X.drop(columns="town").iloc[0].to_dict())


@pytest.mark.parametrize("extra", [["a", "b", "c"], [], {"id": 1, "source": "web"}])
def test_an_unused_field_of_a_record_may_hold_anything(extra):
    assert lookup(["a"]).predict({"tags": extra, "x": "a"}).tolist() == [0]


def test_a_local_midnight_among_text_keeps_its_zone():
    times = pd.date_range("2024-01-01", periods=48, freq="h", tz="Pacific/Kiritimati")
    tree = vf.DecisionTree(None).fit({"x": times}, range(48))
    assert tree.predict([{"x": times[24]}, {"x": times[24].isoformat()}]).tolist() == [24, 24]


def test_schema_lists_the_columns(forest):
    schema = vf.load_model(forest.to_bytes()).schema().set_index("column")
    kinds = ["number"] * 3 + ["date", "time"] + ["category"] * 5 + ["ordered", "duration"]
    assert schema["kind"].to_dict() == dict(zip(typed_table()[0], kinds, strict=True))
    levels = schema["levels"][["amount", "code", "grade"]].tolist()
    assert levels == [[], ["100000", "20", "3"], ["low", "high"]]
    assert vf.StandardScaler().fit([[1, None]]).schema()["kind"].tolist() == ["number", "empty"]


def as_dask(X):
    return pytest.importorskip("dask.dataframe").from_pandas(X, 2)


class PolarsSubclass(pl.DataFrame):
    pass


@pytest.mark.parametrize("convert", [as_dask, PolarsSubclass, nw.from_native])
def test_any_frame_is_matched_by_name(convert):
    X = pd.DataFrame({"a": [0.0, 1, 2, 3], "b": [3.0, 1, 2, 0]})
    tree = vf.DecisionTree().fit(convert(X), [0, 1, 2, 3])
    assert tree.feature_names_in_.tolist() == ["a", "b"]
    assert tree.predict(convert(X[["b", "a"]])).tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("name", ["boosting-numbers", "one-hot-encoder"])
def test_a_model_of_format_1_keeps_its_rules_when_it_is_saved_again(name):
    released = vf.load_model(fixtures.FORMAT_1 / f"{name}.vf")
    X = fixtures.read_table()[:19]
    for model in released, vf.load_model(released.to_bytes()):
        ask = getattr(model, "predict", None) or model.transform
        shouted = X["town"].str.swapcase().replace("東京", "nowhere")
        unseen = ask(X.assign(town=X["town"].mask(X["town"].notna(), "nowhere")))
        assert not np.array_equal(unseen, ask(X))
        assert_array_equal(ask(X.assign(town=shouted)), unseen)


def test_a_model_of_format_1_takes_a_duration_for_its_seconds():
    model, X = vf.load_model(fixtures.FORMAT_1 / "tree-numbers.vf"), fixtures.read_table()
    X = X.assign(a=X["a"].round())
    assert_array_equal(model.predict(X.assign(a=pd.to_timedelta(X["a"], "s"))), model.predict(X))


@pytest.mark.parametrize(
    ("fitted", "given", "ending"),
    [
        ("Sample Number", "Sample.Number", "check.names = FALSE"),
        ("X2nd.try", "2nd try", "check.names = FALSE"),
        ("age", "Age ", 'rename "Age " if it is that column'),
        ("age", "wage", "was fitted on"),
        ("a_b", "other", "was fitted on"),
    ],
)
def test_a_missing_column_points_to_its_other_spelling(fitted, given, ending):
    table = pd.DataFrame({fitted: [1, 2], "ab": [3, 4]})
    model = vf.DecisionTree().fit(table, [0, 1])
    with pytest.raises(ValueError, match=f"{ending}$"):
        model.predict(table.rename(columns={fitted: given}))


def test_a_name_is_not_taken_for_data():
    with pytest.raises(ValueError, match="read the file first"):
        vf.DecisionTree().fit("table.csv", [0, 1])
    with pytest.raises(ValueError, match="y is one string"):
        vf.DecisionTree().fit(pd.DataFrame({"x": [1, 2], "y": [0, 1]}), "y")


@pytest.mark.parametrize("step", ["D", "7h", "h"])
def test_zoned_times_are_the_same_as_categories_and_as_times(step):
    times = pd.Series(pd.date_range("2020-03-05", periods=30, freq=step, tz="America/New_York"))
    forms = [times, times.dt.tz_convert("Asia/Tokyo"), times.map(pd.Timestamp.isoformat)]
    forms += [each.astype("category") for each in forms[:2]]
    for fitted in times, times.astype("category"):
        tree = vf.DecisionTree(None).fit({"x": fitted}, np.arange(30.0))
        for form in forms:
            assert tree.predict({"x": form}).tolist() == list(range(30))
        assert tree.predict({"x": times[0]}) == [0]


def test_a_zoned_midnight_and_its_date_are_one_label():
    days = pd.date_range("2020-03-05", periods=6)
    plain, zoned = pd.Categorical(days), pd.Categorical(days.tz_localize("America/New_York"))
    for fitted, new in (plain, zoned), (zoned, plain):
        tree = vf.DecisionTree(None).fit({"x": fitted}, np.arange(6.0))
        assert tree.predict({"x": new}).tolist() == list(range(6))
