"""Judging on a problem's fixed tests."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from upsolve.core.errors import InputError
from upsolve.core.wording import printable
from upsolve.judging.session import DEFAULT_SHRINK_SECONDS, OWN_MEMORY_LIMIT, Options, conduct
from upsolve.judging.verdicts import Judgement
from upsolve.problems.interface import Problem
from upsolve.problems.opening import ProblemName, open_problem
from upsolve.problems.tools import Tools
from upsolve.running.programs import Program


def judge(
    puzzle: ProblemName,
    program: Program,
    *,
    data: str | os.PathLike[str] | None = None,
    time_limit: float | None = None,
    memory_limit: int = OWN_MEMORY_LIMIT,
    shrink_seconds: float = DEFAULT_SHRINK_SECONDS,
    progress: Callable[[str], None] | None = None,
    seed: int | None = None,
    language: str | None = None,
    flags: str | Sequence[str] = (),
    input_file: str | None = None,
    output_file: str | None = None,
    sanitize: bool = False,
    reference: Program | None = None,
    validator: Program | None = None,
    checker: Program | None = None,
    tolerance: float | None = None,
) -> Judgement:
    """Run a program on the built-in sets, or on the ``.in`` files below ``data``.

    ``program`` is a source file, an executable, or a list of a command's words. It runs with your
    rights: this is no sandbox, and it needs POSIX. ``time_limit`` is in CPU seconds a file, and
    ``memory_limit`` in MB. A failure is shrunk for about ``shrink_seconds`` at most.

    >>> judgement = judge("showdown", ["echo", "Case #1: PR"])
    >>> print(judgement.verdict, judgement.points, judgement.ok)
    WA 0 False
    """
    options = Options.of(
        memory_limit,
        flags,
        time_limit=time_limit,
        shrink_seconds=shrink_seconds,
        seed=seed,
        progress=progress,
        language=language,
        sanitize=sanitize,
        input_file=input_file,
        output_file=output_file,
    )
    tools = Tools(reference=reference, validator=validator, checker=checker, tolerance=tolerance)
    with open_problem(puzzle, tools, None if data is None else Path(data), seed) as problem:
        return judge_problem(problem, program, options)


def judge_problem(problem: Problem, program: Program, options: Options) -> Judgement:
    groups = problem.groups()
    if not groups:
        raise InputError(f"{printable(problem.name)} has no test")
    return conduct(problem, program, options, lambda session: session.run_groups(groups))
