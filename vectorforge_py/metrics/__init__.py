"""Scores of predictions, and confusion matrices."""

from .confusion import confusion_stats, plot_confusion_matrix
from .scores import (
    accuracy_score,
    confusion_matrix,
    f1_score,
    macro_f1,
    macro_precision,
    macro_recall,
    mse,
    precision_score,
    r2_score,
    recall_score,
    rmse,
)

__all__ = [
    "accuracy_score",
    "confusion_matrix",
    "confusion_stats",
    "f1_score",
    "macro_f1",
    "macro_precision",
    "macro_recall",
    "mse",
    "plot_confusion_matrix",
    "precision_score",
    "r2_score",
    "recall_score",
    "rmse",
]
