"""Both languages make the same model of numbers and dates as people spell them."""

import pytest
from numpy.testing import assert_array_equal
from support.spelled import SPELLINGS, spelled_table

import vectorforge_py as vf
from vectorforge_py import r


@pytest.mark.parametrize("seed", range(2))
def test_r_gives_pythons_model_and_reads_new_rows_alike(seed):
    _, X, y = spelled_table(list(SPELLINGS), seed)
    new_clean, new, _ = spelled_table(list(SPELLINGS), seed + 100)
    tree = vf.DecisionTree(None).fit(X, y)
    is_same, formats, predictions = r.run(
        """own <- DecisionTree$new(NULL)$fit(X, y)
        list(identical(own$to_bytes(), tree$to_bytes()), own$schema()$format, own$predict(new))""",
        tree=tree,
        X=X,
        y=y,
        new=new,
    )
    assert is_same
    assert list(formats) == list(SPELLINGS)
    assert_array_equal(predictions, tree.predict(new_clean))
