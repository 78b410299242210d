"""One program before the judge: its tests, its points, and the diagnosis of its first failure."""

from collections.abc import Iterable
from dataclasses import replace

from upsolve.core.notes import Stage
from upsolve.judging.advice import advise
from upsolve.judging.attempts import Attempt, Submission
from upsolve.judging.counterexamples import Finding, shrink, slow_case
from upsolve.judging.growth import by_input_size, forecast, stopped_at
from upsolve.judging.options import Options
from upsolve.judging.slowness import EARLY, SHORT_LIMIT, Slowness, first_wait
from upsolve.judging.verdicts import Counterexample, SetResult, Timing, Verdict
from upsolve.problems.interface import Group, Scale, Test
from upsolve.running.runs import MB, Limits


class Trial:
    """Collects each set's result, and remembers the first failure."""

    def __init__(self, submission: Submission, options: Options) -> None:
        self.submission = submission
        self.options = options
        self.results: list[SetResult] = []
        self.failure: Attempt | None = None
        self._passes: list[Timing] = []  # A size here is an input's length in bytes.
        self._slowness: dict[tuple[Scale, Limits], Slowness] = {}
        self._needs_full_timeout: set[Scale] = set()  # No early time-out can be proven on these.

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
        for done, test in enumerate(group.tests):
            self.options.tell(Stage.RUNNING, group.name, done, len(group.tests))
            attempt = self.attempt(test, limits)
            while derive_seconds and attempt.verdict == Verdict.TLE:
                self.options.tell(Stage.TIMING)
                if (seconds := derive_seconds(test)) <= limits.seconds:
                    break
                self.options.tell(Stage.RUNNING, group.name, done, len(group.tests))
                limits = limits._replace(seconds=seconds)
                attempt = self.attempt(test, limits)
            result = tally(result, summary(attempt, group.name))
            if attempt.failed:
                self.failure = self.failure or attempt
                return result
            self._passes.append(Timing(len(test.input), round(attempt.run.seconds, 3)))
        return replace(result, points=group.points)

    def attempt(self, test: Test, limits: Limits) -> Attempt:
        """A run under the limits, unless it is proven sooner that it would not end in time."""
        scale = test.scale()
        if self.options.early and scale and scale.reached and scale not in self._needs_full_timeout:
            patience = first_wait([timing.seconds for timing in self._passes])
            if limits.seconds > max(SHORT_LIMIT, 2 * patience):
                attempt = self.submission.attempt(test, limits._replace(seconds=patience))
                if attempt.verdict != Verdict.TLE:
                    self._needs_full_timeout.add(scale)
                    return attempt._replace(limits=limits)
                self.options.tell(Stage.MEASURING)
                if proof := self._measure(scale, limits).proof():
                    return attempt._replace(reason=proof, limits=limits)
                self.options.tell(Stage.RUNNING)
                self._needs_full_timeout.add(scale)
        return self.submission.attempt(test, limits)

    def counterexample(self, failure: Attempt) -> Counterexample:
        limits = failure.limits
        self.options.tell(Stage.SHRINKING)
        is_slow, scale = failure.verdict == Verdict.TLE, failure.test.scale()
        slowness = self._measure(scale, limits) if is_slow and scale else None
        finding = self._find(failure, slowness)
        example = finding.counterexample(failure)
        if slowness and (self.options.shrink or slowness.runs):
            example = replace(example, growth=tuple(slowness.table), forecast=slowness.forecast)
        elif is_slow and not slowness:
            size = len(failure.test.input)
            growth = by_input_size(self._passes, stopped_at(size, failure.run))
            words = forecast(growth, size, "the failing test")
            words = f"Each row is one test, and its size is in bytes. {words}"
            example = replace(example, growth=tuple(growth), forecast=words)
        self.options.tell(Stage.DIAGNOSING)
        return replace(example, advice=tuple(advise(self.submission, finding.attempt, limits)))

    def _find(self, failure: Attempt, slowness: Slowness | None) -> Finding:
        options = self.options
        if not options.shrink:
            return Finding(failure, "This is the whole failing test: it was not shrunk.")
        if slowness and options.shrink_seconds and (attempt := slowness.cause()):
            if attempt.verdict == Verdict.TLE and attempt.limits == failure.limits:
                return Finding(attempt, "This one case alone takes too long.", slowness.runs)
            if attempt.verdict == Verdict.TLE and slowness.has_hopeless_case:
                note = "This one case was stopped early: alone it would take far over the limit."
                return Finding(attempt._replace(reason=EARLY), note, slowness.runs)
            return slow_case(attempt, failure, slowness.runs)
        return shrink(self.submission, failure, float(options.shrink_seconds), options.seed)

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
        test=test.name if attempt.failed else "",
    )


def tally(total: SetResult, latest: SetResult) -> SetResult:
    """A set's result so far, with one more run counted in."""
    return replace(
        total,
        verdict=latest.verdict,
        reason=latest.reason,
        test=latest.test,
        cases=total.cases + latest.cases,
        seconds=max(total.seconds, latest.seconds),
        memory_mb=max(total.memory_mb, latest.memory_mb),
        stderr=latest.stderr or total.stderr,
    )
