"""Nearest neighbours and k-means."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import cluster, datasets, neighbors
from support.simd import every_instruction_set, use_kernels

import vectorforge_py as vf

RNG = np.random.default_rng(0)
NORMAL = RNG.normal(size=(403, 7))
TABLES = {
    "normal": NORMAL,
    "ties": RNG.integers(3, size=(403, 4)).astype(float),
    "offset": 1e9 + RNG.integers(50, size=(403, 3)),
    "far clusters": NORMAL + 1e6 * RNG.integers(3, size=(403, 1)),
    "near ties": RNG.integers(3, size=(403, 7)) + 1e-9 * NORMAL,
    "scales": NORMAL * 10.0 ** np.arange(-30, 40, 10),
    "outliers": np.where(RNG.random((403, 7)) < 0.005, 1e40, NORMAL),
    "gaps": np.where(RNG.random((403, 7)) < 0.1, np.nan, NORMAL),
}


def nearest(rows, queries, k):
    squares = (queries[:, None] - rows) ** 2
    shared = (~np.isnan(squares)).sum(axis=2)
    total = sum(np.nan_to_num(squares[:, :, j]) for j in range(rows.shape[1]))
    distances = np.where(shared == rows.shape[1], total, total * rows.shape[1] / shared)
    return np.argsort(distances, axis=1, kind="stable")[:, :k]


@every_instruction_set
@pytest.mark.parametrize("name", TABLES)
def test_neighbours_are_those_of_brute_force(name, simd, monkeypatch):
    use_kernels(monkeypatch, simd)
    rows, queries = TABLES[name][:333], TABLES[name][333:]
    for k in (1, 6):
        shares = vf.KNN(k).fit(rows, [f"{i:03}" for i in range(333)]).predict_proba(queries)
        assert_array_equal(shares.nonzero()[1].reshape(-1, k), np.sort(nearest(rows, queries, k)))


def test_knn_equals_scikit_learn():
    X, new, y = NORMAL[:300], NORMAL[300:], NORMAL[:300, 0]
    labels = np.digitize(y, [-1, 0, 1])
    ours, peer = vf.KNN(4).fit(X, labels), neighbors.KNeighborsClassifier(4).fit(X, labels)
    assert_array_equal(ours.predict(new), peer.predict(new))
    assert_array_equal(ours.predict_proba(new), peer.predict_proba(new))
    means = neighbors.KNeighborsRegressor().fit(X, y).predict(new)
    assert_allclose(vf.KNN(mode="regression").fit(X, y).predict(new), means)


@pytest.mark.parametrize(("offset", "scale"), [(1e9, 1), (0, 1e-300), (0, 1e300)])
def test_distances_hold_at_any_magnitude(offset, scale):
    x = offset + scale * np.arange(1.0, 6)[:, None]
    assert vf.KNN(1).fit(x, list("abcde")).predict(x).tolist() == list("abcde")
    assert vf.KMeans(5).fit(x).predict(x).tolist() == [0, 1, 2, 3, 4]


def test_what_knn_refuses():
    with pytest.raises(ValueError, match="k is 5, but X has only 2 rows"):
        vf.KNN().fit([[0], [1]], [0, 1])
    with pytest.raises(ValueError, match="mode must be one of"):
        vf.KNN(1, "vote").fit([[0], [1]], [0, 1])
    model = vf.KNN(1, "regression").fit([[0], [1]], [0, 1])
    with pytest.raises(ValueError, match="needs a classifier"):
        model.predict_proba([[0]])
    with pytest.raises(ValueError, match=r"row 2 of X .* has no neighbours"):
        model.predict([[0], [np.nan]])


def test_find_best_k_equals_a_fit_for_each_k():
    y = pd.Categorical(np.where(NORMAL[:, 0] + RNG.normal(size=403) > 0, "yes", "no"))
    X_train, X_test, y_train, y_test = vf.train_test_split(NORMAL, y, seed=42)
    scores = {k: vf.KNN(k).fit(X_train, y_train).score(X_test, y_test) for k in range(1, 16, 2)}
    assert vf.find_best_k(NORMAL, y) == max(scores, key=scores.get) != 1
    assert vf.find_best_k(NORMAL, ["same"] * 403, [1000, 7, 3]) == 7
    assert vf.find_best_k(NORMAL, np.arange(403), [2, 1]) == 2
    with pytest.raises(ValueError, match="k_values must be"):
        vf.find_best_k(NORMAL, y, [1000])


@pytest.mark.parametrize("seed", range(5))
def test_three_points_are_three_clusters(seed):
    assert vf.KMeans(seed=seed).fit_predict([[0], [10], [20]]).tolist() == [0, 1, 2]


def test_kmeans_finds_scikit_learns_optimum():
    X = datasets.load_iris().data
    ours, peer = vf.KMeans(tol=0), cluster.KMeans(3, n_init=10, random_state=0).fit(X)
    labels = ours.fit_predict(X)
    assert ours.inertia_ == pytest.approx(peer.inertia_)
    assert_array_equal(labels, pd.factorize(peer.labels_)[0])
    assert_array_equal(labels, ours.predict(X))
    assert_allclose(ours.centers_, [X[labels == c].mean(axis=0) for c in range(3)])


def test_kmeans_needs_k_distinct_rows():
    with pytest.raises(ValueError, match="k is 3, but X has only 2 distinct rows"):
        vf.KMeans().fit([[1], [1], [2], [2]])


@every_instruction_set
def test_kmeans_does_not_depend_on_threads_instructions_or_layout(simd, monkeypatch):
    X, files = np.random.default_rng(1).normal(size=(20_001, 9)), set()
    for kernels, n_jobs, order in [(simd, 2, "F"), (simd, 3, "C"), ("portable", 1, "C")]:
        use_kernels(monkeypatch, kernels)
        model = vf.KMeans(7, n_init=2, max_iter=10, n_jobs=n_jobs)
        files.add(model.fit(np.asarray(X, order=order)).to_bytes())
    assert len(files) == 1
