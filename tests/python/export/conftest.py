from functools import partial

import pytest
from support import engines


@pytest.fixture(scope="session")
def postgresql():
    with engines.postgresql_server() as connection:
        yield connection


@pytest.fixture(
    params=["duckdb", "sqlite", pytest.param("postgresql", marks=pytest.mark.big), "onnx", "c"]
)
def engine(request):
    """A function that exports a model, and runs it on a table."""
    run = getattr(engines, f"run_{request.param}")
    run = (
        partial(run, request.getfixturevalue("postgresql"))
        if request.param == "postgresql"
        else partial(run)
    )
    run.name = request.param
    return run
