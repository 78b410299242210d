"""A class of 30 graded at once, beside 30 separate runs of the judge."""

import json
import shutil
import subprocess
import time
from itertools import cycle
from pathlib import Path

from benchmarks.judging import solutions
from benchmarks.measure import UPSOLVE, print_header, print_row
from upsolve import PUZZLES

_STUDENTS = 30


def report(folder: Path, only: str) -> None:
    print_header("puzzle", "grade", f"{_STUDENTS} runs of judge --no-shrink", "share")
    for puzzle in (name for name in PUZZLES if only in name):
        # Every second student is right, and the others take the wrong solutions in turn.
        right, wrong = solutions(puzzle, "accepted")[0], cycle(solutions(puzzle, "wrong_answer"))
        programs = [folder / puzzle / f"{n:02}" / f"{puzzle}.py" for n in range(_STUDENTS)]
        for number, program in enumerate(programs):
            program.parent.mkdir(parents=True)
            shutil.copy(next(wrong) if number % 2 else right, program)
        start = time.monotonic()
        totals = [row["total"] for row in _json("grade", puzzle, folder / puzzle)["students"]]
        middle = time.monotonic()
        points = [_json("judge", puzzle, path, "--no-shrink")["points"] for path in programs]
        together, apart = middle - start, time.monotonic() - middle
        if totals != points:
            raise SystemExit(f"grade and judge disagree on {puzzle}: {totals} and {points}")
        print_row(puzzle, f"{together:.1f} s", f"{apart:.1f} s", f"{together / apart:.2f}")


def _json(*arguments: str | Path) -> dict:
    return json.loads(subprocess.run([*UPSOLVE, *arguments, "--json"], capture_output=True).stdout)
