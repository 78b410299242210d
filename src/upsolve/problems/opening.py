"""From what a user names as the problem to a ``Problem``."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from upsolve.core.contest import load_contest
from upsolve.problems.builtin.problem import PuzzleProblem
from upsolve.problems.interface import Problem
from upsolve.problems.tools import Tools

ProblemName = str | os.PathLike[str]


@contextmanager
def open_problem(
    name: ProblemName | None,
    tools: Tools,
    data: Path | None = None,
    seed: int | None = None,
) -> Iterator[Problem]:
    """A puzzle by its name, or else a folder or zip. With no name, ``tools`` are all there is.

    ``data`` is a folder of tests that replace the problem's own, and ``seed`` makes a puzzle's
    tests secret.
    """
    yield PuzzleProblem(load_contest(str(name)), data, seed)
