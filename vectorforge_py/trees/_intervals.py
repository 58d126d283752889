"""The base class of the models that take `intervals=True`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._outcomes import OutcomeModel


class IntervalModel(OutcomeModel):
    """A forest or a booster."""

    def predict_interval(self, X: Any, coverage: float = 0.9) -> NDArray[np.float64]:
        """A lower and an upper bound for each row, which hold y in that share of new rows.

        The bounds are calibrated on rows that the trees did not see, and are wider where the errors
        are larger. Needs a regression that was fitted with `intervals=True`.
        """
        return self._state.query("interval", X, self.n_jobs, coverage=coverage)
