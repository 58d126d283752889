"""The call into the core that fits a tree model, and the seam at which Dask takes part in it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from .. import _core
from .._data.labels import Examples
from ._fitted import Fitted
from ._user_functions import UserFunctions


class FitRequest(NamedTuple):
    """Everything that the core needs for a fit."""

    learner: str
    parameters: dict[str, Any]
    """By the core's names, with the seed already chosen."""
    training: Examples
    validation: Examples | None
    earlier: Fitted | None
    """The trees that a warm start keeps."""
    n_jobs: int | None
    shows_progress: bool
    functions: UserFunctions


Trainer = Callable[[FitRequest], Fitted]
"""Carries out a request. Every trainer must return the model that `train_locally` would."""


def train_locally(request: FitRequest) -> Fitted:
    """Fits in this process."""
    core, class_rows = _core.fit(
        request.learner,
        request.parameters,
        request.training,
        request.validation,
        request.earlier.core if request.earlier else None,
        request.n_jobs,
        request.shows_progress,
        request.functions,
    )
    fitted = Fitted.from_examples(core, request.training, class_rows)
    if request.earlier and len(request.earlier.classes) and not class_rows:
        # A booster's new rows need not have every class, so it keeps its own labels.
        return Fitted(core, classes=request.earlier.classes, declared=request.earlier.declared)
    return fitted
