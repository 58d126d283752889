"""Converting between a tree model's constructor arguments and the core's parameters."""

import math
from collections.abc import Collection
from itertools import groupby
from numbers import Integral
from typing import Any

from pandas.api.types import is_list_like

from .. import _core
from .._base.model import resolve_seed
from .._data.spelling import label_texts
from ._fitted import Fitted

_END_OF_GROUP = -1


def with_text_keys(value: Any) -> Any:
    """A Series or a mapping as a dict whose keys are spelled as labels are. Else the value."""
    if not hasattr(value, "items"):
        return value
    entries = dict(value.items())
    return dict(zip(label_texts(entries), entries.values(), strict=True))


def to_core(arguments: dict[str, Any]) -> dict[str, Any]:
    """Constructor arguments as the core's parameters. A seed of None is drawn here."""
    parameters = {name: with_text_keys(value) for name, value in arguments.items()}
    if "interaction_cst" in parameters:
        parameters |= flat_groups(arguments["interaction_cst"])
    return parameters | {"seed": resolve_seed(parameters["seed"])}


def flat_groups(groups: Any) -> dict[str, Any]:
    """`interaction_cst` in the form of cpp/core/histogram/interactions.hpp."""
    if groups is not None and not (is_list_like(groups) and all(map(is_list_like, groups))):
        raise ValueError(
            'interaction_cst must be lists of columns, such as [["a", "b"], ["c"]], '
            f"but is {groups!r}"
        )
    positions: list[Any] = []
    names: list[str] = []
    for group in () if groups is None else groups:
        for column in group:
            is_position = isinstance(column, Integral) and int(column) >= 0
            positions.append(column if is_position else math.inf)
            names.append("" if is_position else str(column))
        positions.append(_END_OF_GROUP)
        names.append("")
    return {"interaction_cst": positions or None, "interaction_cst.keys": names or None}


def stored_groups(flat: list[int], fitted: Fitted) -> list[list[Any]]:
    """A model file's `interaction_cst`, by name if the columns have names."""
    columns = fitted.columns if fitted.named else range(len(fitted.columns))
    runs = groupby(flat, lambda position: position == _END_OF_GROUP)
    return [[columns[j] for j in run] for is_end, run in runs if not is_end]


def _as_argument(stored: Any, kind: str) -> Any:
    """A stored array as the Python value of a parameter of that type in the core's table."""
    if isinstance(stored, list):
        return stored[0] if stored else None
    values = [int(value) if value.is_integer() else value for value in stored.tolist()]
    if kind in ("numbers", "groups") or len(values) != 1:
        return values
    return bool(values[0]) if kind == "flag" else values[0]


def from_stored(model_type: str, stored: dict[str, Any], names: Collection[str]) -> dict[str, Any]:
    """A model file's parameters as arguments for a constructor that takes those names."""
    table = _core.parameter_table(model_type)
    kinds = dict(zip(table["name"], table["type"], strict=True))
    # A file leaves out a limit that was not set, even where the default is to have one.
    unlimited = {name: None for name in names if kinds[name] == "limit"}
    return unlimited | {n: _as_argument(stored[n], kinds[n]) for n in names if n in stored}
