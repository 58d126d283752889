"""Steps that are fitted and applied one after another."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

from sklearn import get_config
from sklearn.utils import get_tags
from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping, process_routing

from .._data.alignment import check_row_order
from .._data.grouping import column_values, drop_column
from .._data.outcomes import RowArguments
from .._data.table import open_table
from .composite import (
    GROUPS_COLUMN,
    Composite,
    call_with_y,
    check_transformer,
    fit_transformer,
    has_method,
    needed_method,
    snapshot,
)


def _resolve_names(X: Any, options: dict[str, Any]) -> dict[str, Any]:
    """Replaces a `groups` or a `time` that names a column of X with that column."""
    named = [key for key in ("groups", "time") if isinstance(options.get(key), str)]
    if not named:
        return options
    source = open_table(X, accept_sparse=True)
    return options | {key: column_values(source, options[key], key) for key in named}


def _transform(steps: Sequence[Any], arrays: dict[str, list[str]], X: Any) -> Any:
    """X without the groups' column, after each of the fitted steps."""
    for name in arrays.get(GROUPS_COLUMN, ()):
        X = drop_column(X, name)
    for step in steps:
        X = step.transform(X)
    return X


def _transform_validation(
    steps: Sequence[Any], arrays: dict[str, list[str]], options: dict[str, Any]
) -> dict[str, Any]:
    """The options, with the rows of `validation` or of a drop-in's `X_val` transformed."""
    options, held = dict(options), options.get("validation")
    try:
        if isinstance(held, tuple | list) and held:
            options["validation"] = (_transform(steps, arrays, held[0]), *held[1:])
        if options.get("X_val") is not None:
            options["X_val"] = _transform(steps, arrays, options["X_val"])
    except ValueError as error:
        raise ValueError(f"in the validation set, {error}") from error
    return options


def _check_row_order(last: Any, X: Any, arguments: dict[str, Any]) -> None:
    """Compares the indexes while X has one, since the last step may be given an array."""
    only_warns = getattr(last, "_matches_by_position", False)
    check_row_order(X, arguments, only_warns=only_warns)
    validation = arguments.get("validation")
    if isinstance(validation, tuple | list) and validation:
        held_out = dict(zip(RowArguments._fields, validation[1:], strict=False))
        try:
            check_row_order(validation[0], held_out, only_warns=only_warns)
        except ValueError as error:
            raise ValueError(f"in the validation set, {error}") from None


class Pipeline(Composite):
    """Transformers, and then a last step, which may be any model or another transformer.

    In a parameter grid, a step goes by its class name in lower case: `randomforest__max_depth`.
    A repeated class is numbered: `pca-1`, `pca-2`.

    Args:
        steps: A list, whose objects are fitted in place. Any object with `fit` and `transform`,
            or for the last step `fit` and `predict`, is a step.
    """

    _type = "Pipeline"

    def __init__(self, steps: Sequence[Any]) -> None:
        self.steps = steps

    def fit(self, X: Any, y: Any = None, **options: Any) -> Self:
        """Fits each step on the result of those before. A failure leaves the previous model.

        Here and in predictions, options such as `offset` go to the last step, which is a model.
        The rows of `validation` or `X_val` first pass through the fitted steps.
        A name in `groups` or `time` is that of a column of X. No step sees the `groups` column.
        """
        self._fit(X, y, transforms=False, **self._routed("fit", options))
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """`fit` and then `transform`, for a pipeline of transformers."""
        return self._fit(X, y, transforms=True)

    def fit_predict(self, X: Any, y: Any = None) -> Any:
        """`fit`, and then `predict`."""
        return self.fit(X, y).predict(X)

    def transform(self, X: Any) -> Any:
        """The result of every step's `transform`."""
        return self._apply("transform", X)

    def predict(self, X: Any, **options: Any) -> Any:
        """The last step's predictions."""
        return self._apply("predict", X, **options)

    def predict_proba(self, X: Any, **options: Any) -> Any:
        """The last step's class probabilities."""
        return self._apply("predict_proba", X, **options)

    def predict_survival(self, X: Any, times: Any, **options: Any) -> Any:
        """The last step's survival curves."""
        return self._apply("predict_survival", X, times, **options)

    def score(self, X: Any, y: Any, **options: Any) -> float:
        """The last step's score."""
        _check_row_order(self._state[0][-1], X, {"y": y})
        return float(self._apply("score", X, y, **self._routed("score", options)))

    @property
    def classes_(self) -> Any:
        """The last step's labels."""
        return self._state[0][-1].classes_

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """The names of the columns that `transform` returns."""
        names = input_features
        for step in self._state[0]:
            names = needed_method(step, "get_feature_names_out")(names)
        return names

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """`steps`, and with `deep` each step and its parameters."""
        parameters: dict[str, Any] = {"steps": self.steps}
        for name, step in zip(self._names(), self._parts(), strict=True) if deep else ():
            inner = step.get_params() if has_method(step, "get_params") else {}
            parameters |= {name: step} | {f"{name}__{key}": value for key, value in inner.items()}
        return parameters

    def set_params(self, **parameters: Any) -> Self:
        """Replaces `steps`, a step, or a step's parameters."""
        self.steps = parameters.pop("steps", self.steps)
        names = self._names()
        if parameters.keys() & names:
            self.steps = [parameters.pop(*pair) for pair in zip(names, self.steps, strict=True)]
        for key, value in parameters.items():
            name, _, inner = key.partition("__")
            if name not in names:
                raise ValueError(f"this Pipeline has no step {name!r}; its steps are {names}")
            self.steps[names.index(name)].set_params(**{inner: value})
        return self

    def get_metadata_routing(self) -> MetadataRouter:
        """Under metadata routing, `fit` and `score` request what those of the last step do."""
        router = MetadataRouter(owner=type(self).__name__)
        mapping = (
            MethodMapping().add(caller="fit", callee="fit").add(caller="score", callee="score")
        )
        for step in self._parts()[-1:]:
            router.add(last=step, method_mapping=mapping)
        return router

    def __sklearn_tags__(self) -> Any:
        last = self._parts()[-1:]
        if last and self.trained and getattr(last[0], "mode", None) == "auto":
            last = self._state[0][-1:]  # The step may since have been fitted to another kind of y.
        tagged = last and hasattr(last[0], "__sklearn_tags__")
        return get_tags(last[0]) if tagged else super().__sklearn_tags__()

    def _parts(self) -> Sequence[Any]:
        return self.steps if isinstance(self.steps, list | tuple) else ()

    def _names(self) -> list[str]:
        names = [type(step).__name__.lower() for step in self._parts()]
        counts = Counter(names)
        return [
            name if counts[name] == 1 else f"{name}-{names[: i + 1].count(name)}"
            for i, name in enumerate(names)
        ]

    def _routed(self, method: str, options: dict[str, Any]) -> dict[str, Any]:
        """Renames the options that the last step has requested under an alias."""
        if not (options and get_config()["enable_metadata_routing"]):
            return options
        requested = self.get_metadata_routing().consumes(method, options)
        routed = process_routing(self, method, **{key: options[key] for key in requested})
        others = {key: value for key, value in options.items() if key not in requested}
        return others | dict(routed["last"][method])

    def _fit(self, X: Any, y: Any, transforms: bool, **options: Any) -> Any:
        steps, fitted = self._parts(), []
        if not steps:
            raise ValueError("steps must be a list with at least one step")
        last = steps[-1]
        predicts = not transforms and has_method(last, "fit") and has_method(last, "predict")
        if options and (y is None or not predicts):
            raise TypeError(f"{', '.join(options)} needs y, and a last step that predicts")
        transformers = steps[:-1] if predicts else steps
        for i, step in enumerate(transformers):
            check_transformer(step, f"step {i + 1} of the pipeline (counting from 1)")
        _check_row_order(last, X, {"y": y, **options})
        groups, options, arrays = options.get("groups"), _resolve_names(X, options), {}
        if isinstance(groups, str):
            X, arrays = drop_column(X, groups), {GROUPS_COLUMN: [groups]}
        with self._fitting():
            for step in transformers:
                X = fit_transformer(step, X, y)
                fitted.append(snapshot(step))
            if predicts:
                if y is None:
                    call_with_y(last.fit, X, None)
                else:
                    last.fit(X, y, **_transform_validation(fitted, arrays, options))
                fitted.append(snapshot(last))
            self._fitted = fitted, arrays
        return X

    def _apply(self, method: str, X: Any, *arguments: Any, **options: Any) -> Any:
        steps, arrays = self._state
        for step in steps:
            needed_method(step, method if step is steps[-1] else "transform")
        _check_row_order(steps[-1], X, options)
        X = _transform(steps[:-1], arrays, X)
        return getattr(steps[-1], method)(X, *arguments, **options)

    @classmethod
    def _from_parts(cls, parts: list[Any], arrays: dict[str, list[str]]) -> Self:
        return cls(parts)
