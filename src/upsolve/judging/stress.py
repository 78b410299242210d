"""Judging on fresh random tests, on every core, until one fails or time runs out."""

import os
import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from upsolve.core.errors import InputError
from upsolve.judging.attempts import Attempt
from upsolve.judging.options import DEFAULT_SHRINK_SECONDS, OWN_MEMORY_LIMIT, Options
from upsolve.judging.session import Session, conduct, summary, tally
from upsolve.judging.verdicts import Judgement, SetResult
from upsolve.problems.interface import Group, Problem, RandomTests
from upsolve.problems.opening import ProblemName, open_problem
from upsolve.problems.tools import Tools
from upsolve.running.programs import Program

DEFAULT_SECONDS = 10.0


def stress(
    puzzle: ProblemName | None,
    program: Program,
    *,
    seconds: float = DEFAULT_SECONDS,
    seed: int | None = None,
    set: str = "large",
    data: str | os.PathLike[str] | None = None,
    time_limit: float | None = None,
    memory_limit: int = OWN_MEMORY_LIMIT,
    shrink_seconds: float = DEFAULT_SHRINK_SECONDS,
    progress: Callable[[str], None] | None = None,
    shrink: bool = True,
    early: bool = True,
    language: str | None = None,
    flags: str | Sequence[str] = (),
    input_file: str | None = None,
    output_file: str | None = None,
    sanitize: bool = False,
    gen: Program | None = None,
    reference: Program | None = None,
    validator: Program | None = None,
    checker: Program | None = None,
    tolerance: float | None = None,
) -> Judgement:
    """Like ``judge``, on random cases within the limits of ``set``, after any files in ``data``.

    No run starts after ``seconds``, but one that has started may finish. The same seed gives the
    same files in the same order, however many cores there are.

    >>> judgement = stress("showdown", ["echo", "Case #1: PR"], seed=1)
    >>> print(judgement.verdict, judgement.seed)
    WA 1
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
    tools = Tools(
        generator=gen,
        reference=reference,
        validator=validator,
        checker=checker,
        tolerance=tolerance,
    )
    with open_problem(puzzle, tools, None if data is None else Path(data)) as problem:
        first = () if data is None else problem.groups()
        return stress_problem(problem, program, options, seconds, set, first)


def stress_problem(
    problem: Problem,
    program: Program,
    options: Options,
    seconds: float,
    set: str,
    first: Sequence[Group] = (),
) -> Judgement:
    tests = problem.random_tests(set)
    if not seconds > 0:
        raise InputError(f"the time for a stress test must be above 0 seconds, not {seconds}")
    seed = secrets.randbelow(10**9) if options.seed is None else options.seed

    def examine(session: Session) -> None:
        session.run_groups(first)
        if not session.failure:
            _run_random(session, tests, seed, seconds)

    return conduct(problem, program, replace(options, seed=seed), tests.limits, examine)


def _run_random(session: Session, tests: RandomTests, seed: int, seconds: float) -> None:
    from upsolve.judging.workers import in_parallel  # `judge` need not wait for multiprocessing.

    limits = session.options.limits(tests.limits)
    quiet = Session(session.submission, replace(session.options, progress=None))
    deadline = time.monotonic() + seconds

    def run(number: int) -> tuple[SetResult, tuple[Any, ...] | None] | None:
        if number and time.monotonic() > deadline:
            return None
        attempt = quiet.attempt(tests.test(seed, number), limits)
        # A test cannot leave its worker, so a failing one comes back as its text.
        test, rest = attempt.test, attempt[1:]
        return (
            summary(attempt, "random"),
            (test.name, test.input, test.answer, *rest) if attempt.failed else None,
        )

    total = SetResult(name="random", verdict=None)
    with in_parallel(run, count()) as reports:
        while report := next(reports):
            latest, failure = report
            total = tally(total, latest)
            session.options.tell(f"{total.cases} cases tried")
            if failure:
                name, input, answer, *rest = failure
                test = tests.restore(input, answer)
                test.name = name
                session.failure = Attempt(test, *rest), limits
                break
    session.results.append(total)
