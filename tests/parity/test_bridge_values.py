"""Tables, arrays and code across the bridge."""

import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import vectorforge_py as vf
from vectorforge_py import r

BERLIN = pd.to_datetime(["1945-05-24 03:00:00.000001", None, "2038-01-19 03:14:08.999999"])

# Each column, and the same written in R.
COLUMNS = {
    "integers": ([1, -(2**31) + 1, 3], "c(1L, -2147483647L, 3L)"),
    "missing integer": (pd.array([1, None, 3], dtype="Int64"), "c(1L, NA, 3L)"),
    "booleans": ([True, False, True], "c(TRUE, FALSE, TRUE)"),
    "missing boolean": (pd.array([True, None, False]), "c(TRUE, NA, FALSE)"),
    "text": (["ä", "日本", "NA"], 'c("ä", "日本", "NA")'),
    "missing text": (["", None, "a" * 20_000], 'c("", NA, strrep("a", 20000))'),
    "categories": (
        pd.Categorical(["b", None, "ä"], ["ä", "unused", "b"]),
        'factor(c("b", NA, "ä"), c("ä", "unused", "b"))',
    ),
    "ordered": (
        pd.Categorical(["low", "high", None], ["low", "high"], ordered=True),
        'ordered(c("low", "high", NA), c("low", "high"))',
    ),
    "zoned": (
        BERLIN.as_unit("us").tz_localize(ZoneInfo("Europe/Berlin")),
        '.POSIXct(c(-776563200 + 1e-6, NA, 2147480048 + 0.999999), "Europe/Berlin")',
    ),
    "naive": (BERLIN.as_unit("us"), '.POSIXct(c(-776552400 + 1e-6, NA, 2147483648.999999), "GMT")'),
    "durations": (
        pd.to_timedelta([1.5, np.nan, -60], unit="s").as_unit("us"),
        'as.difftime(c(1.5, NA, -60), units = "secs")',
    ),
}


@pytest.mark.parametrize(("values", "code"), COLUMNS.values(), ids=COLUMNS)
def test_a_column_is_what_r_would_write_and_comes_back_the_same(values, code):
    table = pd.DataFrame({"x": values})
    assert r.run(f"identical(table, data.frame(x = {code}))", table=table)[0]
    for rows in (table, table[:1]):
        back = r.from_r(r.to_r(rows))
        pd.testing.assert_frame_equal(back, rows, check_exact=True, check_dtype=len(rows) > 1)
    assert r.from_r(r.to_r(table[:0])).shape == (0, 1)


def test_doubles_cross_bit_for_bit():
    values = np.frombuffer(np.random.default_rng(0).bytes(80_000), dtype=np.float64)
    values = np.append(values, [-0.0, np.inf, -np.inf, np.nan, 5e-324])
    assert r.from_r(r.to_r(values)).tobytes() == values.tobytes()


WHOLE = {
    "numpy": lambda value: np.array([value]),
    "list": lambda value: [value, None],
    "Int64": lambda value: pd.array([value, None], dtype="Int64"),
    "Arrow dtype": lambda value: pd.Series([value, None], dtype="int64[pyarrow]"),
    "polars": lambda value: pl.Series([value, None]),
    "Arrow": lambda value: pa.array([value, None]),
}


@pytest.mark.parametrize("make", WHOLE.values(), ids=WHOLE)
def test_a_large_integer_is_an_exact_number_or_an_error(make):
    for value in (30123456789, -(2**31), 2**31, 2**53):
        assert r.run("is.numeric(x)", x=make(value))[0]
        assert r.from_r(r.to_r(make(value)))[0] == value
    for value in (2**53 + 1, -(2**63)):
        with pytest.raises(ValueError, match=r"x has an integer past 2\*\*53"):
            r.run("x", x=make(value))


@pytest.mark.parametrize(
    ("value", "code"),
    [
        (None, "NULL"),
        (3, "3L"),
        (np.float32(0.5), "0.5"),
        (float("nan"), "NaN"),
        (True, "TRUE"),
        ("", '""'),
        (b"\0\xff", "as.raw(c(0, 255))"),
        ([True, None], "c(TRUE, NA)"),
        ([1, 2.5, None], "c(1, 2.5, NA)"),
        ([datetime.date(1945, 5, 8), None], 'as.Date(c("1945-05-08", NA))'),
        (np.array(["1945-05-08"], dtype="datetime64[D]"), 'as.Date("1945-05-08")'),
        (datetime.datetime(1970, 1, 2), '.POSIXct(86400, "GMT")'),
        ({"a": [1, 2], "b c": {"d": None}}, "list(a = 1:2, `b c` = list(d = NULL))"),
        (np.arange(6).reshape(2, 3), "rbind(0:2, 3:5)"),
        (np.arange(6, dtype=">f8")[::2], "c(0, 2, 4)"),
        (np.array([255], dtype=np.uint8), "255L"),
        (np.ma.array([1.0, 2.0], mask=[0, 1]), "c(1, NaN)"),
        (pd.Series([1.0, 2.0], index=["a", "b"]), "c(a = 1, b = 2)"),
        (
            pl.DataFrame({"a": [1, None], "b": ["x", None]}),
            'data.frame(a = c(1L, NA), b = c("x", NA))',
        ),
        (pa.table({"a": [True, None]}), "data.frame(a = c(TRUE, NA))"),
    ],
)
def test_values_arrive_in_rs_own_types(value, code):
    assert r.run(f"identical(value, {code})", value=value)[0]


@pytest.mark.parametrize(
    "array",
    [np.arange(24.0).reshape(2, 3, 4), np.eye(2, 3, dtype=bool), np.empty((0, 3)), np.array([7])],
)
def test_arrays_keep_their_shape_and_type(array):
    np.testing.assert_array_equal(r.from_r(r.to_r(array)), array, strict=True)


@pytest.mark.parametrize("index", [[0, 1, 2], [1, 2, 3], [7, -1, 0], ["a", "ä", "c"]])
def test_an_index_crosses_as_row_names(index):
    table = pd.DataFrame({"x": [1.0, 2.0, 3.0]}, index=index)
    pd.testing.assert_frame_equal(r.from_r(r.to_r(table)), table)


def test_values_that_only_r_makes():
    assert r.run('bit64::as.integer64("9007199254740993")').tolist() == [2**53 + 1]
    assert r.run(r'iconv("\u00e4", "UTF-8", "latin1")').tolist() == ["ä"]
    assert r.run('as.Date("1945-05-08")')[0] == np.datetime64("1945-05-08")
    assert r.run('as.POSIXlt("2020-01-01 09:00", "Japan")')[0] == pd.Timestamp("2020-01-01T00:00Z")
    assert r.run('addNA(factor(c("a", NA)))').isna().tolist() == [False, True]
    assert r.run('table(c("a", "b", "a"))').to_dict() == {"a": 2, "b": 1}
    assert r.run("cbind(a = 1:2, b = 3:4)").to_dict("list") == {"a": [1, 2], "b": [3, 4]}
    assert r.run("datasets::mtcars").loc["Valiant", "mpg"] == 18.1
    nested = r.run("table <- data.frame(a = 1:2); table$m <- cbind(p = 3:4, q = 5:6); table")
    assert nested.to_dict("list") == {"a": [1, 2], "m.p": [3, 4], "m.q": [5, 6]}
    assert r.run("f(2)", f=r.run("function(x) x + 1")).tolist() == [3]


def test_names_and_paths_are_values_and_never_code(tmp_path):
    name = "`\"); stop('ran') # \\ 日本"
    table = pd.DataFrame({name: [1.0]}, index=[name])
    path = tmp_path / name
    back = r.run("saveRDS(table, path); readRDS(path)", table=table, path=path)
    pd.testing.assert_frame_equal(back, table)
    assert path.exists()


@pytest.mark.parametrize(
    ("cells", "words"),
    [([1, "a"], "mixes"), ([1j, 2j], "complex"), ([{}, {}], "container"), ([object()], "object")],
)
def test_a_column_that_r_cannot_hold_is_named(cells, words):
    with pytest.raises((ValueError, TypeError), match=f'column "odd".*{words}'):
        r.to_r(pd.DataFrame({"odd": cells}))


def test_text_is_never_cut_at_a_nul():
    with pytest.raises(ValueError, match="NUL"):
        r.to_r(["a", "a\0b"])


def test_errors_and_warnings_carry_rs_message():
    with pytest.raises(r.RError, match=r"^no 日本 here$"):
        r.run('stop("no ", place, " here")', place="日本")
    with pytest.raises(r.RError, match="unexpected"):
        r.run("1 +* 2")
    with pytest.warns(RuntimeWarning, match="^careful$"):
        assert r.run('warning("careful"); 1').tolist() == [1]


def test_each_run_has_its_own_scope():
    r.run("left_over <- given", given=1)
    assert r.run('c(exists("left_over"), exists("given"))').tolist() == [False, False]


def test_the_converters_that_a_user_has_active_play_no_part():
    from rpy2.robjects import default_converter, numpy2ri

    with (default_converter + numpy2ri.converter).context():
        assert r.from_r(r.to_r([1, None])).tolist() == [1, pd.NA]


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
@pytest.mark.parametrize("cells", [[[0, 1.5, 0], [np.nan, 0, 0]], [[0.0]], np.zeros((0, 2))])
def test_a_sparse_matrix_stays_sparse(form, cells):
    X = form(np.array(cells))
    assert r.run("class(X)[[1]]", X=X).tolist() == ["dgCMatrix"]
    np.testing.assert_array_equal(r.run("as.matrix(X)", X=X), cells)
    back = r.from_r(r.to_r(X))
    assert (back.format, back.nnz) == ("csc", X.nnz)
    np.testing.assert_array_equal(back.toarray(), cells)


def test_a_symmetric_pattern_from_r_has_both_triangles():
    X = r.run("Matrix::sparseMatrix(i = 1, j = 2, dims = c(2, 2), symmetric = TRUE)")
    assert X.toarray().tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize("model", [vf.DecisionTree(), vf.GradientBoosting(5)], ids=repr)
def test_r_fits_a_sparse_matrix_to_the_bytes_of_the_dense_one(model):
    X = sparse.random(300, 20, 0.1, "csr", random_state=0)
    y = X @ np.arange(20.0)
    assert r.fit(model, X, y).to_bytes() == model.fit(X.toarray(), y).to_bytes()
