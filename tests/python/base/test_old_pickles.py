"""Pickles that a released package made still open, and give the results that they gave then."""

import pickle
import subprocess
import sys

import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator, clone
from support.fixtures import PICKLES, output, pickled_table

import vectorforge_py as vf

PATH = PICKLES / "0.1.0.pickle"


# The pickles of 0.2.0 hold objects of pandas 3.
@pytest.fixture(params=["0.1.0", pytest.param("0.2.0", marks=pytest.mark.new_peer)])
def cases(request):
    """Each model of one release by name, with its model file and its outputs."""
    return pickle.loads((PICKLES / f"{request.param}.pickle").read_bytes())


def test_every_kind_of_model_opens_as_todays_class(cases):
    exports = [getattr(vf, name) for name in vf.__all__]
    kinds = {each for each in exports if isinstance(each, type) and issubclass(each, BaseEstimator)}
    opened = {type(model) for model, _, _ in cases.values()}
    assert len(opened) == 21
    assert opened <= kinds


@pytest.mark.parametrize("pickled_again", [False, True])
def test_the_results_are_unchanged(cases, pickled_again):
    X = pickled_table()
    for name, (model, stored, outputs) in cases.items():
        if pickled_again:
            model = pickle.loads(pickle.dumps(model))
        assert model.to_bytes() == stored, name
        for kind, expected in outputs.items():
            # The dense models multiply matrices with the machine's own BLAS.
            if name.startswith("dense") and expected.dtype == float:
                assert_allclose(output(model, kind, X), expected, 1e-9, 1e-12, err_msg=name)
            else:
                assert_array_equal(output(model, kind, X), expected, err_msg=name)


def test_a_drop_in_forest_keeps_its_attributes_and_can_be_continued(cases):
    X, forest = pickled_table(), cases["drop-in-forest-classes"][0]
    y = (X["a"] > 0).astype(int)
    fresh = clone(forest).fit(X, y)
    assert X.columns[forest.is_categorical_].tolist() == ["c", "town", "grade", "code"]
    assert_array_equal(forest.estimators_samples_, fresh.estimators_samples_)
    assert_array_equal(forest[2].predict(X), fresh[2].predict(X))
    with pytest.raises(ValueError, match="RandomForestClassifier is expecting 8 features"):
        forest.predict([[1]])
    for model in (forest, fresh):
        model.set_params(n_estimators=5).fit(X, y)
    assert forest.to_bytes() == fresh.to_bytes()


def test_a_parameter_that_is_newer_than_the_pickle_takes_its_default():
    older = vf.DecisionTree(2)
    del older.splitter
    assert pickle.loads(pickle.dumps(older)).get_params() == vf.DecisionTree(2).get_params()


def test_a_pickle_opens_before_the_package_is_imported():
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer)['kmeans'][0])"
    printed = subprocess.check_output([sys.executable, "-c", code], input=PATH.read_bytes())
    assert printed.strip() == b"KMeans(), fitted on 3 columns"
