"""All that a fit leaves behind, in one value, so that a refit replaces it in one step."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from .. import _core
from .._data.labels import stored_labels
from .._data.table import names_to_match, read_table


@dataclass(frozen=True, eq=False)
class Fitted:
    """The core's model, and what only Python knows about its labels."""

    core: _core.Model
    classes: NDArray[Any]
    """Sorted, in y's own type. Empty for regression."""
    declared: pd.CategoricalDtype | None = None
    """The categories of a Categorical y, in their own order."""

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Fitted":
        core = _core.Model(stored)
        facts = core.inspect("describe")
        return cls(core, stored_labels(facts["class_kind"][0], facts["classes"]))

    @cached_property
    def facts(self) -> dict[str, Any]:
        return self.core.inspect("describe")

    @property
    def columns(self) -> list[str]:
        return list(self.facts["columns"])

    def locate(self, names: list[str], count: int) -> list[int]:
        """Finds the model's columns."""
        return self.core.locate(names_to_match(names, self.facts["columns"]), count)

    def query(self, name: str, X: Any, n_jobs: int | None, **arguments: object) -> NDArray[Any]:
        return self.core.query(name, read_table(X, self.locate), n_jobs, **arguments)

    def predict(self, X: Any, n_jobs: int | None, **arguments: object) -> NDArray[Any]:
        values = self.query("value", X, n_jobs, **arguments)[:, 0]
        return self.classes.take(values) if len(self.classes) else values

    def results(self, section: str) -> dict[str, Any]:
        """What the fit found besides its trees, such as "cv" or "oob". Empty if it did not."""
        prefix = section + "."
        results = self.core.inspect("results").items()
        return {key.removeprefix(prefix): value for key, value in results if key.startswith(prefix)}
