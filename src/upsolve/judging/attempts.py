"""One run of a program on one test, and its verdict."""

import os
import re
import signal
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from upsolve.core.errors import InputError
from upsolve.core.wording import printable
from upsolve.judging.crashes import sanitizer_finding, without_clutter
from upsolve.judging.verdicts import Verdict
from upsolve.problems.interface import Test
from upsolve.running.building import build
from upsolve.running.programs import Executable, executable_of
from upsolve.running.runner import MB, Limits, Run
from upsolve.running.setup import Setup

# A program prints one of these when the system refuses it memory outright.
_OUT_OF_MEMORY = re.compile(
    r"^\S*MemoryError\b|what\(\): +std::bad_alloc|^memory allocation of \d+ bytes failed"
    r'|^Exception in thread ".*" java\.lang\.OutOfMemoryError',
    re.MULTILINE,
)
_EXCEPTION = re.compile(r"\b\w+(?:Error|Exception)(?=:|$)", re.MULTILINE)
_SANITIZER = "a sanitizer stopped it"
_SANITIZER_EXHAUSTED = re.compile(r"stack-overflow|out.of.memory|allocation.size|bad_alloc")
_SANITIZER_FAILURE = re.compile(
    r"ReserveShadowMemoryRange failed.*|Shadow memory range interleaves.*|ASan runtime does not.*"
)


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
        if self.reason.startswith(_SANITIZER):  # The details change with the size of the input.
            return self.verdict, _SANITIZER
        return self.verdict, self.reason if self.verdict == Verdict.RTE else ""


@dataclass(frozen=True)
class Submission:
    """The user's program, ready to run, with the choices that it was built under."""

    executable: Executable
    setup: Setup

    @property
    def sources(self) -> Sequence[Path]:
        """Its source files, or the words of its command that may be such."""
        build = self.executable.build
        return build.sources or [Path(word) for word in build.command[1:] if os.path.isfile(word)]

    @property
    def is_sanitized(self) -> bool:
        return self.setup.sanitize and "ASAN_OPTIONS" in self.executable.build.environment

    @cached_property
    def counterpart(self) -> "Submission":
        """The same sources, built with the sanitizers if this is without them, and the reverse."""
        setup, runner = replace(self.setup, sanitize=not self.is_sanitized), self.executable.runner
        return Submission(executable_of(build(self.sources, runner, setup), runner, setup), setup)

    def run_sanitized(self, test: Test, limits: Limits, *, with_lines: bool) -> Run:
        """A run with room for the sanitizers' own time and memory.

        Looking up the source lines of a report takes far longer than a small test does.
        """
        executable = self.executable
        if not with_lines:
            options = executable.build.environment["ASAN_OPTIONS"]
            quick = {"ASAN_OPTIONS": f"{options}:symbolize=0", "UBSAN_OPTIONS": "symbolize=0"}
            executable = replace(executable, environment={**executable.environment, **quick})
        roomy = limits._replace(seconds=2 * limits.seconds + 0.5, memory=limits.memory + 512 * MB)
        run = executable.run(test.input, roomy, rate=partial(_likeness, test))
        if failure := _SANITIZER_FAILURE.search(run.stderr):
            raise InputError(f"the sanitizers cannot run here: {printable(failure[0])}")
        return run

    def attempt(self, test: Test, limits: Limits) -> Attempt:
        if self.is_sanitized:
            run = self.run_sanitized(test, limits, with_lines=False)
            finding = sanitizer_finding(run.long_stderr, self.sources) if run.status else None
            if finding and not _SANITIZER_EXHAUSTED.search(finding.cause):
                run = run._replace(stderr=without_clutter(run.long_stderr))
                place = f" at {finding.place}" if finding.file else ""
                reason = printable(f"{_SANITIZER}{place}: {finding.cause}")
                return Attempt(test, run, Verdict.RTE, reason, _last_cases_reached(test, run))
            if finding or run.seconds > limits.seconds or run.memory > limits.memory:
                return self.counterpart.attempt(test, limits)  # Only it can be held to the limits.
        else:
            run = self.executable.run(test.input, limits, rate=partial(_likeness, test))
        if stopped := _stopped(run, limits):
            return Attempt(test, run, *stopped, _last_cases_reached(test, run))
        if checked := test.check(run.output):
            return Attempt(test, run, Verdict.AC)
        reason = str(checked) if test.case_count else checked.faults[0].reason
        return Attempt(test, run, Verdict.WA, reason, [case for case, _ in checked.faults])


def _likeness(test: Test, text: bytes) -> int:
    """2 for a right output, 1 for one that starts as the right one does, and otherwise 0."""
    return 2 if test.check(text) else int(text.split(None, 1)[:1] == test.answer.split(None, 1)[:1])


def _last_cases_reached(test: Test, run: Run) -> list[int]:
    """This is only a guess: a crash loses buffered answers, and a label may be printed early."""
    answered = test.answered(run.output[:MB])
    return [case for case in (answered, answered - 1) if 0 <= case < (test.case_count or 1)]


def _stopped(run: Run, limits: Limits) -> tuple[Verdict, str] | None:
    """The verdict and reason for a run that did not end well, whatever it printed."""
    if len(run.output) > limits.output:
        return Verdict.OLE, f"it printed more than {limits.output // MB} MB"
    if run.status == -signal.SIGXFSZ:
        return Verdict.OLE, "it wrote a file of hundreds of megabytes"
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
