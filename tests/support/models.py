"""The tree models that the shared cases run on. A new model needs only an entry in each table."""

from functools import partial

import pytest

import vectorforge_py as vf

MODELS = {
    "tree": vf.DecisionTree,
    "forest": partial(vf.RandomForest, ntrees=8, mode="auto"),
}
"""Small models that otherwise have their defaults, and take the mode from y."""

EXACT_MODELS = {
    "tree": vf.DecisionTree,
    "forest": partial(vf.RandomForest, ntrees=3, mode="auto", bootstrap=False),
}
"""Models in which every tree sees every row, so that they fit a separable table exactly."""

every_model = pytest.mark.parametrize("make", MODELS.values(), ids=MODELS)
every_exact_model = pytest.mark.parametrize("make", EXACT_MODELS.values(), ids=EXACT_MODELS)
