"""One program before the judge: the course of events that ``judge`` and ``stress`` share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from upsolve.judging.advice import advise
from upsolve.judging.attempts import Attempt, Submission
from upsolve.judging.counterexamples import Finding, shrink, slow_case
from upsolve.judging.growth import by_input_size, forecast, stopped_at
from upsolve.judging.options import Options
from upsolve.judging.slowness import PATIENCE, SHORT_LIMIT, Slowness, first_wait
from upsolve.judging.verdicts import Counterexample, Judgement, SetResult, Timing, Verdict
from upsolve.problems.interface import Group, Problem, Scale, Test
from upsolve.running.building import CompileError
from upsolve.running.programs import Program, name_of, prepare
from upsolve.running.runner import MB, Limits, Runner


class Session:
    """Collects each set's result, and remembers the first failure with the limits it ran under."""

    def __init__(self, submission: Submission, options: Options) -> None:
        self.submission = submission
        self.options = options
        self.results: list[SetResult] = []
        self.failure: tuple[Attempt, Limits] | None = None
        self._passes: list[Timing] = []  # A size here is an input's length in bytes.
        self._slowness: dict[tuple[Scale, Limits], Slowness] = {}
        self._not_hopeless: set[Scale] = set()  # No early time-out can be proven on these.

    def run_groups(self, groups: Iterable[Group]) -> None:
        for group in groups:
            self.results.append(self._run_group(group))

    def _run_group(self, group: Group) -> SetResult:
        result = SetResult(name=group.name, verdict=None, max_points=group.points)
        limits = self.options.limits(group.limits)
        timed_out = any(earlier.verdict == Verdict.TLE for earlier in self.results)
        if timed_out and self.options.early and (limits.seconds > SHORT_LIMIT or not group.points):
            return result  # It is skipped, so that the user need not sit through another time-out.
        derive_seconds = group.derive_seconds if self.options.time_limit is None else None
        for number, test in enumerate(group.tests, 1):
            self.options.tell(f"running {group.name}, test {number} of {len(group.tests)}")
            attempt = self.attempt(test, limits)
            while derive_seconds and attempt.verdict == Verdict.TLE:
                self.options.tell("timing the accepted solutions, to find the time limit")
                if (seconds := derive_seconds(test)) <= limits.seconds:
                    break
                self.options.tell(f"running for up to {seconds:g} s")
                limits = limits._replace(seconds=seconds)
                attempt = self.attempt(test, limits)
            result = tally(result, summary(attempt, group.name))
            if attempt.failed:
                self.failure = self.failure or (attempt, limits)
                return result
            self._passes.append(Timing(len(test.input), round(attempt.run.seconds, 3)))
        return replace(result, points=group.points)

    def attempt(self, test: Test, limits: Limits) -> Attempt:
        """A run under the limits, unless it is proven sooner that it would not end in time."""
        scale = test.scale()
        if self.options.early and scale and scale.reached and scale not in self._not_hopeless:
            patience = first_wait([timing.seconds for timing in self._passes])
            if limits.seconds > max(SHORT_LIMIT, 2 * patience):
                attempt = self.submission.attempt(test, limits._replace(seconds=patience))
                if attempt.verdict != Verdict.TLE:
                    self._not_hopeless.add(scale)
                    return attempt
                self.options.tell("measuring how the time grows")
                if proof := self._measure(scale, limits).proof():
                    return attempt._replace(reason=proof)
                self.options.tell(f"running for up to {limits.seconds:g} s")
                self._not_hopeless.add(scale)
        return self.submission.attempt(test, limits)

    def counterexample(self, failure: Attempt, limits: Limits) -> Counterexample:
        self.options.tell("shrinking")
        is_slow, scale = failure.verdict == Verdict.TLE, failure.test.scale()
        slowness = self._measure(scale, limits) if is_slow and scale else None
        finding = self._find(failure, limits, slowness)
        example = finding.counterexample()
        if slowness and (self.options.shrink or slowness.runs):
            example = replace(example, growth=tuple(slowness.table), forecast=slowness.forecast)
        elif is_slow and not slowness:
            size = len(failure.test.input)
            growth = by_input_size(self._passes, stopped_at(size, failure.run))
            words = forecast(growth, size, "the failing test")
            words = f"Each row is one test, and its size is in bytes. {words}"
            example = replace(example, growth=tuple(growth), forecast=words)
        self.options.tell("looking for the cause")
        return replace(example, advice=tuple(advise(self.submission, finding.attempt, limits)))

    def _find(self, failure: Attempt, limits: Limits, slowness: Slowness | None) -> Finding:
        options = self.options
        if not options.shrink:
            return Finding(failure, "This is the whole failing test: it was not shrunk.")
        if slowness and options.shrink_seconds and (attempt := slowness.cause()):
            if attempt.verdict == Verdict.TLE and limits.seconds <= SHORT_LIMIT:
                return Finding(attempt, "This one case alone takes too long.", slowness.runs)
            return slow_case(attempt, limits, failure.test.case_count or 1, slowness.runs)
        wait = (
            limits.seconds if limits.seconds <= SHORT_LIMIT else PATIENCE + 4 * self._slowest_pass
        )
        return shrink(
            self.submission, failure, limits, float(options.shrink_seconds), options.seed, wait
        )

    @property
    def _slowest_pass(self) -> float:
        return max((timing.seconds for timing in self._passes), default=0)

    def _measure(self, scale: Scale, limits: Limits) -> Slowness:
        return self._slowness.setdefault((scale, limits), Slowness(self.submission, scale, limits))


def summary(attempt: Attempt, name: str) -> SetResult:
    """One run as the result of the set with this name."""
    test, run = attempt.test, attempt.run
    is_named = attempt.failed and test.name not in ("", name)
    return SetResult(
        name=name,
        verdict=attempt.verdict,
        cases=test.case_count or 1,
        seconds=round(run.seconds, 3),
        memory_mb=round(run.memory / MB, 1),
        reason=f"{test.name}: {attempt.reason}" if is_named else attempt.reason,
        stderr=run.stderr,
    )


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
    problem: Problem,
    program: Program,
    options: Options,
    limits: Limits,
    examine: Callable[[Session], None],
) -> Judgement:
    """Build the program once, let ``examine`` test it, and diagnose the first failure.

    ``limits`` are the problem's widest, which a virtual machine is told before it starts.
    """

    def judgement(verdict: Verdict, notes: Sequence[str] = (), **fields: Any) -> Judgement:
        assumed = problem.assumed_limits(options.time_limit is None, options.memory_limit is None)
        return Judgement(
            puzzle=problem.name,
            program=name_of(program),
            verdict=verdict,
            seed=options.seed,
            notes=(*assumed, *problem.notes, *notes),
            **fields,
        ).with_problem(problem)

    setup = replace(options.setup, memory_mb=options.limits(limits).memory // MB)
    with Runner() as runner:
        options.tell("compiling")
        try:
            executable = prepare(program, runner, setup)
        except CompileError as error:
            return judgement(Verdict.CE, compiler_errors=str(error))
        session = Session(Submission(executable, setup), options)
        examine(session)
        verdict, example = Verdict.AC, None
        if session.failure:
            verdict = session.failure[0].verdict
            example = session.counterexample(*session.failure) if options.diagnose else None
        sets = tuple(session.results)
        return judgement(verdict, executable.notes, sets=sets, counterexample=example)
