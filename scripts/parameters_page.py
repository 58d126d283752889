"""Writes docs/parameters.md from the core's parameter tables."""

import json
from pathlib import Path
from typing import Any

import vectorforge_py as vf
from vectorforge_py import _core
from vectorforge_py.trees.tree_model import TreeModel

PATH = Path(__file__).parents[1] / "docs" / "parameters.md"
INTRODUCTION = """\
# Parameters

Every parameter of the tree models, in Python's spelling. In R, `None`, `True` and `False` are
`NULL`, `TRUE` and `FALSE`. `fit` checks the values. `seed=None` draws a seed from numpy's or R's
generator. `scripts/parameters_page.py` writes this page from the tables in the code.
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


def page() -> str:
    lines = [INTRODUCTION]
    for model in tree_models():
        lines += [f"## {model}", "", "| Name | Default | Takes | Meaning |", "|---|---|---|---|"]
        for name, row in parameters(model).items():
            default = repr(row["default"]).replace("'", '"')
            lines.append(f"| `{name}` | `{default}` | {row['range']} | {row['meaning']} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PATH.write_text(page(), "utf-8")
