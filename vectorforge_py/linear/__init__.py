"""Linear models and principal components."""

from .models import (
    LinearRegression,
    LogisticRegression,
    RidgeRegression,
    SoftmaxRegression,
    fit_linear_model,
    predict_linear_model,
)
from .pca import PCA

__all__ = [
    "PCA",
    "LinearRegression",
    "LogisticRegression",
    "RidgeRegression",
    "SoftmaxRegression",
    "fit_linear_model",
    "predict_linear_model",
]
