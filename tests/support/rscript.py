"""Plain Rscript processes, and tables handed to them exactly, without the bridge."""

import json
import subprocess

import numpy as np
import pandas as pd


def rscript(code, folder):
    """Runs R code in `folder`, with the package attached, and returns what it printed."""
    (folder / "script.R").write_text(f"library(vectorforge)\n{code}\n", encoding="utf-8")
    # Rscript parses a long line in pieces, and R 4.2 fails if one ends within a character.
    command = ["Rscript", "-e", "source('script.R', print.eval = TRUE)"]
    result = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout


def literal(value):
    """A parameter as R code. Floats are in hexadecimal, which R reads exactly."""
    if isinstance(value, dict):
        return f"c({', '.join(f'{literal(key)} = {literal(v)}' for key, v in value.items())})"
    if isinstance(value, list):
        function = "list" if value and isinstance(value[0], list) else "c"
        return f"{function}({', '.join(map(literal, value))})"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return value.hex()
    return "NULL" if value is None else json.dumps(value, ensure_ascii=False)


def constructor(model):
    """R code that makes the same model, with only the arguments that are not Python's defaults."""
    defaults = type(model)().get_params()
    given = {name: value for name, value in model.get_params().items() if value != defaults[name]}
    arguments = ", ".join(f"{name} = {literal(value)}" for name, value in given.items())
    return f"{type(model).__name__}$new({arguments})"


def write_column(values, path):
    """Writes a column as doubles, and returns R code that reads it back in R's own type."""
    series = pd.Series(values)
    code = f'readBin("{path.name}", "double", {len(series)})'
    if series.dtype.kind == "M":
        ticks = series.dt.tz_convert(None).to_numpy("datetime64[us]")
        whole, part = np.divmod(ticks.view(np.int64), 10**6)
        numbers, code = np.where(series.isna(), np.nan, whole + part / 1e6), f".POSIXct({code})"
    elif series.dtype.kind in "fib":
        cast = {"f": "as.double", "i": "as.integer", "b": "as.logical"}[series.dtype.kind]
        numbers, code = series.to_numpy(float), f"{cast}({code})"
    else:
        categories = series.astype("category").cat
        levels = literal(categories.categories.tolist())
        numbers = np.where(series.isna(), np.nan, categories.codes.to_numpy(float) + 1)
        code = f"{levels}[{code}]"
        code = f"ordered({code}, {levels})" if categories.ordered else code
    numbers.tofile(path)
    return code


def write_table(X, folder):
    """Writes a table, and returns R code that reads it back as a data.frame."""
    columns = [f"`{name}` = {write_column(X[name], folder / f'x{j}')}" for j, name in enumerate(X)]
    return "data.frame(\n{},\ncheck.names = FALSE)".format(",\n".join(columns))
