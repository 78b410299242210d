"""One program before the judge: its tests, its points, and the diagnosis of its first failure."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from upsolve.core.notes import Note, Severity, Stage, Topic
from upsolve.judging.advice import advise
from upsolve.judging.attempts import Attempt, Submission
from upsolve.judging.counterexamples import Finding, shrink, slow_case
from upsolve.judging.growth import by_input_size, forecast, stopped_at
from upsolve.judging.options import Options
from upsolve.judging.slowness import EARLY, SHORT_LIMIT, Slowness, first_wait
from upsolve.judging.verdicts import Counterexample, SetResult, TestResult, Timing, Verdict
from upsolve.problems.interface import Group, Outcome, Scale, Scoring, Test
from upsolve.running.runs import MB, Limits

FEW_TESTS = 20  # A set of no more tests, and with no points, is taken for samples.
_SHOWN_BYTES = 1 << 16
_QUICK_SECONDS = 0.2  # A slower test runs alone, so that no other run adds to its time.
_BATCH = 8


class Trial:
    """Collects each set's result, and remembers the first failure."""

    def __init__(
        self,
        submission: Submission,
        options: Options,
        scoring: Scoring | None = None,
        settle_time_limit: Callable[[], float | None] = lambda: None,
    ) -> None:
        self._settle_time_limit = settle_time_limit
        self._settled_seconds: float | None = None
        self.submission, self.options, self._scoring = submission, options, scoring
        self.results: list[SetResult] = []
        self.failure: Attempt | None = None
        self.shown: Attempt | None = None  # This is the run behind the counterexample.
        self.notes: list[Note] = []
        self.covered: dict[str, tuple[float, float]] = {}  # A stress test tried these ranges.
        self._outcomes: dict[str, Outcome] = {}
        self._passes: list[Timing] = []  # A size here is an input's length in bytes.
        self._slowness: dict[tuple[Scale, Limits], Slowness] = {}
        self._needs_full_timeout: set[Scale] = set()  # No early time-out can be proven on these.

    def run_groups(self, groups: Iterable[Group]) -> None:
        results = [self._run_group(group) for group in groups]
        if self._scoring and results:
            points = self._scoring.points(self._outcomes)
            results = [replace(each, points=points.get(each.name, 0)) for each in results]
        self.results += results

    def _run_group(self, group: Group) -> SetResult:
        result = SetResult(name=group.name, verdict=None, max_points=group.points)
        limits, rows = self._limits(group), []
        ahead: dict[int, Attempt] = {}
        for done, test in enumerate(group.tests):
            if not self._needs(test, group, result, limits):
                continue
            self.options.tell(Stage.RUNNING, group.name, done, len(group.tests))
            attempt = ahead.pop(done, None) or self.attempt(test, limits)
            if attempt.is_slow:  # The limit may so far be only the least possible.
                self._settled_seconds = self._settle_time_limit()
                if (limits := self._limits(group)) != attempt.limits:
                    self.options.tell(Stage.RUNNING, group.name, done, len(group.tests))
                    attempt = self.attempt(test, limits)
            is_quick = not attempt.failed and attempt.run.seconds < _QUICK_SECONDS / 2
            if not done and is_quick and len(group.tests) > 2 * FEW_TESTS:
                ahead = self._run_ahead(group, limits)
            if attempt.failed and test.original and not self.attempt(test.original, limits).failed:
                self.notes.append(_excuse(attempt, test.original))
                continue
            result = tally(result, summary(attempt, group.name))
            rows.append(_row(attempt, test.name or group.name))
            checked = attempt.checked
            scores = () if checked is None else (checked.score, checked.multiplier)
            self._outcomes[test.name] = Outcome(attempt.verdict, *scores)
            if attempt.failed:
                self.failure = self.failure or attempt
            else:
                self._passes.append(Timing(len(test.input), round(attempt.run.seconds, 3)))
        points = group.points if result.verdict == Verdict.AC else 0
        return replace(result, points=points, tests=tuple(rows))

    def _run_ahead(self, group: Group, limits: Limits) -> dict[int, Attempt]:
        """Run the tests after the first on every core, until one fails or is not quick."""
        from upsolve.judging.workers import in_parallel  # A few samples do without it.

        brief = limits._replace(seconds=min(limits.seconds, _QUICK_SECONDS))

        def run(batch: range) -> list[tuple[Any, ...]]:
            """A test cannot leave its worker, and the output of one that passes need not."""
            facts = []
            for test in (group.tests[index] for index in batch):
                attempt = self.submission.attempt(test, brief, warm=True)
                if attempt.is_slow:
                    break
                if not attempt.failed and test.is_checked:
                    attempt = attempt._replace(run=attempt.run._replace(output=b"", long_stderr=""))
                facts.append(attempt._replace(limits=limits)[1:])
                if attempt.failed:
                    break
            return facts

        rest, attempts = range(1, len(group.tests)), {}
        batches = [rest[start : start + _BATCH] for start in range(0, len(rest), _BATCH)]
        with in_parallel(run, batches) as results:
            for batch, facts in zip(batches, results, strict=True):
                self.options.tell(Stage.RUNNING, group.name, batch.start, len(group.tests))
                for index, each in zip(batch, facts, strict=False):
                    attempts[index] = Attempt(group.tests[index], *each)
                if len(facts) < len(batch) or attempts[batch[-1]].failed:
                    break
        return attempts

    def _limits(self, group: Group) -> Limits:
        limits = self.options.limits(group.limits)
        return limits._replace(seconds=self._settled_seconds or limits.seconds)

    def _needs(self, test: Test, group: Group, so_far: SetResult, limits: Limits) -> bool:
        """After a failure, a test runs if it may earn points, or if it is one of a few samples."""
        if not self.failure:
            return True
        has_failed = so_far.verdict not in (None, Verdict.AC)
        if self._scoring:
            if self._scoring.needs(test.name, self._outcomes):
                return True
        elif group.points:
            return not has_failed
        if self.submission.program.setup.strict:  # A student's cell is already decided.
            return False
        if self.options.early and any(o.verdict == Verdict.TLE for o in self._outcomes.values()):
            # The user need not sit through another long time-out.
            return len(group.tests) <= FEW_TESTS and limits.seconds <= SHORT_LIMIT
        return not group.points and (not has_failed or len(group.tests) <= FEW_TESTS)

    def attempt(self, test: Test, limits: Limits, warm: bool = False) -> Attempt:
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
        return self.submission.attempt(test, limits, warm)

    def counterexample(self, failure: Attempt) -> Counterexample:
        limits = failure.limits
        self.options.tell(Stage.SHRINKING)
        is_slow, scale = failure.is_slow, failure.test.scale()
        slowness = self._measure(scale, limits) if is_slow and scale else None
        finding = self._find(failure, slowness)
        if self.submission.program.setup.strict and len(finding.attempt.test.input) > _SHOWN_BYTES:
            # A class shares the problem's tests, but each large remnant would have to be kept.
            finding = Finding(failure, "This is the whole failing test: it did not become small.")
        self.shown, example = finding.attempt, finding.counterexample(failure)
        if slowness and (self.options.shrink or slowness.runs):
            example = replace(example, growth=tuple(slowness.table), forecast=slowness.forecast)
        elif is_slow and not slowness and (self._passes or not self.covered):
            size = len(failure.test.input)
            growth = by_input_size(self._passes, stopped_at(size, failure.run))
            words = forecast(growth, size, "the failing test")
            words = f"Each row is one test, and its size is in bytes. {words}"
            example = replace(example, growth=tuple(growth), forecast=words)
        self.options.tell(Stage.DIAGNOSING)
        advice = advise(self.submission, finding.attempt, limits)
        if failure.verdict == Verdict.WA:
            advice += (Note(Topic.OUTPUT, text) for text in failure.test.doubts(failure.run.output))
        if self._needs_line_end(failure):
            text = "The test's last line has no line break. With one, the program passes."
            advice.append(Note(Topic.PROBLEM, text))
        transcript = tuple(finding.attempt.run.transcript)
        return replace(example, advice=tuple(advice), transcript=transcript)

    def _needs_line_end(self, failure: Attempt) -> bool:
        """A pasted test often lacks it. So do some judges' tests, so it is not just added."""
        test, limits = failure.test, failure.limits._replace(seconds=min(failure.limits.seconds, 1))
        if test.is_interactive or not test.is_checked or test.input.endswith(b"\n"):
            return False
        run = self.submission.program.run(test.input + b"\n", limits)
        return run.ok and bool(test.check(run.output))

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


def _excuse(attempt: Attempt, original: Test) -> Note:
    """A saved case that may be illegal earns no verdict against a program."""
    test = attempt.test
    text = (
        f"Warning: the program passes {original.name}, but gets {attempt.verdict} on {test.name}, "
        f"which was shrunk from it and may be illegal. That is not counted. "
    )
    return Note(Topic.PROBLEM, text + " ".join(test.standing.assumptions), Severity.WARNING)


def _row(attempt: Attempt, name: str) -> TestResult:
    run, is_shown = attempt.run, not (attempt.failed or attempt.test.is_checked)
    return TestResult(
        name=name,
        verdict=None if is_shown else attempt.verdict,
        seconds=round(run.seconds, 3),
        memory_mb=round(run.memory / MB, 1),
        reason=attempt.reason,
        stderr=run.stderr,
        output=run.output[:_SHOWN_BYTES].decode(errors="backslashreplace") if is_shown else "",
    )


def tally(total: SetResult, latest: SetResult) -> SetResult:
    """A set's result so far, with one more run counted in. Its first failure stands."""
    first = latest if total.verdict in (None, Verdict.AC) else total
    return replace(
        total,
        verdict=first.verdict,
        reason=first.reason,
        test=first.test,
        cases=total.cases + latest.cases,
        seconds=max(total.seconds, latest.seconds),
        memory_mb=max(total.memory_mb, latest.memory_mb),
        stderr=first.stderr or total.stderr,
    )
