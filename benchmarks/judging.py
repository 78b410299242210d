"""How quickly the judge hands back a shrunk case, and what each run costs it."""

import json
import resource
import subprocess
import time
from pathlib import Path
from statistics import median

import upsolve
from benchmarks.measure import UPSOLVE, print_header, print_row
from benchmarks.shipped import written_solutions
from upsolve.core.contest import load_contest
from upsolve.judging.attempts import Submission
from upsolve.problems.builtin.problem import PuzzleTest
from upsolve.running.programs import Program
from upsolve.running.runs import MB, Limits, Sandbox
from upsolve.running.setup import Setup
from upsolve.running.system.runner import Runner

_RUNS = 200
_KINDS = (False, False), (False, True), (True, False)


def solutions(puzzle: str, *verdicts: str) -> list[Path]:
    home = written_solutions(puzzle)
    return sorted(path for verdict in verdicts for path in (home / verdict).glob("*.py"))


def report(only: str) -> None:
    print_header(
        "puzzle",
        "wrong programs",
        "median to shrunk case",
        "slowest",
        "longest shrunk input",
        "own CPU a run: 1 case",
        "confined",
        "a full small file",
    )
    all_waits = []
    for puzzle in (name for name in upsolve.PUZZLES if only in name):
        wrong = solutions(puzzle, "wrong_answer", "run_time_error")
        waits, lengths = zip(*(_judge(puzzle, path) for path in wrong), strict=True)
        all_waits += waits
        print_row(
            puzzle,
            len(waits),
            f"{median(waits):.1f} s",
            f"{max(waits):.1f} s",
            f"{max(lengths)} bytes",
            *(f"{1000 * _own_cpu(puzzle, *kind):.1f} ms" for kind in _KINDS),
        )
    print_row(
        "all", len(all_waits), f"{median(all_waits):.1f} s", f"{max(all_waits):.1f} s", *[""] * 4
    )


def _judge(puzzle: str, program: Path) -> tuple[float, int]:
    start = time.monotonic()
    done = subprocess.run([*UPSOLVE, "judge", puzzle, program, "--json"], capture_output=True)
    return time.monotonic() - start, len(json.loads(done.stdout)["counterexample"]["input"])


def _own_cpu(puzzle: str, full: bool, confined: bool) -> float:
    """Writing the input, starting and watching the program, and checking what it printed."""
    contest = load_contest(puzzle)
    tiny = list(contest.tiny())
    count = contest.sets[0].cases if full else 1
    source = solutions(puzzle, "accepted")[0]
    setup = Setup(sandbox=Sandbox(readable=(str(source),)) if confined else None)
    before, theirs = _cpu_with_children(), 0.0
    with Runner() as runner:
        submission = Submission(Program(source, runner, setup))
        for first in range(0, _RUNS * count, count):
            cases = [tiny[i % len(tiny)] for i in range(first, first + count)]
            test = PuzzleTest(contest, contest.sets[0], cases.copy)
            theirs += submission.attempt(test, Limits(10, 1024 * MB)).run.seconds
    return (_cpu_with_children() - before - theirs) / _RUNS


def _cpu_with_children() -> float:
    uses = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(use.ru_utime + use.ru_stime for use in uses)
