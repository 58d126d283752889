"""Both hosts' constructors, and the docs, follow the core's parameter tables."""

import inspect
import json
import re
from pathlib import Path

import pytest
from parameters_page import PATH, R_TABLE_PATH, page, parameters, r_table, tree_models
from support.rscript import literal, rscript

import vectorforge_py as vf

MANUAL = Path(__file__).parents[2] / "r_compat" / "man"
MODELS = [*tree_models(), "KNN", "KMeans", "PCA", "RidgeRegression", "StandardScaler"]


def defaults(model):
    return {name: row["default"] for name, row in parameters(model).items()}


@pytest.mark.parametrize("model", MODELS)
def test_python_has_the_names_and_defaults(model):
    arguments = inspect.signature(getattr(vf, model)).parameters
    assert {name.rstrip("_"): each.default for name, each in arguments.items()} == defaults(model)


def test_r_has_the_names_and_defaults(tmp_path):
    code = f"""
    for (model in {literal(MODELS)}) {{
      defaults <- formals(get(model)$new()$initialize)
      defaults[["..."]] <- NULL
      writeLines(paste(model, names(defaults), vapply(defaults, deparse1, "")))
    }}
    """
    found = {model: {} for model in MODELS}
    for line in rscript(code, tmp_path).splitlines():
        model, name, default = line.split()
        found[model][name] = json.loads(default.lower())
    assert found == {model: defaults(model) for model in MODELS}


@pytest.mark.parametrize("model", tree_models())
def test_the_help_pages_describe_each_parameter_and_its_words(model):
    # A page may leave what all trees share to that of DecisionTree.
    pages = {model, "DecisionTree"}
    docstrings = "".join(getattr(vf, name).__doc__ for name in pages)
    manuals = "".join((MANUAL / f"{name}.Rd").read_text("utf-8") for name in pages)
    for name, row in parameters(model).items():
        assert re.search(rf"^ +{name}: ", docstrings, re.M), f"the docstring lacks {name}"
        assert re.search(rf"\\item{{[^\n]*\b{name}\b", manuals), f"the .Rd page lacks {name}"
        for word in re.findall(r'"\w+"', row["range"]):
            assert word in docstrings, f"the docstring lacks {name}={word}"
            assert word in manuals, f"the .Rd page lacks {name} = {word}"


def test_the_page_of_parameters_is_up_to_date():
    assert "| `seed` | all: `42` |" in page()
    assert PATH.read_text("utf-8") == page(), "run scripts/parameters_page.py"


def test_the_r_package_has_the_current_types_and_ranges():
    assert "GradientBoosting,learning_rate,number,1e-12,1000,auto\n" in r_table()
    assert R_TABLE_PATH.read_text("utf-8") == r_table(), "run scripts/parameters_page.py"
