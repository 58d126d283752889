"""What a seed means: the core's SplitMix64 streams, worked out again in Python."""

import numpy as np

_MASK, _STEP = 2**64 - 1, 0x9E3779B97F4A7C15
_TREE, _FOLDS, _SAMPLING = 1, 6, 7


def _mix(z):
    z &= _MASK
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    z = (z ^ z >> 27) * 0x94D049BB133111EB & _MASK
    return z ^ z >> 31


def _derive(state, purpose, index=0):
    return _mix(_mix(state + _STEP * purpose) + _STEP * index)


def _draws(state, bounds):
    return [_mix(state + _STEP * step) * bound >> 64 for step, bound in enumerate(bounds, 1)]


def folds(rows, seed):
    """The rows that each of ten folds holds out."""
    order, bounds = list(range(rows)), range(rows, 1, -1)
    state = _derive(_derive(seed, _TREE), _FOLDS)
    for bound, drawn in zip(bounds, _draws(state, bounds), strict=True):
        order[bound - 1], order[drawn] = order[drawn], order[bound - 1]
    return [order[rows * fold // 10 : rows * (fold + 1) // 10] for fold in range(10)]


def bootstrap_counts(rows, seed, tree):
    """How often that tree of a forest draws each row."""
    state = _derive(_derive(seed, _TREE, tree), _SAMPLING)
    return np.bincount(_draws(state, [rows] * rows), minlength=rows)
