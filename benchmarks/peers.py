"""Every contender behind one small interface, with its input already in its own language."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from vectorforge_py import r

from .timing import THREADS
from .workloads import Workload


class Contender(NamedTuple):
    fit: Callable[[], object]
    predict: Callable[[Any], Any]


def estimator(model: Any, data: Workload) -> Contender:
    """Anything with scikit-learn's fit and predict."""
    return Contender(lambda: model.fit(*data), model.predict)


class InR:
    """A workload in the embedded R: the matrix `X`, `y`, and the data frame `data` of both."""

    def __init__(self, data: Workload) -> None:
        from rpy2 import robjects

        r.package()
        self._r, self._is_class = robjects.r, data.mode == "classification"
        self._globals = robjects.globalenv
        self._set_matrix("X", data.X)
        self._globals["y"] = r.to_r(data.y)
        self._r(f"y <- {'factor' if self._is_class else 'as.double'}(y); data <- data.frame(X, y)")

    def _set_matrix(self, name: str, X: Any) -> None:
        self._globals[name] = r.to_r(X)
        self._r(f"colnames({name}) <- paste0('x', seq_len(ncol({name})))")

    def ours(self, model: str) -> Contender:
        """One of our models. As in Python, it is made once and only its fit is timed."""
        self._r(f"ours <- vectorforge::{model}")
        return self.contender("ours", "ours$fit(X, y)", "ours$predict(new)")

    def contender(self, name: str, fit: str, predict: str) -> Contender:
        """`fit` makes the model `name`, and `predict` applies it to the matrix `new`."""

        def predictions(X: Any) -> Any:
            self._set_matrix("new", X)
            labels = f"as.character({predict})" if self._is_class else predict
            return np.array(self._r(f"as.double({labels})"))

        call = self._r(f"function() {{ {name} <<- {fit}; NULL }}")
        return Contender(call, predictions)


def ydf(learner: str, data: Workload, **settings: Any) -> Contender:
    """A learner of YDF, made exact and unpruned by the caller's settings."""
    import ydf

    ydf.verbose(0)
    task = ydf.Task.REGRESSION if data.mode == "regression" else ydf.Task.CLASSIFICATION
    models = []

    def fit() -> None:
        make = getattr(ydf, learner)
        trainer = make(label="y", task=task, num_threads=THREADS, min_examples=1, **settings)
        models[:] = [trainer.train({"x": data.X, "y": data.y})]

    def predict(X: Any) -> Any:
        if data.mode == "regression":
            return models[0].predict({"x": X}, use_slow_engine=True)
        return models[0].predict_class({"x": X}, use_slow_engine=True).astype(int)

    return Contender(fit, predict)


def one_boosted_tree(model: Any, data: Workload) -> Contender:
    """A booster's single squared-error tree, which on two classes is a Gini tree."""

    def predict(X: Any) -> Any:
        return model.predict(X) if data.mode == "regression" else model.predict(X) > 0.5

    return Contender(lambda: model.fit(*data), predict)
