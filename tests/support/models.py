"""The tree models that the shared cases run on. A new model needs only an entry in each table."""

from functools import partial

import pytest

import vectorforge_py as vf


def boosting(criterion=None, **options):
    """Gradient boosting with the loss that answers to a tree's criterion."""
    loss = "log_loss" if criterion in ("gini", "entropy") else criterion
    return vf.GradientBoosting(**{"loss": loss, "min_samples_leaf": 1} | options)


MODELS = {
    "tree": vf.DecisionTree,
    "forest": partial(vf.RandomForest, ntrees=8, mode="auto"),
    "boosting": partial(boosting, ntrees=8, learning_rate=0.5),
    "automatic boosting": partial(boosting, min_samples_leaf="auto", early_stopping_rounds=3),
    "adaboost": partial(vf.AdaBoost, ntrees=8, max_depth=3),
}
"""Small models that otherwise have their defaults, and take the mode from y."""

EXACT_MODELS = {
    "tree": vf.DecisionTree,
    "forest": partial(vf.RandomForest, ntrees=3, mode="auto", bootstrap=False),
    "boosting": partial(boosting, ntrees=3, learning_rate=1, max_bins=None),
    "binned boosting": partial(boosting, ntrees=3, learning_rate=1),
    "adaboost": partial(vf.AdaBoost, ntrees=3, max_depth=5),
}
"""Models in which every tree sees every row, so that they fit a separable table exactly."""

every_model = pytest.mark.parametrize("make", MODELS.values(), ids=MODELS)
every_exact_model = pytest.mark.parametrize("make", EXACT_MODELS.values(), ids=EXACT_MODELS)


def with_options(make, **options):
    """The model with those of the options that it has."""
    known = make().get_params().keys() | {"criterion"}
    return make(**{name: value for name, value in options.items() if name in known})
