"""Reading LightGBM's models. Their text holds what Treelite leaves out."""

import json
import re
from pathlib import Path
from typing import Any

from ._description import (
    Description,
    Labels,
    Trees,
    booster_classes,
    code_labels,
    frame_categories,
    in_model_order,
    refuse,
)

_LOSSES = {
    "regression": "squared_error",
    "regression_l1": "absolute_error",
    "poisson": "poisson",
    "gamma": "gamma",
    "lambdarank": "lambdarank",
    "rank_xendcg": "lambdarank",
}


def _entry(text: str, start: str) -> str:
    """The rest of the first line that starts so."""
    found = re.search(f"^{re.escape(start)}(.*)$", text, re.M)
    return found[1] if found else ""


def _check(text: str) -> None:
    if "\nis_linear=1" in text:
        refuse("its leaves are linear models, from linear_tree")
    # Bits 2 and 3 of a split's decision type say what it takes for missing, and bit 0 is set for
    # categories.
    kinds = {
        int(each) for line in re.findall(r"\ndecision_type=(.*)", text) for each in line.split()
    }
    if any(kind & 0b1101 == 0b0100 for kind in kinds):
        refuse("it takes 0 for a missing value, from zero_as_missing")


def _labels(text: str, trees: Trees, X: Any) -> dict[int, Labels]:
    """LightGBM keeps the labels of each pandas Categorical, but not which column it was."""
    ranges = _entry(text, "feature_infos=").split()
    seen = {j: each for j, each in enumerate(ranges) if each != "none" and each[0] != "["}
    declared = re.findall(r"\d+", _entry(text, "[categorical_feature: "))
    coded = sorted({*seen, *map(int, declared)})
    lists = json.loads(_entry(text, "pandas_categorical:") or "null") or []
    places = coded if X is None else list(frame_categories(X, trees.width))
    if lists and len(places) != len(lists):
        refuse(
            "it does not say which of its columns were Categoricals; give import_model a data "
            "frame like the training one as X"
        )
    labels = {j: Labels(each, j not in coded) for j, each in zip(places, lists, strict=False)}
    for j in seen.keys() - labels.keys():
        labels[j] = code_labels(trees, j, [int(code) for code in seen[j].split(":")])
    return labels


def from_lightgbm(x: Any, X: Any) -> Description:
    """From a Booster, an estimator, or the path of a text file."""
    from treelite import frontend

    booster = getattr(x, "booster_", x)
    text = Path(x).read_text("utf-8") if isinstance(x, str) else booster.model_to_string()
    _check(text)
    read = frontend.load_lightgbm_model if isinstance(x, str) else frontend.from_lightgbm
    trees = Trees(read(booster))

    objective = _entry(text, "objective=")
    scores = int(_entry(text, "num_tree_per_iteration="))
    link = trees.link(objective) if objective else "identity"
    classes = booster_classes(x, link, scores, objective or "of your own")
    scale = float(found[1]) if (found := re.search(r"sigmoid:(\S+)", objective)) else 1
    if trees.header("average_tree_output")[0]:
        scale *= scores / len(trees.sizes)

    names = _entry(text, "feature_names=").split(" ")
    if names == [f"Column_{j}" for j in range(len(names))]:
        names = []
    X = in_model_order(X, names, lambda name: str(name).replace(" ", "_"))
    if names and hasattr(X, "columns"):
        names = [str(name) for name in X.columns]
    more = {
        "link": link,
        "loss": "log_loss" if len(classes) else _LOSSES.get(objective),
        "scale": scale,
        "tiny_is_zero": True,
        "underscores": not any(" " in name for name in names),
        "monotonic_cst": [int(sign) for sign in _entry(text, "monotone_constraints=").split()],
    }
    return Description("LightGBM", trees, names, _labels(text, trees, X), classes, more=more)
