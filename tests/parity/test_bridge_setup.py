"""What the bridge does before R's package is there. Each case has a new Python process.

A package of a few lines stands in for the sources, to save compiling the core again.
tests/packaging compiles the real ones.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

pytestmark = pytest.mark.slow

DESCRIPTION = """\
Package: vectorforge
Version: 0.1.0
Title: Stand-In
Description: A stand-in.
License: MIT
"""

PREAMBLE = """
import sys
import vectorforge_py
from vectorforge_py import r
vectorforge_py.__path__.insert(0, sys.argv[1])
"""


@pytest.fixture
def sources(tmp_path):
    package = tmp_path / "r_source" / "vectorforge"
    (package / "R").mkdir(parents=True)
    (package / "DESCRIPTION").write_text(DESCRIPTION)
    (package / "NAMESPACE").write_text("export(answer)\n")
    (package / "R" / "answer.R").write_text('answer <- function() "first"\n')
    return package


@pytest.fixture
def python(tmp_path, sources):
    def run(code='print(r.run("answer()")[0])', before="", **variables):
        settings = os.environ | {
            "VECTORFORGE_R_LIBRARY": "",
            "R_USER_CACHE_DIR": str(tmp_path / "a cache"),
        }
        command = [sys.executable, "-c", before + PREAMBLE + code, tmp_path]
        return subprocess.run(
            command, env=settings | variables, capture_output=True, encoding="utf-8", check=False
        )

    return run


def builds(tmp_path):
    return list(tmp_path.glob("a cache/R/vectorforge/*"))


def test_importing_starts_no_r(python):
    assert python('print("rpy2" in sys.modules)').stdout == "False\n"


def test_the_package_is_compiled_once_for_each_version_of_its_sources(python, sources, tmp_path):
    first, second = python(), python()
    assert (first.stdout, second.stdout) == ("first\n", "first\n")
    assert "compiling the R package" in first.stderr
    assert "compiling" not in second.stderr

    (sources / "R" / "answer.R").write_text('answer <- function() "changed"\n')
    assert python().stdout == "changed\n"
    assert len(builds(tmp_path)) == 2


def test_two_processes_may_compile_at_once(python, sources, tmp_path):
    # Installing runs this, so neither build can end before the other has begun.
    (sources / "R" / "meet.R").write_text(
        """local({
          folder <- Sys.getenv("MEETING")
          file.create(file.path(folder, Sys.getpid()))
          for (i in 1:1200) if (length(dir(folder)) < 2) Sys.sleep(0.1)
        })"""
    )
    (tmp_path / "meeting").mkdir()
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: python(MEETING=str(tmp_path / "meeting")), range(2)))
    assert all("compiling" in result.stderr for result in results)
    assert [result.stdout for result in results] == ["first\n", "first\n"]
    assert len(builds(tmp_path)) == 1


def test_a_failed_build_shows_why_and_leaves_nothing(python, sources, tmp_path):
    (sources / "R" / "broken.R").write_text('stop("out of order")\n')
    message = python().stderr.partition("SetupError: ")[2]
    assert "did not compile" in message
    assert "out of order" in message
    assert builds(tmp_path) == []


def test_a_missing_r_is_named(python):
    message = python(PATH="", R_HOME="").stderr.partition("SetupError: ")[2]
    assert "needs R," in message
    assert "r-base" in message


def test_a_missing_rpy2_is_named(python):
    result = python(before='import sys; sys.modules["rpy2"] = None')
    message = result.stderr.partition("SetupError: ")[2]
    assert "needs rpy2" in message
    assert "pip install" in message


def test_a_missing_cpp11_is_named(python):
    hide = """
from vectorforge_py.r._session import rinterface
rinterface().evalr('assign(".lib.loc", character(), environment(.libPaths))')
r.package()
"""
    assert 'install.packages("cpp11")' in python(hide).stderr.partition("SetupError: ")[2]


def test_a_missing_compiler_is_named(python, sources, tmp_path):
    (sources / "src").mkdir()
    (sources / "src" / "answer.cpp").write_text("int answer = 1;\n")
    (sources / "src" / "Makevars").write_text("CXX_STD = CXX17\n")
    (tmp_path / "Makevars").write_text("CXX17 = absent-c++\n")
    result = python(R_MAKEVARS_USER=str(tmp_path / "Makevars"))
    message = result.stderr.partition("SetupError: ")[2]
    assert "needs a C++17 compiler" in message
    assert "absent-c++" in message


def test_a_chosen_library_without_the_package_is_named(python, tmp_path):
    message = python(VECTORFORGE_R_LIBRARY=str(tmp_path)).stderr.partition("SetupError: ")[2]
    assert f"VECTORFORGE_R_LIBRARY is {tmp_path}" in message


def test_text_and_times_cross_whatever_the_locale_and_zone(python):
    code = r"""
import numpy as np
assert r.run('c(x, "\u00e4")', x="\u65e5\u672c").tolist() == ["\u65e5\u672c", "\u00e4"]
day = np.array(["1945-05-08"], dtype="datetime64[s]")
print(r.run("format(day)", day=day)[0], r.run("day", day=day)[0])
"""
    result = python(code, LC_ALL="C", TZ="America/New_York")
    assert result.stdout == "1945-05-08 1945-05-08T00:00:00.000000\n", result.stderr


def test_ctrl_c_stops_r_and_leaves_it_usable(python):
    code = """
try:
    r.run('tools::pskill(Sys.getpid(), tools::SIGINT); for (i in 1:1e7) i; finished <<- TRUE')
except KeyboardInterrupt:
    print("stopped", r.run('exists("finished")')[0])
"""
    result = python(code)
    assert result.stdout == "stopped False\n", result.stderr


def test_starting_r_leaves_the_library_path_of_child_processes_alone():
    code = """
import os
from vectorforge_py import r
before = os.environ.get("LD_LIBRARY_PATH")
r.run("1")
print(os.environ.get("LD_LIBRARY_PATH") == before)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True\n"


def test_starting_r_keeps_the_programs_handler_for_ctrl_c(python):
    before = "import signal; signal.signal(signal.SIGINT, lambda *_: print('mine'))"
    result = python('r.run("1"); signal.raise_signal(signal.SIGINT)', before)
    assert result.stdout.split() == ["mine"], result.stderr
