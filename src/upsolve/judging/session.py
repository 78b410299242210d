"""One program before the judge: the course of events that ``judge`` and ``stress`` share."""

import shlex
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from upsolve.core.contest import MEMORY_LIMIT_MB
from upsolve.core.errors import InputError
from upsolve.core.wording import quote
from upsolve.judging.attempts import Attempt, Submission
from upsolve.judging.counterexamples import counterexample
from upsolve.judging.verdicts import Judgement, SetResult, Verdict
from upsolve.problems.interface import Group, Problem
from upsolve.running.building import CompileError
from upsolve.running.programs import Program, name_of, prepare
from upsolve.running.runner import MB, Limits, Runner
from upsolve.running.setup import Setup


class _Default(int):
    """A number that can be told from the same number given on purpose."""


DEFAULT_SHRINK_SECONDS = 10.0
OWN_MEMORY_LIMIT = _Default(MEMORY_LIMIT_MB)  # A problem that states a limit keeps it.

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
    setup: Setup = field(default_factory=Setup)

    def __post_init__(self) -> None:
        if self.time_limit is not None and not 0 < self.time_limit <= _MOST_SECONDS:
            raise InputError(f"the time limit must be above 0 and at most {_MOST_SECONDS} seconds")
        if self.memory_limit is not None and not 1 <= self.memory_limit <= _MOST_MB:
            raise InputError(f"the memory limit must be from 1 to {_MOST_MB} MB")
        if not self.shrink_seconds >= 0:
            raise InputError("the time for shrinking cannot be negative")

    @staticmethod
    def of(memory_limit: int, flags: str | Sequence[str], **choices: Any) -> "Options":
        """From the keywords of ``judge`` and ``stress``."""
        how = {
            key: choices.pop(key) for key in ("language", "sanitize", "input_file", "output_file")
        }
        memory = None if memory_limit is OWN_MEMORY_LIMIT else memory_limit
        options = Options(memory_limit=memory, **choices)
        try:
            words = shlex.split(flags) if isinstance(flags, str) else flags
        except ValueError as error:
            raise InputError(f"cannot read the flags {quote(str(flags))}: {error}") from None
        return replace(options, setup=Setup(flags=words, memory_mb=int(memory_limit), **how))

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
    """Build the program once, let ``examine`` test it, and shrink the first failure."""

    def judgement(verdict: Verdict, notes: Sequence[str] = (), **fields: Any) -> Judgement:
        return Judgement(
            puzzle=problem.name,
            program=name_of(program),
            verdict=verdict,
            seed=options.seed,
            notes=(*problem.notes, *notes),
            **fields,
        ).with_problem(problem)

    with Runner() as runner:
        options.tell("compiling")
        try:
            executable = prepare(program, runner, options.setup)
        except CompileError as error:
            return judgement(Verdict.CE, compiler_errors=str(error))
        session = Session(Submission(executable, options.setup), options)
        examine(session)
        verdict, example = Verdict.AC, None
        if session.failure:
            options.tell("shrinking")
            failure, limits = session.failure
            verdict, seconds = failure.verdict, float(options.shrink_seconds)
            example = counterexample(session.submission, failure, limits, seconds, options.seed)
        sets = tuple(session.results)
        return judgement(verdict, executable.notes, sets=sets, counterexample=example)
