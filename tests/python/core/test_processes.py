"""The core in a process that sets limits, changes its environment or exits, and bad build flags."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support.processes import run_script
from support.simd import INSTRUCTION_SETS

import vectorforge_py as vf

CORE = Path(__file__).parents[3] / "r_compat" / "src" / "core"

COUNT_THREADS = """
    def extra_threads(n_jobs):
        import os, threading
        import numpy as np
        import vectorforge_py as vf

        X = np.random.default_rng(0).normal(size=(20_000, 10))
        forest = vf.RandomForest(80, 8, mode="regression", n_jobs=n_jobs)
        before = most = len(os.listdir("/proc/self/task"))
        fit = threading.Thread(target=forest.fit, args=(X, X[:, 0]))
        fit.start()
        while fit.is_alive():
            most = max(most, len(os.listdir("/proc/self/task")))
        return most - before - 1
"""


@pytest.mark.slow
def test_omp_num_threads_limits_the_default_and_not_a_number_of_threads(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    check = """
    assert extra_threads(None) == extra_threads(-1) == 0
    assert extra_threads(3) >= 2
    """
    run_script(COUNT_THREADS + check)


@pytest.mark.slow
def test_a_joblib_worker_keeps_to_its_limit(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    check = """
    import joblib
    assert (extra_threads(None) > 0) == (joblib.cpu_count() > 1)
    with joblib.parallel_config("loky", inner_max_num_threads=1):
        assert joblib.Parallel(2)([joblib.delayed(extra_threads)(None)]) == [0]
    """
    run_script(COUNT_THREADS + check)


@pytest.mark.slow
def test_python_exits_cleanly_while_daemon_threads_work():
    result = run_script("""
        import threading, time
        X = np.random.default_rng(0).normal(size=(20_000, 10))
        y = X[:, 0] > 0
        tree = vf.DecisionTree().fit(X, y)

        def repeat(work):
            while True:
                work()

        for work in (
            lambda: vf.RandomForest(10**5, n_jobs=2).fit(X, y),
            lambda: vf.GradientBoosting(10**5, n_jobs=1).fit(X, y),
            lambda: vf.LogisticRegression().fit(X[:2000], y[:2000]),
            lambda: tree.predict(X),
            tree.to_bytes,
        ):
            threading.Thread(target=repeat, args=[work], daemon=True).start()

        class Lingering:
            # This keeps the interpreter shutting down until every thread has asked for the GIL.
            def __del__(self, sleep=time.sleep):
                sleep(0.5)

        sys.lingering = Lingering()
        time.sleep(0.5)
    """)
    assert result.stderr == ""


@pytest.mark.slow
def test_a_running_fit_does_not_read_the_environment():
    run_script("""
        import threading, time
        X = np.random.default_rng(0).normal(size=(20_000, 10))
        forest = vf.RandomForest(100, mode="regression", n_jobs=2)
        threads = len(os.listdir("/proc/self/task"))
        fit = threading.Thread(target=forest.fit, args=(X, X[:, 0]))
        fit.start()
        # Once the core has started a thread of its own, the call is under way.
        while fit.is_alive() and len(os.listdir("/proc/self/task")) < threads + 2:
            time.sleep(0.001)
        os.environ["VECTORFORGE_SIMD"] = os.environ["VECTORFORGE_SEARCH"] = "not valid"
        fit.join()
        assert forest.n_features_in_ == 10
    """)


def test_the_widest_kernels_that_the_processor_has_are_used(monkeypatch):
    flags = set(Path("/proc/cpuinfo").read_text().split())
    widest = 2 if {"avx512f", "avx512vl"} <= flags else int("avx2" in flags)
    for position, simd in enumerate(INSTRUCTION_SETS):
        monkeypatch.setenv("VECTORFORGE_SIMD", simd)
        assert vf.instruction_set() == INSTRUCTION_SETS[min(position, widest)]


@pytest.mark.parametrize(
    ("flags", "refused"),
    [
        ("-O3 -fno-math-errno -fno-trapping-math", False),
        ("-ffast-math", True),
        ("-Ofast", True),
        ("-ffinite-math-only", True),
        ("-funsafe-math-optimizations", True),
        ("-freciprocal-math", True),
        ("-fno-signed-zeros", True),
    ],
)
def test_flags_that_change_arithmetic_stop_the_build(flags, refused):
    compiler = shutil.which(os.environ.get("CXX", "c++"))
    source = CORE / "support" / "compiler_check.cpp"
    command = [compiler, "-std=c++17", "-fsyntax-only", *flags.split(), source]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode != 0) == refused
    assert ("needs exact IEEE arithmetic" in result.stderr) == refused
