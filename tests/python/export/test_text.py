"""Names and labels stay text, and a column of the wrong type is an error."""

import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pytest
from support import engines
from support.exported import assert_agrees

import vectorforge_py as vf

TEXTS = [
    "it's", 'say "hi"', "a; DROP TABLE rows; --", "*/ /*", "two\nlines",
    "back\\slash\\", "\\'", "日本", "Größe",
    "??/", "%s $1 :a ?", "$$", "vf_0", "v0", "select", "\t1", "😀",
]  # fmt: skip

databases = pytest.mark.parametrize(
    "engine", ["duckdb", "sqlite", pytest.param("postgresql", marks=pytest.mark.big)], indirect=True
)


def test_awkward_columns_labels_and_classes(engine):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({name: pd.Categorical(rng.choice(TEXTS, 400)) for name in TEXTS})
    y = pd.Categorical(rng.choice(TEXTS, 400))
    tree = vf.DecisionTree(None).fit(X, y)
    assert tree.splits()["feature"].nunique() == len(TEXTS)
    assert_agrees(engine, tree, X.astype(object))
    if engine.name != "onnx":
        assert engine(tree, X[:1].astype(object)).columns[1:].tolist() == [
            f"probability_{label}" for label in tree.classes_
        ]


@pytest.mark.parametrize(
    "table", ['a"; DROP TABLE given; --', "a.b", "two\nlines", "t", "vf_stage1", "VF_stage2"]
)
@databases
def test_awkward_table_names(engine, table):
    X = pd.DataFrame({"x": [1.0, 2.0]})
    assert_agrees(engine, vf.DecisionTree().fit(X, ["a", "b"]), X, table=table)


def test_a_label_longer_than_a_c_literal(engine):
    X = pd.DataFrame({"x": ["ü'" * 3000, "ü'" * 3001]})
    assert_agrees(engine, vf.DecisionTree().fit(X, [1, 2]), X)


@pytest.mark.parametrize(
    "values",
    [[1.0, 2.5, 3.0, np.nan], [True, False], pd.to_datetime(["2020-01-01", "1945-05-08"])],
    ids=str,
)
@databases
def test_categories_that_the_table_holds_as_values(engine, values):
    X = pd.DataFrame({"x": values})
    assert_agrees(engine, vf.DecisionTree().fit(X.astype("category"), np.arange(len(X))), X)


@databases
def test_an_earlier_prediction_cannot_hide_the_new_one(engine):
    X = pd.DataFrame({"x": [1.0, 2.0]})
    tree = vf.DecisionTree().fit(X, [5, 7])
    if engine.name != "duckdb":
        with pytest.raises(Exception, match="ambiguous"):
            engine(tree, X.assign(prediction=0))
        return
    with duckdb.connect() as connection:
        connection.from_df(X.assign(prediction=0)).create("items")
        assert connection.sql(tree.to_sql("items", "duckdb")).df()["prediction"].tolist() == [5, 7]


@pytest.mark.big
def test_a_real_of_postgresql_is_widened_exactly(postgresql):
    tree = vf.DecisionTree().fit(pd.DataFrame({"x": np.float32([0.2, 0.4])}), [0, 1])
    with postgresql.transaction(force_rollback=True):
        postgresql.execute("CREATE TABLE items AS SELECT 0.3::real AS x")
        found = postgresql.execute(tree.to_sql("items", "postgresql")).fetchone()[1]
    assert found == tree.predict(np.float32([[0.3]]))[0] == 1


def test_a_schema_and_other_types_of_column():
    X = pd.DataFrame({"size": [1.0, 2, 3, np.nan], "code": ["7", "8", "7", "8"]}).astype(
        {"code": "category"}
    )
    tree = vf.DecisionTree().fit(X, [1, 2, 3, 4])
    with duckdb.connect() as connection:
        connection.execute("CREATE SCHEMA shop; CREATE TABLE shop.items (size DECIMAL, code INT)")
        connection.execute("INSERT INTO shop.items VALUES (1, 7), (2, 8), (3, 7), (NULL, 8)")
        assert connection.sql(tree.to_sql(("shop", "items"), "duckdb")).df()[
            "prediction"
        ].tolist() == [1, 2, 3, 4]


@pytest.mark.big
@pytest.mark.parametrize("missing_side", [0, 1])
def test_nan_in_a_database_is_missing(postgresql, missing_side):
    tree = vf.DecisionTree().fit(pd.DataFrame({"x": [1, 2, np.nan]}), [0, 1, missing_side])
    with duckdb.connect() as local, postgresql.transaction(force_rollback=True):
        for dialect, connection in (("duckdb", local), ("postgresql", postgresql)):
            connection.execute("CREATE TABLE items AS SELECT 'NaN'::float8 AS x")
            assert connection.execute(tree.to_sql("items", dialect)).fetchone()[1] == missing_side


@pytest.mark.parametrize(
    ("values", "cell", "message"),
    [
        ([1, 2], "''", "must hold numbers"),
        (pd.to_datetime(["2020-01-01", "2021-01-01"]), "18262.0", "must hold ISO 8601 text"),
        (pd.to_datetime(["2020-01-01", "2021-01-01"]), "'31/12/2020'", "must hold ISO 8601 text"),
    ],
)
def test_sqlite_refuses_a_cell_that_it_would_misread(values, cell, message):
    tree = vf.DecisionTree().fit(pd.DataFrame({"x": values}), [0, 1])
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute(f"CREATE TABLE items AS SELECT {cell} AS x")
        with pytest.raises(sqlite3.OperationalError, match=f'column "x" {message}'):
            connection.execute(tree.to_sql("items", "sqlite")).fetchall()


def test_a_missing_column_is_an_error_in_sqlite():
    tree = vf.DecisionTree().fit(pd.DataFrame({"x": ["a", "b"]}), [0, 1])
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        engines.run_sqlite(tree, pd.DataFrame({"z": ["a"]}))


def test_onnx_keeps_the_metadata(tmp_path):
    vf.DecisionTree().fit([[1]], [1]).save(tmp_path / "model.vf", metadata={"größe": "*/"})
    pairs = vf.load_model(tmp_path / "model.vf").to_onnx().metadata_props
    assert [(pair.key, pair.value) for pair in pairs] == [("größe", "*/")]


def test_refusals():
    def fit(names, y=(0, 1)):
        return vf.DecisionTree().fit(pd.DataFrame(np.eye(2), columns=names), pd.Categorical(y))

    plain = fit(["a", "b"])
    for export, message in [
        (lambda: plain.to_sql("t", "mysql"), "dialect must be one of"),
        (lambda: plain.to_sql("a\0b", "sqlite"), "not valid text"),
        (lambda: plain.to_sql(3, "sqlite"), "table must be a name"),
        (lambda: plain.to_c("a */ b"), "name must be a letter"),
        (lambda: plain.to_c(""), "name must be a letter"),
        (lambda: fit(["a", "A"]).to_sql("t", "duckdb"), "ignores case"),
        (lambda: fit(["a", "b"], ["yes", "YES"]).to_sql("t", "sqlite"), "ignores case"),
        (lambda: fit(["a" * 63 + "1", "a" * 63 + "2"]).to_sql("t", "postgresql"), "63 bytes"),
        (lambda: fit(["a", "prediction"]).to_sql("t", "duckdb"), "name of an output"),
        (lambda: fit(["a", "prediction"]).to_onnx(), "name of an ONNX output"),
    ]:
        with pytest.raises(ValueError, match=message):
            export()
