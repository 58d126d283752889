"""Translating scikit-learn's arguments, such as a fraction of the rows, to the core's counts.

A value that needs no translation is passed on unchanged, and the core validates it.
"""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state

_SYNONYMS = {"log_loss": "entropy", "friedman_mse": "squared_error"}


def _is_fraction(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, Integral)


def criterion_name(criterion: Any) -> Any:
    """The core's name for a criterion."""
    return _SYNONYMS.get(criterion, criterion) if isinstance(criterion, str) else criterion


def row_count(name: str, value: Any, rows: int, least: int) -> Any:
    """`min_samples_split` or `min_samples_leaf`, where a float is a share of the rows."""
    if not _is_fraction(value):
        return value
    if not 0 < value <= 1 or (value == 1 and least == 1):
        bound = "below 1" if least == 1 else "up to 1"
        raise ValueError(
            f"{name} must be an int, or a float above 0 and {bound} for a share of the rows, "
            f"but got {value!r}"
        )
    return max(least, math.ceil(value * rows))


def feature_count(max_features: Any, width: int) -> int:
    """How many columns each node draws."""
    if max_features is None:
        return width
    if isinstance(max_features, str) and max_features in ("sqrt", "log2"):
        return max(1, math.isqrt(width) if max_features == "sqrt" else width.bit_length() - 1)
    if isinstance(max_features, Integral) and int(max_features) >= 1:
        return int(max_features)
    if _is_fraction(max_features) and 0 < max_features <= 1:
        return max(1, int(max_features * width))
    raise ValueError(
        'max_features must be "sqrt", "log2", None, an int of at least 1, or a float above 0 and '
        f"up to 1, but got {max_features!r}"
    )


def draw_size(max_samples: Any, rows: int, weights: NDArray[np.float64] | None) -> float | None:
    """The core's `max_samples`. A float is a multiple of the total weight, and an int a count."""
    if max_samples is None:
        if weights is None:
            return None
        count = rows
    elif isinstance(max_samples, Integral) and int(max_samples) >= 1:
        count = int(max_samples)
    elif _is_fraction(max_samples) and 0 < max_samples < math.inf:
        count = int(max_samples * (rows if weights is None else weights.sum()))
    else:
        raise ValueError(
            "max_samples must be None, an int of at least 1, or a float above 0, "
            f"but got {max_samples!r}"
        )
    # The core reads 1 as all rows, and rounds a share of less than a row up to one row.
    return count if count > 1 else 0.5 / max(rows, 1)


def seed_of(random_state: Any) -> int:
    """An int is the seed itself. A RandomState, or numpy's global one for None, draws it."""
    if not isinstance(random_state, Integral):
        return int(check_random_state(random_state).randint(np.iinfo(np.int32).max))
    if not 0 <= int(random_state) < 2**32:
        raise ValueError(f"random_state must be from 0 to 2**32 - 1, but got {random_state}")
    return int(random_state)
