"""What the array models that learn from a y have in common."""

from typing import Any

from sklearn.utils import ClassifierTags, RegressorTags

from .array_model import ArrayModel
from .supervised import Supervised


class Predictor(ArrayModel, Supervised):
    """A classifier or a regressor."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        if self._classifies():
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        else:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        return tags

    def _classifies(self) -> bool:
        raise NotImplementedError
