"""Every row takes the same branches during a boosting fit as `predict` gives it afterwards."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import vectorforge_py as vf

SETTINGS = {
    "automatic": {},
    "sampled": {"ntrees": 40, "max_samples": 0.5, "min_samples_leaf": 2},
    "stopped": {"ntrees": 40, "early_stopping_rounds": 5},
}


def graded_table(seed, rows):
    rng = np.random.default_rng(seed)
    x, level = rng.normal(size=rows), rng.choice([0, 1, 2, 4], rows)
    X = pd.DataFrame({"x": x, "grade": pd.Categorical(level, range(5), ordered=True)})
    return X, x + 2 * level + rng.normal(size=rows)


@pytest.mark.parametrize("settings", SETTINGS.values(), ids=SETTINGS)
def test_an_unused_level_of_an_ordered_column_changes_no_prediction(settings):
    (X, y), (fresh, fresh_y) = graded_table(0, 1500), graded_table(1, 3000)
    dropped = X.assign(grade=X["grade"].cat.remove_unused_categories())
    predictions = vf.GradientBoosting(**settings).fit(X, y).predict(fresh)
    expected = vf.GradientBoosting(**settings).fit(dropped, y).predict(fresh)
    np.testing.assert_array_equal(predictions, expected)
    assert np.mean((predictions - fresh_y) ** 2) < 1.25


def awkward_table(rng, rows):
    """Gaps, ties, unused levels and rare labels, which a round's draw can miss altogether."""
    used = rng.choice(12, rng.integers(2, 9), replace=False)
    X = pd.DataFrame(
        {
            "number": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(size=rows)),
            "tied": rng.geometric(0.3, rows) - 3.0,
            "grade": pd.Categorical(rng.choice([*used, None], rows), range(12), ordered=True),
            "few": [f"f{code}" for code in rng.geometric(0.5, rows)],
            "many": [f"m{code}" for code in rng.geometric(0.04, rows)],
        }
    )
    effects = X["tied"] + X["grade"].cat.codes + X["many"].str.len() * 3 + (X["few"] == "f2")
    return X, (effects + X["number"].fillna(2) + rng.normal(size=rows)).to_numpy(float)


@pytest.mark.parametrize("seed", range(40))
def test_the_last_training_loss_is_that_of_predict(seed):
    rng = np.random.default_rng(seed)
    X, y = awkward_table(rng, rng.integers(60, 600))
    if seed % 8 == 7:
        X = sparse.csr_array(X[["number", "tied"]].fillna(0))
    weights = rng.integers(0, 3, len(y)) if seed % 3 == 0 else None
    model = vf.GradientBoosting(
        "auto" if seed % 4 == 0 else 15,
        max_samples=rng.uniform(0.2, 0.9),
        max_bins=[255, 4, None][seed % 5 % 3],
        min_samples_leaf=2,
        seed=seed,
        derive=False,  # A fit sees other values of a cross-fitted feature than predict does.
    ).fit(X, y, weights)
    loss = np.average((model.predict(X) - y) ** 2, weights=weights)
    assert model.history()["training"].iloc[-1] == pytest.approx(loss, rel=1e-9)
