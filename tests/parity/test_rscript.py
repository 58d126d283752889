"""Python's build against R's, in a process that has no Python in it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from support import tables
from support.parity_cases import every_case
from support.rscript import constructor, rscript, write_column, write_table

import vectorforge_py as vf

pytestmark = pytest.mark.slow


@every_case
def test_each_language_writes_the_same_file_and_reads_the_others(case, tmp_path):
    X, y, weights = case.data()
    ours = clone(case.model).fit(X, y, weights)
    ours.save(tmp_path / "python.vf")
    classifies = hasattr(ours, "classes_")
    rscript(
        f"""
        X <- {write_table(X, tmp_path)}
        y <- {write_column(y, tmp_path / "y")}
        weights <- {"NULL" if weights is None else write_column(weights, tmp_path / "weights")}
        model <- {constructor(case.model)}$fit(X, y, weights)
        model$save("r.vf")
        writeBin(charToRaw(enc2utf8(paste(model$rules(), collapse = "\n"))), "rules")
        loaded <- load_model("python.vf")
        stopifnot(all(loaded$predict(X) == model$predict(X)))
        writeBin(as.double(loaded${"predict_proba" if classifies else "predict"}(X)), "values")
        """,
        tmp_path,
    )
    theirs = vf.load_model(tmp_path / "r.vf")
    expected = ours.predict_proba(X) if classifies else ours.predict(X)

    assert len(ours.splits()) > 3
    pd.testing.assert_frame_equal(theirs.splits(), ours.splits(), check_exact=True)
    assert (tmp_path / "r.vf").read_bytes() == ours.to_bytes()
    assert (tmp_path / "rules").read_bytes().decode() == ours.rules()
    assert np.fromfile(tmp_path / "values").tobytes() == expected.tobytes(order="F")
    np.testing.assert_array_equal(theirs.predict(X), ours.predict(X))


@pytest.mark.parametrize("factors", ["TRUE", "FALSE"])
@pytest.mark.parametrize("target", ["species", "year"])
def test_a_csv_with_empty_cells_gives_one_tree_whoever_reads_it(tmp_path, target, factors):
    X, y = tables.penguins()
    X.assign(species=y).to_csv(tmp_path / "table.csv", index=False)
    table = pd.read_csv(tmp_path / "table.csv")
    assert table[["sex", "body_mass_g"]].isna().any().all()
    rscript(
        f"""
        table <- read.csv("table.csv", stringsAsFactors = {factors})
        DecisionTree$new(max_depth = Inf)$fit({target} ~ ., table)$save("r.vf")
        """,
        tmp_path,
    )
    ours = vf.DecisionTree(max_depth=None).fit(table.drop(columns=target), table[target])
    assert (tmp_path / "r.vf").read_bytes() == ours.to_bytes()


COLUMNS = {
    "integer NA": ("c(1L, 2L, NA, 4L)", pd.array([1, 2, None, 4], dtype="Int64")),
    "logical NA": ("c(TRUE, FALSE, NA, TRUE)", pd.array([True, False, None, True])),
    "Date": (
        'as.Date(c("1945-05-08", "2024-02-29", NA, "1970-01-01"))',
        pd.to_datetime(["1945-05-08", "2024-02-29", None, "1970-01-01"]),
    ),
    "POSIXct": (
        'as.POSIXct(c("1945-05-08 09:00", "2024-01-01 09:30", NA, "1999-01-01 09:00"), "Japan")',
        pd.to_datetime(["1945-05-08 00:00", "2024-01-01 00:30", None, "1999-01-01 00:00"]),
    ),
    "difftime": (
        'as.difftime(c(1, 2, NA, 0.5), units = "days")',
        pd.to_timedelta([24, 48, np.nan, 12], unit="h"),
    ),
    "latin1": (r'iconv(c("\u00e4", "z", "", "\u00df"), "UTF-8", "latin1")', ["ä", "z", None, "ß"]),
    "factor": ('factor(c("b", "a", NA, "B"), c("x", "b", "B", "a"))', ["b", "a", None, "B"]),
    "ordered": (
        'ordered(c("high", "low", NA, "mid"), c("low", "mid", "high"))',
        pd.Categorical(["high", "low", None, "mid"], ["low", "mid", "high"], ordered=True),
    ),
    "integer64": (
        'bit64::as.integer64(c("30123456789", "-1", NA, "30123456790"))',
        pd.array([30123456789, -1, None, 30123456790], dtype="Int64"),
    ),
}


@pytest.mark.parametrize(("in_r", "in_pandas"), COLUMNS.values(), ids=COLUMNS)
def test_matching_columns_built_in_each_language_give_one_tree(tmp_path, in_r, in_pandas):
    rscript(
        f"""
        X <- data.frame(`my column` = {in_r}, check.names = FALSE)
        DecisionTree$new()$fit(X, c(1, 2, 4, 8))$save("r.vf")
        """,
        tmp_path,
    )
    ours = vf.DecisionTree().fit(pd.DataFrame({"my column": in_pandas}), [1, 2, 4, 8])
    assert len(ours.splits()) >= 5
    assert (tmp_path / "r.vf").read_bytes() == ours.to_bytes()
