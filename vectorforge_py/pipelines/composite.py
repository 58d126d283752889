"""The base class of the models that are made of other models."""

import copy
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Self

from sklearn.base import clone

from .. import _core
from .._base.model import Model
from .._base.output import ChoosesOutput

GROUPS_COLUMN = "groups_column"
"""The array of a pipeline's state that names the column to drop before its first step.

The model file leaves it out. The steps that a file can hold ignore columns that they do not know.
"""


def has_method(step: object, name: str) -> bool:
    return callable(getattr(step, name, None))


def needed_method(step: object, name: str) -> Any:
    if not has_method(step, name):
        raise TypeError(f"the pipeline's {type(step).__name__} has no {name}")
    return getattr(step, name)


def check_transformer(step: object, subject: str) -> None:
    fits = has_method(step, "fit") or has_method(step, "fit_transform")
    if isinstance(step, type) or not (fits and has_method(step, "transform")):
        raise TypeError(f"{subject} must be an object with the methods fit and transform")


def call_with_y(method: Any, X: Any, y: Any) -> Any:
    """A transformer is given y only if it has an argument of that name."""
    return method(X, y=y) if "y" in inspect.signature(method).parameters else method(X)


def fit_transformer(step: Any, X: Any, y: Any) -> Any:
    if has_method(step, "fit_transform"):
        return call_with_y(step.fit_transform, X, y)
    call_with_y(step.fit, X, y)
    return step.transform(X)


def snapshot(step: Any) -> Any:
    """A copy that no later fit of `step` changes.

    A shallow copy is enough for vectorforge's models, because their fitted state is immutable.
    """
    return copy.copy(step) if isinstance(step, Model) else copy.deepcopy(step)


def _own_models(step: object) -> Iterator[Model]:
    if isinstance(step, Model):
        yield step
    for part in step._parts() if isinstance(step, Composite) else ():
        yield from _own_models(part)


def _set_outputs(steps: Sequence[Any], container: str | None) -> None:
    for step in steps:
        if container is not None and has_method(step, "transform"):
            needed_method(step, "set_output")(transform=container)


class Composite(ChoosesOutput):
    """Fits its parts in place, and then works from snapshots of them.

    So a part can be shared with another model, whose fit does not change this one's results.
    """

    _fitted: tuple[list[Any], dict[str, list[str]]]
    """The snapshots, and the other arrays of the model file."""

    @property
    def trained(self) -> bool:
        """Whether the model is fitted."""
        return self.__sklearn_is_fitted__()

    def to_bytes(self) -> bytes:
        """The contents of the model file, which holds the whole file of each part.

        Raises:
            TypeError: A part is not one of vectorforge's models. pickle keeps such a part.
        """
        parts, arrays = self._state
        for part in parts:
            if part is not None and not isinstance(part, Model):
                raise TypeError(
                    f"a model file cannot hold a {type(part).__name__}, which is not one of "
                    "vectorforge's models; use pickle"
                )
        files = [b"" if part is None else part.to_bytes() for part in parts]
        arrays = {name: array for name, array in arrays.items() if name != GROUPS_COLUMN}
        head, tail = _core.pack_composite({"type": [self._type], **arrays}, files)
        return b"".join([head, *files, tail])

    def set_output(self, *, transform: str | None = None) -> Self:
        """Sets the kind of table that each transformer returns: "pandas", "polars" or "default"."""
        super().set_output(transform=transform)
        _set_outputs(self._parts(), transform)
        if self.trained:
            parts, arrays = self._state
            copies = [snapshot(part) for part in parts]
            _set_outputs(copies, transform)
            self._fitted = copies, arrays
        return self

    def __str__(self) -> str:
        return f"{self!r}, {'fitted' if self.trained else 'not fitted'}"

    def __sklearn_clone__(self) -> Self:
        fresh = type(self)(**clone(self.get_params(deep=False), safe=False))
        fresh._output = self._output
        return fresh

    def _metadata_arrays(self) -> dict[str, list[str]]:
        """Unlike the model file, this needs no part to be one of vectorforge's models."""
        arrays = self._state[1]
        return {name: arrays.get(f"metadata.{name}", []) for name in ("key", "value")}

    def _parts(self) -> Sequence[Any]:
        raise NotImplementedError

    @contextmanager
    def _fitting(self) -> Iterator[None]:
        """If the fit fails, restores every part that is one of vectorforge's models."""
        before = [(model, dict(vars(model))) for model in _own_models(self)]
        try:
            yield
        except BaseException:
            for model, attributes in before:
                model.__dict__ = attributes
            raise

    @classmethod
    def _from_parts(cls, parts: list[Any], arrays: dict[str, list[str]]) -> Self:
        raise NotImplementedError

    @classmethod
    def _from_nested_bytes(cls, stored: bytes, load_part: Callable[[bytes], Any]) -> Self:
        """Opens a model file. `load_part` opens the file of each part, which may be any model."""
        arrays, files = _core.unpack_composite(stored)
        parts = [load_part(file) if file else None for file in files]
        del arrays["type"]
        model = cls._from_parts(parts, arrays)
        model._fitted = [snapshot(part) for part in parts], arrays
        return model
