"""Short time-outs for the shrinker's runs, so that one endless loop cannot use up its time."""

from upsolve.judging.attempts import Attempt, Submission
from upsolve.judging.verdicts import Verdict
from upsolve.problems.interface import Test

_LEAST_SECONDS = 0.1
_MARGIN = 4  # The time-out is this many times the slowest run that has ended.


class QuickRuns:
    """Counts runs, and raises the time-out when a run that ends comes close to it."""

    def __init__(self, submission: Submission, failure: Attempt) -> None:
        self.count = 0
        self._submission = submission
        self._limits = limits = failure.limits
        self._timeout = min(_LEAST_SECONDS, limits.seconds)
        self.allow_for(failure)

    def quick(self, test: Test) -> Attempt:
        """A run whose TLE means only that it was unusually slow."""
        self.count += 1
        attempt = self._submission.attempt(test, self._limits._replace(seconds=self._timeout))
        self.allow_for(attempt)
        return attempt

    def full(self, test: Test) -> Attempt:
        """A run under the real limits."""
        self.count += 1
        return self._submission.attempt(test, self._limits)

    def allow_for(self, attempt: Attempt) -> None:
        if attempt.verdict != Verdict.TLE:
            took = max(attempt.run.seconds, attempt.run.wall_seconds / 2)
            needed = _LEAST_SECONDS + _MARGIN * took
            self._timeout = min(max(self._timeout, needed), self._limits.seconds)

    def was_cut_short(self, attempt: Attempt) -> bool:
        """Whether the short time-out stopped a run, and not the real limit."""
        return attempt.verdict == Verdict.TLE and attempt.limits != self._limits
