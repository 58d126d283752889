"""Models that are made of other models."""

from .column_transformer import ColumnTransformer
from .pipeline import Pipeline

__all__ = ["ColumnTransformer", "Pipeline"]
