"""Converting between a tree model's constructor arguments and the core's parameters."""

import math
from collections.abc import Collection
from itertools import compress
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from .. import _core
from .._base.model import resolve_seed
from .._data.spelling import label_texts
from ._fitted import Fitted

_END_OF_GROUP = -1
_FUNCTION = "<function>"


def with_text_keys(value: Any) -> Any:
    """A Series or a mapping as a dict whose keys are spelled as labels are. Else the value."""
    if not hasattr(value, "items"):
        return value
    entries = dict(value.items())
    return dict(zip(label_texts(entries), entries.values(), strict=True))


def unambiguous_mtry(mtry: Any) -> Any:
    """The float 1.0 is all columns, as in scikit-learn, but the core and R take it for one."""
    return math.nextafter(1, 0) if isinstance(mtry, float | np.floating) and mtry == 1 else mtry


def to_core(arguments: dict[str, Any]) -> dict[str, Any]:
    """Constructor arguments as the core's parameters. A seed of None is drawn here."""
    parameters = {name: with_text_keys(value) for name, value in arguments.items()}
    parameters |= {name: _FUNCTION for name, value in arguments.items() if callable(value)}
    if "mtry" in parameters:
        parameters["mtry"] = unambiguous_mtry(parameters["mtry"])
    if "interaction_cst" in parameters:
        parameters |= flat_groups(arguments["interaction_cst"])
    if arguments.get("cost") is not None:
        parameters |= flat_costs(arguments["cost"])
    return parameters | {"seed": resolve_seed(parameters["seed"])}


def settled_mode(arguments: dict[str, Any]) -> Any:
    """The `mode` among those arguments, or "classification" if the others settle an open one."""
    words = {name: value for name, value in arguments.items() if isinstance(value, str)}
    # The core needs to know only whether these are given, and a fit checks the rest.
    given = {name: 1 for name in ("class_weight", "cost") if arguments.get(name) is not None}
    implied = _core.implies_classes(words | given)
    return "classification" if implied else arguments.get("mode")


def _is_default(axis: pd.Index) -> bool:
    """Whether pandas numbered the axis itself. It also keeps labels such as 1, 0 as a range."""
    return isinstance(axis, pd.RangeIndex) and axis.equals(pd.RangeIndex(len(axis)))


def flat_costs(cost: Any) -> dict[str, Any]:
    """`cost` in the form of cpp/core/data/class_costs.hpp."""
    matrix = np.asarray(cost, dtype=object)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"cost must be a square matrix or data frame, but is {cost!r}")
    flat = {"cost": matrix.ravel().tolist()}
    if not isinstance(cost, pd.DataFrame):
        return flat
    # Axes that were never labelled follow the other axis, or else the order of the classes.
    labelled = [axis for axis in cost.axes if not _is_default(axis)]
    if labelled:
        flat["cost.keys"] = [*label_texts(labelled[0]), *label_texts(labelled[-1])]
    return flat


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


def from_stored(fitted: Fitted, names: Collection[str]) -> dict[str, Any]:
    """The arguments of a constructor that takes those names. See cpp/core/api/arguments.hpp."""
    answer = fitted.core.inspect("arguments")

    def convert(name: str, form: str) -> Any:
        values, keys = answer[name], answer.get(name + ".keys", np.empty(0))
        if not isinstance(values, list):
            values = [int(value) if value.is_integer() else value for value in values.tolist()]
        if form == "by_class":
            return dict(zip(fitted.classes[keys.astype(int)].tolist(), values, strict=True))
        if form == "by_pair":
            labels = fitted.classes[keys.astype(int)].tolist()
            return pd.DataFrame(np.reshape(values, (len(labels), -1)), labels, labels)
        if form == "groups":
            return [list(compress(values, keys == group)) for group in sorted(set(keys))]
        if form == "list":
            return values
        return bool(values[0]) if form == "flag" else next(iter(values), None)

    forms = zip(answer["name"], answer["form"], strict=True)
    return {name: convert(name, form) for name, form in forms if name in names}
