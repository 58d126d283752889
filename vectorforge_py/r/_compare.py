"""Whether two models have the same splits."""

from dataclasses import dataclass

from .. import _core
from .._base.model import Model
from ._from_r import from_r
from ._session import RObject, rinterface


@dataclass(frozen=True)
class Comparison:
    """Truthy only if the splits are identical. It prints as the first node that differs."""

    difference: str
    """Empty if there is none."""

    def __bool__(self) -> bool:
        return not self.difference

    def __repr__(self) -> str:
        return self.difference or "identical splits"


def _core_model(model: Model | RObject) -> _core.Model:
    in_r = not isinstance(model, Model) and isinstance(model, rinterface().Sexp)
    converted = from_r(model) if in_r else model
    if not hasattr(converted, "splits"):
        raise TypeError(f"compare needs two tree models, but got a {type(converted).__name__}")
    return _core.Model(converted.to_bytes())


def compare(a: Model | RObject, b: Model | RObject) -> Comparison:
    """Compares two fitted tree models, Python's or R's, node by node and with no tolerance."""
    return Comparison(_core_model(a).first_difference(_core_model(b)))
