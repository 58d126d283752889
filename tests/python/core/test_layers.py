"""Each folder of the core includes only those that docs/architecture.md lists above it."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[3]
CORE = ROOT / "cpp" / "core"


def test_includes_point_one_way():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    layers = re.findall(r"^\| `(\w+)/` \|", page.partition("## The hosts")[0], re.M)
    assert sorted(layers) == sorted(folder.name for folder in CORE.iterdir())

    def layer(path):
        return layers.index(path.resolve().relative_to(CORE.resolve()).parts[0])

    upward = [
        (path.name, included)
        for path in CORE.rglob("*.?pp")
        for included in re.findall(r'#include "(.+)"', path.read_text("utf-8"))
        if layer(path.parent / included) > layer(path)
    ]
    assert upward == []
