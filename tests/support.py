"""What many test modules share."""

import json
import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from benchmarks.shipped import written_solutions
from upsolve.core.puzzle import load_puzzle
from upsolve.core.records import result_record
from upsolve.core.registry import PUZZLES
from upsolve.running.system.runner import confinement_obstacle

ROOT = Path(__file__).parent.parent
UPSOLVE = [sys.executable, "-m", "upsolve"]
FORKED = Path(os.environ["UPSOLVE_FORKED"])  # This is the same command, with its imports done.

every_puzzle = pytest.mark.parametrize("name", PUZZLES)
needs_confinement = pytest.mark.skipif(
    bool(confinement_obstacle()), reason=confinement_obstacle() or ""
)


def shared(relative):
    """A path in the optional data folder beside the checkout. Skips the test if it is absent."""
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        pytest.skip(f"../shared/{relative} is absent: it is not part of the repository")
    return path


def tool(name):
    """The path of a program that the test needs. Skips without it, except where CI insists."""
    if path := shutil.which(name):
        return path
    assert not os.environ.get("UPSOLVE_REQUIRE_TOOLS"), f"{name} is not on the PATH"
    return pytest.skip(f"{name} is not on the PATH")


def example(name):
    return ROOT / "examples" / f"{name}.in"


def solutions(name, verdict="*"):
    """The programs that ship with a puzzle. A program's folder declares its verdict."""
    return sorted(written_solutions(name).glob(f"{verdict}/*.py"))


def oracle(name):
    """A puzzle's small cases and its independent verifier."""
    return import_module(f"tests.{name}.oracle")


def record(name, result):
    """A result as `solve --json` prints it."""
    return json.loads(result_record(load_puzzle(name), 1, result))


def upsolve(*arguments, stdin="", **options):
    """Run the command as a user would. Only a new process can heed `env` or `preexec_fn`."""
    command = UPSOLVE if options.keys() - {"cwd"} else [FORKED]
    done = subprocess.run(
        [*command, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        timeout=300,
        **options,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr or arguments[0] in ("judge", "stress"), done.stderr
    return done


def check_answer(contest, case, lines):
    """Run a puzzle's checker on one answer. It raises WrongAnswer."""
    contest.check(case, lines, lambda: contest.puzzle.solve(case))
