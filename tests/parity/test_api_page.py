"""docs/api.md names all that the packages export, with the arguments and defaults in the code."""

import inspect
import re
from pathlib import Path

import pytest
from sklearn.base import BaseEstimator
from support.rscript import rscript

import vectorforge_py as vf
from vectorforge_py import dask, r

PAGE = (Path(__file__).parents[2] / "docs" / "api.md").read_text("utf-8")
SHARED = dict(re.findall(r"^The ([\w-]+ options) are (.*?)\n\n", PAGE, re.S | re.M))


def row(name):
    """The table row that starts with this name, and the shared options that it refers to."""
    found = re.search(rf"^\|[^|\n]*`{re.escape(name)}`[^|\n]*\|(.*)", PAGE, re.M)
    assert found, f"{name} has no row"
    return found[1] + "".join(text for title, text in SHARED.items() if title in found[1])


def spelled(parameter):
    if parameter.default is parameter.empty or isinstance(parameter.default, range):
        return f"`{parameter.name}`"
    return f"`{parameter.name}={parameter.default!r}`".replace("'", '"')


@pytest.mark.parametrize("name", vf.__all__)
def test_a_python_export_has_its_arguments_and_defaults(name):
    export, text = getattr(vf, name), row(name)
    parameters = {} if inspect.isbuiltin(export) else inspect.signature(export).parameters
    assert [word for word in map(spelled, parameters.values()) if word not in text] == []


def test_methods_and_fitted_fields_are_named():
    exports = [getattr(vf, name) for name in vf.__all__ if name not in vf.sklearn.__all__]
    members = {name for kind in filter(inspect.isclass, exports) for name in dir(kind)}
    own = {name for name in members - set(dir(BaseEstimator)) if not re.match("_|set_", name)}
    assert own - set(re.findall(r"`(\w+)[`(]", PAGE)) == set()


@pytest.mark.parametrize("module", [r, dask], ids=lambda module: module.__name__)
def test_a_submodule_has_its_exports(module):
    assert set(module.__all__) == set(re.findall(r"`(\w+)[`(]", row(module.__name__)))


def test_every_r_export_has_its_arguments(tmp_path):
    code = """
    for (name in ls("package:vectorforge")) {
      export <- get(name)
      if (is(export, "refObjectGenerator")) export <- export$def@refMethods$initialize
      cat(name, setdiff(names(formals(export)), "..."), "\\n")
    }
    """
    exports = [line.split() for line in rscript(code, tmp_path).splitlines()]
    assert ["KNN", "k", "mode", "n_jobs"] in exports
    for name, *arguments in exports:
        assert set(arguments) <= set(re.findall(r"`([\w.]+)[`=]", row(name))), name
