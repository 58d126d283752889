"""Input past each limit of docs/api.md is refused by name, in little memory."""

import numpy as np
import pytest
from support.models import every_model
from support.processes import run_script

import vectorforge_py as vf


@pytest.mark.slow
def test_a_table_past_the_limits_is_refused_before_it_is_copied():
    run_script(
        """
        others = [vf.KNN, vf.KMeans, vf.PCA, vf.StandardScaler, vf.LinearRegression]
        drop_ins = [vf.DecisionTreeRegressor, vf.RandomForestRegressor]
        limit_memory(100)
        for make in [*MODELS.values(), *others, *drop_ins]:
            for shape in (10**9 + 1, 1), (1, 10**7 + 1):
                X, y = np.broadcast_to(1.0, shape), np.broadcast_to(1.0, shape[0])
                with pytest.raises(ValueError, match="limits are 1000000000 and 10000000"):
                    make().fit(X, y)
        """
    )


def test_more_than_a_million_classes_are_refused():
    y = np.arange(10**6 + 1)
    with pytest.raises(ValueError, match="more than 1000000 classes"):
        vf.DecisionTreeClassifier().fit(np.broadcast_to(1.0, (len(y), 1)), y)


@every_model
def test_numbers_make_at_most_a_hundred_classes(make):
    y = np.arange(101)
    model = make(mode="classification")
    assert len(model.fit(y[:100, None], y[:100]).classes_) == 100
    with pytest.raises(ValueError, match="over 100 distinct numbers"):
        model.fit(y[:, None], y)


@pytest.mark.parametrize("make", [vf.RandomForest, vf.GradientBoosting, vf.AdaBoost])
def test_more_than_a_million_trees_are_refused(make):
    with pytest.raises(ValueError, match="ntrees must be a whole number from 1 to 1000000"):
        make(ntrees=10**6 + 1).fit([[1], [2]], [0, 1])


def test_threads_are_capped():
    assert vf._core.thread_count(10**9, 2) == 1024
