"""The base class of every model."""

import inspect
import os
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, TypeVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from .. import _core

if TYPE_CHECKING:
    from onnx import ModelProto

State_co = TypeVar("State_co", covariant=True)


class _HasState(Protocol[State_co]):
    """Tells type checkers that a model's `_state` has the type that it declares for `_fitted`."""

    @property
    def _fitted(self) -> State_co: ...


@cache
def _constructor_defaults(cls: type) -> dict[str, Any]:
    package = __name__.partition(".")[0] + "."
    own_class = next(each for each in cls.__mro__ if each.__module__.startswith(package))
    return {name: each.default for name, each in inspect.signature(own_class).parameters.items()}


class Model(BaseEstimator):
    """A scikit-learn estimator that can be stored in the model file that R reads too."""

    _type: ClassVar[str]
    """The name of the model in the core and in the model file."""
    _fitted: Any
    """The result of the last fit. The attribute does not exist before the first."""

    def to_bytes(self) -> bytes:
        """The contents of the model file. `load_model` reads them, in Python or in R."""
        raise NotImplementedError

    def save(
        self, path: str | os.PathLike[str], *, metadata: Mapping[str, str] | None = None
    ) -> None:
        """Writes the model file. If that fails, a file that was already there is left intact.

        Args:
            path: Where to write it.
            metadata: Pairs of text to keep in the file, in place of any that this model was loaded
                with. `load_model` gives them back as `metadata_`.
        """
        stored = self.to_bytes()
        if metadata is not None:
            if not isinstance(metadata, Mapping) or not all(
                isinstance(text, str) for pair in metadata.items() for text in pair
            ):
                raise TypeError("metadata must be a dict whose keys and values are all str")
            keys, values = (
                [text.encode(errors="surrogatepass") for text in texts]
                for texts in (metadata, metadata.values())
            )
            stored = _core.with_metadata(stored, keys, values)
        _core.write_atomically(os.fsencode(os.path.expanduser(path)), stored)

    @property
    def metadata_(self) -> dict[str, str]:
        """The metadata of the file that this model was loaded from. A new fit has none."""
        pairs = self._metadata_arrays()
        return dict(zip(pairs.get("key", ()), pairs.get("value", ()), strict=True))

    def to_sql(self, table: str | Sequence[str], dialect: str) -> str:
        """One SELECT of a table's columns, `prediction`, and `probability_<class>` for classes.

        Args:
            table: The name of a table or a view, or `(schema, table)`. It must have the model's
                columns, with their types, and labels that are spelled exactly as in the fit.
            dialect: "duckdb", "sqlite" or "postgresql".
        """
        return str(
            _core.export_model(self.to_bytes(), "sql", table=table, dialect=dialect)["text"][0]
        )

    def to_c(self, name: str) -> str:
        """One C99 file that defines `<name>_predict`. Its first comment says how to call it."""
        return str(_core.export_model(self.to_bytes(), "c", name=name)["text"][0])

    def to_onnx(self) -> "ModelProto":
        """An ONNX model, in double precision. Needs the `onnx` extra.

        It has a 1-D input for each column: doubles, or strings for categories. Columns of numbers
        without names are one matrix `X`. The outputs are `prediction`, and `probabilities` in the
        order of `classes_`. A transformer gives `transformed`.
        """
        from .._onnx.model import build_model

        return build_model(_core.export_model(self.to_bytes(), "program"), self.metadata_)

    def _metadata_arrays(self) -> dict[str, list[str]]:
        return _core.stored_metadata(self.to_bytes())

    def __sklearn_is_fitted__(self) -> bool:
        return "_fitted" in self.__dict__

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A parameter that is newer than a pickle takes its default."""
        super().__setstate__(self._parameter_defaults() | state)

    @property
    def _state(self: _HasState[State_co]) -> State_co:
        """The result of the last fit. Read it once per method, since another thread may refit."""
        try:
            return self._fitted
        except AttributeError:
            name = type(self).__name__
            raise NotFittedError(f"this {name} is not fitted yet; call fit first") from None

    @classmethod
    def _parameter_defaults(cls) -> dict[str, Any]:
        """The constructor's defaults. For a user's subclass, those of the class that it extends."""
        return _constructor_defaults(cls)  # type: ignore[arg-type]  # mypy misses type.__hash__

    def _parameters(self) -> dict[str, Any]:
        """The constructor's parameters, without any that a user's subclass adds."""
        return {name: getattr(self, name) for name in self._parameter_defaults()}


def resolve_seed(seed: Any) -> Any:
    """The seed itself, or for None one from numpy's global generator."""
    return int(np.random.randint(2**31 - 1)) if seed is None else seed  # noqa: NPY002
