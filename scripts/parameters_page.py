"""Writes docs/parameters.md, and the R package's parameters.csv, from the core's tables."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import vectorforge_py as vf
from vectorforge_py import _core
from vectorforge_py.trees.tree_model import TreeModel

PATH = Path(__file__).parents[1] / "docs" / "parameters.md"
R_TABLE_PATH = Path(__file__).parents[1] / "r_compat" / "inst" / "parameters.csv"
INTRODUCTION = """\
# Parameters

Every parameter of the tree models, in Python's spelling. In R, `None`, `True` and `False` are
`NULL`, `TRUE` and `FALSE`. `fit` checks the values. `seed=None` draws a seed from numpy's or R's
generator. The [API reference](api.md#tree-models) lists them by model.

| Name | Models that take it, and default | Takes | Meaning |
|---|---|---|---|
"""


def tree_models() -> list[str]:
    """The names of the classes whose constructors follow a learner's table."""
    classes = (getattr(vf.trees, name) for name in vf.trees.__all__)
    return [each.__name__ for each in classes if issubclass(each, TreeModel)]


def parameters(model: str) -> dict[str, dict[str, Any]]:
    """The rows of a model's table by name, without those that only the drop-in classes pass."""
    table = _core.parameter_table(model)
    rows: list[dict[str, Any]] = [
        dict(zip(table, cells, strict=True)) for cells in zip(*table.values(), strict=True)
    ]
    for row in rows:
        default = None if row["default"] == "nothing" else json.loads(row["default"])
        is_flag = row["type"] == "flag" and default != "auto"
        row["default"] = bool(default) if is_flag else default
    return {row["name"]: row for row in rows if not row["meaning"].startswith("Drop-in")}


def defaults(by_model: dict[str, str]) -> str:
    """Each default after the models that have it, as in "DecisionTree: `5`; AdaBoost: `1`"."""
    parts = []
    for default in dict.fromkeys(by_model.values()):
        models = [model for model, own in by_model.items() if own == default]
        parts.append(f"{'all' if models == tree_models() else ', '.join(models)}: `{default}`")
    return "; ".join(parts)


def page() -> str:
    """Models share a row if the parameter has the same range and meaning in them."""
    rows: dict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
    for model in tree_models():
        for name, row in parameters(model).items():
            rows[name, row["range"], row["meaning"]][model] = repr(row["default"]).replace("'", '"')
    ordered = sorted(rows.items(), key=lambda item: (item[0][0], -len(item[1])))
    return INTRODUCTION + "".join(
        f"| `{name}` | {defaults(by_model)} | {allowed} | {meaning} |\n"
        for (name, allowed, meaning), by_model in ordered
    )


def bounds(allowed: str) -> tuple[str, str]:
    """The two ends of a range such as "a number from 0 to 1", as R reads them."""
    numbers = re.findall(r"(?<= )-?\d[\d.e+-]*", allowed)
    return numbers[0] if numbers else "-Inf", numbers[1] if len(numbers) > 1 else "Inf"


def r_table() -> str:
    """The types and ranges from which the R package makes the parameter sets of mlr3's learners."""
    lines = ["model,name,type,lower,upper,words"]
    for model in tree_models():
        for name, row in parameters(model).items():
            words = " ".join(re.findall(r'"(\w+)"', row["range"]))
            lines.append(",".join([model, name, row["type"], *bounds(row["range"]), words]))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PATH.write_text(page(), "utf-8")
    R_TABLE_PATH.write_text(r_table(), "utf-8")
