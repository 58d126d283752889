"""On the table of its fit, an export gives predict's answers, or fails and names the column."""

import datetime
import sqlite3
from contextlib import closing
from decimal import Decimal
from functools import partial

import duckdb
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from support.exported import assert_agrees

import vectorforge_py as vf


class Database:
    """A connection on which the table `items` has one column of interest, `x`."""

    def __init__(self, dialect, connection):
        self.dialect, self.execute = dialect, connection.execute

    def fill(self, type_name, cells):
        self.execute(f"CREATE TABLE items (id int, x {type_name})")
        rows = (f"({k}, {'NULL' if c is None else repr(str(c))})" for k, c in enumerate(cells))
        self.execute("INSERT INTO items VALUES " + ", ".join(rows))

    def cells(self):
        return [row[0] for row in self.execute("SELECT x FROM items ORDER BY id").fetchall()]

    def predict(self, model):
        query = f"SELECT prediction FROM ({model.to_sql('items', self.dialect)}) AS q ORDER BY id"
        return [row[0] for row in self.execute(query).fetchall()]


@pytest.fixture
def database(request):
    if request.param == "postgresql":
        connection = request.getfixturevalue("postgresql")
        with connection.transaction(force_rollback=True):
            yield Database(request.param, connection)
        return
    connect = {"duckdb": duckdb.connect, "sqlite": sqlite3.connect}[request.param]
    with closing(connect(":memory:")) as connection:
        yield Database(request.param, connection)


def on(dialects, *values):
    """Cases for the dialects with those initials."""
    names = {"d": "duckdb", "s": "sqlite", "p": "postgresql"}
    return [
        pytest.param(names[each], *values, marks=[pytest.mark.big] * (each == "p"))
        for each in dialects
    ]


def cases(names, *groups):
    return pytest.mark.parametrize(
        ("database", *names.split()),
        [case for group in groups for case in group],
        indirect=["database"],
        ids=lambda value: str(value)[:24],
    )


def memorised(labels):
    """A tree that gives each label its own number, and the numbers."""
    X = pd.DataFrame({"x": pd.Categorical([*labels, "other"] if is_text(labels) else labels)})
    weights = np.append(np.ones(len(X) - 1), 100)
    tree = vf.DecisionTree(None, mode="regression").fit(X, np.arange(len(X)), weights)
    assert tree.predict(X).tolist() == list(range(len(X)))
    return tree, list(range(len(labels)))


def is_text(labels):
    return all(isinstance(label, str) for label in labels)


def test_space_that_the_fit_trimmed(engine):
    X = pd.DataFrame({"x": [" a", "a  ", " b c ", "b c", "d", "  ", None, " é "]})
    assert_agrees(engine, vf.DecisionTree(None).fit(X, [1.5, 1.5, 2, 2, 3, 4, 4, 5]), X)
    assert_agrees(engine, vf.DecisionTree().fit(X[:5], [1.5, 1.5, 2, 2, 3]), X[5:7])


@pytest.mark.parametrize("space", ["\t", "\r\n", "\u00a0", "\u3000 ", "\ufeff"], ids=ascii)
def test_other_kinds_of_space(engine, space):
    X = pd.DataFrame({"x": [f"{space}a", f"b{space}", "c", "c", "c"]})
    tree = vf.DecisionTree().fit(X, [1.5, 2, 3, 3, 3])
    if engine.name != "onnx":
        return assert_agrees(engine, tree, X)
    with pytest.raises(Exception, match='column "x" has a label with a tab or other space'):
        engine(tree, X)


@pytest.mark.parametrize("heaviest", range(6))
def test_categories_that_differ_only_in_spelling(engine, heaviest):
    labels = ["a", " a", "a\t", " ", "1", "1.0"]
    X = pd.DataFrame({"x": pd.Categorical([*labels, None])})
    weights = np.where(np.arange(len(X)) == heaviest, 100, 1)
    tree = vf.DecisionTree(None).fit(X, np.arange(len(X)) + 0.5, weights)
    assert_agrees(engine, tree, X.astype(object))


FRACTIONS, THIRDS = [0.1, 0.7, 1e-5, 2.5], [1 / 3, 2 / 3, 0.1 + 0.2, 1e20, 5]
DAYS = ["2021-03-01", "2021-07-01", "1945-05-08"]
HOURS = [
    "2021-03-01 09:30:00.25",
    "2021-03-02 00:00:00",
    "2021-07-01 23:00:00",
    "2021-07-03 01:00:00",
]


def times(texts, zone=None):
    return pd.to_datetime(texts, format="ISO8601").tz_localize(zone)


@cases(
    "type_name cells labels",
    on("dsp", "NUMERIC(6,2)", [1, 2, 30], [1, 2, 30]),
    on("dsp", "NUMERIC(6,2)", [1.5, 0.1, 3], [1.5, 0.1, 3]),
    on("dp", "NUMERIC(6,2)", [1.5, 2, 3], [Decimal("1.50"), Decimal("2.00"), Decimal("3.00")]),
    on("dsp", "real", FRACTIONS, FRACTIONS),
    on("dsp", "real", FRACTIONS, np.float32(FRACTIONS)),
    on("dsp", "float8", np.float32(FRACTIONS).tolist(), np.float32(FRACTIONS)),
    on("dp", "float8", THIRDS, THIRDS),
    on("dp", "float8", THIRDS[:3], [f"{third:.15g}" for third in THIRDS[:3]]),
    on("dsp", "float8", [1, 2], [1, 2]),
    on("dp", "float8", ["-Infinity", "Infinity", 1], [-np.inf, np.inf, 1]),
    on("dsp", "bigint", [2**60, 2**60 + 1, 3], [2**60, 2**60 + 1, 3]),
    on("dsp", "smallint", [7, 8], ["007", "008"]),
    on("dp", "boolean", ["true", "false"], [True, False]),
    on("dp", "boolean", ["true", "false"], [1, 0]),
    on("dsp", "int", [1, 0], [True, False]),
    on("dsp", "char(5)", ["a", "bc"], ["a", "bc"]),
    on("p", "char(5)", ["a", "bc"], ["a    ", "bc   "]),
    on("dsp", "text", ["NaN", "nan", "007", "7"], ["NaN", "nan", "007", "7"]),
    on(
        "dp",
        "uuid",
        ["0" * 32, "a" * 32],
        ["-".join(c * n for n in (8, 4, 4, 4, 12)) for c in "0a"],
    ),
    on("d", "ENUM('b', 'a')", ["a", "b"], ["a", "b"]),
    on("ds", "text COLLATE NOCASE", ["mA", "MA", "ma"], ["mA", "MA", "ma"]),
    on("s", "text COLLATE RTRIM", ["a ", "a"], ["a ", "a"]),
    on("dsp", "date", DAYS, times(DAYS)),
    on("dsp", "timestamp", HOURS, times(HOURS)),
    on("dsp", "timestamptz", times(DAYS, "UTC"), times(DAYS, "UTC")),
    on("dsp", "timestamptz", times(HOURS, "UTC"), times(HOURS, "UTC")),
    on("dsp", "timestamptz", times(HOURS[2:], "Asia/Tokyo"), times(HOURS[2:], "Asia/Tokyo")),
    on(
        "dp", "time", ["09:30:00.25", "10:00"], [datetime.time(9, 30, 0, 250000), datetime.time(10)]
    ),
    on("dp", "interval", ["1 hour", "2 days", "3 days"], pd.to_timedelta(["1h", "2D", "3D"])),
    on("s", "real", [3600, 90.5, 1], pd.to_timedelta([3600, 90.5, 1], "s")),
)
def test_labels_in_a_column_of_any_type(database, type_name, cells, labels):
    tree, expected = memorised(labels)
    database.fill(type_name, cells)
    if database.dialect != "sqlite":
        database.execute("SET TimeZone = 'UTC'")
    if database.dialect == "postgresql":
        database.execute("SET DateStyle = German")
    assert database.predict(tree) == expected


def test_doubles_as_labels(engine):
    X = pd.DataFrame({"x": [*THIRDS[:3], 0.3, np.nextafter(1 / 3, 1), 5]})
    tree, expected = memorised(X["x"])
    cells = X.map(repr) if engine.name in ("c", "onnx") else X
    assert engine(tree, cells).iloc[:, 0].tolist() == expected


@cases("type_name", on("dp", "float8"), on("dp", "real"), on("p", "numeric"))
def test_nan_is_a_missing_label(database, type_name):
    tree, expected = memorised([np.nan, 1, 2])
    database.fill(type_name, ["NaN", 1, 2])
    assert database.predict(tree) == expected


@cases("texts", on("dp", DAYS[:2]), on("dp", HOURS))
def test_zoned_labels_match_in_any_zone(database, texts):
    labels = times(texts, "Europe/Berlin")
    tree, expected = memorised(labels)
    database.fill("timestamptz", labels)
    database.execute("SET TimeZone = 'America/New_York'")
    assert database.predict(tree) == expected


@cases("texts", on("dp", DAYS[:2]))
def test_dates_need_the_zone_in_which_they_are_midnights(database, texts):
    tree, expected = memorised(times(texts))
    database.fill("timestamptz", times(texts, "Europe/Berlin"))
    database.execute("SET TimeZone = 'Europe/Berlin'")
    assert database.predict(tree) == expected
    database.execute("SET TimeZone = 'America/New_York'")
    with pytest.raises(Exception, match='column "x" has times in another zone'):
        database.predict(tree)


@cases(
    "type_name cells labels message",
    on("dsp", "timestamptz", times(HOURS, "UTC"), times(HOURS), "has a zone"),
    on("s", "real", [18687, 18809], times(DAYS[:2]), "must hold ISO 8601 text"),
)
def test_labels_that_cannot_be_matched(database, type_name, cells, labels, message):
    database.fill(type_name, cells)
    with pytest.raises(Exception, match=f'column "x" {message}'):
        database.predict(memorised(labels)[0])


@cases("type_name", on("p", "text COLLATE blind"), on("p", "mood"))
def test_types_that_postgresql_defines(database, type_name):
    database.execute("CREATE TYPE mood AS ENUM ('mA', 'MA')")
    database.execute(
        "CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false)"
    )
    tree, expected = memorised(["mA", "MA"])
    database.fill(type_name, ["mA", "MA"])
    assert database.predict(tree) == expected


@cases("type_name", on("dp", "timestamp"), on("dp", "timestamptz"), on("dp", "date"))
def test_infinite_times_are_not_missing(database, type_name):
    X = pd.DataFrame({"x": times(["2000-01-01", "2020-01-01", None])})
    database.fill(type_name, ["-infinity", "infinity", None])
    assert database.predict(vf.DecisionTree().fit(X, [1, 2, 3])) == [1, 2, 3]


@cases(
    "type_name",
    *(on("dsp", name) for name in ("smallint", "bigint", "NUMERIC(6,2)", "real", "float8")),
    on("dp", "text"),
)
def test_numbers_in_a_column_of_any_type(database, type_name):
    database.fill(type_name, [1, -20, 300, None])
    tree = vf.DecisionTree().fit(pd.DataFrame({"x": [1, -20, 300, None]}), [0, 1, 2, 3])
    assert database.predict(tree) == [0, 1, 2, 3]


ZONED = ["2021-03-01T09:30:00Z", "2021-03-01 09:30:00.5+01:00", "2021-03-01T09:30:00-03:30"]


@cases("cells", on("dsp", DAYS), on("dsp", HOURS), on("dsp", ZONED))
def test_iso_dates_as_text(database, cells):
    cells = [*cells, None]
    database.fill("text", [*cells, ""])
    if database.dialect != "sqlite":
        database.execute("SET TimeZone = 'America/New_York'")
    expected = list(range(len(cells)))
    tree = vf.DecisionTree(threshold="observed").fit(pd.DataFrame({"x": cells}), expected)
    assert database.predict(tree) == [*expected, expected[-1]]


@cases("fitted cell", on("dsp", ["1", "2", "?"], "?"), on("dsp", DAYS, "03-04-24"))
def test_text_that_the_query_cannot_read_fails_by_name(database, fitted, cell):
    database.fill("text", [cell])
    tree = vf.DecisionTree().fit(pd.DataFrame({"x": fitted}), [0, 1, 2])
    with pytest.raises(Exception, match='column "x" must hold'):
        database.predict(tree)


def tenths(database):
    rng = np.random.default_rng(0)
    cells = rng.integers(-300, 300, 600) / 10
    database.fill("real", cells)
    return np.sin(cells) + rng.normal(size=len(cells))


@cases("dtype", on("dp", np.float64), on("dp", np.float32))
@pytest.mark.parametrize(
    "make",
    [
        partial(vf.DecisionTree, None, threshold="observed"),
        partial(vf.RandomForest, 20, None, mode="regression"),
        partial(vf.GradientBoosting, 30, max_samples=0.5),
    ],
    ids=["tree", "forest", "boosting"],
)
def test_a_real_is_read_as_the_driver_gave_it(database, dtype, make):
    y = tenths(database)
    X = pd.DataFrame({"x": np.array(database.cells(), dtype)})
    model = make().fit(X, y)
    assert_array_equal(database.predict(model), model.predict(X))


@cases("steps", on("p", [vf.StandardScaler, vf.DecisionTree]), on("p", [vf.LinearRegression]))
def test_a_real_whose_reading_is_unknown_fails_by_name(database, steps):
    y = tenths(database)
    model = vf.Pipeline([step() for step in steps]).fit(pd.DataFrame({"x": database.cells()}), y)
    with pytest.raises(Exception, match='column "x" is a real'):
        database.predict(model)


@cases("dtype", on("p", float), on("p", "category"))
def test_floats_that_postgresql_would_round_fail_by_name(database, dtype):
    database.fill("float8", THIRDS)
    tree = vf.DecisionTree().fit(pd.DataFrame({"x": THIRDS}, dtype=dtype), range(5))
    database.execute("SET extra_float_digits = 0")
    with pytest.raises(Exception, match='column "x" would be rounded'):
        database.predict(tree)


@pytest.mark.parametrize("labels", [["yes", "no"], ["Yes", "No"], ["t", "f"]])
@pytest.mark.parametrize("database", on("dp"), indirect=True)
def test_labels_that_the_database_read_as_booleans(database, labels):
    tree = vf.DecisionTree().fit(pd.DataFrame({"x": pd.Categorical(labels)}), [10.0, 0.0])
    database.fill("boolean", labels)
    assert database.predict(tree) == [10, 0]


@pytest.mark.parametrize("database", on("dp"), indirect=True)
def test_labels_that_the_database_read_as_dates_are_refused(database):
    tree = vf.DecisionTree().fit(pd.DataFrame({"x": ["10.04.12", "11.04.12"]}), [10.0, 0.0])
    database.fill("date", ["2012-04-10", "2012-04-11"])
    with pytest.raises(Exception, match="read it as text"):
        database.predict(tree)
