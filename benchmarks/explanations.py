"""SHAP values, beside shap on a scikit-learn forest and Woodelf on a LightGBM booster."""

from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from io import StringIO

import pandas as pd
import shap
from sklearn import ensemble
from woodelf import WoodelfExplainer

import vectorforge_py as vf

from .boosting import OURS, contenders
from .timing import THREADS, beside_peer, duration, print_table, race, ratio
from .workloads import load, load_split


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


def _booster_rows(shrink: int) -> Iterator[dict[str, object]]:
    for name in ("friedman", "synth"):
        data, _ = load_split(name, shrink)
        models = contenders(data.mode)
        ours, theirs = (models[who].fit(*data) for who in (OURS, "LightGBM"))
        rows = pd.DataFrame(load(name, shrink).X[:100_000], columns=theirs.feature_name_)
        explainer = WoodelfExplainer(theirs, feature_perturbation="tree_path_dependent")
        calls = {OURS: partial(ours.explain, rows), "Woodelf": partial(explainer.shap_values, rows)}
        with redirect_stdout(None), redirect_stderr(StringIO()):
            seconds = race(calls, 3, 2)
        yield {"100 boosted trees": name, "Rows explained": len(rows), **beside_peer(seconds)}


def run(quick: bool) -> None:
    print_table("Explanations of a booster", _booster_rows(10 if quick else 1))
    print_table("Explanations", _rows(16 if quick else 64))
