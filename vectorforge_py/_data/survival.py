"""Right-censored times, in the structured array that scikit-survival uses too."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .alignment import check_row_order, with_index
from .columns import read_column
from .labels import read_numbers, read_plain_numbers, read_vector

SURVIVAL_FIELDS = np.dtype([("event", bool), ("time", np.float64)])


def Surv(time: Any, event: Any) -> NDArray[np.void]:  # the field's own name for it
    """A survival y: a structured array with the fields `event` and `time`.

    It remembers the index of a pandas argument, so that a model can refuse an X in another order.

    Args:
        time: How long each row was followed.
        event: True or 1 where the time ended in the event, and False or 0 where it was censored.

    Example:
        >>> Surv([5, 12], [1, 0]).tolist()
        [(True, 5.0), (False, 12.0)]
    """
    check_row_order(time, {"event": event}, subject="time")
    flags = read_column(read_vector(event, "event"), "event")
    if flags.kind != "number":
        raise ValueError(
            "event must hold booleans, or 0 and 1; for labels, pass a comparison such as status == "
            '"dead"'
        )
    times, events = read_plain_numbers(time, "time"), flags.values
    if len(times) != len(events):
        raise ValueError(f"time has {len(times)} values, but event has {len(events)}")
    if len(bad := np.flatnonzero((events != 0) & (events != 1))):
        raise ValueError(
            f"event must be 0 or 1, but row {bad[0] + 1} (counting from 1) has {events[bad[0]]:g}; "
            "only right-censored times of one kind of event are supported, so for other codes "
            "pass a comparison such as status == 2"
        )
    y = np.empty(len(times), SURVIVAL_FIELDS)
    y["event"], y["time"] = events, times
    return with_index(y, time, event)


def is_survival(y: Any) -> bool:
    return isinstance(y, np.ndarray) and y.dtype.names is not None


def read_survival(y: Any) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The times and the events. The boolean field is the event, whatever it is called."""
    names = y.dtype.names if is_survival(y) else ()
    flags = [name for name in names if y.dtype[name].kind == "b"]
    if len(names) > 2:
        raise ValueError(
            f"y has the fields {', '.join(names)}, but only right-censored times are supported, "
            "and not interval censoring or start and stop times"
        )
    if len(names) != 2 or len(flags) != 1:
        raise ValueError(
            "a survival y must have one boolean field and one of times; make it with "
            "Surv(time, event)"
        )
    time = next(name for name in names if name not in flags)
    return read_plain_numbers(y[time], "time"), read_numbers(y[flags[0]], "event")
