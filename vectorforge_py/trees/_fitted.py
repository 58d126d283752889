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
from .._data.frames import as_record, pandas_frame
from .._data.labels import Examples, Vector, declared_categories, own_labels, stored_labels
from .._data.outcomes import split_columns
from .._data.survival import read_survival
from .._data.table import Data, open_table, read_table
from ..metrics.scores import score_classes, score_numbers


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
    target_classes: tuple[NDArray[Any], ...] = ()
    """For a y of several columns of classes, the sorted labels of each."""
    target_names: tuple[Any, ...] = ()
    """The names of y's columns, if there were several that had them."""

    @classmethod
    def from_fit(cls, core: _core.Model, labels: Vector, class_rows: list[int]) -> "Fitted":
        """The state after a fit. `class_rows` holds, for each class, a row of `labels` with it."""
        classes = own_labels(labels, class_rows)
        doubtful = not len(classes) and _are_few_whole_numbers(labels)
        return cls(core, doubtful, classes=classes, declared=declared_categories(labels))

    @classmethod
    def from_examples(cls, core: _core.Model, given: Examples, class_rows: list[int]) -> "Fitted":
        """The same for any kind of y. The rows of several columns' classes lie end to end."""
        if given.events is not None:
            return cls(core)
        if not given.other_targets:
            return cls.from_fit(core, given.labels, class_rows)
        ends = np.cumsum(core.inspect("describe")["target_classes"], dtype=np.intp)
        classes = tuple(
            own_labels(target.labels, rows.tolist())
            for target, rows in zip(given.targets, np.split(class_rows, ends[:-1]), strict=True)
            if len(rows)
        )
        return cls(core, target_classes=classes, target_names=given.target_names)

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Fitted":
        def labels(facts: dict[str, Any]) -> NDArray[Any]:
            return stored_labels(facts["class_kind"][0], facts["classes"])

        core = _core.Model(stored)
        facts = core.inspect("describe")
        with_classes = np.flatnonzero(facts["target_classes"])
        return cls(
            core,
            target_classes=tuple(labels(core.inspect("classes", target=j)) for j in with_classes),
            target_names=tuple(facts["targets"]) if facts["targets_named"][0] else (),
            classes=labels(facts),
        )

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
    def schema_arrays(self) -> dict[str, Any]:
        return self.core.inspect("schema")

    def locate(self, names: list[str], count: int) -> list[int]:
        """A term of an R formula, such as log(x), is found by its own name or by its source's.

        A model from LightGBM has an underscore for each space in a name.
        """
        if self.facts["terms"][0] or self.facts["underscores"][0]:
            return self.core.locate(names, count)
        return super().locate(names, count)

    @property
    def rounds(self) -> int:
        """The number of trees in a forest, or of rounds in a boosted model."""
        return int(self.facts["rounds"][0])

    @property
    def outputs(self) -> int:
        """The number of columns of y."""
        return max(1, len(self.facts["targets"]))

    @property
    def classifies(self) -> bool:
        return bool(len(self.classes) or self.target_classes)

    @property
    def seed(self) -> int:
        """The seed that the fit used."""
        return int(self.core.inspect("parameters")["seed"][0])

    @cached_property
    def _has_only_numbers(self) -> bool:
        return set(self.schema_arrays["columns.kind"]) <= {"number", "empty"}

    def read(self, X: Any) -> Data:
        keep_sparse = type(X) is not np.ndarray and self._has_only_numbers
        return read_table(X, self.locate, self.read_options, keep_sparse=keep_sparse)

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

    def predict(self, X: Any, n_jobs: int | None, **arguments: object) -> Any:
        """An array, or a data frame if y was one of several columns."""
        values = self.query("value", X, n_jobs, **arguments)
        if values.shape[1] == 1:
            return self.classes.take(values[:, 0]) if len(self.classes) else values[:, 0]
        if not self.target_names and not self.target_classes:
            return values
        columns = list(values.T)
        for j, classes in enumerate(self.target_classes):
            columns[j] = classes.take(columns[j])
        if self.target_names:
            index = None if (given := pandas_frame(X)) is None else given.index
            frame = pd.DataFrame(dict(enumerate(columns)), index)
            return frame.set_axis(pd.Index(self.target_names), axis=1)
        kinds = {column.dtype.kind for column in columns}
        return np.stack(columns, axis=1, dtype=None if len(kinds) == 1 else object)

    def score(self, y: Any, predictions: Any, weights: Any) -> float:
        """Concordance, accuracy or R squared, as `TreeModel.score` describes."""
        if self.facts["survival"][0]:
            times, events = read_survival(y)
            return score_numbers(
                "concordance", (times, predictions), weights=weights, events=events
            )
        pairs = [(y, predictions)]
        if self.outputs > 1:
            columns, names = split_columns(y)
            found = self.core.inspect(
                "locate_targets", names=[*map(str, names)], width=len(columns)
            )
            truth = [columns[int(j)] for j in found["position"]]
            pairs = list(zip(truth, split_columns(predictions)[0], strict=True))
        if self.classifies:
            return score_classes("accuracy", *pairs, weights=weights)
        return score_numbers("r2", *pairs, weights=weights)

    def by_row(self, values: NDArray[Any]) -> NDArray[Any]:
        """A forest's flat results, with a column for each class or each number if there are any."""
        classes = len(self.classes) + sum(map(len, self.target_classes))
        return (
            values.reshape(-1, classes or self.outputs) if classes or self.outputs > 1 else values
        )

    def by_target(self, shares: NDArray[Any]) -> Any:
        """An array whose last axis is the classes, as a list of one for each column of y if any."""
        if not self.target_classes:
            return shares
        return np.split(shares, np.cumsum([len(c) for c in self.target_classes[:-1]]), axis=-1)

    def results(self, section: str) -> dict[str, Any]:
        """One group of the fit's extra results, such as "cv" or "oob". Empty if not computed."""
        prefix = section + "."
        results = self.core.inspect("results").items()
        return {key.removeprefix(prefix): value for key, value in results if key.startswith(prefix)}
