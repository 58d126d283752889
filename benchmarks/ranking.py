"""Ranking generated queries, beside LightGBM's ranker at matched settings."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import lightgbm
import numpy as np
from support.queries import generate, mean_ndcg

import vectorforge_py as vf

from .timing import THREADS, duration, print_table, race, ratio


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
