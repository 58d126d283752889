"""Class metrics refuse predictions that are not classes, and a `positive` that is not one."""

import numpy as np
import pandas as pd
import pytest

import vectorforge_py as vf

OF_POSITIVE = [vf.precision_score, vf.recall_score, vf.f1_score]
OF_ALL = [vf.accuracy_score, vf.macro_precision, vf.macro_recall, vf.macro_f1, vf.confusion_matrix]
Y = np.array([0, 1, 0, 1, 1, 0])


@pytest.mark.parametrize("metric", OF_POSITIVE + OF_ALL)
@pytest.mark.parametrize("y", [Y, Y * 1.0, Y > 0, pd.Categorical(Y), Y.astype(str)])
def test_a_regressions_predictions_are_refused(metric, y):
    X = np.arange(6)[:, None]
    with pytest.raises(ValueError, match='mode="classification"'):
        metric(y, vf.DecisionTree(1).fit(X, Y).predict(X))


def test_fractions_that_are_classes_are_scored():
    assert vf.accuracy_score([0.5, 1], [0.5, 1.5]) == 0.5
    assert vf.accuracy_score(pd.Categorical([1, 1], [0.5, 1]), [0.5, 1]) == 0.5
    assert vf.accuracy_score([1, 1], pd.Categorical([0.5, 1])) == 0.5


@pytest.mark.parametrize("metric", OF_POSITIVE)
def test_a_positive_that_is_no_class_is_refused(metric):
    with pytest.raises(ValueError, match='positive is "Yes", but the classes are "no", "yes"'):
        metric(["yes", "no"], ["yes", "yes"], positive="Yes")
    with pytest.raises(ValueError, match='the classes are "yes"'):
        metric(["yes"], ["yes"], positive="Yes")
    with pytest.raises(ValueError, match='positive is "2", but the classes are "0", "1"'):
        metric(Y, Y, positive=2)


@pytest.mark.parametrize("metric", OF_POSITIVE)
def test_a_sample_may_lack_the_positive_class(metric):
    assert metric(["no", "no"], ["no", "no"], positive="yes") == 0
    assert metric(pd.Categorical(["a", "b"], ["a", "b", "c"]), ["a", "b"], positive="c") == 0
