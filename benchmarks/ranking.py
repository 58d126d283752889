"""Ranking generated queries, beside LightGBM's ranker at matched settings."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import lightgbm
import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import ndcg_score

import vectorforge_py as vf

from .timing import THREADS, duration, print_table, race, ratio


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
    """scikit-learn's NDCG at 10, over the queries that have a relevant row."""
    starts = np.flatnonzero(np.diff(data.query)) + 1
    parts = zip(np.split(2.0**data.y - 1, starts), np.split(scores, starts), strict=True)
    found = [ndcg_score([gains], [own], k=10) for gains, own in parts if gains.any()]
    return float(np.mean(found))


def lightgbm_ranker() -> Any:
    return lightgbm.LGBMRanker(max_depth=6, num_leaves=64, n_jobs=THREADS, verbose=-1)


def _rows(shrink: int) -> Iterator[dict[str, object]]:
    for queries, size, columns in (500, 20, 20), (10_000, 20, 50), (2000, 120, 100), (40, 6000, 20):
        data = generate(max(10, queries // shrink), size, columns, seed=0)
        new = generate(min(2000, 5 * queries), size, columns, seed=1)
        ours = vf.GradientBoosting(100, loss="lambdarank", n_jobs=THREADS)
        theirs = lightgbm_ranker()
        seconds = race(
            {
                "ours": partial(ours.fit, data.X, data.y, groups=data.query),
                "theirs": partial(theirs.fit, data.X, data.y, group=np.bincount(data.query)),
            },
            repeats=3,
        )
        automatic = vf.GradientBoosting(loss="lambdarank", n_jobs=THREADS)
        automatic.fit(data.X, data.y, groups=data.query)
        yield {
            "Queries x rows x columns": f"{data.query[-1] + 1:,} x {size:,} x {columns}",
            "vectorforge": duration(seconds["ours"]),
            "× LightGBM": ratio(seconds["theirs"] / seconds["ours"]),
            "NDCG": f"{mean_ndcg(new, ours.predict(new.X)):.4f}",
            "LightGBM's": f"{mean_ndcg(new, theirs.predict(new.X)):.4f}",
            "Automatic": f"{mean_ndcg(new, automatic.predict(new.X)):.4f}",
        }


def run(quick: bool) -> None:
    print_table("Ranking", _rows(10 if quick else 1))
