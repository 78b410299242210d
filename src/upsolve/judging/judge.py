"""Judging on a problem's fixed tests."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from upsolve.core.errors import InputError, unknown_name
from upsolve.core.wording import printable
from upsolve.judging.options import DEFAULT_SHRINK_SECONDS, OWN_MEMORY_LIMIT, Options
from upsolve.judging.session import conduct
from upsolve.judging.verdicts import Judgement
from upsolve.problems.interface import Group, Problem
from upsolve.problems.opening import ProblemName, open_problem
from upsolve.problems.tools import Tools
from upsolve.running.programs import Program

_IN_GOOGLES_ARCHIVE = {"small": "subtask1", "large": "subtask2"}


def judge(
    puzzle: ProblemName,
    program: Program,
    *,
    data: str | os.PathLike[str] | None = None,
    time_limit: float | None = None,
    memory_limit: int = OWN_MEMORY_LIMIT,
    shrink_seconds: float = DEFAULT_SHRINK_SECONDS,
    progress: Callable[[str], None] | None = None,
    set: str | None = None,
    seed: int | None = None,
    shrink: bool = True,
    early: bool = True,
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
    """Run a program on a problem's tests, and shrink its first failure.

    ``puzzle`` is a puzzle's name, or a folder or zip that holds a problem. ``program`` is a source
    file, an executable, a list of a command's words, or a function from the input to the output.
    It runs with your rights: this is no sandbox, and it needs POSIX. The keywords are the options
    of ``upsolve judge``. ``time_limit`` is in CPU seconds a file, and ``memory_limit`` in MB.

    >>> judgement = judge("showdown", ["echo", "Case #1: PR"])
    >>> print(judgement.verdict, judgement.points, judgement.ok)
    WA 0 False
    """
    options = Options.of(
        memory_limit,
        flags,
        time_limit=time_limit,
        shrink_seconds=shrink_seconds,
        shrink=shrink,
        early=early,
        seed=seed,
        progress=progress,
        language=language,
        sanitize=sanitize,
        input_file=input_file,
        output_file=output_file,
    )
    tools = Tools(reference=reference, validator=validator, checker=checker, tolerance=tolerance)
    with open_problem(puzzle, tools, None if data is None else Path(data), seed) as problem:
        return judge_groups(problem, chosen_groups(problem, set), program, options)


def chosen_groups(problem: Problem, set: str | None = None) -> Sequence[Group]:
    """All of a problem's groups, or those that have ``set`` as their name or as a part of it."""
    groups = problem.groups()
    if not groups:
        raise InputError(f"{printable(problem.name)} has no test")
    if set is None:
        return groups
    for name in (set, _IN_GOOGLES_ARCHIVE.get(set, set)):
        if chosen := [group for group in groups if _has_part(group.name, name)]:
            return chosen
    raise unknown_name("set", set, (printable(group.name) for group in groups))


def _has_part(name: str, part: str) -> bool:
    """Whether ``part`` is a step of the path ``name``, perhaps behind a number as in 1-small."""
    return bool(re.search(f"(^|/)([0-9]+[-_])?{re.escape(part)}(/|$)", name))


def judge_groups(
    problem: Problem, groups: Sequence[Group], program: Program, options: Options
) -> Judgement:
    widest = max((group.limits for group in groups), key=lambda limits: limits.memory)
    return conduct(problem, program, options, widest, lambda session: session.run_groups(groups))
