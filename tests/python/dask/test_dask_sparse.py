"""Sparse tables on Dask."""

import dask.array as da
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse
from support.cluster import local_client

import vectorforge_py as vf
from vectorforge_py import dask as vfd

X = sparse.random_array((200, 8), density=0.3, format="csr", random_state=0)
Y = X.sum(axis=1)


def chunks():
    return da.from_array(X.toarray(), (100, 8)).map_blocks(sparse.csr_matrix)


def test_sparse_chunks_are_predicted():
    tree = vf.DecisionTree().fit(X, Y)
    assert_array_equal(vfd.predict(tree, chunks()).compute(scheduler="sync"), tree.predict(X))


@pytest.mark.slow
def test_a_fit_takes_one_sparse_matrix_but_not_chunks():
    forest = vf.RandomForest(4, mode="regression")
    expected = forest.fit(X.toarray(), Y).to_bytes()
    with local_client() as client:
        assert vfd.fit(forest, X, Y, client=client).to_bytes() == expected
        with pytest.raises(TypeError, match="sparse chunks"):
            vfd.fit(forest, chunks(), da.from_array(Y, 100), client=client)
