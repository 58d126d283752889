"""A forest's held-out error on real tables, beside scikit-learn's and ranger's."""

import subprocess

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from support.tables import ACCURACY_TABLES, held_out, mode_of

import vectorforge_py as vf

pytestmark = pytest.mark.slow

SEEDS, TREES = range(1, 7), 30

RANGER = f"""
arguments <- commandArgs(TRUE)
train <- read.csv(arguments[1], stringsAsFactors = TRUE)
test <- read.csv(arguments[2])
for (seed in {SEEDS[0]}:{SEEDS[-1]}) {{
  forest <- ranger::ranger(
    y ~ ., train, num.trees = {TREES}, mtry = as.integer(arguments[3]), min.node.size = 1,
    probability = is.factor(train$y), seed = seed, num.threads = 1
  )
  predicted <- predict(forest, test, num.threads = 1)$predictions
  truth <- if (is.factor(train$y)) outer(test$y, colnames(predicted), "==") else test$y
  cat(sum((predicted - truth)^2) / nrow(test), "\\n")
}}
"""


def squared_error(model, X, y):
    """For classes it is the Brier score, which varies less with the seed than accuracy does."""
    if mode_of(y) == "regression":
        return np.mean((model.predict(X) - y) ** 2)
    return np.sum((model.predict_proba(X) - (y.to_numpy()[:, None] == model.classes_)) ** 2) / len(
        y
    )


@pytest.mark.parametrize("name", ACCURACY_TABLES)
def test_held_out_error_is_no_more_than_seed_noise_above_peers(name, tmp_path):
    X, y = ACCURACY_TABLES[name]()
    mode, mtry = mode_of(y), max(3, int(X.shape[1] ** 0.5))
    X, y = X.sample(min(len(X), 900), random_state=0), y if mode == "regression" else "is " + y
    X_train, X_test, y_train, y_test = held_out(X, y[X.index])

    def errors(models):
        return [squared_error(model.fit(X_train, y_train), X_test, y_test) for model in models]

    script, train, test = (tmp_path / file for file in ("fit.R", "train.csv", "test.csv"))
    script.write_text(RANGER)
    X_train.assign(y=y_train).to_csv(train, index=False)
    X_test.assign(y=y_test).to_csv(test, index=False)
    printed = subprocess.check_output(["Rscript", script, train, test, str(mtry)], text=True)
    peer = RandomForestRegressor if mode == "regression" else RandomForestClassifier
    peers = {
        "ranger": np.array(printed.split(), dtype=float),
        "scikit-learn": errors(peer(TREES, max_features=mtry, random_state=s) for s in SEEDS),
    }
    ours = errors(vf.RandomForest(TREES, None, mtry, mode, seed=seed) for seed in SEEDS)
    for peer_name, theirs in peers.items():
        noise = np.sqrt((np.var(ours, ddof=1) + np.var(theirs, ddof=1)) / len(SEEDS))
        assert np.mean(ours) - np.mean(theirs) < 3 * noise, peer_name
