"""The transformers under scikit-learn's `set_output` and `get_feature_names_out`."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import compose, config_context, preprocessing
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

import vectorforge_py as vf

FRAME = pd.DataFrame({"x1": [1.0, 2, 4], "x2": [5.0, 5, 3]}, index=[7, 3, 5])
CASES = [
    (vf.StandardScaler(), ["x1", "x2"]),
    (vf.MinMaxScaler(), ["x1", "x2"]),
    (vf.PCA(1), ["PC1"]),
    (vf.OneHotEncoder(), ["x1_1", "x1_2", "x1_4", "x2_5", "x2_3"]),
    (vf.Pipeline([vf.MinMaxScaler(), vf.PCA()]), ["PC1", "PC2"]),
    (vf.ColumnTransformer(["x1"], ["x2"], None, vf.OneHotEncoder()), ["x1", "x2_5", "x2_3"]),
]
every_case = pytest.mark.parametrize(("model", "names"), CASES, ids=lambda x: type(x).__name__)


@every_case
@pytest.mark.parametrize("X", [FRAME, FRAME.to_numpy()], ids=["frame", "array"])
@pytest.mark.parametrize(
    ("container", "kind"), [("pandas", pd.DataFrame), ("polars", pl.DataFrame)]
)
def test_the_container_is_chosen_before_or_after_the_fit(model, names, X, container, kind):
    fitted = clone(model).fit(X)
    expected = np.asarray(fitted.transform(X))
    with config_context(transform_output=container):
        results = [fitted.transform(X), clone(model).fit_transform(X)]
    results.append(fitted.set_output(transform=container).transform(X))
    results.append(clone(fitted).fit_transform(X))
    for result in results:
        assert isinstance(result, kind)
        assert list(result.columns) == names
        assert_allclose(result.to_numpy(), expected, atol=1e-12)
        if container == "pandas" and X is FRAME:
            assert result.index.equals(X.index)


@every_case
def test_names_are_known_after_a_fit_or_a_load(model, names):
    with pytest.raises(NotFittedError):
        clone(model).get_feature_names_out()
    fitted = clone(model).fit(FRAME)
    for each in fitted, vf.load_model(fitted.to_bytes()):
        assert_array_equal(each.get_feature_names_out(), np.array(names, object), strict=True)


@pytest.mark.parametrize("model", [vf.StandardScaler(), vf.MinMaxScaler(), vf.PCA()], ids=repr)
@pytest.mark.parametrize(
    "check",
    [
        "check_set_output_transform",
        "check_transformer_get_feature_names_out",
        "check_transformer_get_feature_names_out_pandas",
    ],
)
def test_scikit_learns_own_checks(model, check):
    getattr(estimator_checks, check)(type(model).__name__, model)


def test_input_features_rename_unnamed_columns():
    encoder = vf.OneHotEncoder().fit([[1, 5], [2, 5]])
    assert encoder.get_feature_names_out(["a", "b"]).tolist() == ["a_1", "a_2", "b_5"]


def test_inside_scikit_learns_composites():
    X = FRAME.assign(town=["b", "a", "b"], size=["s", "s", "l"])
    columns = compose.make_column_transformer(
        (vf.MinMaxScaler(), ["x1"]),
        (vf.OneHotEncoder(), ["town"]),
        (vf.LabelEncoder(), ["size"]),
        verbose_feature_names_out=False,
    )
    pipeline = make_pipeline(columns, vf.MinMaxScaler()).set_output(transform="pandas")
    expected = {"x1": [0, 1 / 3, 1], "town_b": [1, 0, 1], "town_a": [0, 1, 0], "size": [0, 0, 1]}
    pd.testing.assert_frame_equal(
        pipeline.fit_transform(X), pd.DataFrame(expected, X.index, None, float)
    )
    assert pipeline.get_feature_names_out().tolist() == list(expected)


def test_scikit_learns_steps_inside_our_composites():
    columns = vf.ColumnTransformer(["x2"], [], preprocessing.MinMaxScaler())
    result = vf.Pipeline([columns]).set_output(transform="pandas").fit_transform(FRAME)
    assert result.to_dict("list") == {"x2": [1, 1, 0]}


def test_an_unknown_container_is_refused():
    with pytest.raises(ValueError, match="transform must be one of"):
        vf.PCA().set_output(transform="numpy")
