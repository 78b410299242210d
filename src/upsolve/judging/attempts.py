"""One run of a program on one test, and its verdict."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from upsolve.core.errors import InputError
from upsolve.core.wording import printable
from upsolve.diagnosis.crashes import sanitizer_finding, without_clutter
from upsolve.judging.verdicts import Verdict
from upsolve.problems.interface import Checked, Result, Test
from upsolve.running.programs import Program
from upsolve.running.runs import MB, Limits, Run, Stop

_START_SECONDS, _START_BYTES = 0.05, 32 * MB
_VERDICTS = {Stop.OUTPUT: Verdict.OLE, Stop.MEMORY: Verdict.MLE}
_VERDICTS |= dict.fromkeys((Stop.CPU, Stop.WALL, Stop.DEADLOCK), Verdict.TLE)
# A program prints one of these when the system or its own heap refuses it memory outright.
_OUT_OF_MEMORY = re.compile(
    r"^\S*MemoryError\b|what\(\): +std::bad_alloc|^memory allocation of \d+ bytes failed"
    r'|^Exception in thread ".*" java\.lang\.OutOfMemoryError|^FATAL ERROR: .*heap out of memory',
    re.MULTILINE,
)
_EXCEPTION = re.compile(r"\b\w+(?:Error|Exception)(?=:|$)", re.MULTILINE)
_SANITIZER_EXHAUSTED = re.compile(r"stack-overflow|out.of.memory|allocation.size|bad_alloc")
_SANITIZER_FAILURE = re.compile(
    r"ReserveShadowMemoryRange failed.*|Shadow memory range interleaves.*|ASan runtime does not.*"
)


class Crashed(NamedTuple):
    """What tells one crash from another, whatever the size of the input."""

    status: int = 0
    exception: str = ""
    by_sanitizer: bool = False
    is_deadlock: bool = False


class Attempt(NamedTuple):
    test: Test
    run: Run
    limits: Limits  # It was held to these.
    verdict: Verdict
    reason: str = ""
    suspects: Sequence[int] = ()  # These are the wrong cases, or those that it may have died in.
    crash: Crashed | None = None
    checked: Checked | None = None

    @property
    def is_slow(self) -> bool:
        """A deadlock is a TLE too, but more time would not mend it."""
        return self.verdict == Verdict.TLE and self.run.stop != Stop.DEADLOCK

    @property
    def failed(self) -> bool:
        return self.verdict != Verdict.AC

    @property
    def kind(self) -> tuple[Verdict, Crashed | None]:
        """Shrinking must not change this."""
        return self.verdict, self.crash


@dataclass(frozen=True)
class Submission:
    """The user's program, as it is judged."""

    program: Program

    @property
    def is_sanitized(self) -> bool:
        return self.program.setup.sanitize and "ASAN_OPTIONS" in self.program.build.environment

    @cached_property
    def counterpart(self) -> "Submission":
        """The same sources, built with the sanitizers if this is without them, and the reverse."""
        return Submission(self.program.changed(sanitize=not self.is_sanitized))

    def run_sanitized(self, test: Test, limits: Limits, *, with_lines: bool) -> Result:
        """A run with room for the sanitizers' own time and memory.

        Looking up the source lines of a report takes far longer than a small test does.
        """
        options = self.program.build.environment["ASAN_OPTIONS"]
        quick = {"ASAN_OPTIONS": f"{options}:symbolize=0", "UBSAN_OPTIONS": "symbolize=0"}
        roomy = limits._replace(seconds=2 * limits.seconds + 0.5, memory=limits.memory + 512 * MB)
        result = test.run(self.program, roomy, environment={} if with_lines else quick)
        if failure := _SANITIZER_FAILURE.search(result.run.stderr):
            raise InputError(f"the sanitizers cannot run here: {printable(failure[0])}")
        return result

    def attempt(self, test: Test, limits: Limits, warm: bool = False) -> Attempt:
        """With ``warm``, Python runs in a kept interpreter, where only a clear pass counts."""
        if not self.is_sanitized:
            attempt = _judged(test, test.run(self.program, limits, warm=warm), limits)
            is_clear = not attempt.failed and _is_well_within(attempt.run, limits)
            return attempt if is_clear or not attempt.run.was_warm else self.attempt(test, limits)
        run, _ = result = self.run_sanitized(test, limits, with_lines=False)
        finding = sanitizer_finding(run.long_stderr, self.program.sources) if run.status else None
        if finding and not _SANITIZER_EXHAUSTED.search(finding.cause):
            run = run._replace(stderr=without_clutter(run.long_stderr))
            place = f" at {finding.place}" if finding.file else ""
            reason = printable(f"a sanitizer stopped it{place}: {finding.cause}")
            reached = _last_cases_reached(test, run)
            return Attempt(
                test, run, limits, Verdict.RTE, reason, reached, Crashed(by_sanitizer=True)
            )
        if finding or run.timed_out or run.seconds > limits.seconds or run.memory > limits.memory:
            return self.counterpart.attempt(test, limits)  # Only it can be held to the limits.
        return _judged(test, result, limits)


def _is_well_within(run: Run, limits: Limits) -> bool:
    """Whether the run would keep to the limits even with an interpreter's start added to it."""
    return 2 * run.seconds + _START_SECONDS < limits.seconds and (
        run.memory + _START_BYTES < limits.memory
    )


def _judged(test: Test, result: Result, limits: Limits) -> Attempt:
    run, checked = result
    if checked is not None and not checked:
        reason = str(checked) if test.case_count else checked.faults[0].reason
        wrong = [case for case, _ in checked.faults]
        return Attempt(test, run, limits, Verdict.WA, reason, wrong, checked=checked)
    if run.ok:
        return Attempt(test, run, limits, Verdict.AC, checked=checked)
    verdict, reason, crash = _VERDICTS.get(run.stop), run.ending, None
    if run.stop == Stop.DEADLOCK:
        crash = Crashed(is_deadlock=True)
    if not verdict and _OUT_OF_MEMORY.search(run.stderr):
        verdict, reason = Verdict.MLE, "it asked for more memory than it could have"
    if not verdict:
        exception = "".join(_EXCEPTION.findall(run.stderr)[-1:]) if run.status > 0 else ""
        verdict, crash = Verdict.RTE, Crashed(run.status, exception)
        reason += f" after {exception}" if exception else ""
    return Attempt(test, run, limits, verdict, reason, _last_cases_reached(test, run), crash)


def _last_cases_reached(test: Test, run: Run) -> list[int]:
    """This is only a guess: a crash loses buffered answers, and a label may be printed early."""
    answered = test.answered(run.output[:MB])
    return [case for case in (answered, answered - 1) if 0 <= case < (test.case_count or 1)]
