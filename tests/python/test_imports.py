"""Rules about imports and private names that the linters cannot check."""

import ast
from pathlib import Path

PACKAGE = Path(__file__).parents[2] / "vectorforge_py"
MODULES = {
    path.relative_to(PACKAGE): list(ast.walk(ast.parse(path.read_text("utf-8"))))
    for path in PACKAGE.rglob("*.py")
}
NAMED_TUPLE_MEMBERS = {"_asdict", "_fields", "_replace"}


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def defined_name(node):
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return node.name
    if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
        return node.id if isinstance(node, ast.Name) else node.attr
    return None


def imported_paths(node):
    """The dotted names that an absolute import refers to."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and not node.level:
        return [f"{node.module}.{alias.name}" for alias in node.names]
    return []


def test_every_private_attribute_is_the_packages_own():
    own = {defined_name(node) for nodes in MODULES.values() for node in nodes}
    used = {
        (str(path), node.attr)
        for path, nodes in MODULES.items()
        for node in nodes
        if isinstance(node, ast.Attribute) and is_private(node.attr)
    }
    assert used
    assert {(path, name) for path, name in used if name not in own | NAMED_TUPLE_MEMBERS} == set()


def test_nothing_private_is_imported_from_another_library():
    paths = {name for nodes in MODULES.values() for node in nodes for name in imported_paths(node)}
    assert "numpy" in paths
    assert {name for name in paths if any(map(is_private, name.split(".")))} == set()


def test_only_the_core_is_imported_from_the_top_level():
    """The top level imports every sub-package, so any other name from it would make a circle."""
    names = {
        alias.name
        for path, nodes in MODULES.items()
        for node in nodes
        if isinstance(node, ast.ImportFrom)
        and (node.module == PACKAGE.name or (not node.module and node.level == len(path.parts)))
        for alias in node.names
    }
    assert names == {"_core"}
