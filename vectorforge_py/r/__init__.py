"""The bridge to R: tables and models cross without loss, and R's own build fits there.

R and rpy2 are needed only when one of these functions is called.

Example:
    >>> from vectorforge_py import DecisionTree, r
    >>> X, y = [[1], [2], [3], [4]], ["a", "a", "b", "b"]
    >>> r.compare(DecisionTree().fit(X, y), r.fit(DecisionTree(), X, y))
    identical splits
"""

from typing import Any

from ._compare import Comparison, compare
from ._fit import fit
from ._from_r import from_r, wrapped
from ._install import attach_package
from ._session import RError, RObject, SetupError, call, r_list, texts
from ._to_r import convert

__all__ = [
    "Comparison",
    "RError",
    "SetupError",
    "compare",
    "fit",
    "from_r",
    "package",
    "run",
    "to_r",
]


def package() -> RObject:
    """The R package in the embedded R, as rpy2's `importr` gives it.

    The first use compiles it into the user's cache, from the sources that came with this package.
    The environment variable VECTORFORGE_R_LIBRARY names an R library to take it from instead.

    Raises:
        SetupError: R, rpy2, cpp11, utf8 or a compiler is missing.
    """
    library = attach_package()
    from rpy2.robjects import default_converter
    from rpy2.robjects.packages import importr

    with default_converter.context():
        return importr("vectorforge", lib_loc=str(library))


def to_r(value: Any, /) -> RObject:
    """A table, array, scalar, list, dict or model as an R object.

    Raises:
        ValueError: R cannot hold a value, such as an integer past 2**53.
    """
    return wrapped(convert(value, "the value"))


def run(code: str, /, **objects: Any) -> Any:
    """Runs R code with the package attached and `objects` in scope, and converts its last value.

    Each call has a scope of its own, whose parent is R's global environment.

    Raises:
        RError: The code failed. The message is R's.

    Example:
        >>> run("x * 2", x=[1.5, 2.5]).tolist()
        [3.0, 5.0]
    """
    attach_package()
    values = r_list([convert(value, name) for name, value in objects.items()])
    return from_r(call("run_code", texts([code]), values, texts(list(objects))))
