"""Python and R fit the same model from groups and times of any type."""

import pandas as pd
import pytest
from support.grouped import (
    DATES,
    DAYS,
    GROUPS,
    IDS,
    MODELS,
    TIMES,
    WITH_IDS,
    X,
    Y,
    every_tree_model,
)

import vectorforge_py as vf
from vectorforge_py import r

ARGUMENTS = [
    *({"groups": groups} for groups in [*GROUPS.values(), IDS + 2**60, DATES, IDS / 7]),
    *({"time": time} for time in TIMES.values()),
    {"groups": IDS.tolist(), "time": DAYS.tolist()},
]


@every_tree_model
def test_values_of_any_type(make):
    for arguments in ARGUMENTS:
        expected = make().fit(X, Y, **arguments).to_bytes()
        assert r.fit(make(), X, Y, **arguments).to_bytes() == expected, arguments


@pytest.mark.parametrize(
    "make", [*MODELS.values(), lambda: vf.Pipeline([vf.MinMaxScaler(), MODELS["boosting"]()])]
)
def test_names_of_columns(make):
    table, names = WITH_IDS.assign(id=IDS + 2**60), {"groups": "id", "time": "day"}
    assert r.fit(make(), table, Y, **names).to_bytes() == make().fit(table, Y, **names).to_bytes()


@pytest.mark.parametrize(
    "call",
    [
        'model$fit(data[-5], data$y, groups = "id", time = "day")',
        "model$fit(y ~ ., data, groups = id, time = day)",
        "model$fit(y ~ . + cluster(id), data, time = as.Date('2024-01-01') + day)",
        "model$fit(data[2:4], data$y, groups = bit64::as.integer64(data$id), time = data$day)",
    ],
)
def test_calls_that_are_written_in_r(call):
    code = (
        f"model <- GradientBoosting$new(20, learning_rate = 0.5, early_stopping_rounds = 2); {call}"
    )
    fitted = r.run(code, data=pd.concat([WITH_IDS, pd.Series(Y, name="y")], axis=1))
    assert fitted.to_bytes() == MODELS["boosting"]().fit(X, Y, groups=IDS, time=DAYS).to_bytes()
