"""A y that is an id is refused before any fitting."""

import numpy as np
import pandas as pd
import pytest
from support.models import MODELS

import vectorforge_py as vf


def examples(classes, rows_each):
    rows = np.arange(classes * rows_each)
    return rows[:, None], pd.Series([f"id{row // rows_each}" for row in rows])


@pytest.mark.parametrize(
    "make",
    [
        *MODELS.values(),
        vf.SoftmaxRegression,
        vf.RandomForestClassifier,
        vf.GradientBoostingClassifier,
    ],
)
def test_an_id_is_refused(make):
    X, y = examples(20_000, 1)
    for labels in y, y.astype("category"):
        with pytest.raises(ValueError, match="20000 classes in 20000 rows, so it looks like an id"):
            make().fit(X, labels)


@pytest.mark.parametrize("make", [vf.GradientBoosting, vf.SoftmaxRegression])
def test_a_model_that_scores_each_class_refuses_an_id_with_several_rows(make):
    with pytest.raises(ValueError, match="over 1000 classes need 20 rows each"):
        make().fit(*examples(5000, 5))


@pytest.mark.parametrize(
    ("model", "classes", "rows_each"),
    [(vf.DecisionTree(), 100, 1), (vf.DecisionTree(), 2000, 2), (vf.KNN(1), 2000, 1)],
)
def test_many_classes_are_otherwise_fitted(model, classes, rows_each):
    assert len(model.fit(*examples(classes, rows_each)).classes_) == classes
