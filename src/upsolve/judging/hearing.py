"""One program before the judge: what ``judge`` and ``stress`` have in common."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from upsolve.core.contest import Contest
from upsolve.core.errors import InputError
from upsolve.core.strict import ContestSet
from upsolve.judging.counterexamples import counterexample
from upsolve.judging.sets import JudgedSet
from upsolve.judging.trials import Contestant, Trial
from upsolve.judging.verdicts import Judgement, SetResult, Verdict
from upsolve.running.programs import CompileError, Program, prepare
from upsolve.running.runner import MB, Limits, Runner

_SECONDS_AFTER_A_FAILURE = 3.0  # the verdict is known by then, and the user is waiting for the case
_MOST_SECONDS = 1_000_000
_MOST_MB = 1 << 24


@dataclass(frozen=True)
class Terms:
    """The user's changes to the contest's limits."""

    time_limit: float | None
    memory_limit: int
    shrink_seconds: float

    def __post_init__(self) -> None:
        if self.time_limit is not None and not 0 < self.time_limit <= _MOST_SECONDS:
            raise InputError(f"the time limit must be above 0 and at most {_MOST_SECONDS} seconds")
        if not 1 <= self.memory_limit <= _MOST_MB:
            raise InputError(f"the memory limit must be from 1 to {_MOST_MB} MB")
        if not self.shrink_seconds >= 0:
            raise InputError("the time for shrinking cannot be negative")

    def limits(self, contest_set: ContestSet) -> Limits:
        return Limits(self.time_limit or contest_set.seconds, int(self.memory_limit * MB))


class Hearing:
    """Collects each set's result, and remembers the first failure."""

    def __init__(self, contestant: Contestant, terms: Terms, tell: Callable[[str], None]) -> None:
        self.contestant = contestant
        self.terms = terms
        self.tell = tell
        self.results: list[SetResult] = []
        self.failure: tuple[Trial, ContestSet, Limits] | None = None

    def run_sets(self, sets: Iterable[JudgedSet]) -> None:
        for judged in sets:
            self.tell(f"running {judged.name}")
            self.results.append(self._run_set(judged))

    def _run_set(self, judged: JudgedSet) -> SetResult:
        skipped = SetResult(name=judged.name, verdict=None, max_points=judged.points)
        full = self.terms.limits(judged.limits)
        full = full._replace(output=full.output + 2 * judged.output_bytes)
        limits = full
        if self.failure:
            if self.failure[0].verdict == Verdict.TLE:
                return skipped
            limits = full._replace(seconds=min(full.seconds, _SECONDS_AFTER_A_FAILURE))
        result = skipped
        for file in judged.files:
            trial = self.contestant.attempt(file, limits)
            if trial.verdict == Verdict.TLE and limits != full:
                return skipped
            result = tally(result, trial.summary())
            if trial.failed:
                self.failure = self.failure or (trial, judged.limits, limits)
                return result
        return replace(result, points=judged.points)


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


def hear(
    contest: Contest[Any],
    program: Program,
    terms: Terms,
    progress: Callable[[str], None] | None,
    examine: Callable[[Hearing], None],
) -> Judgement:
    """Compile the program once, let ``examine`` test it, and shrink the first failure."""
    tell = progress or (lambda status: None)
    parts = [program] if isinstance(program, str | os.PathLike) else program
    words = [os.fspath(part) for part in parts]
    judgement = Judgement(puzzle=contest.puzzle.name, program=" ".join(words), verdict=Verdict.AC)
    with Runner() as runner:
        tell("compiling")
        try:
            command = prepare(words, runner, terms.memory_limit)
        except CompileError as error:
            return replace(judgement, verdict=Verdict.CE, compiler_errors=str(error))
        hearing = Hearing(Contestant(contest, command, runner), terms, tell)
        examine(hearing)
        judgement = replace(judgement, sets=tuple(hearing.results))
        if not hearing.failure:
            return judgement
        tell("shrinking")
        shrunk = counterexample(hearing.contestant, *hearing.failure, terms.shrink_seconds)
        return replace(judgement, verdict=hearing.failure[0].verdict, counterexample=shrunk)
