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
    parameters: dict[str, Any], n_jobs: int | None, training: Examples, trees: range
) -> _core.Model:
    return _core.fit_part(parameters, training, None, trees.start, trees.stop, task_threads(n_jobs))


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
    task = partial(_grow_part, parameters, request.n_jobs)
    with cancelling(client) as futures:
        futures.append(shared := share(client, _without_labels(training)))
        futures += [submit_to(client, worker, task, shared, batch) for worker, batch in assignments]
        parts = client.gather(futures[1:])
    forest = _core.join_forests([empty, *kept, *parts])
    return train_locally(request._replace(earlier=Fitted(forest)))
