"""Judging on fixed sets."""

import os
from collections.abc import Callable
from pathlib import Path

from upsolve.core.contest import MEMORY_LIMIT_MB, load_contest
from upsolve.judging.counterexamples import DEFAULT_SHRINK_SECONDS
from upsolve.judging.hearing import Terms, hear
from upsolve.judging.sets import built_in_sets, folder_sets
from upsolve.judging.verdicts import Judgement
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
    >>> print(judgement.verdict, judgement.points)
    WA 0
    """
    contest = load_contest(puzzle)
    terms = Terms(time_limit, memory_limit, shrink_seconds)
    sets = built_in_sets(contest) if data is None else folder_sets(contest, Path(data))
    return hear(contest, program, terms, progress, lambda hearing: hearing.run_sets(sets))
