"""The models that are not trees, beside scikit-learn computing the same answer."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn import cluster, datasets, decomposition, linear_model, neighbors, preprocessing
from threadpoolctl import threadpool_limits

import vectorforge_py as vf

from .timing import THREADS, duration, print_table, race, ratio

Call = Callable[[], Any]
Case = tuple[str, Call, Call]


def cases(rows: int) -> Iterator[Case]:
    """A name, our call and scikit-learn's. Both return the same numbers."""
    X, y = datasets.make_classification(
        rows, 20, n_informative=12, n_redundant=0, n_classes=4, random_state=0
    )
    number = X @ np.arange(20.0) + np.random.default_rng(0).normal(size=rows)
    new = X[: rows // 20] + 0.5

    def transforms(name: str, ours: Any, peer: Any, table: Any = X) -> Case:
        return name, lambda: ours.fit_transform(table), lambda: peer.fit_transform(table)

    def predicts(name: str, ours: Any, peer: Any, target: Any) -> Case:
        method = "predict" if target is number else "predict_proba"
        return (
            name,
            lambda: getattr(ours.fit(X, target), method)(new),
            lambda: getattr(peer.fit(X, target), method)(new),
        )

    yield (
        "StandardScaler",
        lambda: vf.StandardScaler().fit_transform(X)[:99] * np.sqrt(rows / (rows - 1)),
        lambda: preprocessing.StandardScaler().fit_transform(X)[:99],
    )
    yield transforms("MinMaxScaler", vf.MinMaxScaler(), preprocessing.MinMaxScaler())
    # The first rows make first-seen order the sorted one.
    codes = np.vstack([np.tile(np.arange(4)[:, None], 20), np.digitize(X[4:], [-1, 0, 1])])
    text = pd.DataFrame(np.array(list("abcd"))[codes]).add_prefix("c")
    one_hot = preprocessing.OneHotEncoder(sparse_output=False)
    yield transforms("OneHotEncoder", vf.OneHotEncoder(), one_hot, text)
    yield transforms("LabelEncoder", vf.LabelEncoder(), preprocessing.LabelEncoder(), text["c0"])
    yield transforms("PCA", vf.PCA(2), decomposition.PCA(2))
    yield predicts(
        "LinearRegression", vf.LinearRegression(), linear_model.LinearRegression(), number
    )
    yield predicts("RidgeRegression", vf.RidgeRegression(), linear_model.Ridge(), number)
    # Its default tolerance stops some four digits short of the optimum.
    logistic = linear_model.LogisticRegression(C=np.inf, tol=1e-8, max_iter=1000)
    yield predicts("LogisticRegression", vf.LogisticRegression(), logistic, y % 2)
    yield predicts("SoftmaxRegression", vf.SoftmaxRegression(), logistic, y)
    yield predicts("KNN", vf.KNN(n_jobs=THREADS), neighbors.KNeighborsClassifier(), y)
    yield (
        "KMeans (8 clusters, inertia)",
        lambda: vf.KMeans(8, n_jobs=THREADS).fit(X).inertia_,
        lambda: cluster.KMeans(8, n_init=10, random_state=0).fit(X).inertia_,
    )


def _compare(name: str, ours: Call, peer: Call) -> dict[str, object]:
    answer, expected = np.asarray(ours()), np.asarray(peer())
    seconds = race({"ours": ours, "peer": peer})
    return {
        "Model": name,
        "vectorforge": duration(seconds["ours"]),
        "scikit-learn": duration(seconds["peer"]),
        "Share of its time": ratio(seconds["ours"] / seconds["peer"]),
        "Largest relative gap": f"{np.abs(answer - expected).max() / np.abs(expected).max():.0e}",
    }


def _best_k(rows: int) -> dict[str, object]:
    rng = np.random.default_rng(0)
    labels = rng.integers(rows // 7, size=rows)
    X = rng.normal(size=(rows // 7, 60))[labels] + 1.5 * rng.normal(size=(rows, 60))
    y = np.char.add("c", labels.astype(str))
    split = vf.train_test_split(X, y, seed=42)
    model = vf.KNN(n_jobs=THREADS).fit(split.X_train, split.y_train)
    calls: dict[str, Call] = {
        "search": lambda: vf.find_best_k(X, y, n_jobs=THREADS),
        "predict": lambda: model.predict(split.X_test),
    }
    seconds = race(calls)
    return {
        "Labels": len(set(y)),
        "find_best_k": duration(seconds["search"]),
        "One KNN prediction": duration(seconds["predict"]),
        "Ratio": ratio(seconds["search"] / seconds["predict"]),
        "Best k": calls["search"](),
    }


def run(quick: bool) -> None:
    """Prints both tables. `quick` takes a tenth of the rows."""
    rows, searched = (10_000, 2_200) if quick else (100_000, 22_000)
    with threadpool_limits(THREADS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "'C' was deprecated")
        title = f"Other models on {rows:,} x 20: fit, then transform or predict {rows // 20:,} rows"
        print_table(title, (_compare(*case) for case in cases(rows)))
    print_table(f"find_best_k on {searched:,} x 60", [_best_k(searched)])
