"""One program before the judge: the course of events that ``judge`` and ``stress`` share."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from upsolve.core.errors import InputError
from upsolve.judging.attempts import Attempt, Submission
from upsolve.judging.counterexamples import counterexample
from upsolve.judging.verdicts import Judgement, SetResult, Verdict
from upsolve.problems.interface import Group, Problem
from upsolve.running.programs import CompileError, Program, prepare
from upsolve.running.runner import MB, Limits, Runner

DEFAULT_SHRINK_SECONDS = 10.0

_SECONDS_AFTER_A_FAILURE = 3.0  # The verdict is known by then, and the user is waiting.
_MOST_SECONDS = 1_000_000
_MOST_MB = 1 << 24


@dataclass(frozen=True)
class Options:
    """The user's choices. A limit of None leaves the problem's own in place."""

    time_limit: float | None = None
    memory_limit: int | None = None
    shrink_seconds: float = DEFAULT_SHRINK_SECONDS
    seed: int | None = None
    progress: Callable[[str], None] | None = None

    def __post_init__(self) -> None:
        if self.time_limit is not None and not 0 < self.time_limit <= _MOST_SECONDS:
            raise InputError(f"the time limit must be above 0 and at most {_MOST_SECONDS} seconds")
        if self.memory_limit is not None and not 1 <= self.memory_limit <= _MOST_MB:
            raise InputError(f"the memory limit must be from 1 to {_MOST_MB} MB")
        if not self.shrink_seconds >= 0:
            raise InputError("the time for shrinking cannot be negative")

    def limits(self, own: Limits) -> Limits:
        memory = self.memory_limit * MB if self.memory_limit else own.memory
        return own._replace(seconds=float(self.time_limit or own.seconds), memory=int(memory))

    def tell(self, status: str) -> None:
        if self.progress:
            self.progress(status)


class Session:
    """Collects each set's result, and remembers the first failure with the limits it ran under."""

    def __init__(self, submission: Submission, options: Options) -> None:
        self.submission = submission
        self.options = options
        self.results: list[SetResult] = []
        self.failure: tuple[Attempt, Limits] | None = None

    def run_groups(self, groups: Iterable[Group]) -> None:
        for group in groups:
            self.options.tell(f"running {group.name}")
            self.results.append(self._run_group(group))

    def _run_group(self, group: Group) -> SetResult:
        skipped = SetResult(name=group.name, verdict=None, max_points=group.points)
        limits = full = self.options.limits(group.limits)
        if self.failure:
            if self.failure[0].verdict == Verdict.TLE:
                return skipped
            limits = full._replace(seconds=min(full.seconds, _SECONDS_AFTER_A_FAILURE))
        result = skipped
        for test in group.tests:
            attempt = self.submission.attempt(test, limits)
            if attempt.verdict == Verdict.TLE and limits != full:
                return skipped
            result = tally(result, attempt.summary())
            if attempt.failed:
                self.failure = self.failure or (attempt, limits)
                return result
        return replace(result, points=group.points)


def tally(total: SetResult, latest: SetResult) -> SetResult:
    """A set's result so far, with one more run counted in."""
    return replace(
        total,
        verdict=latest.verdict,
        reason=latest.reason,
        cases=total.cases + latest.cases,
        seconds=max(total.seconds, latest.seconds),
        memory_mb=max(total.memory_mb, latest.memory_mb),
        stderr=latest.stderr or total.stderr,
    )


def conduct(
    problem: Problem, program: Program, options: Options, examine: Callable[[Session], None]
) -> Judgement:
    """Compile the program once, let ``examine`` test it, and shrink the first failure."""
    return _conduct(problem.name, program, options, examine).with_problem(problem)


def _conduct(
    name: str, program: Program, options: Options, examine: Callable[[Session], None]
) -> Judgement:
    parts = [program] if isinstance(program, str | os.PathLike) else program
    words = [os.fspath(part) for part in parts]
    judgement = Judgement(
        puzzle=name, program=" ".join(words), verdict=Verdict.AC, seed=options.seed
    )
    with Runner() as runner:
        options.tell("compiling")
        try:
            command = prepare(words, runner, int(options.memory_limit or 1024))
        except CompileError as error:
            return replace(judgement, verdict=Verdict.CE, compiler_errors=str(error))
        session = Session(Submission(command, runner), options)
        examine(session)
        judgement = replace(judgement, sets=tuple(session.results))
        if not session.failure:
            return judgement
        options.tell("shrinking")
        failure, limits = session.failure
        shrunk = counterexample(
            session.submission, failure, limits, float(options.shrink_seconds), options.seed
        )
        return replace(judgement, verdict=failure.verdict, counterexample=shrunk)
