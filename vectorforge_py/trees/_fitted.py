"""The fitted state of a tree model."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse

from .. import _core
from .._base.state import FittedState
from .._data.frames import as_record
from .._data.labels import Vector, declared_categories, own_labels, stored_labels
from .._data.table import open_table


def _are_few_whole_numbers(labels: Vector) -> bool:
    """Whether the first labels are at most 100 whole numbers, with two rows each on average."""
    first = np.asarray(labels.iloc[:1000] if isinstance(labels, pd.Series) else labels[:1000])
    if first.dtype.kind not in "iuf" or (first != np.floor(first)).any():
        return False
    return len(np.unique(first)) <= min(100, len(first) / 2)


@dataclass(frozen=True, eq=False)
class Fitted(FittedState):
    """The core's model, with the labels in their Python types."""

    core: _core.Model
    y_may_be_classes: bool = False
    """Whether this is a regression on numbers that the user may have meant as classes."""

    @classmethod
    def from_fit(cls, core: _core.Model, labels: Vector, class_rows: list[int]) -> "Fitted":
        """The state after a fit. `class_rows` holds, for each class, a row of `labels` with it."""
        classes = own_labels(labels, class_rows)
        doubtful = not len(classes) and _are_few_whole_numbers(labels)
        return cls(core, doubtful, classes=classes, declared=declared_categories(labels))

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Fitted":
        core = _core.Model(stored)
        facts = core.inspect("describe")
        return cls(core, classes=stored_labels(facts["class_kind"][0], facts["classes"]))

    @cached_property
    def facts(self) -> dict[str, Any]:
        """The core's description of the model: its columns, classes, rounds and so on."""
        return self.core.inspect("describe")

    @property
    def columns(self) -> list[str]:
        return list(self.facts["columns"])

    @property
    def named(self) -> bool:
        return bool(self.facts["named"][0])

    @property
    def class_kind(self) -> str:
        return str(self.facts["class_kind"][0])

    @property
    def declared_classes(self) -> list[Any]:
        """The classes in the order that y declared, or else sorted."""
        positions = self.facts["class_positions"]
        return list(
            (self.classes[np.argsort(positions)] if len(positions) else self.classes).tolist()
        )

    @property
    def schema_arrays(self) -> dict[str, Any]:
        return self.core.inspect("schema")

    @property
    def rounds(self) -> int:
        """The number of trees in a forest, or of rounds in a boosted model."""
        return int(self.facts["rounds"][0])

    @property
    def seed(self) -> int:
        """The seed that the fit used."""
        return int(self.core.inspect("parameters")["seed"][0])

    def query(self, name: str, X: Any, n_jobs: int | None, **arguments: object) -> NDArray[Any]:
        """A row of results for each row of X. `name` says which, such as "probability"."""
        if type(X) is not np.ndarray:
            # The table reader would take a hundred times as long as the trees do on one row.
            if (record := as_record(X)) is not None:
                found = self.core.query_record(name, record, n_jobs, **arguments)
                if found is not None:
                    return found
            elif issparse(X):
                X = open_table(X, accept_sparse=True)
        return self.core.query(name, self.read(X), n_jobs, **arguments)

    def predict(self, X: Any, n_jobs: int | None, **arguments: object) -> NDArray[Any]:
        values = self.query("value", X, n_jobs, **arguments)
        if values.shape[1] > 1:
            return values
        return self.classes.take(values[:, 0]) if len(self.classes) else values[:, 0]

    def results(self, section: str) -> dict[str, Any]:
        """One group of the fit's extra results, such as "cv" or "oob". Empty if not computed."""
        prefix = section + "."
        results = self.core.inspect("results").items()
        return {key.removeprefix(prefix): value for key, value in results if key.startswith(prefix)}
