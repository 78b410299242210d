"""One run of a program on one file, and its verdict."""

import io
import re
import signal
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from upsolve.core.contest import Contest
from upsolve.judging.checking import check_cases
from upsolve.judging.sets import InputFile
from upsolve.judging.verdicts import SetResult, Verdict
from upsolve.problems import outputs
from upsolve.running.runner import MB, Limits, Run, Runner

# The last words of a program whose one request for memory was refused outright.
_OUT_OF_MEMORY = re.compile(
    r"^\S*MemoryError\b|what\(\): +std::bad_alloc|^memory allocation of \d+ bytes failed"
    r'|^Exception in thread ".*" java\.lang\.OutOfMemoryError',
    re.MULTILINE,
)
_EXCEPTION = re.compile(r"\b\w+(?:Error|Exception)(?=:|$)", re.MULTILINE)


class Trial(NamedTuple):
    file: InputFile
    run: Run
    verdict: Verdict
    reason: str = ""
    suspects: Sequence[int] = ()  # the wrong cases, or the one that the program died in

    @property
    def failed(self) -> bool:
        return self.verdict != Verdict.AC

    def summary(self) -> SetResult:
        return SetResult(
            name="",
            verdict=self.verdict,
            cases=len(self.file.cases),
            seconds=round(self.run.seconds, 3),
            memory_mb=round(self.run.memory / MB, 1),
            reason=self.reason,
            stderr=self.run.stderr,
        )

    @property
    def kind(self) -> tuple[Verdict, str]:
        """Shrinking keeps this: a segfault must not turn into a division by zero."""
        return self.verdict, self.reason if self.verdict == Verdict.RTE else ""


@dataclass(frozen=True)
class Contestant:
    """A program that is ready to run."""

    contest: Contest[Any]
    command: Sequence[str]
    runner: Runner

    def attempt(self, file: InputFile, limits: Limits) -> Trial:
        run = self.runner.run(self.command, file.text, limits)
        if stopped := _stopped(run, limits):
            return Trial(file, run, *stopped, self._first_unanswered(file, run))
        checked = check_cases(self.contest, file.cases, io.BytesIO(run.output))
        if checked:
            return Trial(file, run, Verdict.AC)
        return Trial(file, run, Verdict.WA, str(checked), [case for case, _ in checked.faults])

    def _first_unanswered(self, file: InputFile, run: Run) -> list[int]:
        """Only a guess: buffered answers are lost in a crash, and a label may come early."""
        answers = outputs.answers(io.BytesIO(run.output[:MB]), self.contest.labelled)
        answered = sum(1 for _ in answers)
        return [case for case in (answered, answered - 1) if 0 <= case < len(file.cases)]


def _stopped(run: Run, limits: Limits) -> tuple[Verdict, str] | None:
    """The verdict and reason for a run that did not end well, whatever it printed."""
    if len(run.output) > limits.output:
        return Verdict.OLE, f"it printed more than {limits.output // MB} MB"
    if run.memory > limits.memory:
        return Verdict.MLE, f"it used more than {limits.memory // MB} MB of memory"
    if run.seconds > limits.seconds:
        return Verdict.TLE, f"it used more than {limits.seconds:g} s of CPU time"
    if run.wall_seconds > limits.wall_seconds:
        cause = "asleep or waiting" if run.seconds < run.wall_seconds / 10 else "on a busy machine"
        return Verdict.TLE, f"it was {cause}, and not done in {limits.wall_seconds:g} s"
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
