"""Other libraries' fitted models, and rows that are hard to route as they do."""

import numpy as np
import pandas as pd

TOWNS = ["Bern", "Köln", "Oslo", "Rome", "Split", "東京"]


def table(seed, rows=1500, *, categories=True, gaps=True):
    """X, and a signal that depends on each column and on its gaps."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "plain": rng.normal(size=rows),
            "wide range": np.exp(4 * rng.normal(size=rows)),
            "tied": rng.integers(-2, 4, rows) / 10,
            "gaps": np.where(rng.random(rows) < 0.2 * gaps, np.nan, rng.normal(size=rows)),
        }
    )
    signal = X["plain"] + np.log(X["wide range"]) / 4 + 5 * X["tied"] + X["gaps"].fillna(2)
    if categories:
        codes = rng.integers(-1, len(TOWNS), rows)
        X["town"] = pd.Categorical.from_codes(codes, TOWNS[::-1])
        X["shop"] = pd.Categorical(rng.integers(0, 40, rows) * 3)
        signal += codes % 3 + X["shop"].astype(int) % 2
    return X, (signal + rng.normal(size=rows)).to_numpy()


def target(kind, signal):
    return {
        "number": signal,
        "positive": np.exp(signal / 4),
        "two": (signal > 2).astype(int),
        "three": np.digitize(signal, [1, 3]),
        "text": np.array(["mid", "low", "high"])[np.digitize(signal, [1, 3])],
    }[kind]


def hard_rows(model, X, *, gaps=True):
    """Rows with values on and beside the thresholds in both precisions, zeros, and gaps."""
    rng = np.random.default_rng(0)
    splits = model.splits(counts=False)
    rows = X.sample(4000, replace=True, random_state=0).reset_index(drop=True)
    for name, feature in zip(X, model.schema()["column"], strict=True):
        if X[name].dtype.kind == "f":
            cuts = splits.loc[splits["feature"] == feature, "threshold"].to_numpy(float)
            cuts = np.r_[cuts[np.abs(cuts) < 1e30], 0, 1e-36, -1e-36]
            near = [
                np.nextafter(each, each + step * (1 + np.abs(each)))
                for each in (cuts, cuts.astype(np.float32))
                for step in (-1, 0, 1)
            ]
            is_moved = rng.random(len(rows)) < 0.6
            rows.loc[is_moved, name] = rng.choice(np.concatenate(near), is_moved.sum())
        if gaps:
            rows.loc[rng.random(len(rows)) < 0.1, name] = np.nan
    return rows


def assert_same_leaves(ours, theirs):
    """Two numberings of leaves, with a column for each tree, divide the rows alike."""
    ours, theirs = (np.reshape(each, (len(each), -1)) for each in (ours, theirs))
    assert ours.shape == theirs.shape
    for own, other in zip(ours.T, theirs.T, strict=True):
        np.testing.assert_array_equal(pd.factorize(own)[0], pd.factorize(other)[0])
