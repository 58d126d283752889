"""Speed, memory and quality beside the peers. docs/performance.md has the method and figures."""

import sys
from pathlib import Path

# The benchmarks read some tables through the tests' `support` package.
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
