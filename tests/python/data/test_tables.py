"""A table in any form gives the model of the clean one, or an error that names the column."""

import datetime
import io
import subprocess
import sys
import textwrap
from decimal import Decimal

import narwhals as nw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from support import tables
from support.models import every_exact_model, every_model

import vectorforge_py as vf

Y = [1.0, 5.0, 2.0, 9.0]
NUMBERS = [3, None, 1, 2]
FLAGS = [True, None, False, True]
TEXTS = ["b", None, "ä", "日本"]
DAYS = [datetime.date(2020, 1, 3), None, datetime.date(1945, 5, 8), datetime.date(2024, 2, 29)]
TIMES = pd.Series(pd.to_datetime(DAYS)) + pd.Timedelta("3h 250ms")
SPANS = pd.Series(pd.to_timedelta(NUMBERS, unit="s"))
ORDER = ["日本", "b", "ä"]

# In each group the first is the clean form.
FORMS = {
    "numbers": [
        pd.Series(NUMBERS, dtype=float),
        *(pd.Series(NUMBERS, dtype=t) for t in (object, "Int64", "UInt8", "Float64", "float16")),
        pd.Series(NUMBERS, dtype="int64[pyarrow]"),
        pd.Series(NUMBERS, dtype="Sparse[float]"),
        pd.Series([Decimal(3), pd.NA, np.int8(1), 2.0]),
        pd.Series([3, "", 1, 2]),
        pd.Series([Decimal(3), Decimal("NaN"), Decimal(1), Decimal(2)]),
        *(pl.Series(NUMBERS).cast(t) for t in (pl.Int8, pl.Float32, pl.Decimal(9, 2), pl.Int128)),
        pa.chunked_array([NUMBERS[:1], NUMBERS[1:]]),
    ],
    "spans": [SPANS, SPANS.astype(object), pl.Series(SPANS)],
    "flags": [
        pd.Series([1, np.nan, 0, 1]),
        *(pd.Series(FLAGS, dtype=t) for t in (object, "boolean", "bool[pyarrow]")),
        pl.Series(FLAGS),
        pa.array(FLAGS),
    ],
    "texts": [
        *(pd.Series(TEXTS, dtype=t) for t in (object, "str", "string[python]", "category")),
        pd.Series(TEXTS, dtype=pd.ArrowDtype(pa.large_string())),
        pd.Series(pd.Categorical(TEXTS, ORDER)),
        pd.Series(pd.Categorical(TEXTS, [*ORDER, "unused"])),
        pd.Series(TEXTS).fillna(""),
        pd.Series(TEXTS).fillna("").astype("category"),
        pl.Series(TEXTS),
        pl.Series(TEXTS, dtype=pl.Categorical),
        pa.array(TEXTS),
        pa.array(TEXTS, pa.string_view()),
        pa.array(TEXTS).dictionary_encode(),
        pa.array(TEXTS).dictionary_encode(null_encoding="encode"),
        pa.chunked_array(
            pa.array(part, pa.string()).dictionary_encode(null_encoding="encode")
            for part in (TEXTS[:2], TEXTS[2:])
        ),
        pl.Series(TEXTS, dtype=pl.Enum(ORDER)),
    ],
    "ordered": [
        pd.Series(pd.Categorical(TEXTS, ORDER, ordered=True)),
        pa.array(pd.Categorical(TEXTS, ORDER, ordered=True)),
    ],
    "days": [
        pd.Series(pd.to_datetime(DAYS)),
        pd.Series(DAYS),
        pd.Series(DAYS, dtype="date32[pyarrow]"),
        pd.Series(DAYS, dtype="period[D]"),
        pl.Series(DAYS),
        pa.array(DAYS),
    ],
    "times": [
        *(TIMES.dt.as_unit(unit) for unit in ("ms", "us", "ns")),
        TIMES.astype(object),
        TIMES.dt.tz_localize("UTC").dt.tz_convert("Asia/Kolkata"),
        pl.Series(TIMES).dt.replace_time_zone("UTC").dt.convert_time_zone("America/New_York"),
        pa.array(TIMES),
    ],
}


class PolarsSubclass(pl.DataFrame):
    """A user's own kind of frame."""


def table_of(column):
    library = type(column).__module__.partition(".")[0]
    return {"pandas": pd.DataFrame, "polars": pl.DataFrame, "pyarrow": pa.table}[library](
        {"x": column}
    )


@pytest.mark.slow
@every_exact_model
@pytest.mark.parametrize(
    ("group", "form"), [(group, i) for group in FORMS for i in range(1, len(FORMS[group]))]
)
def test_every_form_of_a_column_gives_one_model(make, group, form):
    clean, other = table_of(FORMS[group][0]), table_of(FORMS[group][form])
    model = make().fit(clean, Y)
    assert make().fit(other, Y).to_bytes() == model.to_bytes()
    assert_array_equal(model.predict(other), model.predict(clean))


@pytest.mark.slow
@every_model
@pytest.mark.parametrize(
    "convert",
    [
        pl.from_pandas,
        pa.Table.from_pandas,
        pa.RecordBatch.from_pandas,
        pd.DataFrame.convert_dtypes,
        pytest.param(lambda X: X.astype(object), id="objects"),
        pytest.param(lambda X: X.to_dict("list"), id="dict"),
        pytest.param(lambda X: X.to_dict("records"), id="records"),
        pytest.param(lambda X: X.to_records(index=False), id="structured"),
        pytest.param(lambda X: X.set_axis(X.index[::-1] // 2), id="odd index"),
        pytest.param(lambda X: pl.read_csv(io.StringIO(X.to_csv(index=False))), id="polars csv"),
    ],
)
def test_every_form_of_a_table_gives_one_model(make, convert):
    X, y = tables.penguins()
    model = make().fit(X, y)
    assert make().fit(convert(X), y).to_bytes() == model.to_bytes()
    assert_array_equal(model.predict_proba(convert(X)), model.predict_proba(X))


@every_model
def test_every_layout_of_a_matrix_gives_one_model(make, tmp_path):
    rng = np.random.default_rng(0)
    X, y = rng.integers(0, 99, (300, 3)) * 1.0, rng.normal(size=300)
    np.save(tmp_path / "X.npy", X)
    unaligned = np.frombuffer(b"." + X.tobytes(), offset=1).reshape(X.shape)
    layouts = [
        *(X.astype(dtype) for dtype in ("f2", "f4", ">f8", ">i4", "u1", "g", object)),
        np.asfortranarray(X),
        np.repeat(np.repeat(X, 2, 0), 3, 1)[::2, ::3],
        X[::-1, ::-1].copy()[::-1, ::-1],
        np.load(tmp_path / "X.npy", mmap_mode="r"),
        np.ma.masked_less(X, 0),
        unaligned,
        X.tolist(),
    ]
    model = make().fit(X, y)
    for layout in layouts:
        assert make().fit(layout, y).to_bytes() == model.to_bytes()
        assert_array_equal(model.predict(layout), model.predict(X))
        assert_array_equal(layout, X)


@every_model
def test_the_inputs_are_neither_modified_nor_kept(make):
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(99, 2)), rng.integers(0, 3, 99), rng.random(99)
    X, y, weights = copies = [array.copy() for array in inputs]
    model = make(mode="classification").fit(X, y, weights)
    expected = model.predict(X)
    for copy, original in zip(copies, inputs, strict=True):
        assert_array_equal(copy, original)
        copy.fill(7)
    assert_array_equal(model.predict(inputs[0]), expected)


@every_model
def test_columns_are_matched_by_name(make):
    X, y = tables.penguins()
    model = make().fit(X, y)
    expected = model.predict_proba(X)
    assert_array_equal(model.predict_proba(X.iloc[:, ::-1].assign(extra=1j)), expected)
    assert_array_equal(model.predict_proba(X.to_numpy()), expected)
    with pytest.raises(ValueError, match="bill_length_mm"):
        model.predict(X.drop(columns="bill_length_mm"))
    with pytest.raises(ValueError, match=r"6.*7|7.*6"):
        model.predict(X.to_numpy()[:, :6])


@pytest.mark.parametrize("kind", [vf.DecisionTree, vf.DecisionTreeClassifier, vf.KNN])
@pytest.mark.parametrize(
    "convert",
    [
        pytest.param(lambda X: PolarsSubclass(pl.from_pandas(X)), id="polars subclass"),
        pytest.param(nw.from_native, id="narwhals on pandas"),
        pytest.param(lambda X: nw.from_native(pl.from_pandas(X)), id="narwhals on polars"),
        pytest.param(lambda X: nw.from_native(pa.table(X)), id="narwhals on Arrow"),
    ],
)
def test_subclassed_and_wrapped_frames_are_matched_by_name(kind, convert):
    X, y = tables.iris()
    model = kind().fit(convert(X), convert(pd.DataFrame({"y": y}))["y"])
    assert model.feature_names_in_.tolist() == X.columns.tolist()
    expected = kind().fit(X, y).predict(X)
    assert_array_equal(model.predict(convert(X.iloc[:, ::-1])), expected)
    assert type(vf.train_test_split(convert(X), y).X_test) is type(convert(X))
    assert vf.drop_constant_columns(convert(X.assign(same=1))).X.columns == X.columns.tolist()


def test_extra_columns_may_repeat_a_name():
    model = vf.DecisionTree().fit(pd.DataFrame({"x": range(4)}), Y)
    table = pa.table([[0] * 4, [0, 1, 2, 3], [0] * 4], names=["extra", "x", "extra"])
    for X in (table, table.to_batches()[0], table.to_pandas()):
        assert model.predict(X).tolist() == Y


@pytest.mark.slow
def test_polars_does_not_need_pyarrow():
    script = """
        import sys
        sys.modules["pyarrow"] = None
        import polars as pl
        import vectorforge_py as vf
        texts = ["b", None, "a", "c"]
        for column in (
            pl.Series(texts),
            pl.Series(texts, dtype=pl.Categorical),
            pl.Series(texts, dtype=pl.Enum(["c", "b", "a"])),
            pl.Series([3, None, 1, 2], dtype=pl.Int128),
        ):
            X, y = pl.DataFrame({"x": column}), pl.Series([1.0, 5.0, 2.0, 9.0])
            tree = vf.DecisionTree().fit(X, y)
            assert tree.predict(X).tolist() == y.to_list()
            assert tree.explain(X).data.shape == (4, 1)
    """
    subprocess.run([sys.executable, "-c", textwrap.dedent(script)], check=True)


@every_model
@pytest.mark.parametrize("names", [[0, 1, 2, 3], [3, 1, 0, 2], [2020, 2021, 2022, 2023]], ids=str)
def test_integer_column_names(make, names):
    X, y = tables.iris()
    X = X.set_axis(names, axis=1)
    model = make().fit(X, y)
    assert_array_equal(model.predict_proba(X[sorted(names)]), model.predict_proba(X))
    assert_array_equal(model.predict_proba(X[names[::-1]]), model.predict_proba(X))


@every_model
def test_unnamed_columns_are_matched_by_position(make):
    X, y = tables.iris()
    model = make().fit(X.to_numpy(), y)
    assert model.importance().index.tolist() == ["x1", "x2", "x3", "x4"]
    assert_array_equal(model.predict_proba(X), model.predict_proba(X.to_numpy()))


@every_exact_model
@pytest.mark.parametrize("group", FORMS)
@pytest.mark.parametrize("cell", [None, np.nan, pd.NA, pd.NaT, ""], ids=repr)
def test_one_row_whose_cell_is_missing(make, group, cell):
    model = make().fit(table_of(FORMS[group][0]), Y)
    assert model.predict(pd.DataFrame({"x": [cell]})) == Y[1]


@every_exact_model
@pytest.mark.parametrize(
    ("before", "after"), [("numbers", "texts"), ("spans", "numbers"), ("days", "numbers")]
)
def test_a_column_whose_kind_has_changed(make, before, after):
    model = make().fit(table_of(FORMS[before][0]), Y)
    with pytest.raises(ValueError, match='column "x"'):
        model.predict(table_of(FORMS[after][0]))


@every_model
@pytest.mark.parametrize(
    "column",
    [
        pd.Series([1, "a", 2, 3]),
        pd.Series([1j, 2, 3, 4]),
        pd.Series([1j, 2, 3, 4], dtype=object),
        pd.Series([[1], [2], [3], [4]]),
        pd.Series([(1,), (2,), (3,), (4,)]),
        pd.Series([{"a": 1}] * 4),
        pd.Series([b"a", b"b", b"c", b"d"]),
        pd.Series([DAYS[0], "2020-01-01", None, None]),
        pd.Series([10**400, 1, 2, 3], dtype=object),
        pd.Series(["\ud800", "a", "b", "c"], dtype=object),
        pd.Series(["a", "a\0b", "b", "c"], dtype=object),
        pd.Series(pd.Categorical([1, "1", 1, "1"])),
        pl.Series([[1], [2], [3], [4]]),
        pl.Series([{"a": 1}] * 4),
        pa.array([[1], [2], [3], [4]]),
    ],
)
def test_an_unusable_column_is_named(make, column):
    with pytest.raises((ValueError, TypeError), match='column "x"'):
        make().fit(table_of(column), Y)


@every_model
@pytest.mark.parametrize(
    ("X", "message"),
    [
        (pd.DataFrame(np.eye(4), columns=list("abbc")), '"b"'),
        (np.arange(4.0), "shape"),
        (np.zeros((4, 2, 2)), "shape"),
        (np.zeros((4, 0)), "no columns|0 feature"),
        (np.eye(3), "3 rows"),
        ([[1], [2], [3, 4], [5]], "differ in length"),
        (sparse.csr_array(np.eye(4) * 1j), "Complex"),
        (pl.LazyFrame({"x": Y}), "collect"),
    ],
)
def test_an_unusable_table(make, X, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make().fit(X, Y)


def test_times_are_seconds_since_1970():
    X = pd.DataFrame({"x": pd.to_datetime(["1970-01-01 01:00:10+01:00"] * 2)})
    X.loc[1, "x"] += pd.Timedelta("10s")
    assert vf.DecisionTree().fit(X, ["a", "b"]).splits()["threshold"][0] == 15
