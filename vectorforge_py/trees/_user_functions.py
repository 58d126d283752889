"""The user's loss, metric and callbacks, in the form of cpp/core/support/user_functions.hpp."""

import math
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import Bunch

from .._data.labels import stored_labels

Floats = NDArray[np.float64]
Loss = Callable[[Floats, Floats], tuple[Any, Any]]
Metric = Callable[[NDArray[Any], Floats], float]
Callback = Callable[[Any], object]


class UserFunctions(NamedTuple):
    """The functions of one fit. The core calls the three methods, and checks what they return."""

    loss: Loss | None = None
    metric: Metric | None = None
    callbacks: Sequence[Callback] = ()

    @classmethod
    def among(cls, parameters: dict[str, Any], callbacks: Any) -> "UserFunctions":
        """From a model's parameters, and the argument `callbacks` of its fit."""
        if not isinstance(callbacks, list | tuple):
            callbacks = () if callbacks is None else (callbacks,)
        for each in callbacks:
            if not callable(each):
                raise TypeError(f"callbacks must be a list of functions, but has {each!r}")
            library = type(each).__module__.partition(".")[0]
            if library in ("lightgbm", "xgboost"):
                raise TypeError(
                    f"callbacks has one of {library}'s, which only that library can call; use "
                    "early_stopping_rounds, history(), or a function of the round's state"
                )
        loss, metric = parameters.get("loss"), parameters.get("metric")
        return cls(
            loss if callable(loss) else None, metric if callable(metric) else None, callbacks
        )

    def derivatives(self, y: Floats, raw: Floats) -> list[Floats]:
        """The loss's result as contiguous vectors, or none if it is anything else."""
        assert self.loss
        result = self.loss(y, raw)
        try:
            vectors = [np.asarray(each) for each in result]
        except (TypeError, ValueError):
            return []
        if any(each.ndim != 1 or each.dtype.kind not in "fiub" for each in vectors):
            return []
        return [np.ascontiguousarray(each, dtype=np.float64) for each in vectors]

    def measure(self, given: dict[str, Any]) -> float:
        """The metric's result, or NaN if it is not a number."""
        assert self.metric
        y, prediction = given["y"], given["prediction"]
        if "classes" in given:
            y = stored_labels(given["class_kind"][0], given["classes"])[y.astype(np.intp)]
        if len(prediction) > len(y):
            prediction = prediction.reshape(-1, len(y)).T
        result = np.asarray(self.metric(y, prediction), dtype=object)
        return (
            float(result.item())
            if result.size == 1 and isinstance(result.item(), Real)
            else math.nan
        )

    def call_back(self, row: dict[str, Floats]) -> bool:
        """Calls every callback, and returns whether one of them returned True."""
        losses = {name: float(values[0]) for name, values in row.items()}
        state = Bunch(**{**losses, "round": int(losses["round"])})
        state.setdefault("validation", None)
        answers = [callback(state) for callback in self.callbacks]
        return any(answer is True or answer is np.True_ for answer in answers)


def is_least_at_y(loss: Loss, y: Any) -> bool:
    """Whether the loss pulls raw scores towards y itself, and not towards a link of it."""
    y = np.asarray(y, np.float64).ravel()
    with np.errstate(all="ignore"):
        below, above = (np.asarray(loss(y, y + step)[0]) for step in (-1, 1))
    return not ((below > 0).any() or (above < 0).any())
