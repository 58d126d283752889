"""The fits that Python and R must agree on. A new model or option needs only an entry here."""

from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pytest

import vectorforge_py as vf
from support import featured, tables


class Case(NamedTuple):
    model: Any
    table: Any
    weighted: bool = False

    def data(self):
        """X, y and the weights, of which some are zero."""
        X, y = self.table()
        weights = np.random.default_rng(1).exponential(size=len(y)).clip(0.1) - 0.1
        return X, y, weights if self.weighted else None


@cache
def random_table(target, seed=0, rows=1500):
    """Every kind of column, with gaps, ties, infinities and extreme scales."""
    rng = np.random.default_rng(seed)
    grades = ["low", "mid", "high"]
    X = pd.DataFrame(
        {
            "normal": rng.normal(size=rows),
            "tiny": rng.normal(size=rows) * 1e-300,
            "far off": 1.7e9 + rng.random(rows),
            "tied": rng.integers(0, 6, rows),
            "extreme": rng.choice([-np.inf, -1e308, -0.0, 0.0, 1e308, np.inf], rows),
            "flag": rng.random(rows) < 0.3,
            "city": rng.choice(["Zürich", "zug", "東京", "Oslo", "NA", "a b"], rows),
            "many": [f"c{code}" for code in rng.integers(0, 80, rows)],
            "grade": pd.Categorical(rng.choice(grades, rows), grades, ordered=True),
            "when": pd.to_datetime(rng.integers(-(10**15), 10**15, rows), unit="us", utc=True),
        }
    )
    signal = (
        X["normal"]
        + X["tied"] / 3
        + X["flag"]
        + X["city"].isin(["Zürich", "東京"])
        + X["grade"].cat.codes
        + (X["when"].dt.year > 1975)
        + rng.normal(size=rows) / 2
    )
    for name in ("normal", "city", "grade", "when"):
        X[name] = X[name].mask(rng.random(rows) < 0.1)
    targets = {
        "number": signal,
        "count": pd.Series(rng.poisson(np.exp(signal / 3))),
        "boolean": signal > 3,
        "text": pd.qcut(signal, 4, labels=["é", "B", "a", "日"]).astype(str),
    }
    return X, targets[target]


number, count, boolean, text = (
    partial(random_table, target) for target in ("number", "count", "boolean", "text")
)


def _without_many(table):
    X, y = table()
    return X.drop(columns="many"), y


few_numbers, few_texts = partial(_without_many, number), partial(_without_many, text)
tree = partial(vf.DecisionTree, max_depth=8)
forest = partial(vf.RandomForest, ntrees=7, mode="auto")
boosting = partial(vf.GradientBoosting, ntrees=6)
adaboost = partial(vf.AdaBoost, ntrees=6, max_depth=3)

CASES = {
    "iris": Case(tree(), tables.iris),
    "penguins": Case(tree(), tables.penguins),
    "letter": Case(tree(max_depth=None), tables.letter),
    "flights": Case(tree(max_depth=10), tables.flights),
    **{
        f"{target} seed {seed}": Case(tree(max_depth=None), partial(random_table, target, seed))
        for seed in (1, 2)
        for target in ("number", "boolean", "text")
    },
    "entropy": Case(tree(criterion="entropy"), text),
    "absolute error": Case(tree(criterion="absolute_error"), number),
    "quantile": Case(tree(criterion="quantile", quantile=0.9), number),
    "poisson": Case(tree(criterion="poisson"), count),
    "weighted gini": Case(tree(), text, weighted=True),
    "weighted entropy": Case(tree(criterion="entropy"), boolean, weighted=True),
    "weighted squared error": Case(tree(), number, weighted=True),
    "weighted absolute error": Case(tree(criterion="absolute_error"), number, weighted=True),
    "balanced classes": Case(tree(class_weight="balanced"), boolean),
    "class weights": Case(tree(class_weight={"a": 3.5, "B": 0.25}), text),
    "numbers as classes": Case(tree(mode="classification"), count),
    "size limits": Case(tree(min_samples_split=30, min_samples_leaf=7), number),
    "least decrease": Case(tree(min_impurity_decrease=0.004), number),
    "best first": Case(tree(max_depth=None, max_leaf_nodes=25), text),
    "monotonic": Case(tree(monotonic_cst={"normal": 1, "tied": -1}), number),
    "observed threshold": Case(tree(threshold="observed"), number),
    "random cuts": Case(tree(splitter="random", mtry=4, seed=7), number),
    **{
        f"{splitter} {name}": Case(
            tree(max_depth=depth, splitter=splitter, criterion=name), table, weighted=True
        )
        for splitter, depth in (("lookahead", 4), ("optimal", 2))
        for name, table in (("squared_error", few_numbers), ("misclassification", few_texts))
    },
    "optimal penguins": Case(tree(max_depth=3, splitter="optimal"), tables.penguins),
    "surrogates": Case(tree(surrogates=3, ccp_alpha="cv_min", folds=4), number, weighted=True),
    "costs": Case(tree(cost=[[0, 1], [4.5, 0]], ccp_alpha="cv"), boolean),
    "boosted costs": Case(boosting(cost=[[0, 1], [4.5, 0]]), boolean),
    "pruned": Case(tree(ccp_alpha=0.005), text),
    "cross-validated classes": Case(tree(ccp_alpha="cv"), text),
    "cross-validated numbers": Case(tree(ccp_alpha="cv", seed=3), number),
    "forest of penguins": Case(forest(), tables.penguins),
    "forest of letters": Case(forest(max_depth=None), tables.letter),
    "forest out of bag": Case(forest(oob_score=True, oob_importance=True), text),
    "weighted forest": Case(forest(mtry=2, max_samples=0.5, seed=9), number, weighted=True),
    "forest without bootstrap": Case(forest(bootstrap=False, keep_targets=True), number),
    "boosted numbers": Case(boosting(), number),
    "boosted booleans": Case(boosting(l2_regularization=1.5), boolean, weighted=True),
    "boosted classes": Case(boosting(max_bins=None, class_weight="balanced"), text),
    "boosted counts": Case(boosting(loss="poisson", max_samples=0.6, mtry=4), count),
    "boosted quantiles": Case(boosting(loss="quantile", quantile=0.2), number, weighted=True),
    "boosted medians": Case(boosting(loss="absolute_error", monotonic_cst={"normal": 1}), number),
    "stopped early": Case(boosting(ntrees=50, learning_rate=0.9, early_stopping_rounds=2), text),
    "derived words": Case(tree(derive=True), featured.table, weighted=True),
    "derived pairs": Case(vf.GradientBoosting(early_stopping_rounds=1), featured.table),
    "additive numbers": Case(
        vf.AdditiveBoosting(monotonic_cst={"normal": 1}), number, weighted=True
    ),
    "additive classes": Case(vf.AdditiveBoosting(2), text),
    "samme": Case(adaboost(), text, weighted=True),
    "r2": Case(adaboost(loss="exponential", learning_rate=0.5), number),
}

every_case = pytest.mark.parametrize("case", CASES.values(), ids=CASES)
