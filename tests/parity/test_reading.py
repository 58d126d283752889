"""Both languages read the same things from a model, and R's front end gives Python's model."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import tables
from support.models import every_model
from support.rscript import rscript

import vectorforge_py as vf
from vectorforge_py import r


@every_model
def test_dependence_importance_and_rules(make):
    X, y = tables.penguins()
    model = make().fit(X, y)
    columns = ["island", "bill_length_mm"]
    means, importance, rules, counts = r.run(
        """list(
          as.matrix(model$partial_dependence(X, unlist(columns))[-(1:2)]),
          unname(model$importance("permutation", X, y)),
          model$rules(digits = 3), ncol(model$splits())
        )""",
        model=model,
        X=X,
        y=y,
        columns=columns,
    )
    assert_array_equal(means, model.partial_dependence(X, columns).iloc[:, 2:])
    assert_array_equal(importance, model.importance("permutation", X, y))
    assert rules == model.rules(digits=3)
    assert counts == model.splits().shape[1]


@pytest.mark.parametrize(
    ("call", "model"),
    [
        ("vf_tree", vf.DecisionTree(None, min_samples_leaf=3, ccp_alpha="cv_min")),
        ("vf_forest", vf.RandomForest(500, None, mode="regression", oob_score=True)),
        ("vf_boost", vf.GradientBoosting()),
    ],
)
def test_a_formula_gives_the_model_of_its_labelled_columns(call, model, tmp_path):
    code = f'{call}(mpg ~ I(hp / wt) + factor(cyl) + qsec, mtcars, seed = 42)$save("cars.vf")'
    rscript(code, tmp_path)
    cars = r.run("mtcars")
    X = cars.assign(
        **{
            "I(hp/wt)": cars["hp"] / cars["wt"],
            "factor(cyl)": cars["cyl"].astype(int).astype("category"),
        }
    )
    X = X[["I(hp/wt)", "factor(cyl)", "qsec"]]
    loaded = vf.load_model(tmp_path / "cars.vf")
    pd.testing.assert_frame_equal(
        loaded.splits(), model.fit(X, cars["mpg"]).splits(), check_exact=True
    )
    # The file computes factor(cyl) from cyl.
    new = cars.assign(**{"I(hp/wt)": X["I(hp/wt)"]})
    assert (loaded.predict(new) == model.predict(X)).all()
    assert_allclose(np.mean(loaded.predict(X)), cars["mpg"].mean(), rtol=0.05)


@every_model
def test_both_languages_write_the_same_exports(make, tmp_path):
    make().fit(*tables.penguins()).save(tmp_path / "model.vf", metadata={"größe": "日本"})
    model = vf.load_model(tmp_path / "model.vf")
    code = (
        'list(model$to_sql(c("a", "b"), "postgresql"), model$to_c("m"), model$metadata[["größe"]])'
    )
    assert r.run(code, model=model) == [
        model.to_sql(("a", "b"), "postgresql"),
        model.to_c("m"),
        "日本",
    ]
