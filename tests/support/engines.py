"""Running exported models on the real engines. Each gives a frame of the outputs."""

import ctypes
import os
import pwd
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import numpy as np
import onnx
import onnxruntime
import pandas as pd
import psycopg
from psycopg import sql

C_FLAGS = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]
ROW = "row id"


def as_numbers(column):
    """Doubles, with dates and durations in seconds."""
    if column.dtype.kind in "mM":
        naive = column.dt.tz_convert(None) if getattr(column.dtype, "tz", None) else column
        whole, part = np.divmod(naive.dt.as_unit("us").to_numpy().view(np.int64), 10**6)
        return np.where(column.isna(), np.nan, whole + part / 1e6)
    return column.to_numpy(float, na_value=np.nan)


def as_texts(column):
    return column.astype(object).where(column.notna(), "").to_numpy(object)


def _cells(X, convert):
    columns = [
        [None if pd.isna(cell) else convert(cell) for cell in X[name].tolist()] for name in X
    ]
    return list(zip(range(len(X)), *columns, strict=True))


def _outputs(cursor, X):
    """What a query adds to the table's columns, which must come first."""
    names = [column[0] for column in cursor.description]
    assert names[: 1 + X.shape[1]] == [ROW, *X]
    frame = pd.DataFrame(cursor.fetchall(), columns=names).sort_values(ROW, ignore_index=True)
    return frame.iloc[:, 1 + X.shape[1] :]


def _quoted(name):
    return '"{}"'.format(name.replace('"', '""'))


def run_duckdb(model, X, table="rows"):
    given = X.reset_index(drop=True).rename_axis(ROW).reset_index()
    with duckdb.connect() as connection:
        connection.from_df(given).create("given")
        connection.execute(f"CREATE VIEW {_quoted(table)} AS FROM given")
        return _outputs(connection.execute(model.to_sql(table, "duckdb")), X)


def run_sqlite(model, X, table="rows"):
    def convert(cell):
        if isinstance(cell, pd.Timestamp):
            return cell.isoformat(" ")
        return cell.total_seconds() if isinstance(cell, pd.Timedelta) else cell

    with closing(sqlite3.connect(":memory:")) as connection:
        connection.setlimit(sqlite3.SQLITE_LIMIT_EXPR_DEPTH, 1000)  # the usual builds' limits
        connection.setlimit(sqlite3.SQLITE_LIMIT_FUNCTION_ARG, 127)
        connection.execute(f"CREATE TABLE {_quoted(table)} ({', '.join(map(_quoted, [ROW, *X]))})")
        connection.executemany(
            f"INSERT INTO {_quoted(table)} VALUES (?{', ?' * X.shape[1]})", _cells(X, convert)
        )
        return _outputs(connection.execute(model.to_sql(table, "sqlite")), X)


@contextmanager
def postgresql_server():
    """A server of our own, which listens only on a socket in a new folder."""
    # It refuses to run as root.
    user = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
    programs = Path(shutil.which("initdb")).resolve().parent
    with tempfile.TemporaryDirectory() as folder:
        if user:
            os.chown(folder, user.pw_uid, user.pw_gid)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(
                command,
                check=True,
                cwd=folder,
                user=user and user.pw_uid,
                stdout=subprocess.DEVNULL,
            )

        run("initdb", "-U", "tester", "-E", "UTF8", "--no-locale", "--no-sync", "-A", "trust")
        run("pg_ctl", "start", "-l", "log", "-o", f"-h '' -k {folder} -c jit=off -c fsync=off")
        try:
            with psycopg.connect(host=folder, user="tester", dbname="postgres") as connection:
                yield connection
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


def run_postgresql(connection, model, X, table="rows"):
    types = {
        "f": "float8",
        "i": "bigint",
        "b": "boolean",
        "M": "timestamp",
        "m": "interval",
        "O": "text",
    }

    def type_of(column):
        return "timestamptz" if getattr(column.dtype, "tz", None) else types[column.dtype.kind]

    columns = [f"{_quoted(name)} {type_of(X[name])}" for name in X]
    with connection.transaction(force_rollback=True), connection.cursor() as cursor:
        cursor.execute(f"CREATE TABLE {_quoted(table)} ({_quoted(ROW)} int, {', '.join(columns)})")
        with cursor.copy(sql.SQL("COPY {} FROM STDIN").format(sql.Identifier(table))) as copy:
            for row in _cells(X, lambda cell: cell):
                copy.write_row(row)
        return _outputs(cursor.execute(model.to_sql(table, "postgresql")), X)


def onnx_feed(session, X):
    if [each.name for each in session.get_inputs()][:1] == ["X"] and "X" not in X:
        return {"X": X.drop(columns="offset", errors="ignore").to_numpy(float)} | {
            name: as_numbers(X[name]) for name in X if name == "offset"
        }
    return {
        each.name: (as_texts if each.type == "tensor(string)" else as_numbers)(X[each.name])
        for each in session.get_inputs()
    }


def run_onnx(model, X):
    """The columns are numbered, since ONNX's outputs are matrices."""
    exported = model.to_onnx()
    onnx.checker.check_model(exported, full_check=True)
    # onnxruntime logs a warning for each constant that no node reads.
    nodes = list(exported.graph.node)
    nodes += [inner for node in nodes for each in node.attribute for inner in each.g.node]
    read = {name for node in nodes for name in node.input}
    assert {constant.name for constant in exported.graph.initializer} <= read
    session = onnxruntime.InferenceSession(exported.SerializeToString())
    results = session.run(None, onnx_feed(session, X))
    return pd.concat(map(pd.DataFrame, results), axis=1, ignore_index=True).replace("", None)


def compile_c(source, folder, *flags):
    (folder / "model.c").write_text(source, "ascii")
    command = ["gcc", *C_FLAGS, *flags, "-shared", "-fPIC", "model.c", "-o", "model.so", "-lm"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr[:3000]
    return ctypes.CDLL(str(folder / "model.so"))


def c_texts(library, name, count_name):
    count = ctypes.c_size_t.in_dll(library, f"model_{count_name}_count").value
    return [text.decode() for text in (ctypes.c_char_p * count).in_dll(library, f"model_{name}")]


def c_arguments(library, X):
    """The arrays of numbers and of labels, row by row."""
    names = c_texts(library, "columns", "column")
    is_label = (ctypes.c_byte * len(names)).in_dll(library, "model_is_label")
    numbers, labels = np.zeros((len(X), len(names))), (ctypes.c_char_p * (len(X) * len(names)))()
    for j, name in enumerate(names):
        if is_label[j]:
            labels[j :: len(names)] = [None if pd.isna(cell) else cell.encode() for cell in X[name]]
        else:
            numbers[:, j] = as_numbers(X[name])
    return numbers, labels


def run_c(model, X):
    """A class is given as its position. The flags invite the compiler to fuse operations."""
    with tempfile.TemporaryDirectory() as folder:
        library = compile_c(model.to_c("model"), Path(folder), "-std=gnu99", "-O2", "-march=native")
    numbers, labels = c_arguments(library, X)
    names = c_texts(library, "outputs", "output")
    outputs = np.empty((len(X), len(names)))
    library.model_predict.restype = ctypes.c_double
    for i in range(len(X)):
        row = ctypes.byref(labels, i * numbers.shape[1] * ctypes.sizeof(ctypes.c_char_p))
        first = library.model_predict(numbers[i].ctypes, row, outputs[i].ctypes)
        assert first == outputs[i, 0] or np.isnan(first)
    return pd.DataFrame(outputs, columns=names)
