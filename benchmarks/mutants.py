"""Breaks the accepted solutions in one place at a time, and counts what the built-in sets catch.

A survivor is then run on every tiny case and on thousands of random ones. If it fails there, it
really differs and the sets have missed it. If not, it is listed, to be read as a likely equivalent.
"""

import ast
import copy
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.judging import solutions
from benchmarks.measure import print_header, print_row
from upsolve import PUZZLES
from upsolve.core.contest import Contest, load_contest
from upsolve.judging.attempts import Submission
from upsolve.problems.builtin.problem import PuzzleProblem, PuzzleTest
from upsolve.problems.interface import Test
from upsolve.running.programs import Program
from upsolve.running.runs import MB, Limits
from upsolve.running.system.runner import Runner

_LIMITS = Limits(seconds=10, memory=1024 * MB)
_RANDOM_ROUNDS = 50
_SWAPS: dict[type[ast.AST], list[type[ast.AST]]] = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.FloorDiv: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}


def report(folder: Path, only: str) -> None:
    print_header("puzzle", "mutants", "caught", "missed", "never seen to differ", "share caught")
    notes = []
    for puzzle in (name for name in PUZZLES if only in name):
        contest, program = load_contest(puzzle), folder / "mutant.py"
        built_in = [test for group in PuzzleProblem(contest).groups() for test in group.tests]
        deeper = list(_deeper_files(contest))
        outcomes = []
        with Runner() as runner:
            submission = Submission(Program([sys.executable, str(program)], runner))
            for change, code in mutate(solutions(puzzle, "accepted")[0].read_text()):
                program.write_text(code)
                if _fails(submission, built_in):
                    outcomes.append("caught")
                else:
                    outcomes.append("missed" if _fails(submission, deeper) else "alike")
                    notes.append(f"- {puzzle}, {outcomes[-1]}: {change}")
        caught, missed, alike = map(outcomes.count, ("caught", "missed", "alike"))
        print_row(puzzle, len(outcomes), caught, missed, alike, f"{caught / (caught + missed):.0%}")
    print("", *notes, sep="\n")


def _deeper_files(contest: Contest[Any]) -> Iterator[Test]:
    yield PuzzleTest(contest, contest.sets[-1], contest.tiny)
    random_tests = PuzzleProblem(contest).random_tests("large")
    yield from (random_tests.test(1, number) for number in range(_RANDOM_ROUNDS))


def _fails(submission: Submission, files: Iterable[Test]) -> bool:
    return any(submission.attempt(file, _LIMITS).failed for file in files)


def mutate(source: str) -> Iterator[tuple[str, str]]:
    """Each mutant's description and code."""
    tree = ast.parse(source)
    for parent in list(ast.walk(tree)):
        for field, value in ast.iter_fields(parent):
            siblings = value if isinstance(value, list) else [value]
            for index, node in enumerate(siblings):
                for changed in _variants(node):
                    mutated = [*siblings[:index], changed, *siblings[index + 1 :]]
                    setattr(parent, field, mutated if isinstance(value, list) else changed)
                    change = f"`{ast.unparse(node)}` to `{ast.unparse(changed)}`"
                    yield f"line {node.lineno}, {change}", ast.unparse(tree)
                    setattr(parent, field, value)


def _variants(node: object) -> Iterator[ast.AST]:
    match node:
        case ast.Compare(left=ast.Name(id="__name__")):
            return
        case ast.Compare(ops=operators):
            for i, operator in enumerate(operators):
                for swap in _SWAPS.get(type(operator), []):
                    yield _with(node, ops=[*operators[:i], swap(), *operators[i + 1 :]])
        case ast.BinOp(op=operator) | ast.BoolOp(op=operator) | ast.AugAssign(op=operator):
            yield from (_with(node, op=swap()) for swap in _SWAPS.get(type(operator), []))
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + step) for step in (-1, 1))
        case ast.Name(id=name) if name in _OPPOSITES:
            yield ast.Name(_OPPOSITES[name])
        case ast.Call(func=ast.Name(id="range"), args=[*_] as bounds):
            for i, bound in enumerate(bounds[:2]):
                for step in (ast.Add(), ast.Sub()):
                    moved = ast.BinOp(bound, step, ast.Constant(1))
                    yield _with(node, args=[*bounds[:i], moved, *bounds[i + 1 :]])


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
