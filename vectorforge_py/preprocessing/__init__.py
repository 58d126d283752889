"""Scalers, encoders, and the split into training and test rows."""

from .encoders import LabelEncoder, OneHotEncoder
from .scalers import MinMaxScaler, StandardScaler, drop_constant_columns
from .split import train_test_split

__all__ = [
    "LabelEncoder",
    "MinMaxScaler",
    "OneHotEncoder",
    "StandardScaler",
    "drop_constant_columns",
    "train_test_split",
]
