"""The fits whose models and predictions are pinned, as hashes in tests/fixtures/pinned.json.

A hash changes only in a commit that says why. `python tests/fixtures/pin.py` rewrites the file.
"""

import hashlib
import json
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

import vectorforge_py as vf
from support import featured
from support.generated import uniform

PATH = Path(__file__).parents[1] / "fixtures" / "pinned.json"
NUMERIC = ["smooth", "skewed", "tied"]
VALIDATION_ROWS = 300
EXPLAINED_ROWS = 20
MANY_CATEGORY_ROWS = 1500
"""The table of this size has two columns of over 32 categories."""
WORDED_ROWS = 1600
"""The table of this size has free text, dirty labels and a ratio that matters."""
JOINT_TARGETS = {
    "survival": ["count", "boolean"],
    "numbers": ["number", "count"],
    "classes": ["boolean", "text"],
}
SURVIVAL_TIMES = [0, 2, 7]


@cache
def table(rows):
    """X with every kind of column, the targets by name, and the weights by name."""
    u = [uniform(stream, rows) for stream in range(1, 16)]

    def codes(values, count):
        return (values * count).astype(int)

    grades = ["low", "mid", "high"]
    X = pd.DataFrame(
        {
            "smooth": u[0] + u[1] - 1,
            "skewed": 1 / (u[2] + 0.01),
            "tied": codes(u[3], 6),
            "gaps": np.where(u[4] < 0.15, np.nan, u[5]),
            "town": np.array(["Bern", "Köln", "Oslo", "東京", None])[codes(u[6], 5)],
            "shop": [f"s{code}" for code in codes(u[7], 30)],
            "grade": pd.Categorical.from_codes(codes(u[8], 3), grades, ordered=True),
            "when": pd.to_datetime(codes(u[9], 10**9), unit="s", utc=True),
        }
    )
    if rows == MANY_CATEGORY_ROWS:
        X["shop"] += "-" + X["tied"].astype(str)
        X["id"] = [f"r{row}" for row in range(rows)]
    signal = (
        3 * X["smooth"] * (1 + u[2])
        + X["tied"] / 3
        + (u[4] < 0.15)
        + codes(u[6], 5) % 2
        + codes(u[7], 30) % 3 / 2
        + codes(u[8], 3) * u[9]
        + 2 * (u[10] + u[11])
    ).to_numpy()
    if rows == WORDED_ROWS:
        more, effects = featured.table(rows)
        X, signal = X.assign(**more), signal / 4 + effects / 2 + 1
    targets = {
        "number": signal,
        "huge": signal * 2.0**600,
        "count": np.floor(signal * signal * u[12] / 8),
        "positive": signal * signal * u[12] + 0.125,
        "huge counts": signal * signal * 2.0**600,
        "boolean": signal > 5,
        "text": np.array(["é", "B", "a", "日"], dtype=object)[np.digitize(signal, [3, 5, 7])],
    }
    weights = {None: None, "whole": codes(u[13], 4) * 1.0, "real": (u[14] - 0.1).clip(0)}
    return X, targets, weights


class Case(NamedTuple):
    model: Any
    target: str | None = "number"
    weights: str | None = None
    rows: int = 1200
    columns: list[str] | None = None
    validates: bool = False
    grows_to: int | None = None
    has_offset: bool = False

    def data(self):
        """X, y and the weights."""
        X, targets, weights = table(self.rows)
        y = targets.get(self.target)
        if self.target in JOINT_TARGETS:
            parts = {name: targets[name] for name in JOINT_TARGETS[self.target]}
            y = vf.Surv(*parts.values()) if self.target == "survival" else pd.DataFrame(parts)
        return X[self.columns or X.columns], y, weights[self.weights]

    def offset(self):
        """The offset as a keyword argument, if there is one."""
        return {"offset": table(self.rows)[0]["smooth"]} if self.has_offset else {}

    @property
    def method(self):
        """The method whose results are pinned."""
        if self.target is None:
            return "transform" if hasattr(self.model, "transform") else "predict"
        if getattr(self.model, "intervals", False):
            return "predict_interval"
        if self.target == "survival":
            return "predict_survival"
        return "predict_proba" if self.target in ("boolean", "text", "classes") else "predict"

    @property
    def explains(self):
        return hasattr(self.model, "explain") and not isinstance(self.model, vf.AdaBoost)


tree = partial(vf.DecisionTree, max_depth=7)
forest = partial(vf.RandomForest, ntrees=4, mode="auto")
boosting = partial(vf.GradientBoosting, ntrees=5, max_depth=4)
automatic = partial(vf.GradientBoosting, early_stopping_rounds=2)
adaboost = partial(vf.AdaBoost, ntrees=4, max_depth=3)
rising = {"monotonic_cst": {"smooth": 1, "gaps": -1}}

CRITERIA = {
    "gini, two classes": ({}, "boolean"),
    "gini": ({}, "text"),
    "entropy": ({"criterion": "entropy"}, "text"),
    "squared_error": ({}, "number"),
    "absolute_error": ({"criterion": "absolute_error"}, "number"),
    "quantile": ({"criterion": "quantile", "quantile": 0.8}, "number"),
    "poisson": ({"criterion": "poisson"}, "count"),
    "log_rank": ({}, "survival"),
}
LOSSES = {
    "log_loss, two classes": ({}, "boolean"),
    "log_loss": ({}, "text"),
    "squared_error": ({}, "number"),
    "absolute_error": ({"loss": "absolute_error"}, "number"),
    "huber": ({"loss": "huber"}, "number"),
    "quantile": ({"loss": "quantile", "quantile": 0.2}, "number"),
    "poisson": ({"loss": "poisson"}, "count"),
    "gamma": ({"loss": "gamma"}, "positive"),
    "tweedie": ({"loss": "tweedie", "tweedie_power": 1.3}, "count"),
    "cox": ({}, "survival"),
}


def _each_loss(learner, make, losses, **variants):
    """Each loss without weights, with both kinds of weights, and under each variant."""
    cases = {}
    for name, (options, target) in losses.items():
        for weights in (None, "whole", "real"):
            label = f"{learner}, {name}, {weights or 'no'} weights"
            cases[label] = Case(make(**options), target, weights)
        for variant, more in variants.items():
            if target != "text" or "monotonic_cst" not in more:
                cases[f"{learner}, {name}, {variant}"] = Case(make(**options | more), target)
        if target == "number":
            cases[f"{learner}, {name}, huge y"] = Case(make(**options), "huge")
    return cases


CASES = {
    **_each_loss("tree", tree, CRITERIA, monotonic=rising, pruned={"ccp_alpha": "cv"}),
    "tree, large": Case(tree(max_depth=None), rows=40_000),
    "tree, large classes": Case(tree(max_depth=None), "text", rows=40_000),
    "tree, best first": Case(tree(max_depth=None, max_leaf_nodes=25), "text"),
    "tree, alpha": Case(tree(ccp_alpha=0.01), weights="real"),
    "tree, row limits": Case(tree(min_samples_split=30, min_samples_leaf=7)),
    "tree, least weight": Case(tree(min_weight_fraction_leaf=0.03), weights="real"),
    "tree, least decrease": Case(tree(min_impurity_decrease=0.01)),
    "tree, observed": Case(tree(threshold="observed")),
    "tree, mtry": Case(tree(mtry=3, seed=7)),
    "tree, random cuts": Case(tree(splitter="random")),
    **{
        f"tree, {splitter}, {name}": Case(
            tree(max_depth=depth, splitter=splitter, criterion=name),
            "number" if name == "squared_error" else "text",
            weights,
            columns=["smooth", "tied", "gaps", "town", "grade"],
        )
        for splitter, depth in (("lookahead", 4), ("optimal", 2))
        for name, weights in (
            ("squared_error", "real"),
            ("gini", None),
            ("entropy", "real"),
            ("misclassification", "whole"),
        )
    },
    "tree, surrogates": Case(tree(surrogates=3), "text", "real"),
    "tree, costs": Case(tree(cost=[[0, 1], [4.5, 0]], ccp_alpha="cv", folds=4), "boolean"),
    "tree, balanced": Case(tree(class_weight="balanced"), "text", "whole"),
    "tree, class weights": Case(tree(class_weight={"a": 3.5, "B": 0.25}), "text"),
    **_each_loss("forest", forest, CRITERIA, oob={"oob_score": True, "oob_importance": True}),
    "forest, large": Case(forest(max_depth=None), "boolean", rows=40_000),
    "forest, fraction": Case(forest(max_samples=0.5, mtry=2, seed=9), weights="real"),
    "forest, count": Case(forest(max_samples=200), "text"),
    "forest, no bootstrap": Case(forest(bootstrap=False)),
    "forest, subsample": Case(forest(bootstrap=False, max_samples=0.6, oob_score=True)),
    "forest, kept targets": Case(forest(keep_targets=True), weights="real"),
    "forest, random cuts": Case(forest(splitter="random", ccp_alpha=0.01)),
    "forest, balanced": Case(forest(class_weight="balanced", **rising), "boolean"),
    "forest, warm start": Case(forest(warm_start=True, oob_score=True), grows_to=7),
    **_each_loss(
        "boosting",
        boosting,
        LOSSES,
        exact={"max_bins": None},
        monotonic=rising,
        sampled={"max_samples": 0.6, "mtry": 4, "seed": 3},
        penalised={"l2_regularization": 2.5, "max_leaf_nodes": 6, "max_bins": 16},
        stopped={"ntrees": 30, "learning_rate": 1.5, "early_stopping_rounds": 2},
    ),
    "boosting, large": Case(boosting(max_depth=6), rows=40_000),
    "boosting, huge counts": Case(boosting(loss="poisson", l2_regularization=1), "huge counts"),
    "boosting, long steps": Case(boosting(learning_rate=5, min_samples_leaf=1), "text"),
    "boosting, validation": Case(boosting(early_stopping_rounds=1), "count", validates=True),
    "boosting, balanced": Case(boosting(class_weight="balanced"), "text", validates=True),
    **_each_loss("automatic", automatic, LOSSES, monotonic=rising),
    "automatic, validation": Case(automatic(), validates=True),
    "automatic, given": Case(automatic(max_depth=3, learning_rate=0.5, mtry=None, max_bins=None)),
    "automatic, one fold": Case(automatic(max_depth=2), rows=40_000, columns=NUMERIC),
    "automatic, one booster": Case(automatic(max_depth=2), rows=120_000, columns=NUMERIC),
    "boosting, several quantiles": Case(boosting(quantile=[0.9, 0.1, 0.5]), weights="real"),
    "boosting, intervals": Case(boosting(intervals=True), weights="real"),
    "automatic, derived": Case(automatic(intervals=True), weights="real", rows=WORDED_ROWS),
    "automatic, derived classes": Case(automatic(), "text", rows=WORDED_ROWS, validates=True),
    "automatic, nothing derived": Case(automatic(derive=False), rows=WORDED_ROWS),
    **{
        f"{name}, derived": Case(make(derive=True), "boolean", "whole", rows=WORDED_ROWS)
        for name, make in dict(tree=tree, forest=forest, boosting=boosting, ada=adaboost).items()
    },
    "automatic, intervals": Case(automatic(intervals=True)),
    "forest, intervals": Case(forest(intervals=True), weights="whole"),
    **{
        f"{name}, many categories, {target}": Case(make(), target, weights, rows=MANY_CATEGORY_ROWS)
        for name, make in dict(tree=tree, forest=forest, boosting=boosting, ada=adaboost).items()
        for target, weights in (("number", "real"), ("boolean", "whole"), ("text", None))
    },
    **{
        f"{name}, several {target}, {weights or 'no'} weights": Case(model, target, weights)
        for name, model, targets in (
            ("tree", tree(ccp_alpha="cv"), ("numbers", "classes")),
            ("tree, entropy", tree(criterion="entropy"), ("classes",)),
            ("forest", forest(oob_score=True, oob_importance=True), ("numbers", "classes")),
            ("boosting", boosting(), ("numbers",)),
            ("automatic", automatic(), ("numbers",)),
        )
        for target in targets
        for weights in (None, "real")
    },
    **{
        f"{name}, offset": Case(model, target, "real", has_offset=True)
        for name, model, target in (
            ("tree", tree(criterion="poisson"), "count"),
            ("forest", forest(criterion="poisson", oob_score=True), "count"),
            ("boosting", boosting(loss="huber"), "number"),
            ("boosting, two classes", boosting(), "boolean"),
            ("boosting, cox", boosting(), "survival"),
            ("automatic", automatic(loss="tweedie"), "count"),
        )
    },
    "boosting, metric": Case(boosting(metric="auc", early_stopping_rounds=1), "text"),
    "boosting, groups": Case(boosting(interaction_cst=[["smooth", "town"], ["tied", "town"]])),
    "boosting, warm start": Case(boosting(warm_start=True, max_samples=0.7), grows_to=8),
    **_each_loss(
        "additive", partial(vf.AdditiveBoosting, 2, learning_rate=0.8), LOSSES, monotonic=rising
    ),
    "additive, chosen pairs": Case(vf.AdditiveBoosting(), rows=MANY_CATEGORY_ROWS),
    "additive, offset": Case(vf.AdditiveBoosting(), "count", has_offset=True),
    "adaboost, two classes": Case(adaboost(max_depth=1), "boolean"),
    "adaboost, classes": Case(adaboost(criterion="entropy", mtry=3), "text", "real"),
    **{
        f"adaboost, {loss}": Case(adaboost(loss=loss, learning_rate=0.5), weights="whole")
        for loss in ("linear", "square", "exponential")
    },
    "knn, classes": Case(vf.KNN(), "text", columns=[*NUMERIC, "gaps"]),
    "knn, numbers": Case(vf.KNN(3, "regression"), columns=NUMERIC),
    "kmeans": Case(vf.KMeans(4, n_init=2), None, columns=NUMERIC),
    "standard scaler": Case(vf.StandardScaler(), None, columns=NUMERIC),
    "min-max scaler": Case(vf.MinMaxScaler(), None, columns=NUMERIC),
    "one-hot encoder": Case(vf.OneHotEncoder(), None, columns=["tied", "town", "grade"]),
}

classifier = partial(vf.RandomForestClassifier, 4, max_depth=6, random_state=1)
PYTHON_CASES = {
    "drop-in tree": Case(vf.DecisionTreeRegressor(max_features=0.5, random_state=1)),
    "drop-in tree, categories": Case(
        vf.DecisionTreeClassifier(class_weight="balanced", categorical_features=["tied"]), "text"
    ),
    "drop-in forest": Case(vf.RandomForestRegressor(4, max_samples=0.5, random_state=1)),
    "drop-in extra trees": Case(vf.ExtraTreesRegressor(4, random_state=1), "numbers"),
    "drop-in boosting": Case(
        vf.GradientBoostingRegressor(n_estimators=4, subsample=0.5, random_state=1)
    ),
    "drop-in binned boosting": Case(
        vf.HistGradientBoostingClassifier(max_iter=4, random_state=1), "text"
    ),
    "drop-in forest, weighted draws": Case(classifier(), "text", "real"),
    "drop-in forest, balanced draws": Case(classifier(class_weight="balanced_subsample"), "text"),
    "drop-in forest, balanced": Case(classifier(class_weight="balanced"), "boolean", "whole"),
}


def digest(contents):
    return hashlib.sha256(contents).hexdigest()[:16]


def column_major(values):
    """The bytes of an array of results, as R holds them."""
    values = np.hstack(values) if isinstance(values, list) else values
    return np.asarray(values, dtype=np.float64).tobytes(order="F")


def hashes(case):
    """Fits the case in Python, and hashes the model file, the predictions and the SHAP values."""
    X, y, weights = case.data()
    model, arguments = clone(case.model), {} if weights is None else {"sample_weight": weights}
    arguments |= case.offset()
    if case.validates:
        arguments["validation"] = X[:VALIDATION_ROWS], y[:VALIDATION_ROWS]
        model.fit(X[VALIDATION_ROWS:], y[VALIDATION_ROWS:], **arguments)
    else:
        model.fit(X, y, **arguments)
    if case.grows_to:
        model.set_params(ntrees=case.grows_to).fit(X, y, **arguments)
    times = [SURVIVAL_TIMES] * (case.target == "survival")
    predictions = getattr(model, case.method)(X, *times, **case.offset())
    results = [model.to_bytes(), column_major(predictions)]
    if case.explains:
        results.append(column_major(model.explain(X[:EXPLAINED_ROWS]).values))
    return " ".join(map(digest, results))


def pinned():
    return json.loads(PATH.read_text("utf-8"))
