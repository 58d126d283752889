"""Boosting and forests on a Dask cluster, and lazy predictions. Needs the `dask` extra."""

from ._fit import fit
from ._predict import predict, predict_proba, transform

__all__ = ["fit", "predict", "predict_proba", "transform"]
