"""The saved models of tests/fixtures. MODEL.OUTPUT.csv has labels, or floats in hexadecimal."""

from pathlib import Path

import numpy as np
import pandas as pd

import vectorforge_py as vf

_ROOT = Path(__file__).parents[1] / "fixtures"
FORMAT_1, PICKLES = _ROOT / "format-1", _ROOT / "pickles"
FOLDERS = {1: FORMAT_1, 2: _ROOT / "format-2", 3: _ROOT / "format-3"}
"""By format version. The outputs in all of them are for format 1's table."""

OUTPUTS = {
    "predict": lambda model, X: model.predict(X),
    "predict_proba": lambda model, X: model.predict_proba(X),
    "predict_quantiles": lambda model, X: model.predict_quantiles(X, [0.25, 0.75]),
    "predict_interval": lambda model, X: model.predict_interval(X, 0.8),
    "predict_survival": lambda model, X: model.predict_survival(X, [2, 6]),
    "predict_offset": lambda model, X: model.predict(X, offset=0.5),
    "transform": lambda model, X: model.transform(X),
    "importance": lambda model, X: model.importance(),
    "oob_prediction_": lambda model, X: model.oob_prediction_,
    "oob_score_": lambda model, X: [model.oob_score_],
}


def read_table():
    return pd.read_csv(FORMAT_1 / "table.csv", parse_dates=["day"])


def pickled_table():
    """The table of the pickled models, which also has a Categorical of numbers."""
    X = read_table()
    return X.assign(code=pd.Categorical(np.arange(len(X)) % 5))


def output(model, kind, X):
    """A matrix of labels or of floats."""
    ask = OUTPUTS.get(kind) or OUTPUTS[kind + "_"]
    values = np.asarray(ask(model, X["town"] if isinstance(model, vf.LabelEncoder) else X))
    values = values.reshape(len(values), -1)
    return values.astype(str if isinstance(values[0, 0], str) else float)


def write_cells(values, path):
    cells = np.vectorize(float.hex)(values) if values.dtype == float else values
    np.savetxt(path, cells, "%s", ",", encoding="utf-8")


def read_cells(path):
    cells = np.loadtxt(path, str, delimiter=",", ndmin=2, encoding="utf-8")
    is_float = cells[0, 0].startswith(("0x", "-0x", "nan"))
    return np.vectorize(float.fromhex)(cells) if is_float else cells
