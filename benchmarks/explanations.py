"""SHAP values, beside the shap package on a scikit-learn forest of the same settings."""

from collections.abc import Iterator
from functools import partial

import shap
from sklearn import ensemble

import vectorforge_py as vf

from .timing import THREADS, duration, print_table, race, ratio
from .workloads import load_split


def _rows(count: int) -> Iterator[dict[str, object]]:
    for name, depth in (("friedman", 6), ("friedman", 12), ("letter", None)):
        data, held_out = load_split(name, 10)
        kind = "Regressor" if data.mode == "regression" else "Classifier"
        ours = vf.RandomForest(50, depth, 4, data.mode, n_jobs=THREADS).fit(*data)
        make = getattr(ensemble, "RandomForest" + kind)
        theirs = make(50, max_depth=depth, max_features=4, random_state=0).fit(*data)
        rows = held_out.X[: count * (16 if depth == 6 else 1)]
        their_nodes = sum(tree.tree_.node_count for tree in theirs)
        explainer = shap.TreeExplainer(theirs)
        seconds = race(
            {"ours": partial(ours.explain, rows), "shap": partial(explainer.shap_values, rows)},
            3,
            2,
        )
        yield {
            "Forest of 50": f"{name}, {len(data.y):,} rows, depth {depth or 'unlimited'}",
            "Rows explained": len(rows),
            "Nodes, ours / theirs": f"{len(ours.splits()) / their_nodes:.2f}",
            "vectorforge": duration(seconds["ours"]),
            "shap": duration(seconds["shap"]),
            "× shap": ratio(seconds["shap"] / seconds["ours"]),
        }


def run(quick: bool) -> None:
    print_table("Explanations", _rows(16 if quick else 64))
