"""Converting between a tree model's constructor arguments and the core's parameters."""

from collections.abc import Collection
from typing import Any

from .. import _core
from .._base.model import resolve_seed
from .._data.spelling import label_texts


def _with_text_keys(value: Any) -> Any:
    """A Series or a mapping as a dict whose keys are spelled as labels are. Else the value."""
    if not hasattr(value, "items"):
        return value
    entries = dict(value.items())
    return dict(zip(label_texts(entries), entries.values(), strict=True))


def to_core(arguments: dict[str, Any]) -> dict[str, Any]:
    """Constructor arguments as the core's parameters. A seed of None is drawn here."""
    parameters = {name: _with_text_keys(value) for name, value in arguments.items()}
    return parameters | {"seed": resolve_seed(parameters["seed"])}


def _as_argument(stored: Any, kind: str) -> Any:
    """A stored array as the Python value of a parameter of that type in the core's table."""
    if isinstance(stored, list):
        return stored[0] if stored else None
    values = [int(value) if value.is_integer() else value for value in stored.tolist()]
    if kind == "numbers" or len(values) != 1:
        return values
    return bool(values[0]) if kind == "flag" else values[0]


def from_stored(model_type: str, stored: dict[str, Any], names: Collection[str]) -> dict[str, Any]:
    """A model file's parameters as arguments for a constructor that takes those names."""
    table = _core.parameter_table(model_type)
    kinds = dict(zip(table["name"], table["type"], strict=True))
    # A file leaves out a limit that was not set, even where the default is to have one.
    unlimited = {name: None for name in names if kinds[name] == "limit"}
    return unlimited | {n: _as_argument(stored[n], kinds[n]) for n in names if n in stored}
