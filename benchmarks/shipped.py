"""The puzzles' shipped solutions as files that can be run, for the benchmarks and the tests."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from upsolve.problems.builtin.solutions import solutions


@cache
def written_solutions(puzzle: str) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="solutions-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for place, source in solutions(puzzle).items():
        (folder / place).parent.mkdir(exist_ok=True)
        (folder / place).write_text(source, "utf-8")
    return folder
