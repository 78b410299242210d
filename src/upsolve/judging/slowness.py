"""Measures a slow program on cases of rising size, and finds one case that is too slow.

That can also end a test early, without waiting out its limit. All of this must hold then:

1. The program has not finished the test in a few seconds.
2. Its finished runs grow so fast that a part of the test would take several times the limit.
3. One case of a size between those runs and the test is still running when it should be. This is
   the check on the estimate: it fails for a program that changes its method with the size.

A slow start, a table that is built once and an endless loop show no growth, so they get their time.
"""

from collections.abc import Sequence
from functools import cached_property

from upsolve.core.wording import plural
from upsolve.judging.attempts import Attempt, Submission
from upsolve.judging.growth import MOST_ROWS, forecast, noise, power_law, stopped_at
from upsolve.judging.verdicts import Timing, Verdict
from upsolve.problems.interface import Cases, Scale
from upsolve.running.runs import Limits

PATIENCE = 2.5
EARLY = "it was stopped early: by the growth of its time, it would be far past the limit"
SHORT_LIMIT = 5.0  # A limit of up to this many seconds is simply waited out.

_MARGIN = 4  # An estimate counts once it is this many times the limit.
_ENOUGH_SECONDS = 0.3  # No larger size is measured once a run does this much work.
_LEAST_CHECK_SECONDS = 1.5
_CHECKS = 3  # The search for a slow case may take as long as this many checks.


def first_wait(passes: Sequence[float]) -> float:
    """How long a test runs before growth is measured, given the times of the tests passed so far.

    The wait is shorter for a program that has been slow already, and longer for a slow starter.
    """
    start_up, slowest = min(passes, default=0), max(passes, default=0)
    return round((1 if slowest - start_up > 0.5 else PATIENCE) + 4 * start_up, 1)


class Slowness:
    """One program on one scale. Each measurement is made once, when it is first needed."""

    def __init__(self, submission: Submission, scale: Scale, limits: Limits) -> None:
        self.runs = 0
        self._submission = submission
        self._scale = scale
        self._limits = limits
        self._largest = scale.sizes[-1]
        self._copies = 1  # A measured file has this many cases of each kind.

    @cached_property
    def timings(self) -> list[Timing]:
        timings = self._climb(self._scale.sizes[0], None)
        if len(timings) > 1 and not timings[-1].finished and not power_law(timings):
            # The time leapt from next to nothing. Full files of the sizes below may show why.
            self._copies = max(1, self._scale.most_cases // self._scale.kinds)
            timings = self._climb(self._scale.sizes[0], timings[-1])
        return timings

    def _climb(self, size: int, stopped: Timing | None) -> list[Timing]:
        """Steps are wide while runs are quick, and are halved after one that does not finish."""
        timings: list[Timing] = []
        while True:
            start_up = min((timing.seconds for timing in timings), default=PATIENCE / 2)
            attempt = self._run(self._scale.cases(size) * self._copies, 1 + 2 * start_up)
            if attempt.verdict == Verdict.TLE:
                stopped = stopped_at(size, attempt.run)
            elif attempt.verdict in (Verdict.AC, Verdict.WA):
                timings.append(Timing(size, round(attempt.run.seconds, 3)))
            else:
                break
            if not timings or (size := self._next_size(timings, stopped)) == timings[-1].size:
                break
        return [*timings, stopped] if stopped else timings

    def _next_size(self, timings: list[Timing], stopped: Timing | None) -> int:
        """The last size again means that there are enough timings."""
        last = timings[-1]
        work = last.seconds - min(timing.seconds for timing in timings)
        if power_law(timings) and work >= (_ENOUGH_SECONDS / 3 if stopped else _ENOUGH_SECONDS):
            return last.size
        if stopped:
            return (last.size + stopped.size) // 2
        step = last.size // (8 if work > noise(timings) else 2)
        return min(last.size + max(1, step), self._largest)

    @property
    def table(self) -> list[Timing]:
        return self.timings[-MOST_ROWS:]

    @property
    def forecast(self) -> str:
        subject = f"such a file of size {self._largest}, the largest,"
        sentence = forecast(self.timings, self._largest, subject)
        cases = plural(self._scale.kinds * self._copies, "case")
        return (
            f"Each row is a file of {cases} of one size, where size is {self._scale.means}. "
            f"{sentence} The limit is "
            f"{self._limits.seconds:g} s for up to {plural(self._scale.most_cases, 'case')}."
        )

    def proof(self) -> str | None:
        """Why a test that reaches the largest size cannot finish in time, if that is certain."""
        seconds = self._one_case(self._largest) * self._scale.kinds
        if seconds < _MARGIN * self._limits.seconds:
            return None
        if not self._slow_case or self._slow_case.verdict != Verdict.TLE:
            return None
        return f"{EARLY} of {self._limits.seconds:g} s"

    @property
    def has_hopeless_case(self) -> bool:
        """Whether one case alone would take several times the limit."""
        return self._one_case(self._largest) >= _MARGIN * self._limits.seconds

    def cause(self) -> Attempt | None:
        """A slow case, if growth alone accounts for a time-out. If not, a loop may be endless."""
        seconds = self._one_case(self._largest) * self._scale.most_cases
        if seconds < self._limits.seconds or not (case := self._slow_case):
            return None
        # The estimate may be wrong at this size, so the case must itself have been seen to be slow.
        work = case.run.seconds - min(timing.seconds for timing in self.timings)
        return case if case.verdict == Verdict.TLE or work > noise(self.timings) else None

    def _one_case(self, size: int) -> float:
        """The estimated time for a case of this size, or 0 if no growth was seen."""
        law = power_law(self.timings)
        return law.at(size) / (self._scale.kinds * self._copies) if law else 0

    @cached_property
    def _slow_case(self) -> Attempt | None:
        """The slowest case found at the least size that should be too slow, or at the largest."""
        too_slow = _MARGIN * self._limits.seconds
        size = next((n for n in self._scale.sizes if self._one_case(n) >= too_slow), self._largest)
        share = self._limits.seconds / self._scale.most_cases
        last = max(timing.seconds for timing in self.timings if timing.finished) / self._copies
        seconds = max(_LEAST_CHECK_SECONDS, 4 * last, min(2 * share, SHORT_LIMIT))
        if self._limits.seconds <= SHORT_LIMIT:
            seconds = self._limits.seconds
        attempts: list[Attempt] = []
        for case in self._scale.cases(size):
            attempts.append(self._run((case,), seconds))
            if attempts[-1].verdict == Verdict.TLE:
                return attempts[-1]
            if sum(attempt.run.seconds for attempt in attempts) > _CHECKS * seconds:
                break
        ended = [attempt for attempt in attempts if attempt.verdict in (Verdict.AC, Verdict.WA)]
        return max(ended, key=lambda attempt: attempt.run.seconds, default=None)

    def _run(self, cases: Cases, seconds: float) -> Attempt:
        self.runs += 1
        limits = self._limits._replace(seconds=min(seconds, self._limits.seconds))
        return self._submission.attempt(self._scale.test(cases), limits)
