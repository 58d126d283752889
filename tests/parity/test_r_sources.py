"""The R package's files share one namespace, in which a later definition silently wins."""

import re
from collections import Counter
from pathlib import Path

SOURCES = Path(__file__).parents[2] / "r_compat" / "R"


def test_no_name_is_defined_twice():
    code = "\n".join(path.read_text("utf-8") for path in SOURCES.glob("*.R"))
    counts = Counter(re.findall(r"^([\w.]+) <- ", code, re.M))
    assert counts["vf_tree"] == 1
    assert [name for name, count in counts.items() if count > 1] == []
