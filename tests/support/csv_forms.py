"""Real tables, and their CSV files as people and spreadsheets save or type them."""

import csv
import io
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import pandas as pd

from . import tables

ROWS = 300


def _sample(X, y):
    frame = X.assign(y=y).sample(min(ROWS, len(X)), random_state=0).reset_index(drop=True)
    return frame.rename(columns=lambda name: name.replace(" ", "_").strip("()").replace("(", ""))


def _flights():
    X, y = tables.flights()
    X = X.sample(ROWS, random_state=0)
    day = pd.to_datetime(X[["year", "month", "day"]])
    columns = X[["dep_delay", "carrier", "origin", "distance", "time_hour"]]
    return columns.assign(date=day, weekend=day.dt.day_of_week > 4), y[X.index]


def _penguins():
    X, y = tables.penguins()
    return X.replace("Biscoe", "Île Biscoe"), y


def _boston():
    X, y = tables.mlbench("BostonHousing")
    return X.astype({"chas": int}), y


_SOURCES = {
    "penguins": _penguins,
    "flights": _flights,
    "iris": tables.iris,
    "diabetes": tables.diabetes,
    "boston": _boston,
    "votes": lambda: tables.mlbench("HouseVotes84"),
}
NAMES = list(_SOURCES)


@cache
def clean_table(name):
    """A table whose last column is y. Every column of X has a gap."""
    frame = _sample(*_SOURCES[name]()).convert_dtypes()
    gaps = np.eye(*frame.shape, dtype=bool)
    gaps[:, -1] = False
    return frame.mask(gaps)


@dataclass(frozen=True)
class Form:
    """How a file is written. The user tells the reader the first three, and nothing else."""

    separator: str = ","
    decimal: str = "."
    encoding: str = "utf-8"
    is_readable: bool = True
    """Whether it must give the clean file's model. If not, an error or a warning will do too."""
    number: str = "{}"
    date: str = "%Y-%m-%d"
    truth: tuple[str, str] = ("FALSE", "TRUE")
    label: str = "{}"
    gap: str = ""
    """What stands for a missing number, date or boolean."""
    shouts: bool = False
    """Whether every seventh label is in upper case."""
    written_decimal: str | None = None
    dialect: dict = field(default_factory=dict)


FORMS = {
    "clean": Form(),
    "tabs": Form("\t"),
    "semicolons": Form(";", ","),
    "windows": Form(encoding="cp1252", dialect={"lineterminator": "\r\n"}),
    "byte order mark": Form(encoding="utf-8-sig"),
    "all quoted": Form(dialect={"quoting": csv.QUOTE_ALL}),
    "padded": Form(label=" {} ", number=" {}"),
    "python booleans": Form(truth=("False", "True")),
    "lower booleans": Form(truth=("false", "true")),
    "initials": Form(truth=("F", "T")),
    "midnights": Form(date="%Y-%m-%dT00:00:00"),
    **{f"gap {gap}": Form(gap=gap) for gap in [" ", "?", "NA", "#N/A", "#DIV/0!", "-", "null"]},
    "stray word": Form(gap="unknown", is_readable=False),
    "gaps beside decimal commas": Form(";", ",", gap="?", is_readable=False),
    "undeclared decimal commas": Form(";", written_decimal=",", is_readable=False),
    "thousands": Form(number="{:,}", is_readable=False),
    "currency": Form(number="${}"),
    "day first": Form(date="%d/%m/%Y", is_readable=False),
    "month names": Form(date="%d-%b-%y", is_readable=False),
    "mixed case": Form(shouts=True, is_readable=False),
}


def _cell(value, row, is_label, form):
    if pd.isna(value):
        return "" if is_label else form.gap
    if is_label:
        return form.label.format(value.upper() if form.shouts and row % 7 == 0 else value)
    if isinstance(value, bool):
        return form.truth[value]
    if isinstance(value, pd.Timestamp):
        return value.strftime(form.date)
    return form.number.format(value).replace(".", form.written_decimal or form.decimal)


def csv_bytes(name, form):
    table, text = clean_table(name), io.StringIO()
    columns = []
    for column, values in table.items():
        is_label = pd.api.types.is_string_dtype(values.dtype)
        # Classes are returned as they were given, so padded ones would be another model.
        own = Form() if is_label and column == "y" else form
        columns.append([_cell(x, row, is_label, own) for row, x in enumerate(values.tolist())])
    writer = csv.writer(text, delimiter=form.separator, **{"lineterminator": "\n"} | form.dialect)
    writer.writerows([table.columns, *zip(*columns, strict=True)])
    return text.getvalue().encode(form.encoding)
