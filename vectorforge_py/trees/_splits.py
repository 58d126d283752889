"""A model's nodes as a data frame."""

from typing import Any

import numpy as np
import pandas as pd

from ._fitted import Fitted


def splits_frame(fitted: Fitted) -> pd.DataFrame:
    """Converts the core's table, which is all floats, to names, labels and integers."""
    table: dict[str, Any] = fitted.core.inspect("splits")

    def look_up(texts: list[str], positions: Any) -> Any:
        return np.array([*texts, None])[np.nan_to_num(positions, nan=-1).astype(np.intp)]

    starts = table.pop("category_start").astype(np.intp)
    counts, labels = table.pop("category_count").astype(np.intp), table["categories"]
    table["categories"] = np.full(len(counts), None)
    for node in np.flatnonzero(counts):
        table["categories"][node] = labels[starts[node] : starts[node] + counts[node]]

    table["feature"] = look_up(fitted.columns, table["feature"])
    table["missing"] = look_up(["left", "right"], table["missing"])
    for name in table.keys() & {"tree", "node", "depth", "n"}:
        table[name] = table[name].astype(np.int64)
    for name in ("left", "right"):
        table[name] = pd.array(table[name], dtype="Int64")
    if fitted.facts["trees_have_classes"][0]:
        table["value"] = fitted.classes[table["value"].astype(np.intp)]
    if len(table["value"]) > len(counts):
        values = table.pop("value").reshape(len(counts), -1).T
        for j, name in enumerate(fitted.facts["targets"]):
            labels = fitted.target_classes[j] if fitted.target_classes else None
            table[f"value_{name}"] = (
                values[j] if labels is None else labels[values[j].astype(np.intp)]
            )
    return pd.DataFrame(table)
