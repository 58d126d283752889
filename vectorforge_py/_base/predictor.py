"""The base class of the array models that learn from a y."""

from .array_model import ArrayModel
from .supervised import Supervised


class Predictor(ArrayModel, Supervised):
    """A classifier or a regressor whose fitted state is a few named arrays."""
