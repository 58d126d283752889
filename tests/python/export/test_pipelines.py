"""Exported linear models, transformers and pipelines."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from support import tables
from support.exported import assert_agrees

import vectorforge_py as vf

NUMBERS, LABELS = ["bill_length_mm", "bill_depth_mm", "body_mass_g"], ["island", "sex"]


def penguins():
    """Training rows, their species, and the same rows with some labels changed."""
    X, y = tables.penguins()
    known = X[NUMBERS].notna().all(axis=1)
    X, y = X.loc[known, NUMBERS + LABELS].reset_index(drop=True), y[known].to_numpy()
    return X, y, X.assign(island=X["island"].mask(X.index % 7 == 0, "Elba").mask(X.index % 11 == 0))


def blocks(scaler=vf.StandardScaler, encoder=vf.OneHotEncoder):
    return vf.ColumnTransformer(NUMBERS, LABELS, scaler and scaler(), encoder and encoder())


@pytest.mark.slow
@pytest.mark.parametrize(
    "model",
    [vf.LinearRegression(), vf.RidgeRegression(9), vf.LogisticRegression(), vf.SoftmaxRegression()],
    ids=repr,
)
@pytest.mark.parametrize("is_alone", [True, False], ids=["alone", "in a pipeline"])
def test_linear_models(engine, model, is_alone):
    X, _, new = penguins()
    noisy = X["bill_length_mm"] + np.random.default_rng(0).normal(0, 9, len(X))
    y = {"Logistic": noisy > 44, "SoftmaxR": noisy.rank() // 120}.get(repr(model)[:8], noisy)
    if is_alone:
        return assert_agrees(engine, model.fit(X[NUMBERS], y), new, rtol=1e-12)
    assert_agrees(engine, vf.Pipeline([blocks(), model]).fit(X, y), new, rtol=1e-12)


@pytest.mark.parametrize(
    "steps",
    [
        lambda: [blocks()],
        lambda: [blocks(vf.MinMaxScaler, None)],
        lambda: [blocks(None), vf.Pipeline([vf.MinMaxScaler(), vf.StandardScaler()])],
        lambda: [vf.ColumnTransformer(NUMBERS, "island", None, vf.LabelEncoder())],
        lambda: [
            blocks(),
            vf.ColumnTransformer(NUMBERS[::-1], ["sex_male"], None, vf.OneHotEncoder()),
        ],
    ],
)
def test_a_forest_after_transformers_is_exact(engine, steps):
    X, y, new = penguins()
    pipeline = vf.Pipeline([*steps(), vf.RandomForest(5, threshold="observed")]).fit(X, y)
    assert_agrees(
        engine, pipeline, new.assign(body_mass_g=new["body_mass_g"].mask(new.index % 5 == 0))
    )


@pytest.mark.parametrize(
    ("model", "columns"),
    [
        (vf.StandardScaler(), NUMBERS),
        (vf.MinMaxScaler(), [*NUMBERS, "constant"]),
        (vf.PCA(), NUMBERS),
        (vf.OneHotEncoder(), [*LABELS, "gaps"]),
        (blocks(), NUMBERS + LABELS),
    ],
    ids=lambda value: type(value).__name__,
)
def test_transformers(engine, model, columns):
    X, _, new = (
        part.assign(constant=3.0, gaps=[1, 2.5, np.nan] * 114)
        if isinstance(part, pd.DataFrame)
        else part
        for part in penguins()
    )
    expected, found = model.fit(X[columns]).transform(new), engine(model, new)
    assert_allclose(found.to_numpy(float), expected, rtol=1e-12, atol=1e-13)
    assert engine.name == "onnx" or found.columns.tolist() == [
        f"transformed_{name}" for name in expected
    ]


@pytest.mark.parametrize(
    "values", [["b", "a", "c", None], [5, 2.5, 7, np.nan]], ids=["text", "numbers"]
)
def test_a_label_encoder(engine, values):
    found = engine(vf.LabelEncoder().fit(values[:2]), pd.DataFrame({"x": values}))
    assert_allclose(found.to_numpy(float)[:, 0], [0, 1, np.nan, np.nan])


@pytest.mark.parametrize("labels", [["a", "b", "c"], [1, 2, 3]], ids=["text", "numbers"])
def test_a_row_that_a_linear_model_refuses_gets_no_prediction(engine, labels):
    model = vf.SoftmaxRegression().fit(pd.DataFrame({"x": np.arange(9.0)}), labels * 3)
    found = engine(model, pd.DataFrame({"x": [np.nan, np.inf, -np.inf, 1]}))
    assert found.isna().all(axis=1).tolist() == [True, True, True, False]


def test_what_has_no_export_is_named():
    X, y, _ = penguins()
    for model, message in [
        (vf.KNN().fit(X[NUMBERS], y), "KNN has no export"),
        (vf.Pipeline([blocks(), vf.KMeans()]).fit(X), "KMeans has no export"),
        (blocks(encoder=None).fit(X), 'passes column "island" on as it is'),
    ]:
        for export in (
            model.to_onnx,
            lambda m=model: m.to_c("m"),
            lambda m=model: m.to_sql("t", "sqlite"),
        ):
            with pytest.raises(ValueError, match=message):
                export()
