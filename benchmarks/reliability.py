"""How noise columns, prediction intervals and rows that are not independent fare on real tables."""

import statistics
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

import vectorforge_py as vf

from . import dependent_rows
from .real_tables import DEVELOPMENT, RealTable, Split
from .timing import print_table

MODELS: dict[str, Callable[..., Any]] = {
    "tree": vf.DecisionTree,
    "forest": vf.RandomForest,
    "deep forest": partial(vf.RandomForest, max_depth=None),
    "AdaBoost": vf.AdaBoost,
    "boosting, 100 rounds": partial(vf.GradientBoosting, 100),
    "automatic boosting": vf.GradientBoosting,
}
COVERAGE = 0.9


def _squared_error(model: Any, table: RealTable, split: Split) -> float:
    """For classes it is the Brier score, since one tree's log loss is often infinite."""
    model.fit(split.X, split.y)
    if not table.classifies:
        return float(np.mean((model.predict(split.X_test) - split.y_test) ** 2))
    truth = split.y_test.to_numpy()[:, None] == model.classes_
    return float(np.mean((model.predict_proba(split.X_test) - truth) ** 2))


def _with_noise(split: Split, categories: int | None) -> Split:
    """Adds a column of random categories, or for None one of unique ids."""
    rows = len(split.X) + len(split.X_test)
    codes = np.random.default_rng(0).integers(categories, size=rows) if categories else range(rows)
    labels = [f"c{code}" for code in codes]
    return split._replace(
        X=split.X.assign(noise=labels[: len(split.X)]),
        X_test=split.X_test.assign(noise=labels[len(split.X) :]),
    )


def _noise_rows(tables: list[RealTable]) -> Iterator[dict[str, object]]:
    splits = {table: table.split() for table in tables}
    for name, make in MODELS.items():
        row: dict[str, object] = {"Model": name}
        clean = {t: _squared_error(make(mode=t.mode), t, split) for t, split in splits.items()}
        for label, categories in (("Unique id", None), ("1,000 categories", 1000)):
            rises, shares = [], []
            for table, split in splits.items():
                model = make(mode=table.mode)
                rises.append(_squared_error(model, table, _with_noise(split, categories)))
                rises[-1] /= clean[table]
                shares.append(model.importance()["noise"])
            row[f"{label}: loss"] = f"{statistics.geometric_mean(rises):.3f}"
            row[f"{label}: importance"] = f"{np.mean(shares):.4f}"
        yield row


def _interval_score(bounds: NDArray[np.float64], y: NDArray[np.float64]) -> float:
    """The width, plus a penalty for each miss (Gneiting and Raftery 2007)."""
    low, high = bounds.T
    misses = np.maximum(low - y, 0) + np.maximum(y - high, 0)
    return float(np.mean(high - low + 2 / (1 - COVERAGE) * misses))


def _intervals(split: Split) -> Iterator[tuple[str, NDArray[np.float64], NDArray[np.float64]]]:
    """Each method's name, its bounds, and the predictions of its model."""
    tails = [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2]
    for name in ("forest", "deep forest", "boosting, 100 rounds", "automatic boosting"):
        options = {"keep_targets": True} if "forest" in name else {}
        model = MODELS[name](mode="regression", intervals=True, **options).fit(split.X, split.y)
        centres = model.predict(split.X_test)
        yield f"{name}: `predict_interval`", model.predict_interval(split.X_test), centres
        if options:
            bounds = model.predict_quantiles(split.X_test, tails)
            yield f"{name}: `predict_quantiles`", bounds, centres
    both = vf.GradientBoosting(quantile=tails).fit(split.X, split.y)
    yield "automatic boosting: two quantiles", both.predict(split.X_test), centres


def _interval_rows(tables: list[RealTable]) -> Iterator[dict[str, object]]:
    found: dict[str, list[tuple[float, float]]] = {}
    for table in tables:
        split = table.split()
        y = split.y_test.to_numpy(float)
        for name, bounds, centres in _intervals(split):
            # The constant width is the best case: it is chosen on the held-out rows themselves.
            half = np.quantile(abs(y - centres), COVERAGE)
            constant = _interval_score(centres[:, None] + [-half, half], y)
            covered = float(np.mean((bounds[:, 0] <= y) & (y <= bounds[:, 1])))
            found.setdefault(name, []).append((covered, _interval_score(bounds, y) / constant))
    for name, pairs in found.items():
        coverages, scores = zip(*pairs, strict=True)
        yield {
            "Method": name,
            "Mean coverage": f"{np.mean(coverages):.1%}",
            "Range": f"{min(coverages):.1%} to {max(coverages):.1%}",
            "Interval score / a constant width's": f"{statistics.geometric_mean(scores):.3f}",
        }


def run(quick: bool) -> None:
    tables = DEVELOPMENT[3:5] if quick else DEVELOPMENT
    print_table("A column of noise", _noise_rows(tables))
    print_table("90% intervals", _interval_rows([t for t in tables if not t.classifies]))
    dependent_rows.run(quick)
