"""Judging on a problem's fixed tests."""

import os
from collections.abc import Callable
from pathlib import Path

from upsolve.core.contest import MEMORY_LIMIT_MB, load_contest
from upsolve.core.errors import InputError
from upsolve.core.wording import printable
from upsolve.judging.session import DEFAULT_SHRINK_SECONDS, Options, conduct
from upsolve.judging.verdicts import Judgement
from upsolve.problems.builtin.problem import PuzzleProblem
from upsolve.problems.interface import Problem
from upsolve.running.programs import Program


def judge(
    puzzle: str,
    program: Program,
    *,
    data: str | os.PathLike[str] | None = None,
    time_limit: float | None = None,
    memory_limit: int = MEMORY_LIMIT_MB,
    shrink_seconds: float = DEFAULT_SHRINK_SECONDS,
    progress: Callable[[str], None] | None = None,
) -> Judgement:
    """Run a program on the built-in sets, or on the ``.in`` files below ``data``.

    ``program`` is a source file, an executable, or a list of a command's words. It runs with your
    rights: this is no sandbox, and it needs POSIX. ``time_limit`` is in CPU seconds a file, and
    ``memory_limit`` in MB. A failure is shrunk for about ``shrink_seconds`` at most.

    >>> judgement = judge("showdown", ["echo", "Case #1: PR"])
    >>> print(judgement.verdict, judgement.points, judgement.ok)
    WA 0 False
    """
    problem = PuzzleProblem(load_contest(puzzle), None if data is None else Path(data))
    options = Options(time_limit, memory_limit, shrink_seconds, progress=progress)
    return judge_problem(problem, program, options)


def judge_problem(problem: Problem, program: Program, options: Options) -> Judgement:
    groups = problem.groups()
    if not groups:
        raise InputError(f"{printable(problem.name)} has no test")
    return conduct(problem, program, options, lambda session: session.run_groups(groups))
