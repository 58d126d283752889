"""What every model that learns from a y has, whether it is made of trees or of arrays."""

from typing import Any

from numpy.typing import NDArray

from ..metrics import accuracy_score, r2_score
from .model import Model


class Supervised(Model):
    """A classifier or a regressor. Its `_state` has `classes`, which are empty for regression."""

    def predict(self, X: Any) -> NDArray[Any]:
        raise NotImplementedError

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy for classes, and R squared for numbers."""
        metric = accuracy_score if len(self._state.classes) else r2_score
        return metric(y, self.predict(X), sample_weight)

    @property
    def classes_(self) -> NDArray[Any]:
        """A classifier's labels, sorted."""
        classes: NDArray[Any] = self._state.classes
        if not len(classes):
            raise AttributeError("a model that was fitted for regression has no classes_")
        return classes.copy()

    @property
    def _state(self) -> Any:
        raise NotImplementedError
