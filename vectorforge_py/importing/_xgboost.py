"""Reading XGBoost's models. Their JSON holds what Treelite leaves out."""

import json
import re
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np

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
    "reg:squarederror": "squared_error",
    "reg:absoluteerror": "absolute_error",
    "count:poisson": "poisson",
    "reg:gamma": "gamma",
    "rank:ndcg": "lambdarank",
    "rank:map": "lambdarank",
    "rank:pairwise": "lambdarank",
}
_NO_LABELS = (
    "it does not keep the labels of its categories whole; give import_model a data frame with the "
    "training one's categories as X"
)


def _stored_labels(encoding: dict[str, Any], given: list[Any] | None, is_recent: bool) -> list[Any]:
    """A column's categories, which are stored as numbers, or as the bytes of texts end to end.

    Before version 3.4, XGBoost counted the characters of each text and not its bytes, and so
    garbled labels that are not ASCII. Those are taken from the `given` ones, if they match.
    """
    if "offsets" not in encoding:
        return list(encoding["values"])
    data, offsets = bytes(byte % 256 for byte in encoding["values"]), encoding["offsets"]
    texts = [str(label) for label in given or ()]
    sizes = [len(text) for text in texts], [len(text.encode()) for text in texts]
    if np.diff(offsets).tolist() in sizes and "".join(texts).encode().startswith(data):
        return texts
    if data.isascii() or is_recent:
        with suppress(UnicodeDecodeError):
            return [data[start:end].decode() for start, end in pairwise(offsets)]
    refuse(_NO_LABELS)


def _labels(
    learner: dict[str, Any], encodings: list[Any], trees: Trees, X: Any, is_recent: bool
) -> dict[int, Labels]:
    coded = [j for j, kind in enumerate(learner.get("feature_types", ())) if kind == "c"]
    given = {} if X is None else frame_categories(X, trees.width)
    if encodings:
        return {j: Labels(_stored_labels(encodings[j], given.get(j), is_recent)) for j in coded}
    if X is not None:
        return {j: Labels(each) for j, each in given.items()}
    if coded and learner.get("feature_names"):
        refuse(_NO_LABELS)
    return {j: code_labels(trees, j) for j in coded}


def _signs(booster: Any, width: int) -> list[int]:
    """The monotonic constraint of each column. A booster that was read from a file has none."""
    found = re.search(r'"monotone_constraints":"([^"]*)"', booster.save_config())
    signs = [int(sign) for sign in re.findall(r"-?\d", found[1] if found else "")]
    return signs + [0] * (width - len(signs))


def from_xgboost(x: Any, X: Any) -> Description:
    """From a Booster, an estimator, or the path of a JSON or UBJSON file."""
    import xgboost
    from treelite import frontend

    is_estimator = hasattr(x, "get_booster")
    if is_estimator and x.missing is not None and not np.isnan(x.missing):
        refuse(f"it takes {x.missing} for a missing value, from the parameter missing")
    booster = xgboost.Booster(model_file=x) if isinstance(x, str) else x
    booster = x.get_booster() if is_estimator else booster
    stored = json.loads(booster.save_raw("json"))
    learner = stored["learner"]
    if learner["gradient_booster"]["name"] == "gblinear":
        refuse("it is a linear model, from booster=gblinear")
    forest = learner["gradient_booster"].get("gbtree", learner["gradient_booster"])["model"]
    # Treelite refuses a model that has the labels of its categories.
    encodings = forest.pop("cats", {}).get("enc", [])
    # An estimator that stopped early predicts from its best round, and a Booster from all.
    attributes = learner["attributes"]
    is_estimators_file = isinstance(x, str) and "scikit_learn" in attributes
    best = attributes.get("best_iteration") if is_estimator or is_estimators_file else None
    count = None if best is None else forest["iteration_indptr"][int(best) + 1]
    trees = Trees(frontend.from_xgboost_json(json.dumps(stored)), count)

    objective = learner["objective"]["name"]
    link = trees.link(objective)
    classes = booster_classes(x, link, len(trees.header("base_scores")), objective)
    has_own_loss = is_estimator and callable(x.objective)
    more = {
        "link": link,
        "loss": "log_loss" if len(classes) else None if has_own_loss else _LOSSES.get(objective),
        "strict": True,
        "float32": True,
        "monotonic_cst": _signs(booster, trees.width),
    }
    names = learner.get("feature_names", [])
    # A file may be from any version, and takes the installed one's number as it is read.
    is_recent = stored["version"] >= [3, 4] and not isinstance(x, str)
    labels = _labels(learner, encodings, trees, in_model_order(X, names), is_recent)
    return Description("XGBoost", trees, names, labels, classes, more=more)
