"""What an exported model must give."""

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose, assert_array_equal


def assert_agrees(engine, model, X, *, rtol=0, atol=0, **options):
    """The engine gives the model's classes and numbers: to the bit, unless there is a tolerance."""
    found = engine(model, X, **options)
    offset = {"offset": X["offset"]} if "offset" in X else {}
    X = X.drop(columns=list(offset))
    expected = pd.DataFrame(model.predict(X, **offset)).reset_index(drop=True)
    if not hasattr(model, "classes_"):
        return assert_allclose(found.to_numpy(float), expected, rtol=rtol, atol=atol)

    shares, classes = model.predict_proba(X, **offset), model.classes_
    if expected.shape[1] == 1:
        shares, classes = [shares], [classes]
    for j, labels in enumerate(classes):
        column = found.iloc[:, j]
        assert_array_equal(
            labels[column.astype(int)] if engine.name == "c" else column, expected.iloc[:, j]
        )
    assert_allclose(
        found.iloc[:, len(classes) :].to_numpy(float), np.hstack(shares), rtol=rtol, atol=atol
    )


def on_thresholds(model, X, rng, most=300):
    """Rows that reach splits on numbers, with values on the threshold and an ulp to each side."""
    table, leaves = model.splits(counts=False), model.apply(X).reshape(len(X), -1)
    splits = table[
        np.isfinite(table["threshold"]) & table["feature"].isin(X.select_dtypes(float).columns)
    ]
    rows = []
    for _, split in splits.iloc[rng.permutation(len(splits))[:most]].iterrows():
        # In preorder, the nodes from a split to its right child are its own.
        ends = leaves[:, split.get("tree", 0)]
        reaching = np.flatnonzero((ends > split["node"]) & (ends < split["right"]))
        values = np.nextafter(split["threshold"], [-np.inf, split["threshold"], np.inf])
        if len(reaching):
            rows.append(X.iloc[[reaching[0]] * 3].assign(**{split["feature"]: values}))
    return pd.concat([X[:0], *rows])
