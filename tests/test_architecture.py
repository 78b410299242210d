"""The imports run as docs/architecture.md says, and the public API is deliberate."""

import ast
import re
from importlib import import_module

import pytest

from tests.support import ROOT
from upsolve import PUZZLES

SOURCE = ROOT / "src" / "upsolve"


def documented_depths():
    table = (ROOT / "docs/architecture.md").read_text("utf-8").partition("| modules in")[2]
    rows = [row.split("|")[1] for row in table.partition("\n\n")[0].splitlines()[2:]]
    layers = [PUZZLES if "the puzzles" in row else re.findall(r"`(\w+)`", row) for row in rows]
    return {module: depth for depth, layer in enumerate(layers) for module in layer}


def imported(node):
    """The modules that some code imports when it runs."""
    match node:
        case ast.If(test=ast.Name(id="TYPE_CHECKING")):
            return
        case ast.Import(names=names):
            yield from (alias.name for alias in names)
        case ast.ImportFrom(module=module, names=names, level=level):
            assert level == 0, "a relative import would escape this test"
            yield from (f"{module}.{alias.name}" for alias in names)
    for child in ast.iter_child_nodes(node):
        yield from imported(child)


def sources():
    """Each file with the top-level module that it belongs to."""
    for path in SOURCE.rglob("*.py"):
        if path != SOURCE / "__init__.py":
            yield path.relative_to(SOURCE).parts[0].removesuffix(".py"), path


def test_imports_run_one_way():
    depths = documented_depths()
    assert set(depths) == {top for top, _ in sources()}
    upward = {
        (top, target)
        for top, path in sources()
        for module in imported(ast.parse(path.read_bytes()))
        if module.startswith("upsolve.") and (target := module.split(".")[1]) in depths
        if target != top and depths[target] <= depths[top]
    }
    assert upward == {("puzzle", "exhibit")}


def test_generic_code_names_no_puzzle():
    for top, path in sources():
        if top not in (*PUZZLES, "registry"):
            nodes = ast.walk(ast.parse(path.read_bytes()))
            constants = {node.value for node in nodes if isinstance(node, ast.Constant)}
            assert not constants & set(PUZZLES), path


@pytest.mark.parametrize("package", [*PUZZLES, "judging", "report", "export"])
def test_public_names_are_documented(package):
    module = import_module(f"upsolve.{package}")
    assert [name for name in module.__all__ if not getattr(module, name).__doc__] == []
