"""Converting between a tree model's constructor arguments and the core's parameters."""

from collections.abc import Collection
from typing import Any

from .._base.model import resolve_seed
from .._data.spelling import label_texts

_FLAGS = ("bootstrap", "oob_score", "oob_importance", "keep_targets")
_LISTS = ("class_weight", "monotonic_cst")
# A model file omits these when they are unlimited, although their defaults are finite.
_LIMITS = ("max_depth", "max_bins")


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


def _as_argument(name: str, stored: Any) -> Any:
    if isinstance(stored, list):
        return stored[0] if stored else None
    values = [int(value) if value.is_integer() else value for value in stored.tolist()]
    if name in _LISTS or len(values) != 1:
        return values
    return bool(values[0]) if name in _FLAGS else values[0]


def from_stored(stored: dict[str, Any], names: Collection[str]) -> dict[str, Any]:
    """A model file's parameters as arguments for a constructor that takes those names."""
    unlimited = {name: None for name in _LIMITS if name in names}
    return unlimited | {name: _as_argument(name, stored[name]) for name in names if name in stored}
