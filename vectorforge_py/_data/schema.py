"""A fitted model's columns as a data frame."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd


def schema_frame(arrays: Mapping[str, Any]) -> pd.DataFrame:
    """The frame for a model file's "columns." and "levels." arrays."""
    ends = np.cumsum(arrays["columns.levels"]).astype(int).tolist()
    labels = list(arrays["levels.label"])
    levels = [labels[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    return pd.DataFrame(
        {"column": arrays["columns.name"], "kind": arrays["columns.kind"], "levels": levels}
    )
