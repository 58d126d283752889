"""The models that are not trees, and a table that all of them take."""

import numpy as np
import pandas as pd

import vectorforge_py as vf


def numeric_table(rows=120, seed=0):
    """Four columns of very different scales, three classes, and a number."""
    rng = np.random.default_rng(seed)
    Z = rng.normal(size=(rows, 4))
    X = pd.DataFrame(Z * [1, 30, 0.1, 5] + [0, 1000, 0, -3], columns=["a", "b", "c", "d"])
    number = Z @ [1, -1, 0.5, 0] + rng.normal(size=rows)
    return X, np.array(["low", "mid", "ä"], dtype=object)[np.digitize(number, [-1, 1])], number


def _pipeline():
    columns = vf.ColumnTransformer(["a", "b"], ["c"], vf.Pipeline([vf.StandardScaler()]))
    return vf.Pipeline([columns, vf.MinMaxScaler(), vf.RandomForest(ntrees=3)])


# For each: its maker, its y, and how closely the languages agree (0 is byte for byte).
CASES = {
    "StandardScaler": (vf.StandardScaler, None, 0),
    "MinMaxScaler": (vf.MinMaxScaler, None, 0),
    "OneHotEncoder": (vf.OneHotEncoder, None, 0),
    "KMeans": (lambda: vf.KMeans(4, n_init=2, seed=7), None, 0),
    "KNN": (lambda: vf.KNN(3), "classes", 0),
    "KNN regression": (lambda: vf.KNN(4, "regression"), "number", 0),
    "PCA": (lambda: vf.PCA(3), None, 1e-8),
    "LinearRegression": (vf.LinearRegression, "number", 1e-8),
    "RidgeRegression": (lambda: vf.RidgeRegression(2.5), "number", 1e-8),
    "LogisticRegression": (vf.LogisticRegression, "two", 1e-6),
    "SoftmaxRegression": (vf.SoftmaxRegression, "classes", 1e-6),
    "ColumnTransformer": (lambda: vf.ColumnTransformer(["d"], [], vf.MinMaxScaler()), None, 0),
    "Pipeline": (_pipeline, "classes", 0),
}


def case(name, seed=0):
    """A new model, with its X and y."""
    make, target, _ = CASES[name]
    X, classes, number = numeric_table(seed=seed)
    return make(), X, {None: None, "classes": classes, "two": number > 0, "number": number}[target]


def answer(model, X):
    """A model's most detailed result, as an array of floats."""
    if hasattr(model, "classes_"):
        return model.predict_proba(X)
    return np.asarray(model.predict(X) if hasattr(model, "predict") else model.transform(X), float)
