"""Every export that is not a tree model gives the same results in Python and in R."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets
from support.array_models import CASES, answer, case, numeric_table

import vectorforge_py as vf
from vectorforge_py import r

X, CLASSES, NUMBER = numeric_table()
RAW = pd.DataFrame(
    {
        "size": X["a"].where(X["c"] < 0.1),
        "town": pd.Series(CLASSES).shift().where(X["d"] < 0),
        "flag": X["b"] > 1000,
        "third": (X["a"] > 0) / 3,
        "day": pd.to_datetime(np.arange(len(X)) % 3, unit="D"),
    }
)


def test_both_languages_export_the_same_names():
    only_python = {name for name in vf.__all__ if name.endswith(("Classifier", "Regressor"))}
    shared = set(vf.__all__) - only_python - {"instruction_set", "Surv"}  # R has survival::Surv
    assert shared <= set(r.run('getNamespaceExports("vectorforge")'))
    assert len(shared - {"load_model", "GradientBoosting", "AdaBoost", "AdditiveBoosting"}) == 34


@pytest.mark.parametrize("name", CASES)
def test_a_model_fits_alike_and_crosses_the_bridge(name):
    model, x, y = case(name)
    in_r, tolerance = r.fit(model, x, y), CASES[name][2]
    expected = answer(model.fit(x, y), x)
    assert_allclose(answer(in_r, x), expected, rtol=0, atol=tolerance)
    assert tolerance or in_r.to_bytes() == model.to_bytes()
    assert r.from_r(r.to_r(model)).to_bytes() == model.to_bytes()

    method = "predict" if hasattr(model, "predict") else "transform"
    method = "predict_proba" if hasattr(model, "classes_") else method
    result = np.asarray(r.run(f"model${method}(X[4:1])", model=model, X=x), float)
    expected = {"KMeans": expected + 1}.get(name, expected)
    expected = expected[:, 1] if name == "LogisticRegression" else expected
    assert_allclose(result, expected, rtol=0, atol=1e-12 if tolerance else 0)


def skewed_classes(return_X_y):
    rng = np.random.default_rng(15)
    x = rng.lognormal(size=(500, 10)) ** 3
    return x, (x @ rng.normal(size=(10, 6))).argmax(axis=1)


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("load", [datasets.load_iris, datasets.load_wine, skewed_classes])
def test_separable_classes_get_the_same_probabilities(load):
    x, y = load(return_X_y=True)
    in_r, model = r.fit(vf.SoftmaxRegression(), x, y), vf.SoftmaxRegression().fit(x, y)
    assert_allclose(in_r.predict_proba(x), model.predict_proba(x), atol=1e-6)


@pytest.mark.parametrize("model", [vf.LinearRegression(), vf.RidgeRegression(1e-4), vf.PCA(3)])
@pytest.mark.parametrize("rows", [4, 120])
def test_deficient_tables_get_the_same_fit(model, rows):
    x, y = X.assign(twice=2 * X["b"], same=0.1)[:rows], NUMBER[:rows]
    new = numeric_table(seed=1)[0].assign(twice=2000.0, same=0.1)
    assert_allclose(answer(r.fit(model, x, y), new), answer(model.fit(x, y), new), atol=1e-8)


@pytest.mark.parametrize("column", RAW)
def test_labels_get_the_same_codes(column):
    encoder = vf.LabelEncoder().fit(RAW[column])
    assert r.fit(vf.LabelEncoder(), RAW[column]).to_bytes() == encoder.to_bytes()
    codes = r.run("encoder$transform(x)", encoder=encoder, x=RAW[column])
    assert_array_equal(codes, encoder.transform(RAW[column]))


@pytest.mark.parametrize("last", [vf.RandomForest(ntrees=5), vf.KNN()])
def test_a_pipeline_from_r_predicts_from_a_raw_frame(last):
    y = pd.Categorical(CLASSES, ["mid", "ä", "low"])
    text = list(RAW)[1:]
    columns = vf.ColumnTransformer(["size"], text, vf.StandardScaler(), vf.OneHotEncoder())
    pipeline = vf.Pipeline([columns, last])
    in_r = r.fit(pipeline, RAW, y)
    assert in_r.steps[0].trained
    assert in_r.to_bytes() == pipeline.fit(RAW, y).to_bytes()
    predicted = r.run("model$predict(X)", model=in_r, X=RAW)
    assert list(predicted.categories) == ["mid", "ä", "low"]
    assert list(predicted) == list(vf.load_model(in_r.to_bytes()).predict(RAW))


@pytest.mark.parametrize(("rows", "seed"), [(2, 0), (90, -5), (65_537, 2**31 - 1)])
def test_a_split_picks_the_same_rows(rows, seed):
    x = np.arange(rows)
    in_r = r.run("train_test_split(x, x, 0.3, seed)", x=x, seed=seed)
    for name, part in vf.train_test_split(x, x, 0.3, seed)._asdict().items():
        assert_array_equal(in_r[name], part)


def test_the_functions_of_tables_agree():
    assert r.run("find_best_k(X, y)", X=X, y=CLASSES)[0] == vf.find_best_k(X, CLASSES)
    keep = r.run("drop_constant_columns(X, 0.5)$keep", X=X)
    assert (keep - 1).tolist() == vf.drop_constant_columns(X, 0.5).keep.tolist() == [0, 1, 3]
    predicted = r.run("predict_linear_model(fit_linear_model(X, y), X)", X=X, y=NUMBER)
    expected = vf.predict_linear_model(vf.fit_linear_model(X, NUMBER), X)
    assert_allclose(predicted, expected, atol=1e-8)


@pytest.mark.parametrize("name", [name for name in vf.__all__ if name.endswith(("score", "mse"))])
def test_scores_agree(name):
    pair = {"y_true": (X["a"] > 0) * 8 + 2, "y_pred": (NUMBER > 0) * 8 + 2}
    assert r.run(f"{name}(y_true, y_pred)", **pair)[0] == pytest.approx(getattr(vf, name)(**pair))


def test_scores_of_many_classes_agree():
    pair = {"a": pd.Categorical(CLASSES, ["ä", "low", "mid"]), "b": np.append(CLASSES[1:], "Z")}
    for name in ("macro_precision", "macro_recall", "macro_f1"):
        expected = getattr(vf, name)(*pair.values())
        assert r.run(f"{name}(a, b)", **pair)[0] == pytest.approx(expected)
    cm = vf.confusion_matrix(*pair.values())
    assert_array_equal(r.run("confusion_matrix(a, b)", **pair), cm)
    assert list(r.run("rownames(confusion_matrix(a, b))", **pair)) == list(cm)
    stats = r.run("confusion_stats(confusion_matrix(a, b))", **pair)
    for name, expected in vf.confusion_stats(cm)._asdict().items():
        assert_allclose(stats[name], expected)
    code = "pdf(NULL); shown <- plot_confusion_matrix(confusion_matrix(a, b)); dev.off(); shown"
    assert_allclose(r.run(code, **pair), vf.plot_confusion_matrix(cm).images[0].get_array())
