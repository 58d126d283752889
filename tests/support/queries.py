"""Generated queries to rank, and their NDCG."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import ndcg_score


class Queries(NamedTuple):
    X: NDArray[np.float64]
    y: NDArray[np.int64]
    query: NDArray[np.int64]


def generate(queries: int, size: int, columns: int, seed: int, noise: float = 1) -> Queries:
    """Queries of about `size` rows, graded from 0 to 4. Some queries are easier than others."""
    rng = np.random.default_rng(seed)
    query = np.repeat(np.arange(queries), rng.integers(size // 2, size * 3 // 2 + 1, queries))
    X = rng.normal(size=(len(query), columns))
    X[:, 0] = rng.normal(size=queries)[query]
    worth = X[:, 1] + np.sin(2 * X[:, 2]) + X[:, 3] * (X[:, 0] > 0) + 0.5 * X[:, 4] * X[:, 5]
    worth += 0.2 * X[:, 6:10].sum(axis=1) + rng.normal(size=queries)[query]
    worth += noise * rng.normal(size=len(query))
    return Queries(X, np.digitize(worth, [0.3, 1.8, 3.1, 4.2]), query)


def mean_ndcg(data: Queries, scores: NDArray[np.float64]) -> float:
    """scikit-learn's NDCG at 10, where a query without a relevant row counts as 1."""
    starts = np.flatnonzero(np.diff(data.query)) + 1
    parts = zip(np.split(2.0**data.y - 1, starts), np.split(scores, starts), strict=True)
    found = [ndcg_score([gains], [own], k=10) if gains.any() else 1 for gains, own in parts]
    return float(np.mean(found))
