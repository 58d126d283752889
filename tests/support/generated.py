"""Seeded random tables with the shapes that break split searches."""

import numpy as np
import pandas as pd

CRITERIA = ["gini", "entropy", "squared_error", "absolute_error", "quantile", "poisson"]

COLUMNS = {
    "normal": lambda rng, n: rng.normal(size=n),
    "skewed": lambda rng, n: rng.lognormal(sigma=8, size=n),
    "few": lambda rng, n: rng.integers(-2, 3, n) * 1.0,
    "hundreds": lambda rng, n: rng.integers(0, 300, n) / 7,
    "sparse": lambda rng, n: rng.normal(size=n) * (rng.random(n) < 0.1),
    "outliers": lambda rng, n: rng.normal(size=n) * np.where(rng.random(n) < 0.01, 1e200, 1),
    "rising": lambda rng, n: 1.7e9 + np.arange(n),
    "falling": lambda rng, n: -np.sort(rng.random(n)),
    "ulps": lambda rng, n: 1 + rng.integers(0, n, n) * 2.0**-52,
    "gaps": lambda rng, n: np.where(rng.random(n) < 0.2, np.nan, rng.normal(size=n)),
    "few_gaps": lambda rng, n: rng.choice([0, 1, 2, 3, np.nan], n),
    "constant": lambda rng, n: np.full(n, 3.0),
    "text": lambda rng, n: rng.choice(np.array([*"abcde", None]), n),
    "many_texts": lambda rng, n: np.char.add("k", rng.integers(0, 70, n).astype(str)),
}

WEIGHTS = {
    "unweighted": lambda rng, n: None,
    "whole": lambda rng, n: np.r_[1.0, rng.integers(0, 5, n - 1)],
    "real": lambda rng, n: rng.lognormal(sigma=2, size=n),
}


def quantile_for(loss, quantile):
    """The argument `quantile`, which only the quantile loss takes."""
    return quantile if loss == "quantile" else None


def mode_for(criterion):
    return "classification" if criterion in ("gini", "entropy") else "regression"


def random_table(rng, rows, kinds=tuple(COLUMNS)):
    return pd.DataFrame({kind: COLUMNS[kind](rng, rows) for kind in kinds})


def random_target(rng, X, criterion, classes=3, noise=0.5):
    """A y that suits the criterion, and that depends on every column."""
    signal = rng.normal(scale=noise, size=len(X))
    for name in X:
        ranks = X[name].rank(pct=True).fillna(rng.random()).to_numpy()
        signal += np.sin(ranks * rng.uniform(2, 9)) / np.sqrt(X.shape[1])
    if mode_for(criterion) == "classification":
        return signal.argsort().argsort() * classes // len(X)
    if criterion == "poisson":
        return np.r_[1.0, rng.poisson(np.exp(signal[1:]))]
    return signal


def mixed_problem(criterion="squared_error", rows=200, seed=0):
    """X with numbers, gaps and text, and a y for it."""
    rng = np.random.default_rng(seed)
    X = random_table(rng, rows, ["normal", "few", "gaps", "text"])
    return X, random_target(rng, X, criterion)


def uniform(stream, rows):
    """Numbers in [0, 1) from integer arithmetic alone, so that no library release changes them."""
    bits = (np.arange(rows, dtype=np.uint64) + np.uint64(stream << 32)) * np.uint64(2**63 + 12345)
    for _ in range(3):
        bits = (bits ^ bits >> np.uint64(31)) * np.uint64(0xD6E8FEB86659FD93)
    return (bits >> np.uint64(11)) / 2.0**53


def related_columns(seed, rows, gaps):
    """X, whose columns of every kind are noisy copies of y, with that share of gaps; and y."""
    rng = np.random.default_rng(seed)
    y = rng.normal(size=rows)
    a, b, c, label, grade = (y + rng.normal(size=rows) / 2 for _ in range(5))
    X = pd.DataFrame(
        {
            "a": a,
            "b": b,
            "c": -c.round(1),
            "label": np.array(list("qwert"), dtype=object)[np.digitize(label, [-1, -0.3, 0.3, 1])],
            "grade": pd.cut(grade, [-99, -0.5, 0.5, 99], labels=["low", "mid", "high"]),
        }
    )
    return X.mask(rng.random(X.shape) < gaps), y
