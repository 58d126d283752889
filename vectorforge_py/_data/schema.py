"""A fitted model's columns as a data frame."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd


def schema_frame(arrays: Mapping[str, Any]) -> pd.DataFrame:
    """The frame for a model file's "columns.", "levels.", "abridged." and "formats." arrays."""
    ends = np.cumsum(arrays["columns.levels"]).astype(int).tolist()
    labels = list(arrays["levels.label"])
    levels = [labels[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    omitted = np.zeros(len(levels), np.int64)
    omitted[np.array(arrays.get("abridged.column", []), np.intp)] = arrays.get(
        "abridged.omitted", []
    )
    names, kinds = arrays["columns.name"], arrays["columns.kind"]
    formats = np.full(len(levels), "", object)
    formats[np.array(arrays.get("formats.column", []), np.intp)] = arrays.get("formats.name", [])
    return pd.DataFrame(
        {"column": names, "kind": kinds, "levels": levels, "omitted": omitted, "format": formats}
    )
