"""The imports run as docs/architecture.md says, and the public API is deliberate."""

import ast
import inspect
import re
from collections import Counter
from functools import cache
from graphlib import TopologicalSorter
from importlib import import_module

import pytest

from tests.support import ROOT
from upsolve import PUZZLES

SOURCE = ROOT / "src" / "upsolve"
MODULES = {
    ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SOURCE.rglob("*.py")
}
MOST_MODULES_IN_A_FOLDER = 18

# Loading by name hides an import from these tests, so each place that does it is declared here.
LOADED_BY_NAME = {
    ("upsolve", "f'{__name__}.{name}'"),
    ("upsolve.cli.group", "f'{__package__}.commands.{cmd_name}'"),
    ("upsolve.core.puzzle", "'upsolve.canvas.explainer'"),
    ("upsolve.judging.verdicts", "'upsolve.report.failures'"),
    ("upsolve.core.registry", "f'upsolve.{name}.{part}'"),
    ("upsolve.diagnosis.locating.harnesses.batch", "module"),  # It loads the user's imports.
}


@cache
def nodes(module):
    """The module's own node, and then its imports, calls and constants."""
    kinds = ast.Module, ast.Import, ast.ImportFrom, ast.Call, ast.Constant
    tree = ast.parse(MODULES[module].read_bytes())
    return [node for node in ast.walk(tree) if isinstance(node, kinds)]


@pytest.fixture(scope="module", autouse=True)
def forget_the_trees():
    """Later tests fork this process thousands of times, and a larger one forks more slowly."""
    yield
    nodes.cache_clear()


def imports(module):
    """The modules of upsolve that a module imports, in functions and for type checking too."""
    for node in nodes(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in MODULES)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            for name in (f"{node.module}.{alias.name}" for alias in node.names):
                if node.module in MODULES:
                    yield name if name in MODULES else node.module


def folder(module):
    return module.split(".")[1] if "." in module else None


def test_each_folder_imports_only_those_listed_before_it():
    table = (ROOT / "docs/architecture.md").read_text("utf-8").partition("| folder in")[2]
    rows = [row.split("|")[1] for row in table.partition("\n\n")[0].splitlines()[2:]]
    layers = [PUZZLES if "the puzzles" in row else re.findall(r"`(\w+)`", row) for row in rows]
    depths = {name: depth for depth, layer in enumerate(layers) for name in layer}
    assert set(depths) == set(map(folder, MODULES)) - {None}
    upward = {
        (module, target)
        for module in MODULES
        for target in imports(module)
        if folder(module) and folder(target) and folder(module) != folder(target)
        if depths[folder(target)] >= depths[folder(module)]
    }
    assert upward == set()


def test_no_import_runs_in_a_circle():
    order = TopologicalSorter({module: set(imports(module)) for module in MODULES}).static_order()
    assert set(order) == set(MODULES)


def test_a_puzzle_can_be_solved_without_its_judging_and_teaching():
    for module in (module for module in MODULES if folder(module) in PUZZLES):
        own = {f"upsolve.{folder(module)}.{part}" for part in ("judging", "teaching")}
        if not module.startswith(tuple(own)):
            assert not [target for target in imports(module) if target.startswith(tuple(own))]


def test_only_the_declared_places_load_a_module_by_name():
    calls = {
        (module, ast.unparse(node.args[0]))
        for module in MODULES
        for node in nodes(module)
        if isinstance(node, ast.Call)
        if ast.unparse(node.func).endswith(("import_module", "__import__"))
    }
    assert calls == LOADED_BY_NAME


def test_generic_code_names_no_puzzle():
    for module in MODULES:
        if folder(module) not in PUZZLES and module != "upsolve.core.registry":
            constants = {node.value for node in nodes(module) if isinstance(node, ast.Constant)}
            assert not constants & set(PUZZLES), module


def test_no_folder_is_crowded():
    counts = Counter(path.parent for path in MODULES.values() if path.name != "__init__.py")
    assert [place for place, count in counts.items() if count > MOST_MODULES_IN_A_FOLDER] == []


def test_every_module_says_what_it_is_for():
    assert [name for name in MODULES if not ast.get_docstring(nodes(name)[0])] == []


@pytest.mark.parametrize("package", [*PUZZLES, "judging", "report", "export"])
def test_public_functions_and_classes_have_a_written_docstring(package):
    # The source is read because dataclasses and named tuples make up a docstring of their own.
    module = import_module(f"upsolve.{package}")
    for thing in filter(callable, (getattr(module, name) for name in module.__all__)):
        source = inspect.getsource(thing)
        definition = ast.parse(f"if 1:\n{source}" if source[0] == " " else source).body[0]
        definition = definition.body[0] if isinstance(definition, ast.If) else definition
        assert ast.get_docstring(definition), thing
