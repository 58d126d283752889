"""The embedded R: starting it, calling bridge.R, and moving plain vectors in and out.

Only rpy2's low-level interface is used here, so the converters that a user has active play no part.
"""

import os
import shutil
import signal
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

RObject = Any
"""An object of rpy2's, which has no annotations that hold across its versions."""

_RPY2 = (
    "the `r` extra of vectorforge has it, "
    "or run `pip install 'rpy2>=3.5.17,<3.6'` or `conda install -c conda-forge rpy2`"
)


class RError(RuntimeError):
    """An error that R raised. The message is R's."""


class SetupError(RuntimeError):
    """Something that the bridge needs is missing. The message says what, and how to get it."""


@contextmanager
def _keeping_interrupt_handler() -> Iterator[None]:
    """When rpy2 starts R on the main thread, it replaces the program's handler for Ctrl-C."""
    handler = signal.getsignal(signal.SIGINT)
    try:
        yield
    finally:
        # None stands for a handler that was not installed from Python, and cannot be put back.
        if handler is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, handler)


@cache
def rinterface() -> Any:
    """rpy2's low-level module, with R started."""
    if not (os.environ.get("R_HOME") or shutil.which("R")):
        raise SetupError(
            "the bridge needs R, which is not on the PATH. Install it with `apt-get install "
            "r-base-dev` or `conda install -c conda-forge r-base`, or set R_HOME"
        )
    # rpy2 exports R's library path, under which a child Python can load the wrong libpython.
    library_path = os.environ.get("LD_LIBRARY_PATH")
    try:
        with _keeping_interrupt_handler():
            import rpy2.rinterface
            import rpy2.robjects  # starts R
    except (ImportError, OSError, AttributeError) as error:
        # A build of rpy2 that does not suit this R fails in the loader, in one of these ways.
        raise SetupError(
            f"the bridge needs rpy2, which did not import ({error}); {_RPY2}"
        ) from error
    os.environ.pop("LD_LIBRARY_PATH", None)
    if library_path is not None:
        os.environ["LD_LIBRARY_PATH"] = library_path
    return rpy2.rinterface


@cache
def _functions() -> RObject:
    r = rinterface()
    scope = r.baseenv["new.env"](parent=r.baseenv)
    source = Path(__file__).with_name("bridge.R").read_text(encoding="utf-8")
    r.baseenv["eval"](r.parse(source), scope)
    return scope


@contextmanager
def _interruptible() -> Iterator[None]:
    """Hands Ctrl-C to R. Python's handler would raise inside a callback, where that is ignored."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    # R for Windows does not have the flag that is set below.
    if (
        os.name == "nt"
        or not on_main_thread
        or signal.getsignal(signal.SIGINT) is not signal.default_int_handler
    ):
        yield
        return
    native = rinterface().openrlib.rlib
    signal.signal(signal.SIGINT, lambda *_: setattr(native, "R_interrupts_pending", 1))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if native.R_interrupts_pending:  # R returned before it noticed the interrupt.
            native.R_interrupts_pending = 0
            raise KeyboardInterrupt


def call(function: str, *arguments: RObject) -> RObject:
    """Calls a function of bridge.R or of base R. Its errors and warnings become Python's."""
    guarded, given = _functions()["guarded"], r_list(arguments)
    with _interruptible():
        outcome, value, notes = guarded(function, given)
    for note in read_texts(notes):
        warnings.warn(note, RuntimeWarning, stacklevel=3)
    if outcome[0] == "interrupt":
        raise KeyboardInterrupt
    if outcome[0] == "error":
        raise RError(read_texts(value)[0])
    return value


def null() -> RObject:
    return rinterface().NULL


def r_list(items: Sequence[RObject]) -> RObject:
    return rinterface().ListSexpVector(list(items))


def raw(contents: bytes) -> RObject:
    return rinterface().ByteSexpVector.from_memoryview(memoryview(contents))


def doubles(values: ArrayLike) -> RObject:
    array = np.ascontiguousarray(values, dtype=np.float64)
    return rinterface().FloatSexpVector.from_memoryview(memoryview(array))


def integers(values: ArrayLike) -> RObject:
    array = np.ascontiguousarray(values, dtype=np.intc)
    return rinterface().IntSexpVector.from_memoryview(memoryview(array))


def texts(values: Sequence[str]) -> RObject:
    """A character vector. It crosses as UTF-8 bytes, which no locale can change."""
    joined = "\0".join([*values, ""])
    if joined.count("\0") != len(values):
        raise ValueError("text with a NUL character cannot go to R, which has no way to hold it")
    return _functions()["decode_text"](raw(joined.encode()), len(values))


def read_array(vector: RObject, dtype: type[np.generic]) -> NDArray[Any]:
    """A copy of the memory of an integer or double vector that has no dimensions."""
    return np.array(vector.memoryview()).view(dtype) if len(vector) else np.empty(0, dtype)


def read_raw(vector: RObject) -> bytes:
    """A raw vector's bytes. R packs them into integers, whose memory rpy2 can read directly."""
    return read_array(_functions()["pack_bytes"](vector), np.uint8)[: len(vector)].tobytes()


def read_texts(vector: RObject) -> list[str]:
    """A character vector that has no missing value. NULL is an empty one."""
    if vector is null() or not len(vector):
        return []
    try:
        return read_raw(_functions()["encode_text"](vector)).decode().split("\0")[:-1]
    except UnicodeDecodeError as error:
        raise ValueError(
            "text from R is not valid in its declared encoding; set it with Encoding() or iconv()"
        ) from error
