"""A warm start that follows another gives what it would from the model's file."""

import numpy as np
import pandas as pd
import pytest

import vectorforge_py as vf

RNG = np.random.default_rng(0)
X = pd.DataFrame({"a": RNG.normal(size=300), "b": RNG.choice([*"bcd"], 300)})
Y = X["a"] + 2 * (X["b"] == "c") + RNG.normal(size=300)


@pytest.mark.parametrize(
    ("options", "y"),
    [
        ({"max_samples": 0.5, "metric": "mae"}, Y),
        ({"loss": "huber"}, Y),
        ({"quantile": [0.2, 0.8]}, Y),
        ({}, pd.cut(Y, 3, labels=[*"xyz"])),
        ({}, pd.cut(Y, 2, labels=["low", "high"])),
    ],
)
def test_one_round_at_a_time_gives_the_bytes_of_one_fit(options, y):
    given = {"X": X[:200], "y": y[:200], "validation": (X[200:], y[200:])}
    model = vf.GradientBoosting(warm_start=True, **options)
    for rounds in range(1, 7):
        model.set_params(ntrees=rounds).fit(**given)
    assert model.to_bytes() == vf.GradientBoosting(6, **options).fit(**given).to_bytes()


@pytest.mark.parametrize(
    ("parameters", "changed"),
    [
        ({}, {"X": X[:200].assign(a=-X["a"])}),
        ({}, {"X": X[:200].replace({"b": "a", "c": "b", "d": "c"})}),
        ({}, {"y": -Y[:200]}),
        ({}, {"sample_weight": np.arange(200)}),
        ({}, {"validation": (X[250:], Y[250:])}),
        ({}, {"validation": None}),
        ({"metric": "mae"}, {}),
        ({"learning_rate": 0.5}, {}),
    ],
)
def test_a_change_between_warm_starts_is_noticed(parameters, changed):
    given = {"X": X[:200], "y": Y[:200], "validation": (X[200:], Y[200:])}
    model = vf.GradientBoosting(2, warm_start=True).fit(**given).set_params(ntrees=4).fit(**given)
    loaded = vf.load_model(model.to_bytes())
    for each in model, loaded:
        each.set_params(ntrees=6, warm_start=True, **parameters).fit(**given | changed)
    assert model.to_bytes() == loaded.to_bytes()
