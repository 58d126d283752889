"""A table whose rows belong to groups and have times, and those in several types."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

import vectorforge_py as vf

ROWS = 400
_rng = np.random.default_rng(0)
IDS = _rng.integers(0, 40, ROWS)
DAYS = _rng.integers(0, 60, ROWS)
DATES = pd.Series(pd.Timestamp("2024-01-01") + pd.to_timedelta(DAYS, unit="D"))
X = pd.DataFrame({"a": _rng.normal(size=ROWS), "b": _rng.normal(size=ROWS), "day": DAYS})
Y = X["a"].to_numpy() + _rng.normal(size=40)[IDS] + DAYS / 30
WITH_IDS = pd.concat([pd.Series(IDS, name="id"), X], axis=1)

GROUPS = {
    "integers": IDS,
    "floats": IDS.astype(float),
    "text": IDS.astype(str).astype(object),
    "categories": pd.Series(pd.Categorical(IDS, range(50, -1, -1))),
    "ordered": pd.Series(pd.Categorical(IDS.astype(str), ordered=True)),
}
TIMES = {
    "integers": DAYS,
    "dates": DATES,
    "zoned": DATES.dt.tz_localize("Asia/Tokyo"),
    "text": DATES.dt.strftime("%Y-%m-%d"),
    "durations": DATES - DATES.min(),
    "ordered": pd.Series(pd.Categorical.from_codes(DAYS, [f"d{k}" for k in range(60)], True)),
}

MODELS = {
    "tree": partial(vf.DecisionTree, ccp_alpha="cv"),
    "forest": partial(vf.RandomForest, 5, mode="regression"),
    "boosting": partial(vf.GradientBoosting, 20, learning_rate=0.5, early_stopping_rounds=2),
    "adaboost": partial(vf.AdaBoost, 5),
}
every_tree_model = pytest.mark.parametrize("make", MODELS.values(), ids=MODELS)
