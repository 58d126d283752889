"""Memory in the cases that could cost far more than their input."""

import pytest
from support.processes import run_script

pytestmark = pytest.mark.slow


def test_best_first_boosting_needs_no_histogram_for_each_leaf():
    """A thousand histograms would take 2 GB. With 255 values, bins find the exact splits."""
    script = """
        rng = np.random.default_rng(0)
        X, y = rng.integers(0, 255, (3000, 500)) * 1.0, rng.normal(size=3000)
        options = {"max_leaf_nodes": 1000, "min_samples_leaf": 1, "n_jobs": 1}
        exact = vf.GradientBoosting(1, None, max_bins=None, **options).fit(X, y).splits()
        limit_memory(150)
        binned = vf.GradientBoosting(1, None, **options).fit(X, y).splits()
        pd.testing.assert_frame_equal(binned, exact, check_exact=True)
        print(len(binned))
    """
    assert run_script(script).stdout == "1999\n"


def test_splits_on_an_ordered_column_take_memory_in_proportion_to_the_model():
    script = """
        levels = [f"level {i}" for i in range(8000)]
        X = pd.DataFrame({"x": pd.Categorical(levels, levels, ordered=True)})
        tree = vf.DecisionTree(None, n_jobs=1).fit(X, np.random.default_rng(0).normal(size=8000))
        vf.DecisionTree(1).fit(X, range(8000)).splits()
        limit_memory(100)
        print(len(tree.splits()))
    """
    assert run_script(script).stdout == "15999\n"
