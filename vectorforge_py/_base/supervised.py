"""The base class of the models that learn from a y."""

from typing import Any, ClassVar

from numpy.typing import NDArray
from sklearn.utils import ClassifierTags, RegressorTags

from .._data.alignment import check_row_order
from ..metrics import accuracy_score, r2_score
from .table_model import TableModel


class _UndecidedType:
    """The `estimator_type` of a model that could be a classifier or a regressor.

    scikit-learn reads the tags for harmless purposes too, such as checking that a model is fitted.
    It compares this one only to choose folds, scores or a prediction method, so comparing fails.
    """

    def __init__(self, model: str) -> None:
        self._model = model

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str) and other in ("classifier", "regressor"):
            raise ValueError(
                f"scikit-learn must know whether this {self._model} is a classifier, which "
                'mode="auto" leaves open; give mode="classification" or mode="regression"'
            )
        return isinstance(other, _UndecidedType)

    def __hash__(self) -> int:
        return hash(_UndecidedType)

    def __repr__(self) -> str:
        return "<undecided>"


class Supervised(TableModel):
    """A classifier or a regressor."""

    _matches_by_position: ClassVar[bool] = False
    """Whether a reordered pandas index gets only a warning, since scikit-learn ignores it."""

    def predict(self, X: Any) -> NDArray[Any]:
        raise NotImplementedError

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy for classes, and R squared for numbers."""
        self._check_row_order(X, y=y, sample_weight=sample_weight)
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
        if classifies is None:
            tags.estimator_type = _UndecidedType(type(self).__name__)
        elif classifies:
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        else:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        return tags

    def _check_row_order(self, X: Any, **arguments: Any) -> None:
        check_row_order(X, arguments, only_warns=self._matches_by_position)

    def _classifies(self) -> bool | None:
        """True for a classifier, False for a regressor, and None if that is not settled."""
        raise NotImplementedError
