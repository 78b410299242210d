"""Judging on fresh random cases, on every core, until one fails or time runs out."""

import os
import pickle
import secrets
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO

from upsolve.core.contest import MEMORY_LIMIT_MB, load_contest
from upsolve.core.errors import InputError, UpsolveError
from upsolve.judging import rounds
from upsolve.judging.counterexamples import DEFAULT_SHRINK_SECONDS
from upsolve.judging.hearing import Hearing, Terms, hear, tally
from upsolve.judging.rounds import Assignment, Report
from upsolve.judging.sets import folder_sets
from upsolve.judging.verdicts import Judgement, SetResult
from upsolve.running.programs import Program

DEFAULT_SECONDS = 10.0

_MOST_WORKERS = 8  # each may take the whole memory limit


def stress(
    puzzle: str,
    program: Program,
    *,
    seconds: float = DEFAULT_SECONDS,
    seed: int | None = None,
    set: str = "large",
    data: str | os.PathLike[str] | None = None,
    time_limit: float | None = None,
    memory_limit: int = MEMORY_LIMIT_MB,
    shrink_seconds: float = DEFAULT_SHRINK_SECONDS,
    progress: Callable[[str], None] | None = None,
) -> Judgement:
    """Like ``judge``, on random cases within the limits of ``set``, after any files in ``data``.

    No run starts after ``seconds``, but one that has started may finish. The same seed gives the
    same files in the same order, however many cores there are.

    >>> judgement = stress("showdown", ["echo", "Case #1: PR"], seed=1)
    >>> print(judgement.verdict, judgement.seed)
    WA 1
    """
    contest = load_contest(puzzle)
    contest_set, terms = contest.set(set), Terms(time_limit, memory_limit, shrink_seconds)
    if not seconds > 0:
        raise InputError(f"the time for a stress test must be above 0 seconds, not {seconds}")
    sets = [] if data is None else folder_sets(contest, Path(data))
    chosen_seed = secrets.randbelow(10**9) if seed is None else seed

    def examine(hearing: Hearing) -> None:
        hearing.run_sets(sets)
        if not hearing.failure:
            command, limits = hearing.contestant.command, terms.limits(contest_set)
            _run_rounds(
                hearing, Assignment(puzzle, command, contest_set, limits, chosen_seed, seconds)
            )

    return replace(hear(contest, program, terms, progress, examine), seed=chosen_seed)


def _run_rounds(hearing: Hearing, assignment: Assignment) -> None:
    """Deal the rounds out to workers, and take their reports in the rounds' order."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    count = min(cores or 1, _MOST_WORKERS)
    total = SetResult(name="random", verdict=None)
    with ExitStack() as stack:
        turns = deque(stack.enter_context(_worker(assignment, i, count)) for i in range(count))
        while turns and not hearing.failure:
            reports = turns.popleft()
            if report := _receive(reports):
                turns.append(reports)
                total = tally(total, report.summary)
                hearing.tell(f"{total.cases} cases tried")
                if report.failure:
                    hearing.failure = report.failure, assignment.set, assignment.limits
    hearing.results.append(total)


@contextmanager
def _worker(assignment: Assignment, first: int, step: int) -> Iterator[IO[bytes]]:
    # Not multiprocessing: that would import the caller's script again, or fork its threads.
    home = str(Path(__file__).parents[2])
    start = f"import sys; sys.path.append({home!r}); import {rounds.__name__} as r; r.work()"
    with subprocess.Popen(
        [sys.executable, "-P", "-c", start],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,  # a Ctrl-C is ours to handle
    ) as worker:
        assert worker.stdin
        assert worker.stdout
        try:
            pickle.dump((assignment, first, step), worker.stdin)
            worker.stdin.flush()
            yield worker.stdout
        finally:
            worker.terminate()


def _receive(reports: IO[bytes]) -> Report | None:
    try:
        report: Report | UpsolveError | None = pickle.load(reports)
    except EOFError:
        raise UpsolveError("a worker of the stress test died") from None
    if isinstance(report, UpsolveError):
        raise report
    return report
