"""Errors that name our argument when a call has another library's, and plain signatures."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from .. import _core

Class = TypeVar("Class", bound=type)


def _arguments(method: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(method).parameters)[1:]


def _checking(method: Callable[..., Any], callee: str, others: list[str]) -> Callable[..., Any]:
    known = _arguments(method)

    @wraps(method)
    def checked(*arguments: Any, **named: Any) -> Any:
        for name in named:
            if name not in known:
                raise TypeError(_core.unknown_argument(callee, name, known, others))
        return method(*arguments, **named)

    # With its annotations, a constructor's signature would fill the first screen of help().
    signature = inspect.signature(method)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    vars(checked)["__signature__"] = inspect.Signature(bare)
    return checked


def naming_our_arguments(cls: Class) -> Class:
    """Makes a model's constructor, `fit`, `predict` and `set_params` explain an unknown name."""
    model: Any = cls
    name, set_params = cls.__name__, model.set_params
    parameters, fit_arguments = _arguments(model.__init__), _arguments(model.fit)

    @wraps(set_params)
    def checked_set_params(self: Any, **named: Any) -> Any:
        # A user's subclass may have more parameters.
        known = list(self.get_params(deep=False))
        for key in named:
            if key.partition("__")[0] not in known:
                raise ValueError(_core.unknown_argument(name, key, known, fit_arguments))
        return set_params(self, **named)

    model.__init__ = _checking(model.__init__, name, fit_arguments)
    model.fit = _checking(model.fit, f"{name}.fit", parameters)
    model.predict = _checking(model.predict, f"{name}.predict", [])
    model.set_params = checked_set_params
    return cls
