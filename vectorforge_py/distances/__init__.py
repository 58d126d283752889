"""Models that compare rows by distance: nearest neighbours and k-means."""

from .kmeans import KMeans
from .knn import KNN, find_best_k

__all__ = ["KNN", "KMeans", "find_best_k"]
