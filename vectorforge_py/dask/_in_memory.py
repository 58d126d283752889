"""A forest on a table that every worker can hold.

Workers grow runs of trees. The model's own fit then grows on from their union, as in a warm start
with no tree left to grow, which adds the out-of-bag results and all else that a fit leaves behind.
"""

import copy
from functools import partial
from typing import Any

import numpy as np
from distributed import Client

from .. import _core
from .._base.model import resolve_seed
from .._data.labels import Examples
from ..sklearn._estimator import State
from ..sklearn._forest import Forest
from ..trees._fitted import Fitted
from ..trees.random_forest import RandomForest
from ._workers import deal, list_workers, share, submit_to, task_threads


def _grow_part(
    parameters: dict[str, Any], n_jobs: int | None, training: Examples, trees: range
) -> _core.Model:
    return _core.fit_part(parameters, training, None, trees.start, trees.stop, task_threads(n_jobs))


def _grow_all(
    client: Client,
    parameters: dict[str, Any],
    training: Examples,
    earlier: Fitted | None,
    n_jobs: int | None,
) -> Fitted:
    """All the trees, the earlier ones first."""
    # A part without trees checks the whole request before any data is sent.
    checked = _core.fit_part(parameters, training, earlier.core if earlier else None, 0, 0, n_jobs)
    trees = range(int(earlier.facts["rounds"][0]) if earlier else 0, int(parameters["ntrees"]))
    runs = deal(trees, list_workers(client), len(trees))
    shared = share(client, training._replace(labels=np.empty(0)))
    task = partial(_grow_part, parameters, n_jobs)
    parts = client.gather([submit_to(client, worker, task, shared, run) for worker, run in runs])
    kept = [earlier.core] if earlier else []
    return Fitted(_core.join_forests([checked, *kept, *parts]), np.empty(0))


def fit_in_memory(
    client: Client, model: RandomForest | Forest, X: Any, y: Any, sample_weight: Any
) -> None:
    """Runs the `fit` of a copy whose call into the core is replaced, and takes over its result."""
    twin: Any = copy.copy(model)

    def fit(training: Examples, earlier: Fitted | None) -> None:
        twin.seed = resolve_seed(twin.seed)
        grown = _grow_all(client, twin._core_parameters(training), training, earlier, twin.n_jobs)
        type(model)._fit(twin, training, earlier=grown)

    def grow(
        training: Examples, picked: Any, parameters: dict[str, Any], earlier: State | None, _: bool
    ) -> State:
        grown = _grow_all(client, parameters, training, earlier, twin.n_jobs)
        return Forest._grow(twin, training, picked, parameters, grown)  # type: ignore[arg-type]

    twin._fit, twin._grow = fit, grow
    try:
        twin.fit(X, y, sample_weight)
    finally:
        del twin._fit, twin._grow
    model._fitted = twin._fitted
