"""A model's nodes, surrogate splits and terms as data frames."""

from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ._fitted import Fitted


def _look_up(texts: list[str], positions: Any) -> Any:
    return np.array([*texts, None])[np.nan_to_num(positions, nan=-1).astype(np.intp)]


def _with_names(fitted: Fitted, table: dict[str, Any]) -> dict[str, Any]:
    """A table of splits with the names of its features and sides, and lists of its categories."""
    labels = table["categories"]
    starts, middles, ends = (
        table.pop(f"category_{part}").astype(np.intp) for part in ("start", "middle", "end")
    )
    table["categories"], table["right_categories"] = np.full((2, len(starts)), None)
    for node in np.flatnonzero(ends > starts):
        table["categories"][node] = labels[starts[node] : middles[node]]
        table["right_categories"][node] = labels[middles[node] : ends[node]]

    table["feature"] = _look_up(fitted.core.inspect("features")["feature"], table["feature"])
    for name in table.keys() & {"missing", "unseen", "below"}:
        table[name] = _look_up(["left", "right"], table[name])
    return table


def _output_labels(fitted: Fitted, positions: Any) -> Any:
    outputs = (fitted.classes, fitted.facts["quantiles"], np.array(fitted.facts["targets"]))
    return max(outputs, key=len)[positions.astype(np.intp)]


def terms_frame(fitted: Fitted, **arguments: Any) -> pd.DataFrame:
    table: dict[str, Any] = fitted.core.inspect("terms", **arguments)
    names = fitted.core.inspect("features")["feature"]
    for end in ("", "2"):
        labels = iter(table["categories" + end])
        counts = table.pop("count" + end).astype(int)
        table["categories" + end] = [list(islice(labels, count)) or None for count in counts]
        table["feature" + end] = _look_up(names, table["feature" + end])
        table["values" + end] = [text or None for text in table["values" + end]]
        table |= {name + end: table[name + end] == 1 for name in ("missing", "unseen")}
    if "output" in table:
        table["output"] = _output_labels(fitted, table["output"])
    return pd.DataFrame(table).astype({"rows": int})


def surrogates_frame(fitted: Fitted) -> pd.DataFrame:
    return pd.DataFrame(_with_names(fitted, fitted.core.inspect("surrogates"))).astype(
        {"node": int}
    )


def splits_frame(fitted: Fitted, with_counts: bool) -> pd.DataFrame:
    """Converts the core's table, which is all floats, to names, labels and integers."""
    table = _with_names(fitted, fitted.core.inspect("splits", counts=with_counts))
    nodes = len(table["node"])
    for name in table.keys() & {"tree", "node", "depth", "n"}:
        table[name] = table[name].astype(np.int64)
    for name in ("left", "right"):
        table[name] = pd.array(table[name], dtype="Int64")
    if fitted.facts["trees_have_classes"][0]:
        table["value"] = fitted.classes[table["value"].astype(np.intp)]
    if len(table["value"]) > nodes:
        values = table.pop("value").reshape(nodes, -1).T
        for j, name in enumerate(fitted.facts["targets"]):
            labels = fitted.target_classes[j] if fitted.target_classes else None
            table[f"value_{name}"] = (
                values[j] if labels is None else labels[values[j].astype(np.intp)]
            )
    if "output" in table:
        table["output"] = _output_labels(fitted, table["output"])
    if "counts" in table:
        counts = table.pop("counts").reshape(-1, nodes)
        table.update(zip(table.pop("count_name"), counts, strict=True))
    return pd.DataFrame(table)
