"""One run of a program on one test, and its verdict."""

import re
import signal
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from upsolve.judging.verdicts import Verdict
from upsolve.problems.interface import Test
from upsolve.running.programs import Executable
from upsolve.running.runner import MB, Limits, Run
from upsolve.running.setup import Setup

# A program prints one of these when the system refuses it memory outright.
_OUT_OF_MEMORY = re.compile(
    r"^\S*MemoryError\b|what\(\): +std::bad_alloc|^memory allocation of \d+ bytes failed"
    r'|^Exception in thread ".*" java\.lang\.OutOfMemoryError',
    re.MULTILINE,
)
_EXCEPTION = re.compile(r"\b\w+(?:Error|Exception)(?=:|$)", re.MULTILINE)


class Attempt(NamedTuple):
    test: Test
    run: Run
    verdict: Verdict
    reason: str = ""
    suspects: Sequence[int] = ()  # These are the wrong cases, or those that it may have died in.

    @property
    def failed(self) -> bool:
        return self.verdict != Verdict.AC

    @property
    def kind(self) -> tuple[Verdict, str]:
        """The verdict, with the reason if it crashed. Shrinking must not change either."""
        return self.verdict, self.reason if self.verdict == Verdict.RTE else ""


@dataclass(frozen=True)
class Submission:
    """The user's program, ready to run, with the choices that it was built under."""

    executable: Executable
    setup: Setup

    def attempt(self, test: Test, limits: Limits) -> Attempt:
        run = self.executable.run(test.input, limits)
        if stopped := _stopped(run, limits):
            return Attempt(test, run, *stopped, _last_cases_reached(test, run))
        if checked := test.check(run.output):
            return Attempt(test, run, Verdict.AC)
        reason = str(checked) if test.case_count else checked.faults[0].reason
        return Attempt(test, run, Verdict.WA, reason, [case for case, _ in checked.faults])


def _last_cases_reached(test: Test, run: Run) -> list[int]:
    """This is only a guess: a crash loses buffered answers, and a label may be printed early."""
    answered = test.answered(run.output[:MB])
    return [case for case in (answered, answered - 1) if 0 <= case < (test.case_count or 1)]


def _stopped(run: Run, limits: Limits) -> tuple[Verdict, str] | None:
    """The verdict and reason for a run that did not end well, whatever it printed."""
    if len(run.output) > limits.output:
        return Verdict.OLE, f"it printed more than {limits.output // MB} MB"
    if run.memory > limits.memory:
        return Verdict.MLE, f"it used more than {limits.memory // MB} MB of memory"
    if run.seconds > limits.seconds:
        return Verdict.TLE, f"it used more than {limits.seconds:g} s of CPU time"
    if run.wall_seconds > limits.wall_seconds:
        return Verdict.TLE, f"it was asleep or waiting, and not done in {limits.wall_seconds:g} s"
    if run.status == 0:
        return None
    if _OUT_OF_MEMORY.search(run.stderr):
        return Verdict.MLE, "it asked for more memory than it could have"
    if run.status < 0:
        return Verdict.RTE, f"it was killed by {_signal_name(-run.status)}"
    exception = _EXCEPTION.findall(run.stderr)[-1:]
    return Verdict.RTE, " after ".join([f"it exited with status {run.status}", *exception])


def _signal_name(number: int) -> str:
    names = {member.value: member.name for member in signal.Signals}
    return f"{names.get(number, f'signal {number}')} ({signal.strsignal(number)})"
