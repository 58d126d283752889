"""Each form of a CSV, by each reader, gives the clean file's model or a message that says why."""

import io
import re
import warnings

import pandas as pd
import polars as pl
import pytest
from support.csv_forms import FORMS, NAMES, clean_table, csv_bytes
from support.rscript import literal, rscript

import vectorforge_py as vf

R_ENCODINGS = {"utf-8": "UTF-8", "utf-8-sig": "UTF-8-BOM", "cp1252": "CP1252"}

FIT_IN_R = """
fit <- function(stem, ...) {
  table <- read.csv(paste0(stem, ".csv"), ...)
  complain <- function(problem) {
    writeLines(conditionMessage(problem), paste0(stem, ".txt"), useBytes = TRUE)
  }
  tryCatch(
    DecisionTree$new(8)$fit(y ~ ., table)$save(paste0(stem, ".vf")),
    error = complain, warning = complain
  )
}
"""


def by_pandas(contents, form):
    arguments = {"sep": form.separator, "decimal": form.decimal, "encoding": form.encoding}
    return pd.read_csv(io.BytesIO(contents), **arguments)


def by_polars(contents, form):
    return pl.read_csv(
        contents,
        separator=form.separator,
        decimal_comma=form.decimal == ",",
        encoding=form.encoding,
        infer_schema_length=None,
    )


def outcome(table):
    """The model's bytes, or the message of the error or warning that the fit gave."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            return vf.DecisionTree(8).fit(table[list(table.columns[:-1])], table["y"]).to_bytes()
    except (ValueError, UserWarning) as problem:
        return str(problem)


def check(name, form_name, found, may_complain=False):
    table = clean_table(name)
    if isinstance(found, bytes) or (FORMS[form_name].is_readable and not may_complain):
        assert isinstance(found, bytes), found
        model, expected = vf.load_model(found), vf.load_model(outcome(table))
        if any(model.schema()["format"]):
            pd.testing.assert_frame_equal(model.splits(), expected.splits(), check_exact=True)
        else:
            assert found == expected.to_bytes(), form_name
    else:
        subject = re.match(r'column "(.+?)"|(y)', found)
        assert (subject[1] or subject[2]) in table.columns, found


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("read", [by_pandas, by_polars])
def test_python_readers(name, read):
    assert isinstance(outcome(clean_table(name)), bytes)
    for form_name, form in FORMS.items():
        # polars leaves such whole numbers as text, which cannot be told from codes.
        leaves_text = read is by_polars and form_name in ("all quoted", "padded")
        check(name, form_name, outcome(read(csv_bytes(name, form), form)), leaves_text)


@pytest.mark.slow
def test_read_csv(tmp_path):
    cases = [(name, form_name) for name in NAMES for form_name in FORMS]
    calls = []
    for number, (name, form_name) in enumerate(cases):
        form = FORMS[form_name]
        (tmp_path / f"{number}.csv").write_bytes(csv_bytes(name, form))
        calls.append(
            f"fit({number}, sep = {literal(form.separator)}, dec = {literal(form.decimal)}, "
            f"fileEncoding = {literal(R_ENCODINGS[form.encoding])})"
        )
    rscript('Sys.setlocale("LC_CTYPE", "C.UTF-8")' + FIT_IN_R + "\n".join(calls), tmp_path)
    for number, case in enumerate(cases):
        model, message = tmp_path / f"{number}.vf", tmp_path / f"{number}.txt"
        check(*case, model.read_bytes() if model.exists() else message.read_text("utf-8"))
