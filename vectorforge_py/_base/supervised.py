"""The base class of the models that learn from a y."""

from typing import Any

from numpy.typing import NDArray
from sklearn.utils import ClassifierTags, RegressorTags

from ..metrics import accuracy_score, r2_score
from .table_model import TableModel


class Supervised(TableModel):
    """A classifier or a regressor."""

    def predict(self, X: Any) -> NDArray[Any]:
        raise NotImplementedError

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy for classes, and R squared for numbers."""
        metric = accuracy_score if len(self._state.classes) else r2_score
        return metric(y, self.predict(X), sample_weight)

    @property
    def classes_(self) -> NDArray[Any]:
        """A classifier's labels, sorted."""
        classes = self._state.classes
        if not len(classes):
            raise AttributeError("a model that was fitted for regression has no classes_")
        return classes.copy()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        classifies = self._classifies()
        if classifies:
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        elif classifies is not None:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        return tags

    def _classifies(self) -> bool | None:
        """True for a classifier, False for a regressor, and None if that depends on y."""
        raise NotImplementedError
