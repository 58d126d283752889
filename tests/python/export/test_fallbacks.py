"""An export sends a row with an unseen label to the model's fallback."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from support.exported import assert_agrees

import vectorforge_py as vf

ROWS = 1500
rng = np.random.default_rng(0)
WHO, SHOP = rng.integers(50, size=ROWS), rng.integers(40, size=ROWS)
X = pd.DataFrame(
    {
        "a": rng.normal(size=ROWS),
        "who": pd.Series([f"c{each}" for each in WHO]).mask(rng.random(ROWS) < 0.03),
        "shop": [f"s{each}" for each in SHOP],
    }
)
Y = X["a"] + 2 * rng.normal(size=50)[WHO] + 2 * rng.normal(size=40)[SHOP]
CLASSES = pd.qcut(Y, 3, ["low", "mid", "high"]).astype(str)
forest, boosting = partial(vf.RandomForest, 6, 4), partial(vf.GradientBoosting, 8, 3)
FITS = {
    "forest": lambda: forest(mode="regression").fit(X, Y),
    "forest of classes": lambda: forest().fit(X, CLASSES),
    "boosting": lambda: boosting().fit(X, Y),
    "boosting of flags": lambda: boosting().fit(X, Y > 0),
    "boosting of classes": lambda: boosting().fit(X, CLASSES),
    "quantiles": lambda: boosting(quantile=[0.8, 0.2]).fit(X, Y),
    "outputs": lambda: boosting().fit(X, pd.DataFrame({"up": Y, "down": X["a"] - Y})),
    "offset": lambda: boosting(loss="poisson").fit(X, np.round(Y - Y.min()), offset=X["a"] / 9),
    "adaboost": lambda: vf.AdaBoost(5, 4).fit(X, Y),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", FITS)
def test_known_unseen_and_missing_labels(engine, name):
    model = FITS[name]()
    for column in ("who", "shop"):
        assert f'unseen label in "{column}" is predicted' in " ".join(str(model).split())
    first = X[:60]

    def variants(labels):
        return [labels, " " + labels, "new", None]

    rows = pd.concat(
        [
            first.assign(who=who, shop=shop).astype({"who": object, "shop": object})
            for who in variants(first["who"])
            for shop in variants(first["shop"])
        ],
        ignore_index=True,
    )
    assert_agrees(engine, model, rows.assign(offset=0.25) if name == "offset" else rows)
