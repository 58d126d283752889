"""What every model has."""

import os
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from .. import _core


class Model(BaseEstimator):
    """A scikit-learn estimator that can be stored in the model file that R reads too."""

    def to_bytes(self) -> bytes:
        """The contents of the model file. `load_model` reads them, in Python or in R."""
        raise NotImplementedError

    @classmethod
    def _from_bytes(cls, stored: bytes) -> Self:
        raise NotImplementedError

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model file. If that fails, a file that was already there is left intact."""
        _core.write_atomically(os.fsencode(os.path.expanduser(path)), self.to_bytes())


def resolve_seed(seed: Any) -> Any:
    """The seed itself, or for None one from numpy's global generator."""
    return int(np.random.randint(2**31 - 1)) if seed is None else seed  # noqa: NPY002
