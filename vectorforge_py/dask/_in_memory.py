"""A forest on a table that every worker can hold.

Each worker grows a range of the trees. The client joins them, and finishes with a local warm start
that has no trees left to add. That last step computes the out-of-bag results and the kept targets.
"""

from functools import partial
from typing import Any

import numpy as np
from distributed import Client

from .. import _core
from .._data.labels import Examples
from ..trees._fitted import Fitted
from ..trees._training import FitRequest, train_locally
from ._workers import assign_trees, cancelling, list_workers, share, submit_to, task_threads


def _grow_part(
    parameters: dict[str, Any],
    n_jobs: int | None,
    training: Examples,
    earlier: _core.Model | None,
    trees: range,
) -> _core.Model:
    threads = task_threads(n_jobs)
    return _core.fit_part(parameters, training, earlier, trees.start, trees.stop, threads)


def _without_labels(training: Examples) -> Examples:
    """Workers need only the converted y."""
    others = tuple(target._replace(labels=np.empty(0)) for target in training.other_targets)
    return training._replace(labels=np.empty(0), other_targets=others)


def train_on_cluster(client: Client, request: FitRequest) -> Fitted:
    """The `Trainer` that grows a forest's trees on the workers."""
    parameters, training, earlier = request.parameters, request.training, request.earlier
    kept = [earlier.core] if earlier else []
    # Fitting an empty range of trees validates the whole request before any data is sent.
    empty = _core.fit_part(parameters, training, kept[0] if kept else None, 0, 0, request.n_jobs)
    trees = range(earlier.rounds if earlier else 0, int(parameters["ntrees"]))
    assignments = assign_trees(trees, list_workers(client), len(trees))
    # Each part derives the same features, except that a warm start keeps those of its forest. That
    # is sent to the workers only if it has any.
    derives = any(kind != "column" for kind in empty.inspect("features")["kind"])
    source = kept[0] if kept and derives else None
    task = partial(_grow_part, parameters | {"derive": derives}, request.n_jobs)
    with cancelling(client) as futures:
        futures += (shared := [share(client, _without_labels(training)), share(client, source)])
        futures += [
            submit_to(client, worker, task, *shared, batch) for worker, batch in assignments
        ]
        parts = client.gather(futures[len(shared) :])
    forest = _core.join_forests([empty, *kept, *parts])
    return train_locally(request._replace(earlier=Fitted(forest)))
