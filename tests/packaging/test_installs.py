"""Installs outside the checkout, each into a new venv. They compile, so `make test` omits them.

`make test-all STAGES=installs` runs them all, and CI runs those that install the wheel.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]

FIT = """
import vectorforge_py as vf
X, y = [[1], [2], [3], [4]], ["a", "a", "b", "b"]
model = vf.DecisionTree().fit(X, y)
print(*model.predict([[0], [9]]))
"""

BRIDGE = """
from vectorforge_py import r
print(r.fit(vf.DecisionTree(), X, y).to_bytes() == model.to_bytes())
"""


def run(*command, folder, check=True, **variables):
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name not in ("VECTORFORGE_R_LIBRARY", "R_LIBS", "PYTHONPATH")
    }
    settings = inherited | {"R_USER_CACHE_DIR": str(folder / "cache")} | variables
    result = subprocess.run(
        command, cwd=folder, env=settings, capture_output=True, text=True, check=False
    )
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


def install(requirement, folder):
    """The Python of a new venv that has only `requirement` and what that needs."""
    python = folder / "venv" / "bin" / "python"
    run(sys.executable, "-m", "venv", "--without-pip", "venv", folder=folder)
    pip = [sys.executable, "-m", "pip", "--python", python]
    run(*pip, "install", "--no-compile", requirement, folder=folder)
    return python


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    """A folder with the sdist, and the wheel that was built from it."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, CHECKOUT, folder=folder)
    return folder


@pytest.mark.parametrize("form", ["sdist", "wheel", "git"])
def test_an_install_fits_a_tree_here_and_in_r(form, dist, tmp_path):
    url = {
        "sdist": next(dist.glob("*.tar.gz")).as_uri(),
        "wheel": next(dist.glob("*.whl")).as_uri(),
        "git": f"git+{CHECKOUT.as_uri()}",
    }[form]
    python = install(f"vectorforge[r] @ {url}", tmp_path)
    result = run(python, "-c", FIT + BRIDGE, folder=tmp_path)
    assert result.stdout == "a b\nTrue\n"
    assert "compiling the R package" in result.stderr


def readme_example(language):
    page = (CHECKOUT / "README.md").read_text("utf-8")
    return re.search(rf"^```{language}\n(.*?)^```", page, re.S | re.M)[1]


def test_an_install_from_git_runs_the_readme(tmp_path):
    python = install(f"git+{CHECKOUT.as_uri()}", tmp_path)
    assert "petal length" in run(python, "-c", readme_example("python"), folder=tmp_path).stdout


def r_settings(folder, has_links):
    """Git for Windows writes a link as a file of text, as core.symlinks=false does."""
    (folder / "library").mkdir()
    return {
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": "core.symlinks",
        "GIT_CONFIG_VALUE_0": str(has_links).lower(),
        "R_LIBS": str(folder / "library"),
        "MAKEFLAGS": f"-j{os.cpu_count()}",
    }


@pytest.mark.parametrize("has_links", [True, False], ids=["links", "plain"])
@pytest.mark.parametrize("form", ["checkout", "remotes"])
def test_r_installs_from_the_repository(form, has_links, tmp_path):
    """R CMD check installs the tarball."""
    settings = r_settings(tmp_path, has_links)
    if form == "checkout":
        run("git", "clone", CHECKOUT, "clone", folder=tmp_path, **settings)
        assert (tmp_path / "clone" / "r_compat" / "src" / "core").is_dir() == has_links
        run("R", "CMD", "INSTALL", "clone/r_compat", folder=tmp_path, **settings)
    else:
        code = 'remotes::install_git(commandArgs(TRUE), "r_compat", dependencies = FALSE)'
        run("Rscript", "-e", code, CHECKOUT.as_uri(), folder=tmp_path, **settings)
    (tmp_path / "example.R").write_text(readme_example("r"))
    assert (tmp_path / "library" / "vectorforge").is_dir()
    assert "setosa setosa" in run("Rscript", "example.R", folder=tmp_path, **settings).stdout


def test_a_copy_of_the_r_package_without_the_core_says_how_to_install(tmp_path):
    settings = r_settings(tmp_path, has_links=False)
    run("git", "clone", CHECKOUT, "clone", folder=tmp_path, **settings)
    (tmp_path / "clone" / "r_compat").rename(tmp_path / "package")
    result = run("R", "CMD", "INSTALL", "package", folder=tmp_path, check=False, **settings)
    assert result.returncode != 0
    assert "Run `R CMD INSTALL r_compat` in a clone" in result.stderr


def test_without_r_the_wheel_fits_and_the_bridge_says_what_is_missing(dist, tmp_path):
    python = install(next(dist.glob("*.whl")), tmp_path)
    without_r = run(python, "-c", FIT + BRIDGE, folder=tmp_path, check=False, PATH="", R_HOME="")
    assert without_r.stdout == "a b\n"
    assert "the bridge needs R," in without_r.stderr
    without_rpy2 = run(python, "-c", FIT + BRIDGE, folder=tmp_path, check=False)
    assert "the bridge needs rpy2" in without_rpy2.stderr
