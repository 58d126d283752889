"""Scripts in a process of their own, for cases that set limits, take signals or could crash."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

_PRELUDE = """
import os, sys
import numpy as np
import pandas as pd
import pytest
import vectorforge_py as vf
from support.models import EXACT_MODELS, MODELS
from support.processes import limit_memory
"""


def run_script(script, *arguments):
    """Runs the script after the usual imports, and asserts that it succeeds and does not hang."""
    result = subprocess.run(
        [sys.executable, "-c", _PRELUDE + textwrap.dedent(script), *arguments],
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])},
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert result.returncode == 0, result.stderr
    return result


def limit_memory(megabytes):
    """Lets this process's address space grow by no more than that. None lifts the limit."""
    import resource  # Windows has none.

    ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    limit = ceiling if megabytes is None else used + megabytes * 2**20
    resource.setrlimit(resource.RLIMIT_AS, (limit, ceiling))
