"""The base class of trees, forests and boosted trees."""

import sys
from dataclasses import replace
from functools import partial
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .._data.frames import Source
from .._data.grouping import without_groups
from .._data.labels import Examples, may_classify
from .._data.outcomes import RowArguments, read_outcome
from .._data.sparse import SparseTable
from .._data.table import BY_TYPE, Data, Locate, ReadOptions, locate_columns, open_table, read_table
from ._fitted import Fitted
from ._parameters import from_stored, settled_mode, to_core
from ._readable import Readable
from ._training import FitRequest, Trainer, train_locally
from ._user_functions import UserFunctions


class TreeModel(Readable):
    """The methods of every tree model.

    X may be a numpy array, nested lists, a scipy sparse matrix, a pandas, polars or Arrow table, or
    one or more records (dicts). It may hold numbers, booleans, dates, text, categories and missing
    values. Named columns are matched by name.
    """

    mode: str | None
    _cloned_from_classifier: bool | None = None
    """For an unfitted clone of a fitted model with mode="auto", what that model's tags said."""

    def predict(self, X: Any) -> Any:
        """A number for each row, or a class in y's own type. A tie goes to the first class."""
        return self._state.predict(X, self.n_jobs)

    def predict_proba(self, X: Any) -> Any:
        """The probability of each class, with columns in the order of `classes_`.

        For several columns of y, it is a list with such an array for each.
        """
        state = self._state
        return state.by_target(state.query("probability", X, self.n_jobs))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy for classes, and R squared for numbers.

        Several outputs give their mean R squared, or the share of rows with every class right.
        """
        self._check_row_order(X, y=y, sample_weight=sample_weight)
        return self._state.score(y, self.predict(X), sample_weight)

    @property
    def classes_(self) -> Any:
        """A classifier's labels, sorted. For several columns of y, a list with those of each."""
        return [each.copy() for each in self._state.target_classes] or super().classes_

    def apply(self, X: Any) -> NDArray[np.intp]:
        """The `node` of `splits()` that each row ends in. Ensembles have a column per tree."""
        leaves = self._state.query("leaf", X, self.n_jobs)
        return leaves[:, 0] if self._type == "DecisionTree" else leaves

    def to_bytes(self) -> bytes:
        """The contents of the model file. `load_model` reads them, in Python or in R."""
        return self._state.core.to_bytes()

    def __str__(self) -> str:
        if not self.__sklearn_is_fitted__():
            return f"{self!r}, not fitted"
        return str(self._state.core.inspect("summary")["text"][0])

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_quantile_is_optional": True}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """In a pickle of version 0.1.0, a `quantile` of 0.5 is the default and chooses no loss."""
        state = dict(state)
        if not state.pop("_quantile_is_optional", False) and state.get("quantile") == 0.5:
            state["quantile"] = None
        super().__setstate__(state)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.input_tags.sparse = True
        return tags

    def __sklearn_clone__(self) -> Self:
        """scikit-learn picks folds and scores by a model's tags, and then fits clones of it."""
        copy: Self = super().__sklearn_clone__()
        if self._settled_mode() == "auto":
            is_fitted = self.__sklearn_is_fitted__()
            kind = self._classifies() if is_fitted else self._cloned_from_classifier
            if kind is not None:
                copy._cloned_from_classifier = kind
        return copy

    def _check_kind_of_clone(self, fitted: Fitted) -> None:
        """Refuses a first fit of another kind than the one that scikit-learn was told to expect."""
        expected = None if self.__sklearn_is_fitted__() else self._cloned_from_classifier
        if expected in (None, fitted.classifies) or self._settled_mode() != "auto":
            return
        before, now = ("classes", "numbers") if expected else ("numbers", "classes")
        raise ValueError(
            f'this {type(self).__name__} is a clone of one that mode="auto" fitted to {before}, '
            f"and scikit-learn chooses folds and scores for those, but y now holds {now}; give "
            'mode="classification" or mode="regression"'
        )

    def _settled_mode(self) -> Any:
        """`mode`, or "classification" if it is open and another parameter only suits classes."""
        return settled_mode(self._parameters()) if self.mode in ("auto", None) else self.mode

    def _classifies(self) -> bool | None:
        if (mode := self._settled_mode()) != "auto":
            return bool(mode != "regression")
        if not self.__sklearn_is_fitted__():
            return None
        state = self._state
        return None if state.y_may_be_classes else state.classifies

    def _fit(
        self,
        X: Any,
        rows: RowArguments,
        validation: Any = None,
        trainer: Trainer = train_locally,
        callbacks: Any = None,
    ) -> Self:
        """The one fit path of the tree models.

        The classes with scikit-learn's names override the steps below to translate their
        arguments, and Dask passes a `trainer` that grows the trees on a cluster. If the rows stay
        there too, X has only the table's columns, and the trainer reads the rows itself.
        """
        functions = UserFunctions.among(self._parameters(), callbacks)
        self._check_row_order(X, **rows._asdict())
        earlier = self._warm_start_state()
        source = open_table(X, accept_sparse=True)
        if (
            earlier
            and earlier.named
            and isinstance(rows.groups, str)
            and rows.groups in earlier.columns
        ):
            raise ValueError(
                f'groups names the column "{rows.groups}", but warm_start keeps trees that have '
                "it as a predictor; pass its values, or fit afresh"
            )
        group_column = rows.groups if isinstance(rows.groups, str) else None
        source, rows = without_groups(source, rows.groups), rows.with_columns_of(source)
        options = earlier.read_options if earlier else self._read_options(source)
        table = (
            earlier.read(source) if earlier else read_table(source, None, options, keep_sparse=True)
        )
        training = self._add_rows(table, rows)
        if validation is not None:
            locate = (
                earlier.locate if earlier else partial(locate_columns, source.names, source.width)
            )
            validation = self._read_validation(
                validation, locate, options, isinstance(table, SparseTable), group_column
            )
        parameters = self._core_parameters(training)
        if earlier and self._draws_seed():
            parameters["seed"] = earlier.seed
        progress = self._shows_progress()
        request = FitRequest(
            self._type, parameters, training, validation, earlier, self.n_jobs, progress, functions
        )
        fitted = replace(trainer(request), read_options=options)
        self._check_kind_of_clone(fitted)
        self._fitted = self._finish(fitted, request)
        return self

    def _warm_start_state(self) -> Fitted | None:
        """The earlier fit that a warm start adds trees to, or None to start afresh."""
        if "warm_start" not in self._parameter_defaults():
            return None
        warm_start: object = self.warm_start
        if not isinstance(warm_start, Real | np.bool_) or warm_start not in (0, 1):
            raise ValueError(f"warm_start must be True or False, but is {warm_start!r}")
        return self._state if warm_start and self.__sklearn_is_fitted__() else None

    def _read_options(self, source: Source) -> ReadOptions:
        """How the columns of this training table are to be interpreted."""
        return BY_TYPE

    def _add_rows(self, table: Data, rows: RowArguments) -> Examples:
        return rows.complete(self._add_targets(table, rows.y, rows.sample_weight))

    def _add_targets(self, table: Data, y: Any, sample_weight: Any) -> Examples:
        """Converts y and the weights, and joins them to the table."""
        return read_outcome(table, y, sample_weight, may_classify(self._settled_mode()))

    def _read_validation(
        self,
        validation: Any,
        locate: Locate,
        options: ReadOptions,
        keep_sparse: bool,
        group_column: str | None,
    ) -> Examples:
        """Converts a validation set, whose columns are matched to the training table's.

        A ranking needs its groups. They are by default in the `group_column` that the fit named.
        """
        if not isinstance(validation, tuple | list) or not 2 <= len(validation) <= 5:
            raise ValueError(
                "validation must be (X, y), which sample_weight, offset and groups may follow"
            )
        X, rows = validation[0], RowArguments(*validation[1:])
        try:
            self._check_row_order(X, **rows._asdict())
            source = open_table(X, accept_sparse=True)
            if rows.groups is None and group_column in source.names and self._has_queries():
                rows = rows._replace(groups=group_column)
            source, rows = without_groups(source, rows.groups), rows.with_columns_of(source)
            table = read_table(source, locate, options, keep_sparse=keep_sparse)
            return self._add_rows(table, rows)
        except ValueError as error:
            raise ValueError(f"in the validation set, {error}") from None

    def _has_queries(self) -> bool:
        """Whether the loss or the metric ranks the rows of each group."""
        return False

    def _core_parameters(self, training: Examples) -> dict[str, Any]:
        """The parameters, by the core's names."""
        return to_core(self._parameters())

    def _draws_seed(self) -> bool:
        """Whether each fit draws a new seed. A warm start then keeps the earlier one instead."""
        return self.seed is None

    def _shows_progress(self) -> bool:
        """Whether a long fit shows a progress bar, which it does in an interactive session."""
        return hasattr(sys, "ps1") or "ipykernel" in sys.modules

    def _finish(self, fitted: Fitted, request: FitRequest) -> Fitted:
        """The state to keep. A subclass may add to it."""
        return fitted

    @classmethod
    def _from_bytes(cls, stored: bytes) -> Self:
        fitted = Fitted.from_bytes(stored)
        model = cls(**from_stored(fitted, cls._parameter_defaults()))
        model._fitted = fitted
        return model
