"""R, in a process that has no Python in it, gives the pinned hashes too."""

import pytest
from support.pinned import (
    CASES,
    EXPLAINED_ROWS,
    JOINT_TARGETS,
    SURVIVAL_TIMES,
    VALIDATION_ROWS,
    digest,
    pinned,
    table,
)
from support.rscript import constructor, literal, rscript, write_column, write_table

import vectorforge_py as vf


def define_tables(folder):
    """R code that defines X_<rows>, and the lists y_<rows> and w_<rows> of targets and weights."""
    for rows in {case.rows for case in CASES.values()}:
        (inner := folder / str(rows)).mkdir()
        X, targets, weights = table(rows)
        yield f'setwd("{rows}"); y_{rows} <- w_{rows} <- list()'
        yield f"X_{rows} <- {write_table(X, inner)}"
        for prefix, vectors in {"y": targets, "w": weights}.items():
            for name in filter(None, vectors):
                yield f'{prefix}_{rows}[["{name}"]] <- {write_column(vectors[name], inner / name)}'
        yield 'setwd("..")'


def fit_and_write(number, case):
    """R code that writes the files <number>.0, .1 and .2, with what `hashes` hashes in Python."""
    yield f"X <- X_{case.rows}[{literal(case.columns) if case.columns else 'TRUE'}]"
    yield f'y <- y_{case.rows}[["{case.target}"]]; held <- seq_len({VALIDATION_ROWS})'
    if case.target in JOINT_TARGETS:
        yield f"y <- list2DF(y_{case.rows}[{literal(JOINT_TARGETS[case.target])}])"
    if case.target == "survival":
        yield "y <- survival::Surv(y[[1]], y[[2]])"
    offset = ", offset = X$smooth" * case.has_offset
    times = f", {literal(SURVIVAL_TIMES)}" * (case.target == "survival")
    arguments = "X[-held, ], y[-held]" if case.validates else "X, y"
    arguments += f', w_{case.rows}[["{case.weights}"]]' * bool(case.weights)
    arguments += ", validation = list(X[held, ], y[held])" * case.validates + offset
    yield f"model <- {constructor(case.model)}; model$fit({arguments})"
    if case.grows_to:
        yield f"model$ntrees <- {case.grows_to}; model$fit({arguments})"
    first = int(isinstance(case.model, vf.KMeans))  # R counts clusters from 1
    yield f'model$save("{number}.0")'
    predictions = f"unlist(model${case.method}(X{times}{offset}))"
    yield f'writeBin(as.double({predictions}) - {first}, "{number}.1")'
    if case.explains:
        values = f"model$explain(X[seq_len({EXPLAINED_ROWS}), ])$values"
        yield f'writeBin(as.double({values}), "{number}.2")'


@pytest.fixture(scope="module")
def hashes_from_r(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pinned")
    fits = (line for pair in enumerate(CASES.values()) for line in fit_and_write(*pair))
    rscript("\n".join([*define_tables(folder), *fits]), folder)
    return {
        name: " ".join(digest(path.read_bytes()) for path in sorted(folder.glob(f"{number}.?")))
        for number, name in enumerate(CASES)
    }


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_r_gives_the_pinned_hashes(hashes_from_r, name):
    assert hashes_from_r[name] == pinned()[name]
