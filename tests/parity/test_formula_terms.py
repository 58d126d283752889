"""The terms of an R formula travel with the model, to Python and into its exports."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from support import engines
from support.exported import assert_agrees
from support.rscript import rscript, write_table

import vectorforge_py as vf

FORMULAS = [
    "log(x) + factor(cyl)",
    "x + I(x^2) + sqrt(x) + log10(z + 1)",
    "log1p(x) + log2(abs(z)) + as.factor(cyl)",
    "scale(x) + I((z - mean(z)) / k) + exp(-x / 9) + I(3 - 2 * cyl)",
]


def table(rng, least):
    """Whole numbers often lie on a threshold between logarithms, as 4 does between 2 and 8."""
    x, z = rng.integers(least, 40, (2, 300)).astype(float)
    x[:5] = np.nan
    return pd.DataFrame({"x": x, "z": z, "cyl": rng.choice([4.0, 6, 8], 300)})


@pytest.fixture(scope="module")
def fits(tmp_path_factory):
    """New rows, and for each formula R's saved model and R's predictions for them."""
    folder, rng = tmp_path_factory.mktemp("terms"), np.random.default_rng(0)
    X, new = table(rng, 1), table(rng, -3)
    X["y"] = np.sin(X["x"].fillna(0)) + np.cos(X["z"]) + X["cyl"] % 3
    (folder / "new").mkdir()
    code = f"""
        data <- {write_table(X, folder)}
        setwd("new"); new <- {write_table(new, folder / "new")}; setwd("..")
        k <- 0.3
        for (j in 1:{len(FORMULAS)}) {{
          formula <- as.formula(paste("y ~", c({", ".join(map(repr, FORMULAS))})[[j]]))
          model <- vf_forest(formula, data, ntrees = 10, seed = 1)
          withCallingHandlers(model$save(paste0(j, ".vf")), warning = stop)
          predicted <- suppressWarnings(predict(model, new))
          stopifnot(identical(load_model(paste0(j, ".vf"))$predict(new), predicted))
          writeBin(predicted, paste0(j, ".bin"))
        }}"""
    rscript(code, folder)
    return new, {
        formula: (vf.load_model(folder / f"{j}.vf"), np.fromfile(folder / f"{j}.bin"))
        for j, formula in enumerate(FORMULAS, 1)
    }


@pytest.mark.parametrize("formula", FORMULAS)
def test_python_predicts_as_r_does(fits, formula):
    new, (model, expected) = fits[0], fits[1][formula]
    assert_array_equal(model.predict(new), expected)
    assert model.predict(new.iloc[7].to_dict()) == expected[7]
    explained = model.explain(new)
    assert np.allclose(explained.values.sum(axis=1) + explained.base_values, expected)


def test_an_explanation_shows_the_values_of_the_terms(fits):
    new, (model, _) = fits[0], fits[1][FORMULAS[1]]
    assert_array_equal(model.explain(new).data[:, :2], np.column_stack([new["x"], new["x"] ** 2]))


def test_a_table_may_have_the_terms_ready_made(fits):
    new, (model, expected) = fits[0], fits[1][FORMULAS[0]]
    rows = (new["x"] == 1).to_numpy()
    ready = pd.DataFrame({"log(x)": 0.0, "factor(cyl)": new["cyl"][rows]})
    assert_array_equal(model.predict(ready), expected[rows])
    with pytest.raises(ValueError, match='X has no column "x"'):
        model.predict(new.drop(columns="x"))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["duckdb", "sqlite", "onnx", "c"])
@pytest.mark.parametrize("formula", FORMULAS)
def test_exports_compute_the_terms(fits, formula, name):
    new, (model, _) = fits[0], fits[1][formula]
    if name in ("onnx", "c") and "factor" in formula:
        new = new.astype({"cyl": str})
    engine = partial(getattr(engines, f"run_{name}"))
    engine.name = name
    assert_agrees(engine, model, new)


@pytest.fixture(scope="module")
def derived_from_terms(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("derived"), np.random.default_rng(0)
    X = pd.DataFrame(rng.uniform(1, 40, (600, 2)), columns=["x", "z"])
    X["y"] = np.sin(3 * (np.log(X["x"]) + np.sqrt(X["z"])))
    code = f'vf_boost(y ~ log(x) + sqrt(z), {write_table(X, folder)})$save("model.vf")'
    rscript(code, folder)
    model = vf.load_model(folder / "model.vf")
    assert ["log(x)", "sqrt(z)"] in model.features()["columns"].tolist()
    return model


@pytest.mark.slow
@pytest.mark.parametrize("name", ["duckdb", "sqlite", "onnx", "c"])
def test_exports_derive_features_from_the_terms(derived_from_terms, name):
    engine = partial(getattr(engines, f"run_{name}"))
    engine.name = name
    assert_agrees(engine, derived_from_terms, table(np.random.default_rng(1), -3))
